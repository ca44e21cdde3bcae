/* A cell's life and identity. */
#include "harness/results/results.h"

#include "workloads/failure.h"

#include <gsl/gsl_statistics_double.h>

const metric_info metric_infos[METRIC_COUNT] = {
    [METRIC_TIME] = {"ns_per_op", "Time an operation", "ns"},
    [METRIC_INSTRUCTIONS] = {"instructions_per_op", "Instructions an operation", "instructions"},
    [METRIC_BYTES] = {"bytes_per_player", "Memory a player", "bytes"},
    [METRIC_P50] = {"p50_ns", "Median latency", "ns"},
    [METRIC_P99] = {"p99_ns", "99th percentile latency", "ns"},
    [METRIC_P999] = {"p999_ns", "99.9th percentile latency", "ns"},
    [METRIC_MAX] = {"max_ns", "Slowest call", "ns"},
    [METRIC_L1_MISSES] = {"l1_misses_per_op", "Simulated L1 misses an operation", "misses"},
    [METRIC_LL_MISSES] = {"ll_misses_per_op", "Simulated last-level misses an operation", "misses"},
    [METRIC_SERVER_TIME] = {"server_ns_per_op", "Server time an operation", "ns"},
};

const char *const cell_status_names[CELL_STATUSES] = {
    [CELL_OK] = "ok",
    [CELL_UNSUPPORTED] = "unsupported",
    [CELL_OVER_BUDGET] = "over-budget",
    [CELL_LOSSY] = "lossy",
    [CELL_WRONG] = "wrong",
    [CELL_CRASHED] = "crashed",
};

bool metric_from_key(const char *key, metric *which, GError **error)
{
    g_autoptr(GString) keys = g_string_new(NULL);
    for (metric each = 0; each < METRIC_COUNT; each++) {
        if (g_str_equal(key, metric_infos[each].key)) {
            *which = each;
            return true;
        }
        g_string_append_printf(keys, "%s%s", each ? ", " : "", metric_infos[each].key);
    }
    return fail_with(error, "unknown metric '%s'; the metrics are %s", key, keys->str);
}

static void drop_figures(cell *self)
{
    g_array_set_size(self->samples, 0);
    for (metric which = 0; which < METRIC_COUNT; which++)
        self->metrics[which] = NAN;
}

cell *cell_new(const char *structure, const char *workload, size_t players)
{
    cell *self = g_new(cell, 1);
    /* Names come from plug-ins and file names too, and JSON holds only valid UTF-8. */
    *self = (cell){.structure = g_utf8_make_valid(structure, -1),
                   .workload = g_utf8_make_valid(workload, -1),
                   .players = players,
                   .threads = 1,
                   .sharing = g_strdup("unshared"),
                   .parameters = json_object(),
                   .samples = g_array_new(false, false, sizeof(double)),
                   .details = json_object()};
    drop_figures(self);
    return self;
}

void cell_free(cell *self)
{
    if (!self)
        return;
    g_free(self->structure);
    g_free(self->workload);
    g_free(self->sharing);
    json_decref(self->parameters);
    g_free(self->reason);
    g_array_unref(self->samples);
    json_decref(self->details);
    g_free(self);
}

void cell_add_samples(cell *self, const double *ns_per_op, size_t count)
{
    g_array_append_vals(self->samples, ns_per_op, (guint)count);
    size_t total = self->samples->len;
    g_autofree double *scratch = g_memdup2(self->samples->data, total * sizeof(double));
    self->metrics[METRIC_TIME] = total ? gsl_stats_median(scratch, 1, total) : NAN;
}

void cell_add_sample(cell *self, double ns_per_op)
{
    cell_add_samples(self, &ns_per_op, 1);
}

void cell_fail(cell *self, cell_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(self->reason);
    self->reason = g_utf8_make_valid(reason, -1);
    self->status = status;
    drop_figures(self);
}

bool cell_same_identity(const cell *a, const cell *b)
{
    return a->players == b->players && a->threads == b->threads &&
           g_str_equal(a->structure, b->structure) && g_str_equal(a->workload, b->workload) &&
           g_str_equal(a->sharing, b->sharing) && json_equal(a->parameters, b->parameters);
}

static guint hash_identity(gconstpointer self)
{
    g_autofree char *label = cell_label(self);
    return g_str_hash(label);
}

static gboolean equal_identity(gconstpointer a, gconstpointer b)
{
    return cell_same_identity(a, b);
}

GHashTable *cell_set_new(void)
{
    return g_hash_table_new(hash_identity, equal_identity);
}

/* Never rounded: exports use labels as keys. */
static void append_players(GString *label, size_t players)
{
    if (players && players % 1000000 == 0)
        g_string_append_printf(label, " %zuM", players / 1000000);
    else if (players && players % 1000 == 0)
        g_string_append_printf(label, " %zuk", players / 1000);
    else
        g_string_append_printf(label, " %zu", players);
}

static bool is_implied(const char *key, const json_t *value)
{
    if (g_str_equal(key, "ties"))
        return g_strcmp0(json_string_value(value), "player") == 0;
    return g_str_equal(key, "scenario") && json_is_true(value);
}

static void append_parameters(GString *label, json_t *parameters)
{
    GList *keys = NULL;
    const char *key;
    json_t *value;
    json_object_foreach(parameters, key, value)
    {
        if (!is_implied(key, value))
            keys = g_list_prepend(keys, (gpointer)key);
    }
    keys = g_list_sort(keys, (GCompareFunc)strcmp);

    for (const GList *each = keys; each; each = each->next) {
        value = json_object_get(parameters, each->data);
        g_autofree char *text = json_value_text(value);
        g_string_append_printf(label, " %s=%s", (const char *)each->data, text);
    }
    g_list_free(keys);
}

char *json_value_text(const json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    return json_dumps(value, RESULTS_JSON_FLAGS | JSON_COMPACT | JSON_SORT_KEYS);
}

char *cell_label(const cell *self)
{
    GString *label = g_string_new(self->structure);
    g_string_append_printf(label, " %s", self->workload);
    append_players(label, self->players);
    if (!g_str_equal(self->sharing, "unshared"))
        g_string_append_printf(label, " sharing=%s", self->sharing);
    if (self->threads != 1)
        g_string_append_printf(label, " threads=%u", self->threads);
    append_parameters(label, self->parameters);
    return g_string_free(label, false);
}
