#include "harness/commands/command.h"
#include "harness/report/comparison_report.h"
#include "workloads/failure.h"

#include <errno.h>
#include <stdio.h>

typedef struct {
    gate_kind gate;
    double threshold_percent;
    document_format format;
    int rounds;
} compare_options;

static bool append_to_step_summary(const document *page, GError **error)
{
    const char *path = g_getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path)
        return true;
    FILE *file = fopen(path, "a");
    bool written = file && fprintf(file, "\n%s", document_text(page)) >= 0;
    if (file && fclose(file) == 0 && written)
        return true;
    return fail_with(error, "GITHUB_STEP_SUMMARY: cannot append to %s: %s", path,
                     g_strerror(errno));
}

static exit_status publish(const comparison *found, document_format format, GError **error)
{
    g_autoptr(document) output = document_new(format);
    write_comparison(output, found);
    fputs(document_text(output), stdout);

    g_autoptr(document) summary = document_new(DOCUMENT_MARKDOWN);
    write_comparison(summary, found);
    if (!append_to_step_summary(summary, error))
        return EXIT_BAD_INPUT;
    return found->failures->len ? EXIT_FINDING : EXIT_FINE;
}

static void publish_refusal(const GError *cause)
{
    g_autoptr(document) summary = document_new(DOCUMENT_MARKDOWN);
    document_heading(summary, 2, "Not compared");
    document_paragraph(summary, "%s", cause->message);
    append_to_step_summary(summary, NULL);
}

/* `runs` alternate between old and new. Noise only ever adds time, so each side's best counts. */
static comparison *compare_round(results **runs, size_t count, const compare_options *options,
                                 GError **error)
{
    for (size_t i = 0; options->gate == GATE_ON_TIMES && i < count; i++)
        if (!keep_fastest_times(runs[i % 2], runs[i], error))
            return NULL;
    return comparison_new(runs[0], runs[1], options->gate, options->threshold_percent, error);
}

static comparison *compare_rounds(GPtrArray *runs, const compare_options *options, GError **error)
{
    size_t files_a_round = runs->len / (size_t)options->rounds;
    comparison *found = NULL;
    for (size_t first = 0; first < runs->len && !(found && comparison_found_a_fault(found));
         first += files_a_round) {
        g_autoptr(comparison) earlier = found;
        found = compare_round((results **)runs->pdata + first, files_a_round, options, error);
        if (!found)
            return NULL;
        if (earlier)
            comparison_confirm(found, earlier);
    }
    return found;
}

static comparison *compare_files(char **paths, int count, GPtrArray *runs,
                                 const compare_options *options, GError **error)
{
    for (int i = 0; i < count; i++) {
        results *run = results_load(paths[i], error);
        if (!run)
            return NULL;
        g_ptr_array_add(runs, run);
    }
    comparison *found = compare_rounds(runs, options, error);
    if (!found)
        g_prefix_error(error, "cannot compare %s with %s: ", paths[0], paths[1]);
    return found;
}

static bool parse_options(int *argc, char ***argv, compare_options *options, GError **error)
{
    g_autofree char *threshold = NULL;
    g_autofree char *format = NULL;
    gboolean times = false;
    int rounds = 1;
    const GOptionEntry entries[] = {
        {"threshold", 0, 0, G_OPTION_ARG_STRING, &threshold,
         "Fail on a rise of more than this (default: 1, or 25 with --times)", "PERCENT"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format, "terminal (the default) or markdown",
         "NAME"},
        {"times", 0, 0, G_OPTION_ARG_NONE, &times,
         "Gate on wall time instead, over OLD NEW pairs timed in alternation", NULL},
        {"rounds", 0, 0, G_OPTION_ARG_INT, &rounds,
         "The pairs make N rounds, and a slowdown must show in each (default: 1)", "N"},
        {0}};
    if (!command_parse(&compare_command, entries, 2, G_MAXINT, argc, argv, error))
        return false;
    if (!times && *argc > 3)
        return fail_with(error, "unexpected argument '%s'; only --times takes more than two files",
                         (*argv)[3]);
    if (*argc % 2 == 0)
        return fail_with(error, "--times takes files in pairs, OLD.json NEW.json");
    if (rounds < 1 || *argc / 2 % rounds != 0)
        return fail_with(error, "--rounds must divide the number of pairs, %d", *argc / 2);

    bool markdown = g_strcmp0(format, "markdown") == 0;
    if (format && !markdown && !g_str_equal(format, "terminal"))
        return fail_with(error, "--format: '%s' is not terminal or markdown", format);
    *options = (compare_options){.gate = times ? GATE_ON_TIMES : GATE_ON_COUNTS,
                                 .threshold_percent =
                                     times ? TIME_THRESHOLD_PERCENT : COUNT_THRESHOLD_PERCENT,
                                 .format = markdown ? DOCUMENT_MARKDOWN : DOCUMENT_TERMINAL,
                                 .rounds = rounds};
    return !threshold ||
           parse_percent("--threshold", threshold, &options->threshold_percent, error);
}

static exit_status run_compare(int argc, char **argv, GError **error)
{
    compare_options options = {.rounds = 1};
    if (!parse_options(&argc, &argv, &options, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)results_free);
    g_autoptr(comparison) found = compare_files(argv + 1, argc - 1, runs, &options, error);
    if (found)
        return publish(found, options.format, error);
    publish_refusal(*error);
    return EXIT_BAD_INPUT;
}

const command compare_command = {
    .name = "compare",
    .operands = "OLD.json NEW.json",
    .summary = "Fail if a new run takes more instructions or memory than an old one\n"
               "Exits with 1 on a regression, and with 2 if the runs cannot be compared.\n"
               "Also appends its report to the file named by GITHUB_STEP_SUMMARY.",
    .example = "rankbench compare old/results.json new/results.json --threshold 2",
    .run = run_compare,
};
