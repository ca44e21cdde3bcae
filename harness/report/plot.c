#include "harness/report/plot.h"

#include "harness/analysis/survey.h"
#include "harness/analysis/wording.h"
#include "harness/report/cell_chart.h"
#include "harness/report/text.h"
#include "workloads/failure.h"

typedef struct {
    const cell *cell;
    unsigned run;
    const char *variant;
} pick;

typedef struct {
    const plot_request *request;
    GArray *picks; /* pick */
    plot_axis over;
} selection;

typedef bool (*pick_test)(const selection *self, const pick *candidate);

static const pick *pick_at(const selection *self, guint index)
{
    return &g_array_index(self->picks, pick, index);
}

/* Keeps the picks that pass. If none would be left, it keeps all and returns false. */
static bool narrow(selection *self, pick_test passes)
{
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(pick));
    for (guint i = 0; i < self->picks->len; i++)
        if (passes(self, pick_at(self, i)))
            g_array_append_vals(kept, pick_at(self, i), 1);
    if (kept->len > 0)
        g_array_append_vals(g_array_set_size(self->picks, 0), kept->data, kept->len);
    return kept->len > 0;
}

static bool was_asked_for(const selection *self, const pick *candidate)
{
    const plot_request *request = self->request;
    const cell *each = candidate->cell;
    for (char **wanted = request->parameters; wanted && *wanted; wanted++) {
        g_auto(GStrv) parts = g_strsplit(*wanted, "=", 2);
        g_autofree char *value = json_value_text(json_object_get(each->parameters, parts[0]));
        if (!value || g_strcmp0(value, parts[1]) != 0)
            return false;
    }
    return name_is_chosen(request->structures, each->structure) &&
           name_is_chosen(request->workloads, each->workload) &&
           (!request->players || each->players == request->players);
}

static bool has_the_figure(const selection *self, const pick *candidate)
{
    return cell_figure(candidate->cell, self->request->which) > 0;
}

static bool is_shared(const selection *self, const pick *candidate)
{
    (void)self;
    return cell_is_shared(candidate->cell);
}

static bool is_unshared(const selection *self, const pick *candidate)
{
    return !is_shared(self, candidate);
}

static bool is_plain(const selection *self, const pick *candidate)
{
    (void)self;
    return !*candidate->variant;
}

static bool is_mixed(const selection *self, const pick *candidate)
{
    (void)self;
    return g_str_equal(candidate->cell->workload, "mixed");
}

static bool shares_first_workload(const selection *self, const pick *candidate)
{
    return g_str_equal(candidate->cell->workload, pick_at(self, 0)->cell->workload);
}

static bool shares_first_size(const selection *self, const pick *candidate)
{
    return candidate->cell->players == pick_at(self, 0)->cell->players;
}

static bool all_pass(const selection *self, pick_test passes)
{
    for (guint i = 0; i < self->picks->len; i++)
        if (!passes(self, pick_at(self, i)))
            return false;
    return true;
}

static bool check_names(const selection *self, char **wanted, bool of_structures, GError **error)
{
    g_autoptr(GPtrArray) known = words_new();
    for (guint i = 0; wanted && i < self->picks->len; i++) {
        const cell *each = pick_at(self, i)->cell;
        words_add(known, "%s", of_structures ? each->structure : each->workload);
    }
    g_autofree char *names = words_list(known);
    g_autofree char *list = printable(names);
    for (; wanted && *wanted; wanted++)
        if (!g_ptr_array_find_with_equal_func(known, *wanted, g_str_equal, NULL))
            return fail_with(error, "the results have no %s '%s'; they have %s",
                             of_structures ? "structure" : "workload", *wanted, list);
    return true;
}

static bool fail_for_metric(const selection *self, GError **error)
{
    g_autoptr(GPtrArray) present = words_new();
    for (metric which = 0; which < METRIC_COUNT; which++)
        for (guint i = 0; i < self->picks->len; i++)
            if (cell_figure(pick_at(self, i)->cell, which) > 0)
                words_add(present, "%s", metric_infos[which].key);
    g_autofree char *list = words_list(present);
    return fail_with(error, "no chosen cell has %s above 0; they have %s",
                     metric_infos[self->request->which].key, *list ? list : "no figures");
}

/* What was left unsaid is narrowed to the cells that make one readable plot. */
static void apply_defaults(selection *self)
{
    narrow(self, self->over == OVER_THREADS ? is_shared : is_unshared);
    if (!self->request->parameters)
        narrow(self, is_plain);
    if (self->over == OVER_WHATEVER_VARIES)
        self->over = !all_pass(self, shares_first_size) ? OVER_PLAYERS
                     : all_pass(self, is_shared)        ? OVER_THREADS
                                                        : OVER_WORKLOADS;
    if (self->over != OVER_WORKLOADS && !self->request->workloads && !narrow(self, is_mixed))
        narrow(self, shares_first_workload);
}

