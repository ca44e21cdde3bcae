/* The claims, their verdicts and the figures behind them. */
#include "harness/analysis/judges.h"
#include "harness/report/cell_chart.h"
#include "harness/report/page.h"

static bool is_in(const claim *self, char letter)
{
    return self->terms->id[0] == letter;
}

bool any_claim_attempted(const page *self, char letter)
{
    for (guint i = 0; i < self->claims->len; i++) {
        const claim *each = self->claims->pdata[i];
        if (is_in(each, letter) && each->attempted)
            return true;
    }
    return false;
}

/* The slowest of the deciding cells on the largest board, or NULL. */
static const cell *slowest_timed(const claim *self)
{
    const cell *slowest = NULL;
    for (guint i = 0; i < self->sweeps->len; i++) {
        const sweep *each = self->sweeps->pdata[i];
        if (each->timed && !each->probe->beside && !each->probe->over_k &&
            (!slowest || each->timed->players > slowest->players ||
             (each->timed->players == slowest->players && time_ratio(each->timed, slowest) > 1)))
            slowest = each->timed;
    }
    return slowest;
}

static void add_wall_time(table *rows, const cell *timed, const char *variable, size_t size)
{
    if (timed)
        table_add(rows, "%s at %s%s", format_cell(timed, METRIC_TIME).text, variable,
                  format_players(size).text);
    else
        table_add(rows, "%s", "");
}

static int steepness(const sweep *self)
{
    return (int)(self->fitted.least + self->fitted.most);
}

/* The deciding orders in a few words, or else what is lacking. */
static void add_measured(table *rows, const claim *shown)
{
    const sweep *gentlest = NULL, *steepest = NULL, *over_k = NULL, *lacking = NULL;
    for (guint i = 0; i < shown->sweeps->len; i++) {
        const sweep *each = shown->sweeps->pdata[i];
        if (each->probe->beside)
            continue;
        if (sweep_lack(each)) {
            lacking = each;
        } else if (each->probe->over_k) {
            over_k = !over_k || steepness(each) > steepness(over_k) ? each : over_k;
        } else {
            gentlest = !gentlest || steepness(each) < steepness(gentlest) ? each : gentlest;
            steepest = !steepest || steepness(each) > steepness(steepest) ? each : steepest;
        }
    }
    if (lacking && shown->verdict == INCONCLUSIVE)
        table_add(rows, "%s", sweep_lack(lacking));
    else if (!steepest)
        table_add(rows, "%s", over_k ? sweep_outcome(over_k).text : "");
    else if (over_k)
        table_add(rows, "%s in N, %s in K", sweep_outcome(steepest).text,
                  sweep_outcome(over_k).text);
    else if (gentlest != steepest)
        table_add(rows, "%s, at worst %s", sweep_outcome(gentlest).text,
                  sweep_outcome(steepest).text);
    else
        table_add(rows, "%s", sweep_outcome(steepest).text);
}

void write_complexity_table(page *self)
{
    g_autoptr(table) rows =
        table_new("Structure", "Operation", "Claimed", "Measured", "Verdict", ">Wall time", NULL);
    for (guint i = 0; i < self->claims->len; i++) {
        const claim *each = self->claims->pdata[i];
        if (!is_in(each, 'T'))
            continue;
        const cell *timed = slowest_timed(each);
        table_add(rows, "%s %s", each->terms->id, each->terms->subject);
        table_add(rows, "%s", each->terms->operation);
        table_add(rows, "%s", format_order(each->terms->claimed, each->terms->variable).text);
        add_measured(rows, each);
        table_add(rows, "%s", verdict_names[each->verdict]);
        table_stress(rows);
        add_wall_time(rows, timed, "", timed ? timed->players : 0);
    }
    document_table(self->out, rows);
}

void write_verdicts(page *self)
{
    g_autoptr(table) rows = table_new("Claim", "Verdict", "Finding", NULL);
    for (guint i = 0; i < self->claims->len; i++) {
        const claim *each = self->claims->pdata[i];
        if (is_in(each, 'T') || !each->attempted)
            continue;
        table_add(rows, "%s %s", each->terms->id, each->terms->subject);
        table_add(rows, "%s", verdict_names[each->verdict]);
        table_add(rows, "%s", each->finding->str);
    }
    document_table(self->out, rows);
}

void write_claims(page *self, char letter)
{
    for (guint i = 0; i < self->claims->len; i++) {
        const claim *each = self->claims->pdata[i];
        if (!is_in(each, letter))
            continue;
        g_autofree char *lead =
            g_strdup_printf("%s, %s.", each->terms->id, verdict_names[each->verdict]);
        document_item(self->out, lead, "Claim: %s Found: %s Rule: %s", each->terms->statement,
                      each->finding->str, each->terms->rule);
    }
}

