/* rankbench run: a suite, or the cells that the options select. */
#include "harness/commands/arguments.h"
#include "harness/commands/measuring.h"
#include "harness/measure/child.h"
#include "harness/measure/counting.h"
#include "harness/plan/plan.h"
#include "harness/report/report.h"
#include "workloads/failure.h"
#include "workloads/plural.h"
#include "workloads/quantity.h"

#include <stdio.h>

typedef struct {
    selection cells;
    thread_request threads;
    const char *suite, *seed, *budget, *out, *redis, *count_job;
    char **plugins;
    gboolean quick, resume;
} arguments;

/* Any option that says what to measure, other than the structures. */
static bool shapes_cells(const arguments *given)
{
    const selection *cells = &given->cells;
    return cells->workloads || cells->players || cells->boards || cells->top || cells->capacity ||
           cells->ties || cells->scores || cells->popularity || cells->ids || cells->lowest_first ||
           cells->churn || cells->untimed || cells->no_latency || given->quick;
}

static bool add_cells(plan *self, const arguments *given, GError **error)
{
    const thread_request *threads = &given->threads;
    bool has_threads = threads->sharing || threads->threads || threads->rate;
    const char *structures = given->cells.structures;
    if (given->suite && (has_threads || shapes_cells(given) || self->guests->len))
        return fail_with(error, "a suite chooses its own cells; only --structure narrows it");
    if (has_threads)
        return plan_add_threads(self, &given->cells, *threads, error);
    if (!given->suite && (structures || shapes_cells(given) || self->guests->len))
        return plan_add(self, &given->cells, error);
    return (!structures || (self->only = contestants_parse(structures, error))) &&
           plan_add_suite(self, given->suite ? given->suite : suites->name, error);
}

static plan *make_plan(const arguments *given, GPtrArray *guests, GError **error)
{
    uint64_t seed = 1;
    double budget_ns = 0;
    if ((given->seed && !parse_count("--seed", given->seed, &seed, error)) ||
        (given->budget && !parse_duration("--budget", given->budget, &budget_ns, error)))
        return NULL;
    g_autoptr(plan) made = plan_new(seed, guests);
    made->quick = given->quick;
    made->resumable = given->resume;
    made->budget_seconds = budget_ns / 1e9;
    if (given->budget && budget_ns < 1e7)
        fail_with(error, "--budget must be at least 10ms");
    else if (given->cells.untimed && !given->cells.counted)
        fail_with(error, "--no-timing leaves nothing to measure without --count-instructions");
    else if (given->cells.untimed && counting_unavailable())
        fail_with(error, "cannot count instructions: %s", counting_unavailable());
    else if (add_cells(made, given, error) && !made->sessions->len && !made->threads)
        fail_with(error, "these options select no cell");
    return *error ? NULL : g_steal_pointer(&made);
}

static exit_status measure(const plan *self, const arguments *given, GError **error)
{
    const char *folder = given->out ? given->out : "results/latest";
    if (!output_prepare(folder, error) || !plan_prepare(self, error))
        return EXIT_BAD_INPUT;
    if (plan_counts(self) && counting_unavailable())
        fprintf(stderr, "No instruction counts: %s.\n", counting_unavailable());

    g_autoptr(results) run = results_for_this_machine();
    json_object_set_new(run->details, "seed", json_sprintf("%" G_GUINT64_FORMAT, self->seed));
    plan_run(self, folder, run);
    if (!run->complete && !interrupted()) {
        fail_with(error, "counting failed, so nothing was written");
        return EXIT_BAD_INPUT;
    }

    /* The table is printed even if the disk has filled up meanwhile. */
    bool written = output_write(run, folder, !given->quick && !given->cells.untimed, error);
    g_autofree char *summary = report_summary(run);
    fputs(summary, stdout);
    fflush(stdout);
    if (!written)
        return EXIT_BAD_INPUT;
    if (run->complete)
        plan_forget_checkpoint(self, folder);
    fprintf(stderr, "%s %u cell%s to %s.%s\n", run->complete ? "Wrote" : "Interrupted: wrote",
            run->cells->len, plural(run->cells->len), folder,
            !run->complete && self->resumable ? " The same command goes on from here." : "");
    return status_of_results(run);
}

