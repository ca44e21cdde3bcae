#include "harness/report/chart.h"

#include "harness/report/gnuplot_script.h"
#include "harness/results/output_file.h"
#include "workloads/failure.h"

#include <gio/gio.h>
#include <math.h>

static void free_series(void *data)
{
    chart_series *self = data;
    g_free(self->title);
    g_free(self->structure);
    g_array_unref(self->points);
    g_array_unref(self->ringed);
    g_free(self);
}

chart *chart_new(const char *title, const char *x_label, axis_scale x_scale, const char *y_label,
                 axis_scale y_scale)
{
    chart *self = g_new(chart, 1);
    *self = (chart){.title = g_strdup(title),
                    .x_label = g_strdup(x_label),
                    .y_label = g_strdup(y_label),
                    .x_scale = x_scale,
                    .y_scale = y_scale,
                    .names = g_ptr_array_new_with_free_func(g_free),
                    .series = g_ptr_array_new_with_free_func(free_series)};
    return self;
}

void chart_free(chart *self)
{
    g_free(self->title);
    g_free(self->x_label);
    g_free(self->y_label);
    g_ptr_array_unref(self->names);
    g_ptr_array_unref(self->series);
    g_free(self);
}

double chart_add_name(chart *self, const char *name)
{
    g_ptr_array_add(self->names, g_strdup(name));
    return self->names->len - 1;
}

static bool can_show(axis_scale scale, double value)
{
    const double limit = 1e30;
    return fabs(value) < limit && (!axis_is_logarithmic(scale) || value > 1 / limit);
}

static chart_series *series_called(chart *self, const char *title, const char *structure)
{
    unsigned earlier = 0;
    for (guint i = 0; i < self->series->len; i++) {
        chart_series *series = self->series->pdata[i];
        if (g_str_equal(series->title, title))
            return series;
        earlier += g_str_equal(series->structure, structure);
    }
    chart_series *added = g_new(chart_series, 1);
    *added = (chart_series){.title = g_strdup(title),
                            .structure = g_strdup(structure),
                            .variant = earlier,
                            .points = g_array_new(false, false, sizeof(chart_point)),
                            .ringed = g_array_new(false, false, sizeof(chart_point))};
    g_ptr_array_add(self->series, added);
    return added;
}

chart_series *chart_add(chart *self, const char *title, const char *structure, chart_point point)
{
    if (!can_show(self->x_scale, point.x) || !can_show(self->y_scale, point.y))
        return NULL;
    if (point.low >= point.high || !can_show(self->y_scale, point.low) ||
        !can_show(self->y_scale, point.high))
        point.low = point.high = point.y;
    chart_series *series = series_called(self, title, structure);
    g_array_append_val(series->points, point);
    return series;
}

void chart_ring(chart_series *series)
{
    if (series)
        g_array_append_val(series->ringed,
                           g_array_index(series->points, chart_point, series->points->len - 1));
}

bool gnuplot_is_installed(void)
{
    g_autofree char *path = g_find_program_in_path("gnuplot");
    return path != NULL;
}

/* The picture comes back on standard output, so gnuplot never sees a user's file name. */
static GBytes *run_gnuplot(const char *script, GError **error)
{
    g_autoptr(GSubprocess) gnuplot =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                             G_SUBPROCESS_FLAGS_STDERR_PIPE,
                         error, "gnuplot", "--default-settings", NULL);
    g_autoptr(GBytes) input = g_bytes_new(script, strlen(script));
    g_autoptr(GBytes) picture = NULL;
    g_autoptr(GBytes) messages = NULL;
    if (!gnuplot || !g_subprocess_communicate(gnuplot, input, NULL, &picture, &messages, error))
        return NULL;
    if (g_subprocess_get_successful(gnuplot))
        return g_steal_pointer(&picture);

    g_autofree char *said = g_strndup(g_bytes_get_data(messages, NULL), g_bytes_get_size(messages));
    const char *last_line = said ? strrchr(g_strchomp(said), '\n') : NULL;
    fail_with(error, "gnuplot failed: %s", last_line ? last_line + 1 : "it gave no reason");
    return NULL;
}

static bool save_script(const chart *self, const char *path, const char *ending, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *script = gnuplot_script(self, ending, name);
    g_autofree char *script_path = g_strdup_printf("%.*sgp", (int)(ending - path), path);
    return write_whole_file(script_path, script, -1, error);
}

bool chart_save(const chart *self, const char *path, bool keep_script, GError **error)
{
    const char *dot = strrchr(path, '.');
    if (self->series->len == 0)
        return fail_with(error, "%s: there is nothing to plot", path);
    g_autofree char *script = dot ? gnuplot_script(self, dot + 1, NULL) : NULL;
    if (!script)
        return fail_with(error, "%s: a plot's name must end in .svg, .png or .pdf", path);
    if (keep_script && !save_script(self, path, dot + 1, error))
        return false;
    if (!gnuplot_is_installed())
        return fail_with(error, "plots need gnuplot; on Debian and Ubuntu install gnuplot-nox");

    g_autoptr(GBytes) picture = run_gnuplot(script, error);
    return picture && write_whole_file(path, g_bytes_get_data(picture, NULL),
                                       (gssize)g_bytes_get_size(picture), error);
}
