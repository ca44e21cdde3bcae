#include "harness/report/page.h"

page *page_new(const results *run, document_format format, const char *plot_folder)
{
    page *self = g_new(page, 1);
    self->out = document_new(format);
    self->cells = survey_new(run);
    self->claims = claims_judge(self->cells);
    self->main_tasks = survey_main_tasks(self->cells);
    self->plot_folder = plot_folder;
    self->plots =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)chart_free);
    return self;
}

void page_free(page *self)
{
    g_hash_table_unref(self->plots);
    g_ptr_array_unref(self->main_tasks);
    g_ptr_array_unref(self->claims);
    survey_free(self->cells);
    document_free(self->out);
    g_free(self);
}

void page_plot(page *self, const char *name, chart *drawn)
{
    if (!self->plot_folder || drawn->series->len == 0) {
        chart_free(drawn);
        return;
    }
    g_autofree char *stem = g_ascii_strdown(name, (gssize)MIN(strlen(name), 60U));
    g_strcanon(stem, G_CSET_a_2_z G_CSET_DIGITS, '-');
    char *file = g_strconcat(stem, ".svg", NULL);
    for (unsigned copy = 2; g_hash_table_contains(self->plots, file); copy++) {
        g_free(file);
        file = g_strdup_printf("%s-%u.svg", stem, copy);
    }
    g_hash_table_insert(self->plots, file, drawn);
    g_autofree char *link = g_build_path("/", self->plot_folder, file, NULL);
    document_image(self->out, link, drawn->title);
}

const task *page_typical_task(const page *self, metric which)
{
    const task *mixed = survey_task(self->cells, "mixed", NULL);
    if (task_headline(mixed, which))
        return mixed;
    for (guint i = 0; i < self->main_tasks->len; i++)
        if (task_headline(self->main_tasks->pdata[i], which))
            return self->main_tasks->pdata[i];
    return NULL;
}

GPtrArray *page_headlines(const page *self, metric which)
{
    GPtrArray *contests = g_ptr_array_new();
    for (guint i = 0; i < self->main_tasks->len; i++) {
        const contest *headline = task_headline(self->main_tasks->pdata[i], which);
        if (headline)
            g_ptr_array_add(contests, (contest *)headline);
    }
    return contests;
}

GPtrArray *page_entrants(const page *self, const GPtrArray *contests, structure_role roles)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < self->cells->structures->len; i++) {
        char *structure = self->cells->structures->pdata[i];
        bool entered = false;
        for (guint k = 0; k < contests->len && !entered; k++)
            entered = contest_cell(contests->pdata[k], structure) != NULL;
        if (entered && (role_of(structure) & roles))
            g_ptr_array_add(names, structure);
    }
    return names;
}

const char *const percentile_names[PERCENTILES] = {"p50", "p99", "p99.9", "Slowest"};

void add_percentiles(table *rows, const cell *shown)
{
    for (metric which = METRIC_P50; which <= METRIC_MAX; which++)
        table_add(rows, "%s",
                  shown->status == CELL_OK || which == METRIC_P50 ? format_cell(shown, which).text
                                                                  : "");
}
