#include "harness/report/comparison_report.h"

#include "harness/analysis/wording.h"

/* The most rows keep a summary under GitHub's limit of 1 MiB. */
enum { MOST_FAILURES = 500, MOST_OTHER_ROWS = 15, MOST_FUNCTIONS = 3 };

short_text format_change(double ratio)
{
    short_text result = {"from 0"};
    double percent = 100 * (ratio - 1);
    if (ratio < 2)
        g_snprintf(result.text, sizeof result.text, fabs(percent) < 0.1 ? "%+.2g%%" : "%+.1f%%",
                   percent);
    else if (isfinite(ratio))
        g_snprintf(result.text, sizeof result.text, "%+.1f%% (%.3gx)", MIN(percent, 1e12), ratio);
    return result;
}

static void add_figure(table *rows, metric which, double value)
{
    if (g_str_equal(metric_infos[which].unit, "ns"))
        table_add(rows, "%s", format_duration(value).text);
    else
        table_add(rows, value < 100 ? "%.2f" : "%.1f", value);
}

void table_add_move(table *rows, metric which, double before, double after)
{
    static const char *const names[METRIC_COUNT] = {[METRIC_TIME] = "time",
                                                    [METRIC_INSTRUCTIONS] = "instructions",
                                                    [METRIC_BYTES] = "bytes",
                                                    [METRIC_L1_MISSES] = "L1 misses",
                                                    [METRIC_LL_MISSES] = "LL misses"};
    table_add(rows, "%s", names[which] ? names[which] : metric_infos[which].key);
    add_figure(rows, which, before);
    add_figure(rows, which, after);
    table_add(rows, "%s", format_change(figure_ratio(before, after)).text);
}

static char *describe_growth(const change *moved)
{
    g_autoptr(GArray) grown = functions_that_grew(moved->before, moved->after);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(grown->len, MOST_FUNCTIONS); i++) {
        const function_growth *each = &g_array_index(grown, function_growth, i);
        g_string_append_printf(text, "%s%.120s +%.1f", i ? ", " : "", each->name,
                               each->instructions);
    }
    if (grown->len > MOST_FUNCTIONS)
        g_string_append_printf(text, " and %u more", grown->len - MOST_FUNCTIONS);
    return g_string_free(text, false);
}

static char *describe(const comparison *found, const change *moved)
{
    static const char *const evidence_names[] = {[EVIDENCE_UNTESTED] = "too few samples to test",
                                                 [EVIDENCE_NOISE] = "within the noise",
                                                 [EVIDENCE_SIGNIFICANT] = "significant"};
    if (!moved->is_figure)
        return g_strdup(moved->after && moved->after->reason ? moved->after->reason : "");
    if (moved->which == METRIC_INSTRUCTIONS && moved->ratio > 1)
        return describe_growth(moved);
    if (moved->which == METRIC_TIME && found->gate == GATE_ON_COUNTS)
        return g_strdup(evidence_names[moved->evidence]);
    return g_strdup("");
}

static void add_change(table *rows, const comparison *found, const change *moved)
{
    g_autofree char *label = cell_label(change_cell(moved));
    table_add(rows, "%.200s", label);
    if (moved->is_figure) {
        table_add_move(rows, moved->which, moved->before->metrics[moved->which],
                       moved->after->metrics[moved->which]);
    } else {
        table_add(rows, "status");
        table_add(rows, "%s", moved->before ? cell_status_names[moved->before->status] : "absent");
        table_add(rows, "%s", moved->after ? cell_status_names[moved->after->status] : "missing");
        table_add(rows, "%s", "");
    }
    g_autofree char *note = describe(found, moved);
    table_add(rows, "%.400s", note);
}

static void write_changes(document *page, const comparison *found, const GArray *changes,
                          guint most, const char *last_column)
{
    g_autoptr(table) rows =
        table_new("Cell", "Figure", ">Old", ">New", ">Change", last_column, NULL);
    for (guint i = 0; i < MIN(changes->len, most); i++)
        add_change(rows, found, &g_array_index(changes, change, i));
    document_table(page, rows);
    if (changes->len > most)
        document_paragraph(page, "And %u more.", changes->len - most);
}

static size_t count_failed_cells(const comparison *found)
{
    g_autoptr(GHashTable) cells = cell_set_new();
    for (guint i = 0; i < found->failures->len; i++)
        g_hash_table_add(cells, (gpointer)change_cell(&g_array_index(found->failures, change, i)));
    return g_hash_table_size(cells);
}

static void write_verdict(document *page, const comparison *found)
{
    const char *subject = found->gate == GATE_ON_TIMES ? "Times" : "Instructions and memory";
    size_t failed = count_failed_cells(found);
    if (failed)
        document_heading(page, 2, "%s: %zu cell%s regressed", subject, failed, plural(failed));
    else
        document_heading(page, 2, "%s: passed", subject);
    write_changes(page, found, found->failures, MOST_FAILURES, "Cause");

    document_paragraph(page, "Compared %zu %s cell%s, with a threshold of %g%%.",
                       found->gated_cells, found->gate == GATE_ON_TIMES ? "timed" : "counted",
                       plural(found->gated_cells), found->threshold_percent);
    if (found->cells_without_baseline)
        document_paragraph(page, "The old run has no figures for %zu cell%s of the new one.",
                           found->cells_without_baseline, plural(found->cells_without_baseline));
}

static void write_machine_change(document *page, const comparison *found)
{
    const char *old_cpu = results_machine_text(found->before, "cpu");
    const char *new_cpu = results_machine_text(found->after, "cpu");
    if (old_cpu && new_cpu && !g_str_equal(old_cpu, new_cpu))
        document_paragraph(page, "The machine changed from %s to %s, so times say little.", old_cpu,
                           new_cpu);
    if (found->machine_ratio != 1)
        document_paragraph(page,
                           "Times moved together, by %s, where instruction counts did not: the "
                           "machine changed, or its load did.",
                           format_change(found->machine_ratio).text);
}

static void write_advice(document *page, const comparison *found)
{
    if (found->advice->len == 0)
        return;
    bool on_times = found->gate == GATE_ON_TIMES;
    document_heading(page, 3,
                     on_times ? "Slower, but not in every round" : "Advice, which never fails");
    write_changes(page, found, found->advice, MOST_OTHER_ROWS, "Note");
    if (found->timed_cells)
        document_paragraph(page, "Significance allows for %zu timed cell%s.", found->timed_cells,
                           plural(found->timed_cells));
}

void write_comparison(document *page, const comparison *found)
{
    write_verdict(page, found);
    write_machine_change(page, found);
    if (found->improvements->len) {
        document_heading(page, 3, "Improved");
        write_changes(page, found, found->improvements, MOST_OTHER_ROWS, "Note");
    }
    write_advice(page, found);
}