static void add_sweep(table *rows, const char *id, const sweep *shown)
{
    table_add(rows, "%s", id);
    table_add(rows, "%s%s", shown->title, shown->probe->beside ? " (beside)" : "");
    table_add(rows, "%s", sweep_outcome(shown).text);
    if (shown->sizes->len > 0) {
        const double *sizes = (const double *)shown->sizes->data;
        const double *costs = (const double *)shown->costs->data;
        guint last = shown->sizes->len - 1;
        table_add(rows, "%c = %s", shown->variable,
                  format_sizes((size_t)sizes[0], (size_t)sizes[last]).text);
        table_add(rows, "%s to %s", format_count(costs[0]).text, format_count(costs[last]).text);
    } else {
        table_add(rows, "%s", "");
        table_add(rows, "%s", "");
    }
    add_wall_time(rows, shown->timed, shown->probe->over_k ? "K = " : "", shown->timed_size);
}

static void write_sweeps(page *self, char letter)
{
    g_autoptr(table) rows = table_new("Claim", "Measured on", "Fitted order", "Counted over",
                                      ">Instructions", ">Wall time", NULL);
    for (guint i = 0; i < self->claims->len; i++) {
        const claim *each = self->claims->pdata[i];
        for (guint k = 0; is_in(each, letter) && k < each->sweeps->len; k++)
            if (((const sweep *)each->sweeps->pdata[k])->cells > 0)
                add_sweep(rows, each->terms->id, each->sweeps->pdata[k]);
    }
    document_table(self->out, rows);
}

static void draw_sweep(chart *drawn, const sweep *shown)
{
    for (guint i = 0; shown->sizes->len > 1 && i < shown->sizes->len; i++) {
        chart_point point = {.x = g_array_index(shown->sizes, double, i),
                             .y = g_array_index(shown->costs, double, i)};
        chart_add(drawn, shown->title, shown->probe->structure, point);
    }
}

/* One column of the complexity table. Inserts would only crowd the updates. */
static void plot_operation(page *self, const char *operation, char variable)
{
    g_autofree char *title = g_strdup_printf("%s, as %c grows", operation, variable);
    chart *drawn = metric_chart(title, variable == 'K' ? "Entries read (K)" : "Players (N)",
                                AXIS_LOG, METRIC_INSTRUCTIONS);
    for (guint i = 0; i < self->claims->len; i++) {
        const claim *each = self->claims->pdata[i];
        for (guint k = 0; k < each->sweeps->len; k++) {
            const sweep *shown = each->sweeps->pdata[k];
            if (g_strcmp0(each->terms->operation, operation) == 0 && shown->variable == variable &&
                !g_str_equal(shown->probe->workload, "insert"))
                draw_sweep(drawn, shown);
        }
    }
    g_autofree char *name = g_strdup_printf("instructions %s over %c", operation, variable);
    page_plot(self, name, drawn);
}

void section_complexity(page *self)
{
    if (!any_claim_attempted(self, 'T'))
        return;
    document_heading(self->out, 2, "The complexity table, claimed and measured");
    document_paragraph(
        self->out,
        "N is the number of players and K the number of entries read. The measured "
        "orders are fitted to instruction counts, which cache misses do not bend. "
        "The wall time is that of the slowest cell behind each claim at the size shown.");
    write_complexity_table(self);
    document_fold(self->out, "Each claim with its rule, counts and plots");
    write_claims(self, 'T');
    write_sweeps(self, 'T');
    plot_operation(self, OPERATION_UPDATE, 'N');
    plot_operation(self, OPERATION_RANK, 'N');
    plot_operation(self, OPERATION_TOP, 'N');
    plot_operation(self, OPERATION_TOP, 'K');
    document_unfold(self->out);
}

static void add_write_rate(table *rows, const cell *shown, const char *otherwise)
{
    if (!shown)
        table_add(rows, "%s", otherwise);
    else if (cell_has(shown, METRIC_TIME))
        table_add(rows, "%s (%s a second)", format_players(shown->players).text,
                  format_count(cell_rate(shown)).text);
    else
        table_add(rows, "%s (%s)", format_players(shown->players).text,
                  cell_status_names[shown->status]);
}

static void write_write_limits(page *self)
{
    g_autoptr(table) rows =
        table_new("Claim", "Form", "Reads", "Keeps up at players", "Falls behind at", NULL);
    for (size_t i = 0; i < WRITE_LIMITS; i++) {
        write_limit limit = write_limit_at(self->cells, i);
        if (!limit.last_fast && !limit.first_slow)
            continue;
        table_add(rows, "A4");
        table_add(rows, "%s", limit.structure);
        table_add(rows, "%s", limit.pattern);
        add_write_rate(rows, limit.last_fast, "no size measured");
        add_write_rate(rows, limit.first_slow, "no size measured");
    }
    document_table(self->out, rows);
}

void section_other_claims(page *self)
{
    if (!any_claim_attempted(self, 'A'))
        return;
    document_heading(self->out, 2, "The other claims");
    write_claims(self, 'A');
    write_sweeps(self, 'A');
    write_write_limits(self);
}