static exit_status run_given(const arguments *given, GError **error)
{
    g_autoptr(GPtrArray) guests = load_guests(given->plugins, given->redis, error);
    if (!guests)
        return EXIT_BAD_INPUT;
    if (given->count_job) {
        const char *name = given->cells.structures ? given->cells.structures : "";
        const contestant *who = contestant_find(name, error);
        return who && count_job_run(given->count_job, who, error) ? EXIT_FINE : EXIT_BAD_INPUT;
    }
    g_autoptr(plan) chosen = make_plan(given, guests, error);
    return chosen ? measure(chosen, given, error) : EXIT_BAD_INPUT;
}

static exit_status run(int argc, char **argv, GError **error)
{
    arguments given = {0};
    const GOptionEntry entries[] = {
        TEXT("suite", suite, "NAME", "bench (the default), targets or reference"),
        TEXT("structure", cells.structures, "A,B", "Default: the library's, pbds and noop"),
        PATH("workload", cells.workloads, "NAME|FILE,...", "Workloads, scenarios or their files"),
        TEXT("players", cells.players, "N,...", "On each board (default: 1k,100k,1M)"),
        TEXT("boards", cells.boards, "N", "Boards that the calls are spread over (default: 1)"),
        TEXT("top", cells.top, "K", "Entries in a read of the top (default: 100)"),
        TEXT("capacity", cells.capacity, "N", "The most players that a board keeps"),
        TEXT("ties", cells.ties, "RULE", "player (the default) or earliest"),
        FLAG("lowest-first", cells.lowest_first, "The lowest score is the best"),
        TEXT("scores", cells.scores, "SHAPE", "uniform, equal, distinct-100, rising or falling"),
        TEXT("popularity", cells.popularity, "SHAPE", "How often players play: uniform or zipf"),
        TEXT("ids", cells.ids, "SHAPE", "random, sequential or shifted (multiples of 2^32)"),
        FLAG("churn", cells.churn, "First replace half of the players, twice"),
        TEXT("seed", seed, "N", "Decides every trace (default: 1)"),
        FLAG("count-instructions", cells.counted, "Also count instructions, with valgrind"),
        FLAG("no-timing", cells.untimed, "Only count instructions and bytes"),
        FLAG("no-latency", cells.no_latency, "Leave out percentiles, which take two more fills"),
        FLAG("quick", quick, "Short timings only, without percentiles"),
        TEXT("budget", budget, "TIME", "For one cell (default: 2s, more past 2M players)"),
        TEXT("sharing", threads.sharing, "A,B", "Share the board: mutex, channel, concurrent"),
        TEXT("threads", threads.threads, "N,...", "Threads that call a shared board"),
        TEXT("rate", threads.rate, "PER_S", "Call a shared board at this fixed rate"),
        {"plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.plugins,
         "Also measure your own structure; may be repeated", "FILE.so"},
        TEXT("redis", redis, "URL", "Also measure redis, on this server"),
        FLAG("resume", resume, "Keep a checkpoint, and go on from one that is there"),
        PATH("out", out, "DIR", "Where the results go (default: results/latest)"),
        {"count-job", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &given.count_job, NULL, NULL},
        {0},
    };
    exit_status status = command_parse(&run_command, entries, 0, 0, &argc, &argv, error)
                             ? run_given(&given, error)
                             : EXIT_BAD_INPUT;
    free_arguments(entries);
    return status;
}

const command run_command = {
    .name = "run",
    .operands = "",
    .summary = "Measure structures on workloads, and check every answer\n"
               "With no options it runs the whole benchmark, in a few minutes.",
    .example = "rankbench run --structure btree,skiplist --workload set,rank --players 1000,1M\n"
               "rankbench run --plugin my.so --workload mixed --count-instructions\n"
               "rankbench run --sharing mutex,concurrent --threads 1,2,8",
    .run = run,
};
