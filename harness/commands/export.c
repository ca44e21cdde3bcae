#include "harness/report/export.h"
#include "harness/commands/command.h"
#include "harness/results/output_file.h"
#include "workloads/failure.h"

#include <stdio.h>

#define FORMAT_NAMES "csv, google-benchmark or github-action"

typedef char *exporter(const results *run, GError **error);

static exporter *find_exporter(const char *format, GError **error)
{
    if (g_strcmp0(format, "csv") == 0)
        return export_csv;
    if (g_strcmp0(format, "google-benchmark") == 0)
        return export_google_benchmark;
    if (g_strcmp0(format, "github-action") == 0)
        return export_github_action;
    if (format)
        fail_with(error, "--format: '%s' is not " FORMAT_NAMES, format);
    else
        fail_with(error, "--format is missing: " FORMAT_NAMES);
    return NULL;
}

static exit_status run_export(int argc, char **argv, GError **error)
{
    g_autofree char *format = NULL;
    g_autofree char *out = NULL;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format, FORMAT_NAMES, "NAME"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write here, not to standard output", "FILE"},
        {0}};
    if (!command_parse(&export_command, entries, 1, 1, &argc, &argv, error))
        return EXIT_BAD_INPUT;
    exporter *convert = find_exporter(format, error);
    g_autoptr(results) run = convert ? results_load(argv[1], error) : NULL;
    if (!run)
        return EXIT_BAD_INPUT;

    g_autofree char *text = convert(run, error);
    if (!text) {
        g_prefix_error(error, "%s: ", argv[1]);
        return EXIT_BAD_INPUT;
    }
    if (!run->complete)
        fprintf(stderr, "%s is from an interrupted run: cells may be missing.\n", argv[1]);
    if (out)
        return write_whole_file(out, text, -1, error) ? EXIT_FINE : EXIT_BAD_INPUT;
    fputs(text, stdout);
    return EXIT_FINE;
}

const command export_command = {
    .name = "export",
    .operands = "RESULTS.json --format NAME",
    .summary = "Write results for a spreadsheet, compare.py or github-action-benchmark",
    .example = "rankbench export results/latest/results.json --format csv > results.csv",
    .run = run_export,
};
