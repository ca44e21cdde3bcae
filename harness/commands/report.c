#include "harness/report/report.h"
#include "harness/commands/command.h"
#include "harness/report/chart.h"
#include "harness/results/output_file.h"
#include "workloads/failure.h"

#include <gio/gio.h>
#include <stdio.h>

/* The way from the copy to the plots. */
static char *plots_seen_from(const char *copy, const char *folder, GError **error)
{
    g_autofree char *beside = g_path_get_dirname(copy);
    g_autoptr(GFile) start = g_file_new_for_path(beside);
    g_autoptr(GFile) plots = g_file_new_build_filename(folder, "plots", NULL);
    char *way = g_file_get_relative_path(start, plots);
    if (!way)
        fail_with(error, "--copy: %s must lie in a folder that holds %s, to link to its plots",
                  copy, folder);
    return way;
}

static bool write_report(const char *path, const char *folder, const char *copy, GError **error)
{
    if (copy && !folder)
        return fail_with(error, "--copy needs --out, for the plots");
    g_autofree char *plots = copy ? plots_seen_from(copy, folder, error) : NULL;
    g_autoptr(results) run = copy && !plots ? NULL : results_load(path, error);
    if (!run || !report_check_size(run, error) || (folder && !report_write(run, folder, error)))
        return false;
    if (copy) {
        g_autofree char *markdown = report_markdown(run, gnuplot_is_installed() ? plots : NULL);
        if (!write_whole_file(copy, markdown, -1, error))
            return false;
    }
    g_autofree char *summary = report_summary(run);
    fputs(summary, stdout);
    return true;
}

static exit_status run_report(int argc, char **argv, GError **error)
{
    g_autofree char *folder = NULL;
    g_autofree char *copy = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &folder,
         "Write REPORT.md, report.html and plots/ into DIR", "DIR"},
        {"copy", 0, 0, G_OPTION_ARG_FILENAME, &copy,
         "Also write the Markdown to FILE, with links that reach the plots", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    return command_parse(&report_command, entries, 1, 1, &argc, &argv, error) &&
                   write_report(argv[1], folder, copy, error)
               ? EXIT_FINE
               : EXIT_BAD_INPUT;
}

const command report_command = {
    .name = "report",
    .operands = "RESULTS.json",
    .summary = "Print a results file's summary, and write its report and plots",
    .example = "rankbench report results/latest/results.json --out my-report",
    .run = run_report,
};
