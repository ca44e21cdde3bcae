/* Time over N, memory against time, and tail latency. */
#include "harness/report/cell_chart.h"
#include "harness/report/page.h"

enum { OPEN_CURVES = 3 };

static unsigned sizes_with(const task *self, metric which)
{
    unsigned sizes = 0;
    for (guint i = 0; i < self->contests->len; i++)
        sizes += contest_best(self->contests->pdata[i], which, ROLES_COMPETING) != NULL;
    return sizes;
}

static void plot_over_sizes(page *self, const task *shown)
{
    g_autofree char *title = g_strconcat(shown->title, ", as the board grows", NULL);
    chart *drawn = metric_chart(title, "Players", AXIS_LOG, METRIC_TIME);
    for (guint i = 0; i < self->cells->structures->len; i++) {
        const char *structure = self->cells->structures->pdata[i];
        for (guint k = 0; role_of(structure) != ROLE_BASELINE && k < shown->contests->len; k++) {
            const contest *each = shown->contests->pdata[k];
            chart_add(
                drawn, structure, structure,
                cell_point(contest_cell(each, structure), (double)each->players, METRIC_TIME));
        }
    }
    g_autofree char *file = g_strconcat("time-", shown->title, NULL);
    page_plot(self, file, drawn);
}

/* The workloads that most readers come for sort first. */
static int by_interest(gconstpointer a, gconstpointer b)
{
    static const char *const first[] = {"mixed", "set", "rank"};
    int order = 0;
    for (size_t i = 0; order == 0 && i < G_N_ELEMENTS(first); i++)
        order = g_str_equal((*(const task *const *)b)->title, first[i]) -
                g_str_equal((*(const task *const *)a)->title, first[i]);
    return order;
}

void section_curves(page *self)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = 0; i < self->main_tasks->len && shown->len < MOST_PLOTS_IN_A_SECTION; i++)
        if (sizes_with(self->main_tasks->pdata[i], METRIC_TIME) > 1)
            g_ptr_array_add(shown, self->main_tasks->pdata[i]);
    if (shown->len == 0)
        return;
    g_ptr_array_sort(shown, by_interest);

    document_heading(self->out, 2, "Time as the board grows");
    if (!self->plot_folder) {
        document_paragraph(self->out, "The plots are missing because gnuplot was not installed.");
        return;
    }
    document_paragraph(self->out, "Both axes are logarithmic, and lower is better. Bars span the "
                                  "middle half of the repetitions. A line that stops early has no "
                                  "figure beyond that size.");
    for (guint i = 0; i < shown->len; i++) {
        if (i == OPEN_CURVES)
            document_fold(self->out, "The other workloads");
        plot_over_sizes(self, shown->pdata[i]);
    }
    if (shown->len > OPEN_CURVES)
        document_unfold(self->out);
}

static void describe_memory(page *self, const contest *shown)
{
    const cell *least = contest_best(shown, METRIC_BYTES, ROLES_COMPETING);
    const cell *fastest = contest_best(shown, METRIC_TIME, ROLES_COMPETING);
    g_autoptr(GPtrArray) winners = contest_winners(shown, ROLES_COMPETING);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "On %s at %s players, %s takes the least memory, %s a player.",
                    shown->task->title, format_players(shown->players).text, least->structure,
                    format_cell(least, METRIC_BYTES).text);
    if (g_ptr_array_find(winners, least, NULL))
        g_string_append_printf(text, " It is also %s.",
                               winners->len > 1 ? "tied for the fastest" : "the fastest");
    else if (cell_has(fastest, METRIC_BYTES) && !isnan(time_ratio(least, fastest)))
        g_string_append_printf(text, " It needs %s the time of %s, which takes %s.",
                               format_ratio(time_ratio(least, fastest)).text, fastest->structure,
                               format_cell(fastest, METRIC_BYTES).text);
    document_paragraph(self->out, "%s Memory includes the player map and all slack.", text->str);
}

void section_memory(page *self)
{
    const task *typical = page_typical_task(self, METRIC_BYTES);
    const contest *shown = task_headline(typical, METRIC_BYTES);
    if (!shown || shown->cells->len < 2)
        return;
    document_heading(self->out, 2, "Memory against time");
    describe_memory(self, shown);

    g_autofree char *title = g_strconcat("Memory against time: ", shown->title, NULL);
    chart *drawn = metric_chart(title, "Memory a player (bytes)", AXIS_LOG, METRIC_TIME);
    drawn->scatter = true;
    for (guint i = 0; i < shown->cells->len; i++) {
        const cell *each = shown->cells->pdata[i];
        if (role_of(each->structure) != ROLE_BASELINE)
            chart_add(drawn, each->structure, each->structure,
                      cell_point(each, cell_figure(each, METRIC_BYTES), METRIC_TIME));
    }
    page_plot(self, "memory-against-time", drawn);

    g_autoptr(GPtrArray) contests = g_ptr_array_new();
    g_ptr_array_extend(contests, typical->contests, NULL, NULL);
    g_autoptr(GPtrArray) headlines = page_headlines(self, METRIC_BYTES);
    for (guint i = 0; i < headlines->len; i++) {
        const task *of = ((const contest *)headlines->pdata[i])->task;
        if (of->is_scenario && of != typical)
            g_ptr_array_add(contests, headlines->pdata[i]);
    }
    write_figure_grid(self, contests, METRIC_BYTES, "by size and scenario");
}

static void write_percentiles(page *self, const contest *shown)
{
    g_autofree char *title = g_strconcat("Tail latency: ", shown->title, NULL);
    chart *drawn = chart_new(title, "Percentile", AXIS_NAMED, "Service time", AXIS_LOG_TIME);
    g_autoptr(table) rows = table_new("Structure", NULL);
    for (size_t k = 0; k < PERCENTILES; k++) {
        chart_add_name(drawn, percentile_names[k]);
        table_add_column(rows, percentile_names[k]);
    }
    for (guint i = 0; i < shown->cells->len; i++) {
        const cell *each = shown->cells->pdata[i];
        if (each->status == CELL_OK && !cell_has(each, METRIC_P99))
            continue;
        table_add(rows, "%s", each->structure);
        add_percentiles(rows, each);
        for (unsigned k = 0; k < PERCENTILES; k++)
            chart_add(drawn, each->structure, each->structure, cell_point(each, k, METRIC_P50 + k));
    }
    document_table(self->out, rows);
    page_plot(self, "latency", drawn);
}

void section_latency(page *self)
{
    const contest *shown = task_headline(page_typical_task(self, METRIC_P99), METRIC_P99);
    if (!shown)
        return;
    const cell *steadiest = contest_best(shown, METRIC_P99, ROLES_COMPETING);
    document_heading(self->out, 2, "Tail latency");
    document_paragraph(self->out,
                       "The service time of single calls on %s at %s players, with no queueing and "
                       "with the cost of reading the clock. A slow structure replays few calls, so "
                       "its upper percentiles can coincide. The lowest p99 is %s, by %s.",
                       shown->task->title, format_players(shown->players).text,
                       format_cell(steadiest, METRIC_P99).text, steadiest->structure);
    write_percentiles(self, shown);

    g_autoptr(GPtrArray) all = survey_contests(self->cells);
    if (all->len > 1) {
        write_figure_grid(self, all, METRIC_P99, "wherever it was measured");
        write_figure_grid(self, all, METRIC_MAX, "wherever it was measured");
    }
}