static bool select_cells(selection *self, GError **error)
{
    if (self->picks->len == 0)
        return fail_with(error, "the results have no cells to plot");
    if (!check_names(self, self->request->structures, true, error) ||
        !check_names(self, self->request->workloads, false, error))
        return false;
    if (!narrow(self, was_asked_for))
        return fail_with(error, "no cell matches all of the chosen options");
    if (!narrow(self, has_the_figure))
        return fail_for_metric(self, error);
    apply_defaults(self);
    return true;
}

static GArray *every_cell(const plot_request *request, GStringChunk *variants)
{
    GArray *picks = g_array_new(false, false, sizeof(pick));
    for (unsigned run = 0; run < PLOT_MOST_RUNS && request->runs[run]; run++) {
        g_autoptr(survey) cells = survey_new(request->runs[run]);
        for (guint i = 0; i < cells->run->cells->len; i++) {
            const cell *each = cells->run->cells->pdata[i];
            g_autofree char *variant = survey_variant(cells, each);
            pick added = {
                each, run,
                g_string_chunk_insert_const(variants, cell_is_scenario(each) ? "" : variant)};
            g_array_append_val(picks, added);
        }
    }
    return picks;
}

static int by_position(gconstpointer first, gconstpointer second, gpointer over)
{
    const cell *a = ((const pick *)first)->cell, *b = ((const pick *)second)->cell;
    if (*(const plot_axis *)over == OVER_THREADS)
        return (a->threads > b->threads) - (a->threads < b->threads);
    return (a->players > b->players) - (a->players < b->players);
}

/* A line is named by all that tells it from the others. Free the name. */
static char *line_name(const selection *self, const pick *of, bool one_workload, bool one_size)
{
    const cell *each = of->cell;
    GString *name = g_string_new(each->structure);
    if (cell_is_shared(each) && role_of(each->structure) != ROLE_STUDY)
        g_string_append_printf(name, " %s", each->sharing);
    if (cell_is_shared(each) && self->over != OVER_THREADS)
        g_string_append_printf(name, " threads=%u", each->threads);
    if (!one_workload && self->over != OVER_WORKLOADS)
        g_string_append_printf(name, " %s", each->workload);
    if (!one_size && self->over != OVER_PLAYERS)
        g_string_append_printf(name, " %s", format_players(each->players).text);
    if (*of->variant)
        g_string_append_printf(name, " %s", of->variant);
    if (self->request->runs[1])
        g_string_append_printf(name, " (%s)", self->request->run_names[of->run]);
    return g_string_free(name, false);
}

static double position(const selection *self, chart *drawn, const cell *of)
{
    if (self->over == OVER_PLAYERS)
        return (double)of->players;
    short_text threads = format_count(of->threads);
    const char *name = self->over == OVER_THREADS ? threads.text : of->workload;
    guint at = 0;
    return g_ptr_array_find_with_equal_func(drawn->names, name, g_str_equal, &at)
               ? at
               : chart_add_name(drawn, name);
}

static chart *empty_chart(const selection *self, bool one_workload, bool one_size)
{
    static const char *const x_labels[] = {
        [OVER_PLAYERS] = "Players", [OVER_THREADS] = "Threads", [OVER_WORKLOADS] = "Workload"};
    const cell *first = pick_at(self, 0)->cell;
    metric which = self->request->which;
    g_autoptr(GString) title =
        g_string_new(one_workload ? first->workload : metric_infos[which].label);
    if (one_size)
        g_string_append_printf(title, ", %s players", format_players(first->players).text);
    chart *drawn = metric_chart(title->str, x_labels[self->over],
                                self->over == OVER_PLAYERS ? AXIS_LOG : AXIS_NAMED, which);
    drawn->scatter = self->over == OVER_WORKLOADS;
    return drawn;
}

chart *plot_results(const plot_request *request, GError **error)
{
    g_autoptr(GStringChunk) variants = g_string_chunk_new(256);
    g_autoptr(GArray) picks = every_cell(request, variants);
    selection self = {request, picks, request->over};
    if (!select_cells(&self, error))
        return NULL;
    g_array_sort_with_data(picks, by_position, &self.over);

    bool one_workload = all_pass(&self, shares_first_workload);
    bool one_size = all_pass(&self, shares_first_size);
    g_autoptr(chart) drawn = empty_chart(&self, one_workload, one_size);
    for (guint i = 0; i < picks->len; i++) {
        const pick *each = pick_at(&self, i);
        g_autofree char *name = line_name(&self, each, one_workload, one_size);
        chart_point point =
            cell_point(each->cell, position(&self, drawn, each->cell), request->which);
        chart_series *series = chart_add(drawn, name, each->cell->structure, point);
        if (series)
            series->variant = MAX(series->variant, each->run);
        if (drawn->series->len > PLOT_MOST_LINES) {
            fail_with(error,
                      "that is more than %d lines; choose fewer with --structure, --workload or "
                      "--players",
                      PLOT_MOST_LINES);
            return NULL;
        }
    }
    return g_steal_pointer(&drawn);
}
