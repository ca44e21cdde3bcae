/* Boards that threads share. */
#include "harness/analysis/noise.h"
#include "harness/report/cell_chart.h"
#include "harness/report/page.h"

/* The shared cells that ran flat out: one row for each load and thread count, one column for each
 * way of sharing. */
typedef struct {
    GPtrArray *loads;   /* char *: "read-heavy 100k" */
    GPtrArray *designs; /* char *: "btree mutex" */
    GArray *entries;    /* entry, by load, threads and design */
} matrix;

typedef struct {
    const cell *cell;
    guint load, design;
} entry;

static char *design_of(const cell *self)
{
    bool shares_itself = role_of(self->structure) == ROLE_STUDY;
    return g_strconcat(self->structure, shares_itself ? NULL : " ", self->sharing, NULL);
}

static char *load_of(const page *self, const cell *shown)
{
    g_autofree char *all = survey_variant(self->cells, shown);
    g_auto(GStrv) parameters = g_strsplit(all, " ", -1);
    GString *load = g_string_new(shown->workload);
    for (char **each = parameters; *each; each++)
        if (!g_str_has_prefix(*each, "rate=") && !cell_is_scenario(shown))
            g_string_append_printf(load, " %s", *each);
    g_string_append_printf(load, " %s", format_players(shown->players).text);
    return g_string_free(load, false);
}

/* Takes `word`. */
static guint place_in(GPtrArray *words, char *word)
{
    guint place = words->len;
    if (g_ptr_array_find_with_equal_func(words, word, g_str_equal, &place))
        g_free(word);
    else
        g_ptr_array_add(words, word);
    return place;
}

static int by_row(const entry *a, const entry *b)
{
    if (a->load != b->load)
        return a->load < b->load ? -1 : 1;
    return (a->cell->threads > b->cell->threads) - (a->cell->threads < b->cell->threads);
}

static matrix matrix_of(const page *self)
{
    matrix made = {words_new(), words_new(), g_array_new(false, false, sizeof(entry))};
    for (guint i = 0; i < self->cells->shared->len; i++) {
        const cell *each = self->cells->shared->pdata[i];
        if (cell_pace(each) > 0)
            continue;
        entry added = {each, place_in(made.loads, load_of(self, each)),
                       place_in(made.designs, design_of(each))};
        g_array_append_val(made.entries, added);
    }
    g_array_sort(made.entries, (GCompareFunc)by_row);
    return made;
}

