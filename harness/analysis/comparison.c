#include "harness/analysis/comparison.h"

#include "harness/analysis/comparable.h"
#include "harness/analysis/significance.h"
#include "harness/report/document.h"
#include "workloads/failure.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

/* Three quarters of the unchanged cells moving this far the same way point at the machine. */
#define MACHINE_SHIFT 1.15
/* A cell that almost never misses doubles its misses by chance. */
#define LEAST_MISSES_MOVED 0.05
/* Under this share of a cell's growth, a function is not a cause. */
#define LEAST_SHARE_OF_GROWTH 0.02

const cell *change_cell(const change *self)
{
    return self->after ? self->after : self->before;
}

double figure_ratio(double before, double after)
{
    if (before == 0)
        return after == 0 ? 1 : INFINITY;
    return after / before;
}

bool ratio_exceeds(double ratio, double percent)
{
    const double rounding = 1e-9; /* 101 over 100 is a little more than 1.01 */
    return fabs(ratio - 1) > percent / 100 + rounding;
}

static const char other_trace[] = "different trace: other operations were measured";

static bool fail_at_cell(GError **error, const char *cause, const char *run, const cell *at)
{
    g_autofree char *label = cell_label(at);
    g_autofree char *shown = printable(label);
    return fail_with(error, "%s in the %s run, at %s", cause, run, shown);
}

static GHashTable *index_cells(const results *run, const char *name, GError **error)
{
    g_autoptr(GHashTable) set = cell_set_new();
    for (guint i = 0; i < run->cells->len; i++) {
        if (!g_hash_table_add(set, run->cells->pdata[i])) {
            fail_at_cell(error, "one cell appears twice", name, run->cells->pdata[i]);
            return NULL;
        }
    }
    return g_steal_pointer(&set);
}

static bool any_cell_has(const results *run, metric which)
{
    for (guint i = 0; i < run->cells->len; i++)
        if (cell_has(run->cells->pdata[i], which))
            return true;
    return false;
}

static metric main_metric(const comparison *self)
{
    return self->gate == GATE_ON_TIMES ? METRIC_TIME : METRIC_INSTRUCTIONS;
}

static bool check_runs(const comparison *self, GError **error)
{
    if (!self->before->complete || !self->after->complete)
        return fail_with(error, "the %s run is incomplete: it was interrupted",
                         self->before->complete ? "new" : "old");
    if (!any_cell_has(self->before, main_metric(self)))
        return fail_with(error, self->gate == GATE_ON_TIMES
                                    ? "the old run has no times"
                                    : "the old run has no instruction counts; make it with "
                                      "rankbench run --count-instructions, which needs valgrind");
    return check_same_conditions(self->before, self->after, error);
}

static bool is_gated(const comparison *self, const cell *each, metric which)
{
    return self->gate == GATE_ON_TIMES ? which == METRIC_TIME : repeats_exactly(each, which);
}

static change figure_change(const cell *before, const cell *after, metric which)
{
    return (change){.before = before,
                    .after = after,
                    .is_figure = true,
                    .which = which,
                    .ratio = figure_ratio(before->metrics[which], after->metrics[which])};
}

static bool gate_figure(comparison *self, const cell *before, const cell *after, metric which,
                        GError **error)
{
    static const char *const causes[METRIC_COUNT] = {[METRIC_TIME] = "times are missing",
                                                     [METRIC_INSTRUCTIONS] =
                                                         "instruction counts are missing",
                                                     [METRIC_BYTES] = "bytes a player are missing"};
    if (cell_has(before, which) != cell_has(after, which))
        return fail_at_cell(error, causes[which], cell_has(before, which) ? "new" : "old", after);
    change moved = figure_change(before, after, which);
    if (cell_has(before, which) && ratio_exceeds(moved.ratio, self->threshold_percent))
        g_array_append_val(moved.ratio > 1 ? self->failures : self->improvements, moved);
    return true;
}

static void advise_on_misses(comparison *self, const cell *before, const cell *after, metric which)
{
    change moved = figure_change(before, after, which);
    if (fabs(after->metrics[which] - before->metrics[which]) > LEAST_MISSES_MOVED &&
        ratio_exceeds(moved.ratio, ADVICE_PERCENT))
        g_array_append_val(self->advice, moved);
}

