#include "harness/report/trend_report.h"

#include "harness/analysis/comparison.h"
#include "harness/report/comparison_report.h"

enum { HASH_DIGITS = 10, MOST_COMMITS = 30, MOST_STEPS = 50, MOST_TRENDS = 15, MOST_CURVES = 8 };

/* Shortens a full hash, and keeps what follows it, such as "-dirty". */
static char *commit_name(const trends *history, guint index)
{
    const char *name = ((const trend_commit *)history->commits->pdata[index])->name;
    size_t digits = strspn(name, "0123456789abcdef");
    return digits >= 40 ? g_strdup_printf("%.*s%s", HASH_DIGITS, name, name + digits)
                        : g_strdup(name);
}

typedef struct {
    const trend *series;
    guint index;
} step;

static double step_ratio(const step *self)
{
    return figure_ratio(trend_at(self->series, self->index - 1)->value,
                        trend_at(self->series, self->index)->value);
}

static guint step_commit(const step *self)
{
    return trend_at(self->series, self->index)->commit;
}

static int newest_and_worst_first(gconstpointer a, gconstpointer b)
{
    if (step_commit(a) != step_commit(b))
        return step_commit(a) < step_commit(b) ? 1 : -1;
    return (step_ratio(a) < step_ratio(b)) - (step_ratio(a) > step_ratio(b));
}

static GArray *collect_steps(const trends *history)
{
    GArray *steps = g_array_new(false, false, sizeof(step));
    for (guint i = 0; i < history->series->len; i++)
        for (step at = {history->series->pdata[i], 1}; at.index < at.series->points->len;
             at.index++)
            if (trend_at(at.series, at.index)->stepped)
                g_array_append_val(steps, at);
    g_array_sort(steps, newest_and_worst_first);
    return steps;
}

static void write_commits(document *page, const trends *history, const GArray *steps)
{
    guint count = history->commits->len;
    g_autofree guint *stepped = g_new0(guint, count);
    for (guint i = 0; i < steps->len; i++)
        stepped[step_commit(&g_array_index(steps, step, i))]++;

    g_autoptr(table) rows = table_new("Commit", "Date", ">Runs", ">Steps", "Machine", NULL);
    for (guint i = count; i-- > count - MIN(count, MOST_COMMITS);) {
        const trend_commit *commit = history->commits->pdata[i];
        g_autofree char *name = commit_name(history, i);
        const char *date = json_string_value(json_object_get(commit->latest_run->details, "date"));
        const char *cpu = results_machine_text(commit->latest_run, "cpu");
        table_add(rows, "%s", name);
        table_add(rows, "%s", date ? date : "");
        table_add(rows, "%zu", commit->runs);
        table_add(rows, "%u", stepped[i]);
        table_add(rows, "%s", cpu ? cpu : "");
    }
    document_heading(page, 2, "Commits, newest first");
    document_table(page, rows);
    if (count > MOST_COMMITS)
        document_paragraph(page, "And %u earlier.", count - MOST_COMMITS);
}

static void write_steps(document *page, const trends *history, const GArray *steps)
{
    g_autoptr(table) rows =
        table_new("Commit", "Cell", "Figure", ">Before", ">After", ">Change", "Note", NULL);
    for (guint i = 0; i < MIN(steps->len, MOST_STEPS); i++) {
        const step *at = &g_array_index(steps, step, i);
        g_autofree char *name = commit_name(history, step_commit(at));
        g_autofree char *cause = trend_other_cause(at->series, at->index);
        table_add(rows, "%s", name);
        table_add(rows, "%s", at->series->label);
        table_add_move(rows, at->series->which, trend_at(at->series, at->index - 1)->value,
                       trend_at(at->series, at->index)->value);
        table_add(rows, "%s", cause ? cause : "");
    }
    document_heading(page, 2, "Steps");
    document_table(page, rows);
    if (steps->len == 0)
        document_paragraph(page, "No figure stepped.");
    if (steps->len > MOST_STEPS)
        document_paragraph(page, "And %u more; select fewer cells to see them.",
                           steps->len - MOST_STEPS);
}

static void write_drift(document *page, const trends *history)
{
    g_autoptr(table) rows = table_new("Cell", "Figure", ">First", ">Latest", ">Change", NULL);
    for (guint i = 0; i < MIN(history->series->len, MOST_TRENDS); i++) {
        const trend *series = history->series->pdata[i];
        table_add(rows, "%s", series->label);
        table_add_move(rows, series->which, trend_at(series, 0)->value,
                       trend_at(series, series->points->len - 1)->value);
    }
    document_heading(page, 2, "From first to latest");
    document_table(page, rows);
    if (history->series->len > MOST_TRENDS)
        document_paragraph(page, "And %u that moved less.", history->series->len - MOST_TRENDS);
}

void write_trends(document *page, const trends *history)
{
    g_autoptr(GArray) steps = collect_steps(history);
    write_commits(page, history, steps);
    write_steps(page, history, steps);
    write_drift(page, history);
}

static GPtrArray *series_of(const trends *history, metric which)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < history->series->len; i++)
        if (((const trend *)history->series->pdata[i])->which == which)
            g_ptr_array_add(chosen, history->series->pdata[i]);
    return chosen;
}

/* The axis may have no room for every commit's name, so the key names the latest step's. */
static char *curve_title(const trends *history, const trend *series)
{
    for (guint i = series->points->len; i-- > 0;) {
        if (trend_at(series, i)->stepped) {
            g_autofree char *name = commit_name(history, trend_at(series, i)->commit);
            return g_strdup_printf("%s, at %s", series->label, name);
        }
    }
    return g_strdup(series->label);
}

/* Cells differ by orders of magnitude and steps by a few percent: together they need percents. */
static void add_curve(chart *plot, const trends *history, const trend *series, bool in_percent)
{
    g_autofree char *title = curve_title(history, series);
    double first = trend_at(series, 0)->value;
    for (guint i = 0; i < series->points->len; i++) {
        const trend_point *point = trend_at(series, i);
        double y = in_percent ? 100 * (figure_ratio(first, point->value) - 1) : point->value;
        chart_series *curve =
            chart_add(plot, title, series->structure, (chart_point){.x = point->commit, .y = y});
        if (point->stepped)
            chart_ring(curve);
    }
}

chart *trends_chart(const trends *history)
{
    g_autoptr(GPtrArray) chosen = series_of(history, METRIC_INSTRUCTIONS);
    if (chosen->len == 0)
        g_ptr_array_extend_and_steal(
            chosen, series_of(history, ((const trend *)history->series->pdata[0])->which));
    const metric_info *info = &metric_infos[((const trend *)chosen->pdata[0])->which];
    g_autofree char *title = chosen->len <= MOST_CURVES
                                 ? g_strdup(info->label)
                                 : g_strdup_printf("%s: the %d of %u cells that moved furthest",
                                                   info->label, MOST_CURVES, chosen->len);
    bool in_percent = chosen->len > 1;
    chart *plot =
        chart_new(title, "Commit", AXIS_NAMED,
                  in_percent ? "Change since the first run (%)" : info->unit, AXIS_LINEAR);
    plot->ring_title = "stepped here";
    for (guint i = 0; i < history->commits->len; i++) {
        g_autofree char *name = commit_name(history, i);
        chart_add_name(plot, name);
    }
    for (guint i = 0; i < MIN(chosen->len, MOST_CURVES); i++)
        add_curve(plot, history, chosen->pdata[i], in_percent);
    return plot;
}
