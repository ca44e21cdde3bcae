#include "harness/results/history.h"
#include "harness/analysis/comparison.h"
#include "harness/commands/command.h"
#include "harness/report/trend_report.h"
#include "workloads/failure.h"
#include "workloads/quantity.h"

#include <stdio.h>

#define DEFAULT_FILE "results/history.jsonl"
#define DEFAULT_PLOT "history.svg"

typedef struct {
    char *file, *commit, *structures, *workloads, *players, *metric, *threshold, *out;
} history_options;

static void history_options_clear(history_options *self)
{
    char *all[] = {self->file,    self->commit, self->structures, self->workloads,
                   self->players, self->metric, self->threshold,  self->out};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(history_options, history_options_clear)

static void selection_clear(trend_selection *self)
{
    g_strfreev(self->structures);
    g_strfreev(self->workloads);
    g_clear_pointer(&self->players, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trend_selection, selection_clear)

static bool add_run(const char *path, const history_options *options, GError **error)
{
    g_autoptr(results) run = results_load(path, error);
    if (!run)
        return false;
    if (!run->complete)
        return fail_with(error, "%s: the run is incomplete: it was interrupted", path);
    if (options->commit)
        json_object_set_new(run->machine, "commit", json_string(options->commit));
    const char *commit = results_machine_text(run, "commit");
    if (!commit || !*commit || g_str_equal(commit, "unknown"))
        return fail_with(error, "%s: the run names no commit; give one with --commit", path);
    if (!history_append(options->file, run, error))
        return false;
    g_autofree char *shown = printable(commit);
    fprintf(stderr, "Added %s to %s.\n", shown, options->file);
    return true;
}

static bool select_trends(const history_options *options, trend_selection *selection,
                          GError **error)
{
    selection->structures = options->structures ? g_strsplit(options->structures, ",", -1) : NULL;
    selection->workloads = options->workloads ? g_strsplit(options->workloads, ",", -1) : NULL;
    if (options->players) {
        g_auto(GStrv) sizes = g_strsplit(options->players, ",", -1);
        selection->players = g_array_new(false, false, sizeof(uint64_t));
        for (char **size = sizes; *size; size++) {
            uint64_t count = 0;
            if (!parse_count("--players", *size, &count, error))
                return false;
            g_array_append_val(selection->players, count);
        }
    }
    metric which = METRIC_INSTRUCTIONS;
    if (options->metric && !metric_from_key(options->metric, &which, error))
        return false;
    selection->metrics[METRIC_BYTES] = selection->metrics[METRIC_TIME] = !options->metric;
    selection->metrics[which] = true;
    selection->threshold_percent = COUNT_THRESHOLD_PERCENT;
    return !options->threshold ||
           parse_percent("--threshold", options->threshold, &selection->threshold_percent, error);
}

static trends *load_trends(const history_options *options, GError **error)
{
    g_auto(trend_selection) selection = {0};
    return select_trends(options, &selection, error) ? trends_load(options->file, &selection, error)
                                                     : NULL;
}

static bool show(const history_options *options, GError **error)
{
    g_autoptr(trends) history = load_trends(options, error);
    if (!history)
        return false;
    g_autoptr(document) page = document_new(DOCUMENT_TERMINAL);
    write_trends(page, history);
    fputs(document_text(page), stdout);
    return true;
}

static bool plot(const history_options *options, GError **error)
{
    g_autoptr(trends) history = load_trends(options, error);
    if (!history)
        return false;
    const char *path = options->out ? options->out : DEFAULT_PLOT;
    g_autoptr(chart) curves = trends_chart(history);
    if (!chart_save(curves, path, false, error))
        return false;
    fprintf(stderr, "Wrote %s.\n", path);
    return true;
}

static bool act(int argc, char **argv, const history_options *options, GError **error)
{
    bool adds = g_str_equal(argv[1], "add"), plots = g_str_equal(argv[1], "plot");
    if (!adds && !plots && !g_str_equal(argv[1], "show"))
        return fail_with(error, "unknown action '%s'; use add, show or plot", argv[1]);
    if (options->out && !plots)
        return fail_with(error, "--out is for history plot; --file names the history");
    if (options->commit && !adds)
        return fail_with(error, "--commit is for history add");
    if (!adds && argc > 2)
        return fail_with(error, "unexpected argument '%s'; --file names the history", argv[2]);
    if (!adds)
        return (plots ? plot : show)(options, error);

    if (options->structures || options->workloads || options->players || options->metric ||
        options->threshold)
        return fail_with(error, "history add keeps the whole run; only show and plot select");
    if (argc < 3)
        return fail_with(error, "missing argument; usage: rankbench history add RESULTS.json");
    return add_run(argv[2], options, error);
}

static exit_status run_history(int argc, char **argv, GError **error)
{
    g_auto(history_options) options = {0};
    const GOptionEntry entries[] = {
        {"file", 0, 0, G_OPTION_ARG_FILENAME, &options.file,
         "The history (default: " DEFAULT_FILE ")", "FILE"},
        {"commit", 0, 0, G_OPTION_ARG_STRING, &options.commit,
         "Add the run under this commit (default: rankbench's own)", "NAME"},
        {"structure", 0, 0, G_OPTION_ARG_STRING, &options.structures, "Only these structures",
         "A,B"},
        {"workload", 0, 0, G_OPTION_ARG_STRING, &options.workloads, "Only these workloads", "A,B"},
        {"players", 0, 0, G_OPTION_ARG_STRING, &options.players, "Only these sizes", "1000,100k"},
        {"metric", 0, 0, G_OPTION_ARG_STRING, &options.metric,
         "Only this figure (default: instructions, bytes and time)", "NAME"},
        {"threshold", 0, 0, G_OPTION_ARG_STRING, &options.threshold,
         "The least step in instructions or bytes (default: 1)", "PERCENT"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &options.out,
         "The plot: .svg, .png or .pdf (default: " DEFAULT_PLOT ")", "FILE"},
        {0}};
    if (!command_parse(&history_command, entries, 1, 2, &argc, &argv, error))
        return EXIT_BAD_INPUT;
    if (!options.file)
        options.file = g_strdup(DEFAULT_FILE);
    return act(argc, argv, &options, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const command history_command = {
    .name = "history",
    .operands = "add RESULTS.json | show | plot",
    .summary = "Keep runs by commit, and find the commit at which a figure stepped",
    .example = "rankbench history add results/latest/results.json\n"
               "rankbench history plot --structure btree --workload rank --out rank.svg",
    .run = run_history,
};