/* Collects the change in time in `times`, to be judged together with the other cells'. */
static bool compare_figures(comparison *self, const cell *before, const cell *after, GArray *times,
                            GError **error)
{
    if (!same_trace(before, after))
        return fail_at_cell(error, other_trace, "new", after);
    for (metric which = 0; which < METRIC_COUNT; which++)
        if (is_gated(self, after, which) && !gate_figure(self, before, after, which, error))
            return false;
    self->gated_cells += cell_has(after, main_metric(self));
    if (self->gate == GATE_ON_TIMES)
        return true;

    advise_on_misses(self, before, after, METRIC_L1_MISSES);
    advise_on_misses(self, before, after, METRIC_LL_MISSES);
    change moved = figure_change(before, after, METRIC_TIME);
    if (cell_has(before, METRIC_TIME) && cell_has(after, METRIC_TIME))
        g_array_append_val(times, moved);
    return true;
}

/* Either cell may be NULL. */
static bool compare_cells(comparison *self, const cell *before, const cell *after, GArray *times,
                          GError **error)
{
    bool was_ok = before && before->status == CELL_OK;
    bool is_ok = after && after->status == CELL_OK;
    if (was_ok && is_ok)
        return compare_figures(self, before, after, times, error);
    change lost = {.before = before, .after = after};
    if (was_ok || !after || cell_is_broken(after))
        g_array_append_val(self->failures, lost);
    self->cells_without_baseline += is_ok;
    return true;
}

static double p_value(const change *time)
{
    return welch_p_value(time->before->samples, time->after->samples);
}

static void advise_on_times(comparison *self, GArray *times)
{
    g_autoptr(GArray) p_values = g_array_new(false, false, sizeof(double));
    for (guint i = 0; i < times->len; i++) {
        double p = p_value(&g_array_index(times, change, i));
        if (!isnan(p))
            g_array_append_val(p_values, p);
    }
    double cutoff = holm_cutoff(p_values);
    for (guint i = 0; i < times->len; i++) {
        change time = g_array_index(times, change, i);
        double p = p_value(&time);
        if (!isnan(p))
            time.evidence = p <= cutoff ? EVIDENCE_SIGNIFICANT : EVIDENCE_NOISE;
        if (ratio_exceeds(time.ratio, ADVICE_PERCENT))
            g_array_append_val(self->advice, time);
    }
    self->timed_cells = times->len;
}

static double machine_ratio(const comparison *self, const GArray *times)
{
    g_autofree double *ratios = g_new(double, times->len);
    size_t count = 0;
    for (guint i = 0; i < times->len; i++) {
        const change *time = &g_array_index(times, change, i);
        change work = figure_change(time->before, time->after, METRIC_INSTRUCTIONS);
        if (isfinite(time->ratio) && !ratio_exceeds(work.ratio, self->threshold_percent))
            ratios[count++] = time->ratio;
    }
    if (count < 2)
        return 1;
    gsl_sort(ratios, 1, count);
    bool together =
        ratios[count / 4] > MACHINE_SHIFT || ratios[count - 1 - count / 4] < 1 / MACHINE_SHIFT;
    return together ? gsl_stats_median_from_sorted_data(ratios, 1, count) : 1;
}

static int descending(double a, double b)
{
    return (a < b) - (a > b);
}

/* A cell that is lost is worse than any ratio, and a move within the noise less than any. */
static int worst_first(gconstpointer left, gconstpointer right)
{
    const change *a = left, *b = right;
    if (a->is_figure != b->is_figure)
        return a->is_figure - b->is_figure;
    int by_noise = (a->evidence == EVIDENCE_NOISE) - (b->evidence == EVIDENCE_NOISE);
    return by_noise ? by_noise : descending(a->ratio, b->ratio);
}

static int best_first(gconstpointer a, gconstpointer b)
{
    return worst_first(b, a);
}

static bool compare_runs(comparison *self, GError **error)
{
    g_autoptr(GHashTable) old_cells = index_cells(self->before, "old", error);
    g_autoptr(GHashTable) new_cells = old_cells ? index_cells(self->after, "new", error) : NULL;
    if (!new_cells)
        return false;

    g_autoptr(GArray) times = g_array_new(false, false, sizeof(change));
    for (guint i = 0; i < self->after->cells->len; i++) {
        const cell *after = self->after->cells->pdata[i];
        if (!compare_cells(self, g_hash_table_lookup(old_cells, after), after, times, error))
            return false;
    }
    for (guint i = 0; i < self->before->cells->len; i++) {
        const cell *before = self->before->cells->pdata[i];
        if (!g_hash_table_contains(new_cells, before))
            compare_cells(self, before, NULL, times, NULL);
    }
    advise_on_times(self, times);
    self->machine_ratio = machine_ratio(self, times);
    g_array_sort(self->failures, worst_first);
    g_array_sort(self->improvements, best_first);
    g_array_sort(self->advice, worst_first);
    return true;
}