static void matrix_clear(matrix *self)
{
    g_ptr_array_unref(self->loads);
    g_ptr_array_unref(self->designs);
    g_array_unref(self->entries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(matrix, matrix_clear)

static const cell *unshared_twin(const page *self, const cell *shared)
{
    g_autofree char *variant = survey_variant(self->cells, shared);
    return survey_cell(self->cells, shared->structure, shared->workload, variant, shared->players);
}

static void add_rate(table *rows, const cell *shown)
{
    table_add(rows, "%s",
              cell_figure(shown, METRIC_TIME) > 0 ? format_count(cell_rate(shown)).text
                                                  : format_cell(shown, METRIC_TIME).text);
}

static void add_row(table *rows, const page *self, const matrix *all, const entry *row, guint count)
{
    const cell *best = NULL, *alone = NULL;
    for (guint i = 0; i < count; i++) {
        const cell *each = row[i].cell;
        const cell *twin = each->threads == 1 ? unshared_twin(self, each) : NULL;
        if (cell_has(each, METRIC_TIME) && (!best || time_ratio(each, best) < 1))
            best = each;
        if (cell_has(twin, METRIC_TIME) && (!alone || time_ratio(twin, alone) < 1))
            alone = twin;
    }
    table_add(rows, "%s", (const char *)all->loads->pdata[row->load]);
    table_add(rows, "%u", row->cell->threads);
    add_rate(rows, alone);
    for (guint i = 0; i < all->designs->len; i++) {
        const cell *shown = NULL;
        for (guint k = 0; k < count; k++)
            if (row[k].design == i)
                shown = row[k].cell;
        add_rate(rows, shown);
        if (count > 1 && cell_has(shown, METRIC_TIME) && times_tie(shown, best))
            table_stress(rows);
    }
}

void write_throughput(page *self)
{
    g_auto(matrix) all = matrix_of(self);
    if (all.entries->len == 0)
        return;
    g_autoptr(table) rows = table_new("Workload", ">Threads", ">unshared", NULL);
    for (guint i = 0; i < all.designs->len; i++)
        table_add_column(rows, all.designs->pdata[i]);
    const entry *entries = (const entry *)all.entries->data;
    for (guint start = 0, end = 0; start < all.entries->len; start = end) {
        while (end < all.entries->len && by_row(&entries[start], &entries[end]) == 0)
            end++;
        add_row(rows, self, &all, entries + start, end - start);
    }
    g_autofree char *cores = json_value_text(json_object_get(self->cells->run->machine, "cores"));
    document_paragraph(self->out, "Operations a second over all threads. Cores in this run: %s.",
                       cores ? cores : "not recorded");
    document_table(self->out, rows);
}

void write_shared_latency(page *self, bool paced)
{
    const char *summary =
        paced ? "Latency at a fixed rate, from each call's scheduled start, so that queueing shows"
              : "Service time of single calls, with the threads running flat out";
    g_autoptr(table) rows = table_new("Workload", "Sharing", ">Threads", ">Calls a second", NULL);
    for (size_t i = 0; i < PERCENTILES; i++)
        table_add_column(rows, percentile_names[i]);
    for (guint i = 0; i < self->cells->shared->len; i++) {
        const cell *each = self->cells->shared->pdata[i];
        if ((cell_pace(each) > 0) != paced || (!paced && !cell_has(each, METRIC_P99)))
            continue;
        g_autofree char *load = load_of(self, each);
        g_autofree char *design = design_of(each);
        table_add(rows, "%s", load);
        table_add(rows, "%s", design);
        table_add(rows, "%u", each->threads);
        table_add(rows, "%s", paced ? format_count(cell_pace(each)).text : "");
        add_percentiles(rows, each);
    }
    document_folded_table(self->out, summary, rows);
}

static unsigned dashes_of(const cell *self)
{
    return g_str_equal(self->sharing, "mutex") ? 1 : g_str_equal(self->sharing, "channel") ? 2 : 0;
}

static void plot_load(page *self, const matrix *all, guint load)
{
    g_autofree char *title = g_strconcat("Throughput: ", all->loads->pdata[load], NULL);
    chart *drawn = chart_new(title, "Threads", AXIS_NAMED, "Operations a second", AXIS_LOG);
    const cell *previous = NULL;
    double x = 0;
    for (guint i = 0; i < all->entries->len; i++) {
        entry each = g_array_index(all->entries, entry, i);
        if (each.load != load || !cell_has(each.cell, METRIC_TIME))
            continue;
        if (!previous || previous->threads != each.cell->threads)
            x = chart_add_name(drawn, format_count(each.cell->threads).text);
        previous = each.cell;
        spread times = time_spread(each.cell);
        chart_point point = {x, cell_rate(each.cell), 1e9 / times.high, 1e9 / times.low};
        chart_series *series =
            chart_add(drawn, all->designs->pdata[each.design], each.cell->structure, point);
        if (series)
            series->variant = dashes_of(each.cell);
    }
    g_autofree char *name = g_strconcat("threads-", all->loads->pdata[load], NULL);
    if (drawn->names->len > 1)
        page_plot(self, name, drawn);
    else
        chart_free(drawn);
}

/* A virtual machine's cores can move apart between cells, and sharing costs move with them. */
static void write_core_distance(page *self)
{
    double least = NAN, most = NAN;
    for (guint i = 0; i < self->cells->shared->len; i++) {
        double trip = cell_detail(self->cells->shared->pdata[i], "core_round_trip_ns");
        least = fmin(least, trip);
        most = fmax(most, trip);
    }
    if (!isnan(least))
        document_paragraph(self->out,
                           "During these cells a cache line took from %s to %s to reach another "
                           "core and come back. That trip decides most of what sharing costs.",
                           format_duration(least).text, format_duration(most).text);
}

void section_threads(page *self)
{
    if (self->cells->shared->len == 0)
        return;
    document_heading(self->out, 2, "Threads");
    write_throughput(self);
    write_core_distance(self);
    if (g_ptr_array_find_with_equal_func(self->cells->structures, "lockfree-skiplist", g_str_equal,
                                         NULL))
        document_paragraph(self->out,
                           "The library's modes are linearizable. As in Java, lockfree-skiplist "
                           "finds a rank by walking, and its reads are only weakly consistent; its "
                           "final state is checked.");
    if (any_claim_attempted(self, 'C'))
        write_claims(self, 'C');
    write_shared_latency(self, true);
    write_shared_latency(self, false);

    g_auto(matrix) all = matrix_of(self);
    const entry *entries = (const entry *)all.entries->data;
    bool threads_vary = false;
    for (guint i = 1; i < all.entries->len; i++)
        threads_vary |= entries[i].cell->threads != entries[0].cell->threads;
    if (!self->plot_folder || !threads_vary)
        return;
    document_fold(self->out, "Throughput by thread count, plotted");
    for (guint load = 0; load < MIN(all.loads->len, (guint)MOST_PLOTS_IN_A_SECTION); load++)
        plot_load(self, &all, load);
    document_unfold(self->out);
}
