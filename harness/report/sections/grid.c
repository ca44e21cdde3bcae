/* Tables of structures against workloads. */
#include "harness/analysis/noise.h"
#include "harness/report/page.h"

/* Short, so that a terminal has room for every structure. */
static const char *const brief_statuses[CELL_STATUSES] = {
    [CELL_OK] = "",         [CELL_UNSUPPORTED] = "n/a", [CELL_OVER_BUDGET] = "slow",
    [CELL_LOSSY] = "lossy", [CELL_WRONG] = "WRONG",     [CELL_CRASHED] = "CRASH",
};

static void add_ratio(table *rows, const cell *shown, const cell *best)
{
    double ratio = time_ratio(shown, best);
    if (isnan(ratio)) {
        table_add(rows, "%s", shown ? brief_statuses[shown->status] : "");
    } else if (times_tie(shown, best)) {
        table_add(rows, "%s", shown == best ? "best" : "tie");
        table_stress(rows);
    } else if (ratio < 9.95) {
        table_add(rows, "%.1f", ratio);
    } else {
        table_add(rows, "%s", format_count(round(ratio)).text);
    }
}

void write_ratio_grid(page *self, const GPtrArray *contests)
{
    g_autoptr(GPtrArray) names = page_entrants(self, contests, ROLES_COMPETING);
    if (names->len < 2)
        return;
    g_autoptr(table) rows = table_new("Workload", ">Best", NULL);
    for (guint i = 0; i < names->len; i++)
        table_add_column(rows, names->pdata[i]);
    for (guint i = 0; i < contests->len; i++) {
        const contest *each = contests->pdata[i];
        const cell *best = contest_best(each, METRIC_TIME, ROLES_COMPETING);
        table_add(rows, "%s", each->title);
        table_add(rows, "%s", format_cell(best, METRIC_TIME).text);
        for (guint k = 0; k < names->len; k++)
            add_ratio(rows, contest_cell(each, names->pdata[k]), best);
    }
    document_paragraph(self->out, "Each structure's time for one operation, as a multiple of the "
                                  "best in its row. A tie is within the noise of the best; slow is "
                                  "over its time budget; n/a is unsupported; lossy kept too few "
                                  "players to know the top; a blank was not timed.");
    document_table(self->out, rows);
}

void write_figure_grid(page *self, const GPtrArray *contests, metric which, const char *scope)
{
    g_autoptr(GPtrArray) names = page_entrants(self, contests, ROLES_COMPETING | ROLE_BASELINE);
    g_autoptr(table) rows = table_new("Workload", NULL);
    for (guint i = 0; i < names->len; i++)
        table_add_column(rows, names->pdata[i]);
    for (guint i = 0; i < contests->len; i++) {
        const contest *each = contests->pdata[i];
        if (!contest_best(each, which, ROLES_COMPETING | ROLE_BASELINE))
            continue;
        table_add(rows, "%s", each->title);
        for (guint k = 0; k < names->len; k++)
            table_add(rows, "%s", format_cell(contest_cell(each, names->pdata[k]), which).text);
    }
    g_autofree char *summary = g_strdup_printf("%s, %s", metric_infos[which].label, scope);
    document_folded_table(self->out, summary, rows);
}

/* Fills one entry for each structure. Returns whether any had the counts for a fit. */
static bool fit_task(const page *self, const task *shown, short_text *orders)
{
    bool any = false;
    for (guint i = 0; i < self->cells->structures->len; i++) {
        probe wanted = {.structure = self->cells->structures->pdata[i],
                        .workload = shown->workload,
                        .variant = shown->variant};
        sweep *counted = sweep_new(&wanted, self->cells);
        bool enough = fit_has_enough((const double *)counted->sizes->data, counted->sizes->len);
        orders[i] = enough ? sweep_outcome(counted) : (short_text){""};
        any |= enough;
        sweep_free(counted);
    }
    return any;
}

void write_order_grid(page *self)
{
    const GPtrArray *structures = self->cells->structures;
    short_text *orders = g_new(short_text, structures->len);
    g_autoptr(table) rows = table_new("Workload", NULL);
    for (guint k = 0; k < structures->len; k++)
        table_add_column(rows, structures->pdata[k]);
    for (guint i = 0; i < self->cells->tasks->len; i++) {
        const task *each = self->cells->tasks->pdata[i];
        if (each->contests->len < FIT_FEWEST_SIZES || !fit_task(self, each, orders))
            continue;
        table_add(rows, "%s", each->title);
        for (guint k = 0; k < structures->len; k++)
            table_add(rows, "%s", orders[k].text);
    }
    g_free(orders);
    document_folded_table(self->out, "The order fitted to every series of instruction counts",
                          rows);
}

static void add_timing(table *rows, const cell *shown, const cell *best)
{
    table_add(rows, "%s", format_cell(shown, METRIC_TIME).text);
    if (cell_has(shown, METRIC_TIME) && shown->samples->len > 1 &&
        shown->metrics[METRIC_TIME] > 0) {
        spread range = time_spread(shown);
        table_add(rows, "±%.0f%%", 50 * (range.high - range.low) / shown->metrics[METRIC_TIME]);
    } else {
        table_add(rows, "%s", "");
    }
    if (isnan(time_ratio(shown, best)))
        table_add(rows, "%s", "");
    else if (times_tie(shown, best))
        add_ratio(rows, shown, best);
    else
        table_add(rows, "%s", format_ratio(time_ratio(shown, best)).text);
}

void write_contest(page *self, const contest *shown)
{
    static const metric figures[] = {METRIC_INSTRUCTIONS, METRIC_BYTES, METRIC_P50,
                                     METRIC_P99,          METRIC_MAX,   METRIC_SERVER_TIME};
    g_autoptr(table) rows = table_new("Structure", ">Time", ">Spread", ">To best", ">Instructions",
                                      ">A player", ">p50", ">p99", ">Slowest", ">In server", NULL);
    const cell *best = contest_best(shown, METRIC_TIME, ROLES_COMPETING);
    for (guint i = 0; i < shown->cells->len; i++) {
        const cell *each = shown->cells->pdata[i];
        bool competes = role_of(each->structure) != ROLE_BASELINE && shown->cells->len > 1;
        table_add(rows, "%s", each->structure);
        add_timing(rows, each, competes ? best : NULL);
        for (size_t k = 0; k < G_N_ELEMENTS(figures); k++)
            table_add(rows, "%s",
                      each->status == CELL_OK ? format_cell(each, figures[k]).text : "");
    }
    document_heading(self->out, 3, "%s, %s player%s", shown->task->title,
                     format_players(shown->players).text, plural(shown->players));
    document_table(self->out, rows);
}

void section_grid(page *self)
{
    g_autoptr(GPtrArray) headlines = page_headlines(self, METRIC_TIME);
    g_autoptr(GPtrArray) all = survey_contests(self->cells);
    if (self->cells->run->cells->len == self->cells->shared->len) {
        write_cells_without_figures(self);
        return;
    }
    document_heading(self->out, 2, "Every structure on every workload");
    if (all->len <= MOST_DETAILED_CONTESTS) {
        for (guint i = 0; i < all->len; i++)
            write_contest(self, all->pdata[i]);
    } else {
        write_ratio_grid(self, headlines);
        write_figure_grid(self, all, METRIC_TIME, "at every size");
        write_figure_grid(self, all, METRIC_INSTRUCTIONS, "at every size");
    }
    write_order_grid(self);
    write_cells_without_figures(self);
}