comparison *comparison_new(const results *before, const results *after, gate_kind gate,
                           double threshold_percent, GError **error)
{
    g_autoptr(comparison) self = g_new(comparison, 1);
    *self = (comparison){.before = before,
                         .after = after,
                         .gate = gate,
                         .threshold_percent = threshold_percent,
                         .failures = g_array_new(false, false, sizeof(change)),
                         .improvements = g_array_new(false, false, sizeof(change)),
                         .advice = g_array_new(false, false, sizeof(change))};
    return check_runs(self, error) && compare_runs(self, error) ? g_steal_pointer(&self) : NULL;
}

void comparison_free(comparison *self)
{
    if (!self)
        return;
    g_array_unref(self->failures);
    g_array_unref(self->improvements);
    g_array_unref(self->advice);
    g_free(self);
}

bool comparison_found_a_fault(const comparison *self)
{
    for (guint i = 0; i < self->failures->len; i++)
        if (cell_is_broken(g_array_index(self->failures, change, i).after))
            return true;
    return false;
}

void comparison_confirm(comparison *self, const comparison *earlier)
{
    g_autoptr(GHashTable) suspects = cell_set_new();
    for (guint i = 0; i < earlier->failures->len; i++)
        g_hash_table_add(suspects,
                         (gpointer)change_cell(&g_array_index(earlier->failures, change, i)));
    g_autoptr(GArray) found = self->failures;
    self->failures = g_array_new(false, false, sizeof(change));
    for (guint i = 0; i < found->len; i++) {
        change each = g_array_index(found, change, i);
        bool stands =
            cell_is_broken(each.after) || g_hash_table_contains(suspects, change_cell(&each));
        g_array_append_val(stands ? self->failures : self->advice, each);
    }
}

static double fastest_time(const cell *self)
{
    double fastest = self->metrics[METRIC_TIME];
    for (guint i = 0; i < self->samples->len; i++)
        fastest = fmin(fastest, g_array_index(self->samples, double, i));
    return fastest;
}

bool keep_fastest_times(results *best, const results *other, GError **error)
{
    if (!check_same_conditions(best, other, error))
        return false;
    best->complete = best->complete && other->complete;
    for (guint i = 0; i < best->cells->len; i++) {
        cell *kept = best->cells->pdata[i];
        const cell *twin = results_find(other, kept);
        if (twin && !same_trace(kept, twin))
            return fail_at_cell(error, other_trace, "repeated", twin);
        if (cell_is_broken(twin)) {
            cell_fail(kept, twin->status, "%s", twin->reason ? twin->reason : "");
        } else if (!cell_is_broken(kept) && cell_has(twin, METRIC_TIME)) {
            kept->status = CELL_OK;
            kept->metrics[METRIC_TIME] = fmin(kept->metrics[METRIC_TIME], fastest_time(twin));
        }
    }
    return true;
}

static int largest_growth_first(gconstpointer a, gconstpointer b)
{
    return descending(((const function_growth *)a)->instructions,
                      ((const function_growth *)b)->instructions);
}

GArray *functions_that_grew(const cell *before, const cell *after)
{
    GArray *grown = g_array_new(false, false, sizeof(function_growth));
    const json_t *old_counts = json_object_get(before->details, "functions");
    json_t *new_counts = old_counts ? json_object_get(after->details, "functions") : NULL;
    double total = after->metrics[METRIC_INSTRUCTIONS] - before->metrics[METRIC_INSTRUCTIONS];
    const char *name;
    const json_t *count;
    json_object_foreach(new_counts, name, count)
    {
        function_growth each = {name, json_number_value(count) -
                                          json_number_value(json_object_get(old_counts, name))};
        if (each.instructions > total * LEAST_SHARE_OF_GROWTH)
            g_array_append_val(grown, each);
    }
    g_array_sort(grown, largest_growth_first);
    return grown;
}
