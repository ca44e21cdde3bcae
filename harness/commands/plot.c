#include "harness/report/plot.h"
#include "harness/commands/arguments.h"
#include "harness/commands/command.h"
#include "workloads/failure.h"
#include "workloads/quantity.h"

typedef struct {
    char *structures, *workloads, *metric, *players, *over, *title, *out, *parameters;
    gboolean keep_script;
} options;

static bool parse_over(const char *text, plot_axis *over, GError **error)
{
    static const char *const names[] = {
        [OVER_PLAYERS] = "players", [OVER_THREADS] = "threads", [OVER_WORKLOADS] = "workloads"};
    for (*over = OVER_PLAYERS; *over <= OVER_WORKLOADS; ++*over)
        if (g_str_equal(text, names[*over]))
            return true;
    return fail_with(error, "--over: '%s' is not players, threads or workloads", text);
}

static bool read_options(const options *given, plot_request *request, GError **error)
{
    if (!given->out)
        return fail_with(error, "missing --out FILE.svg, FILE.png or FILE.pdf");
    for (char **each = request->parameters; each && *each; each++)
        if (!strchr(*each, '='))
            return fail_with(error, "--parameter: '%s' is not KEY=VALUE", *each);
    uint64_t players = 0;
    if (given->players && !parse_count("--players", given->players, &players, error))
        return false;
    request->players = players;
    return (!given->metric || metric_from_key(given->metric, &request->which, error)) &&
           (!given->over || parse_over(given->over, &request->over, error));
}

/* What tells `path` from `other`: "old" for runs/old/results.json and runs/new/results.json. */
static char *name_of_run(const char *path, const char *other, const char *otherwise)
{
    g_auto(GStrv) ours = g_strsplit(path, "/", -1);
    g_auto(GStrv) theirs = g_strsplit(other, "/", -1);
    for (guint a = g_strv_length(ours), b = g_strv_length(theirs); a > 0; a--, b -= b > 0)
        if (b == 0 || !g_str_equal(ours[a - 1], theirs[b - 1]))
            return g_strdup(ours[a - 1]);
    return g_strdup(otherwise);
}

static bool draw(const options *given, const char *path, const char *other, GError **error)
{
    g_auto(GStrv) structures = given->structures ? g_strsplit(given->structures, ",", -1) : NULL;
    g_auto(GStrv) workloads = given->workloads ? g_strsplit(given->workloads, ",", -1) : NULL;
    g_auto(GStrv) parameters = given->parameters ? g_strsplit(given->parameters, ",", -1) : NULL;
    plot_request request = {
        .structures = structures, .workloads = workloads, .parameters = parameters};
    if (!read_options(given, &request, error))
        return false;
    g_autoptr(results) first = results_load(path, error);
    g_autoptr(results) second = first && other ? results_load(other, error) : NULL;
    if (!first || (other && !second))
        return false;
    g_autofree char *first_name = other ? name_of_run(path, other, "first") : NULL;
    g_autofree char *second_name = other ? name_of_run(other, path, "second") : NULL;
    request.runs[0] = first, request.run_names[0] = first_name;
    request.runs[1] = second, request.run_names[1] = second_name;

    g_autoptr(chart) drawn = plot_results(&request, error);
    if (drawn && given->title) {
        g_free(drawn->title);
        drawn->title = g_strdup(given->title);
    }
    return drawn && chart_save(drawn, given->out, given->keep_script, error);
}

static exit_status run_plot(int argc, char **argv, GError **error)
{
    options given = {0};
    const GOptionEntry entries[] = {
        PATH("out", out, "FILE", "The picture: .svg, .png or .pdf"),
        TEXT("metric", metric, "NAME",
             "ns_per_op (the default), instructions_per_op, bytes_per_player, p99_ns, ..."),
        TEXT("structure", structures, "A,B", "Only these structures"),
        TEXT("workload", workloads, "A,B", "These workloads (default: mixed, or the first)"),
        TEXT("players", players, "N", "Only boards of this size"),
        TEXT("parameter", parameters, "KEY=VALUE,...",
             "Only cells with these parameters, such as scores=rising"),
        TEXT("over", over, "AXIS",
             "The x axis: players, threads or workloads (default: what varies)"),
        TEXT("title", title, "TEXT", "The plot's title"),
        FLAG("keep-script", keep_script,
             "Also write the gnuplot script with its data, ending in .gp"),
        G_OPTION_ENTRY_NULL,
    };
    bool drawn = command_parse(&plot_command, entries, 1, PLOT_MOST_RUNS, &argc, &argv, error) &&
                 draw(&given, argv[1], argc > 2 ? argv[2] : NULL, error);
    free_arguments(entries);
    return drawn ? EXIT_FINE : EXIT_BAD_INPUT;
}

const command plot_command = {
    .name = "plot",
    .operands = "RESULTS.json [OTHER.json]",
    .summary = "Plot any figure of a results file, or of two overlaid",
    .example = "rankbench plot results/latest/results.json --workload rank --out rank.svg\n"
               "rankbench plot old.json new.json --structure btree --metric p99_ns --out p99.png",
    .run = run_plot,
};
