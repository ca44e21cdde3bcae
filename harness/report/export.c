#include "harness/report/export.h"

#include "harness/report/csv_field.h"
#include "workloads/failure.h"

#include <gsl/gsl_statistics_double.h>

static void append_text(GString *csv, const char *text)
{
    csv_append_field(csv, text ? text : "");
    g_string_append_c(csv, ',');
}

static void append_row(GString *csv, const cell *each)
{
    append_text(csv, each->structure);
    append_text(csv, each->workload);
    g_string_append_printf(csv, "%zu,%u,", each->players, each->threads);
    append_text(csv, each->sharing);
    g_autofree char *parameters = json_value_text(each->parameters);
    append_text(csv, parameters);
    append_text(csv, cell_status_names[each->status]);
    csv_append_field(csv, each->reason ? each->reason : "");
    for (metric which = 0; which < METRIC_COUNT; which++) {
        g_string_append_c(csv, ',');
        if (cell_has(each, which))
            g_string_append_printf(csv, "%.15g", each->metrics[which]);
    }
    g_string_append_c(csv, '\n');
}

char *export_csv(const results *run, GError **error)
{
    if (run->cells->len == 0) {
        fail_with(error, "the run has no cells");
        return NULL;
    }
    GString *csv =
        g_string_new("structure,workload,players,threads,sharing,parameters,status,reason");
    for (metric which = 0; which < METRIC_COUNT; which++)
        g_string_append_printf(csv, ",%s", metric_infos[which].key);
    g_string_append_c(csv, '\n');
    for (guint i = 0; i < run->cells->len; i++)
        append_row(csv, run->cells->pdata[i]);
    return g_string_free(csv, false);
}

static char *json_file(const json_t *root)
{
    g_autofree char *text = json_dumps(root, RESULTS_JSON_FLAGS | JSON_INDENT(2));
    return g_strconcat(text, "\n", NULL);
}

/* A cell records neither CPU time nor iterations: a row is one operation, in wall time. */
static json_t *benchmark_row(const cell *each, guint family, const char *suffix, double ns)
{
    g_autofree char *label = g_strdelimit(cell_label(each), " ", '/');
    json_t *row =
        json_pack("{s:s+, s:i, s:i, s:s, s:s, s:i, s:i, s:i, s:f, s:f, s:s}", "name", label, suffix,
                  "family_index", (int)family, "per_family_instance_index", 0, "run_name", label,
                  "run_type", *suffix ? "aggregate" : "iteration", "repetitions",
                  (int)MAX(each->samples->len, 1), "threads", (int)each->threads, "iterations", 1,
                  "real_time", ns, "cpu_time", ns, "time_unit", "ns");
    for (metric which = 0; which < METRIC_COUNT; which++)
        if (which != METRIC_TIME && cell_has(each, which))
            json_object_set_new(row, metric_infos[which].key, json_real(each->metrics[which]));
    return row;
}

static void add_benchmark_rows(json_t *rows, const cell *each, guint family)
{
    const double *median = &each->metrics[METRIC_TIME];
    const double *samples = each->samples->len ? (const double *)each->samples->data : median;
    for (guint i = 0; i < MAX(each->samples->len, 1); i++) {
        json_t *row = benchmark_row(each, family, "", samples[i]);
        json_object_set_new(row, "repetition_index", json_integer(i));
        json_array_append_new(rows, row);
    }
    json_t *row = benchmark_row(each, family, "_median", *median);
    json_object_set_new(row, "aggregate_name", json_string("median"));
    json_object_set_new(row, "aggregate_unit", json_string("time"));
    json_array_append_new(rows, row);
}

static json_t *benchmark_context(const results *run)
{
    json_t *context = json_pack("{s:O*, s:s, s:O*, s:[]}", "date",
                                json_object_get(run->details, "date"), "executable", "rankbench",
                                "num_cpus", json_object_get(run->machine, "cores"), "caches");
    json_object_update_missing(context, run->machine);
    return context;
}

char *export_google_benchmark(const results *run, GError **error)
{
    json_t *rows = json_array();
    json_auto_t *root =
        json_pack("{s:o, s:o}", "context", benchmark_context(run), "benchmarks", rows);
    guint families = 0;
    for (guint i = 0; i < run->cells->len; i++)
        if (cell_has(run->cells->pdata[i], METRIC_TIME))
            add_benchmark_rows(rows, run->cells->pdata[i], families++);
    if (families)
        return json_file(root);
    fail_with(error, "the run has no timed cells, and Google Benchmark's format needs times");
    return NULL;
}

static json_t *action_entry(const cell *each, metric which)
{
    g_autofree char *label = cell_label(each);
    json_t *entry = json_pack("{s:s++, s:s, s:f}", "name", label, " ", metric_infos[which].key,
                              "unit", metric_infos[which].unit, "value", each->metrics[which]);
    if (which == METRIC_TIME && each->samples->len > 1) {
        double deviation = gsl_stats_sd((const double *)each->samples->data, 1, each->samples->len);
        json_object_set_new(entry, "range", json_sprintf("± %.3g", deviation));
    }
    return entry;
}

char *export_github_action(const results *run, GError **error)
{
    json_auto_t *entries = json_array();
    for (guint i = 0; i < run->cells->len; i++)
        for (metric which = 0; which < METRIC_COUNT; which++)
            if (cell_has(run->cells->pdata[i], which))
                json_array_append_new(entries, action_entry(run->cells->pdata[i], which));
    if (json_array_size(entries))
        return json_file(entries);
    fail_with(error, "the run has no figures");
    return NULL;
}
