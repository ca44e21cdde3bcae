#include "harness/analysis/trends.h"

#include "harness/analysis/comparable.h"
#include "harness/analysis/comparison.h"
#include "harness/analysis/wording.h"
#include "harness/results/history.h"
#include "workloads/failure.h"

/* A noisy figure steps where the commits after it all lie this far beyond all of those before. */
#define NOISY_STEP_PERCENT 10.0
enum { LEAST_NEIGHBOURS = 2, MOST_NEIGHBOURS = 3 };

typedef struct {
    trends *into;
    const trend_selection *selection;
    GHashTable *commit_numbers; /* name -> index + 1 */
    GHashTable *series_by_name; /* metric and label -> trend */
} trend_loader;

static void trend_free(trend *self)
{
    g_free(self->label);
    g_free(self->structure);
    g_array_unref(self->points);
    g_free(self);
}

static void commit_free(trend_commit *self)
{
    g_free(self->name);
    g_free(self);
}

void trends_free(trends *self)
{
    if (!self)
        return;
    g_ptr_array_unref(self->commits);
    g_ptr_array_unref(self->series);
    g_ptr_array_unref(self->runs);
    g_free(self);
}

static bool is_selected(const trend_selection *selection, const cell *each)
{
    bool size_matches = !selection->players;
    for (guint i = 0; !size_matches && i < selection->players->len; i++)
        size_matches = g_array_index(selection->players, uint64_t, i) == each->players;
    return size_matches && name_is_chosen(selection->structures, each->structure) &&
           name_is_chosen(selection->workloads, each->workload);
}

static guint enter_commit(trend_loader *self, const results *run)
{
    const char *name = results_machine_text(run, "commit");
    name = name ? name : "unknown";
    GPtrArray *commits = self->into->commits;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(self->commit_numbers, name));
    if (!number) {
        trend_commit *added = g_new0(trend_commit, 1);
        added->name = g_strdup(name);
        g_ptr_array_add(commits, added);
        number = commits->len;
        g_hash_table_insert(self->commit_numbers, added->name, GUINT_TO_POINTER(number));
    }
    trend_commit *commit = commits->pdata[number - 1];
    commit->latest_run = run;
    commit->runs++;
    return number - 1;
}

static trend *enter_trend(trend_loader *self, const cell *each, const char *label, metric which)
{
    g_autofree char *name = g_strconcat(metric_infos[which].key, " ", label, NULL);
    trend *found = g_hash_table_lookup(self->series_by_name, name);
    if (found)
        return found;
    found = g_new(trend, 1);
    *found = (trend){.label = g_strdup(label),
                     .structure = g_strdup(each->structure),
                     .which = which,
                     .exact = repeats_exactly(each, which),
                     .points = g_array_new(false, false, sizeof(trend_point))};
    g_ptr_array_add(self->into->series, found);
    g_hash_table_insert(self->series_by_name, g_steal_pointer(&name), found);
    return found;
}

static void put_point(trend *self, trend_point point)
{
    guint at = self->points->len;
    while (at && trend_at(self, at - 1)->commit > point.commit)
        at--;
    if (at && trend_at(self, at - 1)->commit == point.commit)
        *trend_at(self, at - 1) = point;
    else
        g_array_insert_val(self->points, at, point);
}

static void add_cell(trend_loader *self, const cell *each, trend_point point)
{
    const char *digest = json_string_value(json_object_get(each->details, "trace"));
    point.trace = digest ? g_str_hash(digest) : 0;
    g_autofree char *label = cell_label(each);
    for (metric which = 0; which < METRIC_COUNT; which++) {
        point.value = each->metrics[which];
        if (self->selection->metrics[which] && cell_has(each, which))
            put_point(enter_trend(self, each, label, which), point);
    }
}

static bool add_run(results *run, void *context)
{
    trend_loader *self = context;
    trend_point point = {.commit = enter_commit(self, run), .run = run};
    for (guint i = 0; i < run->cells->len; i++)
        if (is_selected(self->selection, run->cells->pdata[i]))
            add_cell(self, run->cells->pdata[i], point);
    g_ptr_array_set_size(run->cells, 0);
    json_object_del(run->details, "claims");
    g_ptr_array_add(self->into->runs, run);
    return true;
}

typedef struct {
    double low, high;
} value_range;

static value_range range_between(const trend *self, guint first, guint end)
{
    value_range range = {INFINITY, 0};
    for (guint i = first; i < end; i++) {
        range.low = fmin(range.low, trend_at(self, i)->value);
        range.high = fmax(range.high, trend_at(self, i)->value);
    }
    return range;
}

static bool noisy_step_at(const trend *self, guint index)
{
    guint count = self->points->len;
    if (index < LEAST_NEIGHBOURS || count - index < LEAST_NEIGHBOURS)
        return false;
    value_range before = range_between(self, index - MIN(index, MOST_NEIGHBOURS), index);
    value_range after = range_between(self, index, MIN(count, index + MOST_NEIGHBOURS));
    double gap = 1 + NOISY_STEP_PERCENT / 100;
    return after.low > before.high * gap || before.low > after.high * gap;
}

static void mark_steps(trend *self, double threshold_percent)
{
    for (guint i = 1; i < self->points->len; i++) {
        double ratio = figure_ratio(trend_at(self, i - 1)->value, trend_at(self, i)->value);
        trend_at(self, i)->stepped =
            self->exact ? ratio_exceeds(ratio, threshold_percent) : noisy_step_at(self, i);
    }
}

/* Noise that never stepped does not count as movement. */
static double movement(const trend *self)
{
    bool moved = self->exact;
    for (guint i = 0; i < self->points->len; i++)
        moved = moved || trend_at(self, i)->stepped;
    value_range range = range_between(self, 0, self->points->len);
    return moved ? figure_ratio(range.low, range.high) : 1;
}

static int furthest_moved_first(gconstpointer left, gconstpointer right)
{
    double a = movement(*(trend *const *)left), b = movement(*(trend *const *)right);
    return (a < b) - (a > b);
}

trends *trends_load(const char *path, const trend_selection *selection, GError **error)
{
    g_autoptr(trends) self = g_new(trends, 1);
    *self = (trends){.commits = g_ptr_array_new_with_free_func((GDestroyNotify)commit_free),
                     .series = g_ptr_array_new_with_free_func((GDestroyNotify)trend_free),
                     .runs = g_ptr_array_new_with_free_func((GDestroyNotify)results_free)};
    g_autoptr(GHashTable) commit_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!history_read(path, add_run, &(trend_loader){self, selection, commit_numbers, by_name},
                      error))
        return NULL;
    if (self->series->len == 0) {
        fail_with(error, "%s: %s", path,
                  self->runs->len ? "no figure matches the selection" : "the history has no runs");
        return NULL;
    }
    for (guint i = 0; i < self->series->len; i++)
        mark_steps(self->series->pdata[i], selection->threshold_percent);
    g_ptr_array_sort(self->series, furthest_moved_first);
    return g_steal_pointer(&self);
}

char *trend_other_cause(const trend *self, guint index)
{
    const trend_point *before = trend_at(self, index - 1), *after = trend_at(self, index);
    g_autoptr(GError) difference = NULL;
    if (!check_same_conditions(before->run, after->run, &difference))
        return g_strdup(difference->message);
    if (before->trace && after->trace && before->trace != after->trace)
        return g_strdup("different trace");
    bool same_cpu = g_strcmp0(results_machine_text(before->run, "cpu"),
                              results_machine_text(after->run, "cpu")) == 0;
    return self->exact || same_cpu ? NULL : g_strdup("different machine");
}
