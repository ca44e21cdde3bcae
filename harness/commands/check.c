/* rankbench check: the conformance suite, on any contestant. */
#include "harness/commands/measuring.h"
#include "harness/conformance/conformance.h"
#include "harness/conformance/describe.h"
#include "harness/contestants/plugin.h"
#include "harness/measure/progress.h"
#include "harness/report/text.h"
#include "workloads/failure.h"
#include "workloads/quantity.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    USUAL_PLAYERS = 20000,
    SERVER_PLAYERS = 2000, /* every call is a round trip */
    LONG_RUN_PLAYERS = 400000,
    MOST_PLAYERS = 2000000,    /* such a board's calls take about a gigabyte */
    OPERATIONS_A_PLAYER = 250, /* leaves a long run time for many rounds */
    SHRINK_SECONDS = 10,
    PROGRESS_STEPS = 20
};

static const double seconds_an_operation = 1e-6;

typedef struct {
    char *structures;
    char **plugins;
    char *redis;
    char *operations;
    char *players;
    char *seed;
    char *timeout;
} arguments;

static void arguments_clear(arguments *self)
{
    g_free(self->structures);
    g_strfreev(self->plugins);
    g_free(self->redis);
    g_free(self->operations);
    g_free(self->players);
    g_free(self->seed);
    g_free(self->timeout);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(arguments, arguments_clear)

/* Leaves `players` at 0 unless it was given. */
static bool parse_plan(const arguments *given, conformance_plan *plan, GError **error)
{
    uint64_t players = 0;
    double timeout_ns = 10e9;
    *plan = (conformance_plan){.seed = 1, .shrink_seconds = SHRINK_SECONDS};
    if ((given->operations &&
         !parse_count("--operations", given->operations, &plan->operations, error)) ||
        (given->players && !parse_count("--players", given->players, &players, error)) ||
        (given->seed && !parse_count("--seed", given->seed, &plan->seed, error)) ||
        (given->timeout && !parse_duration("--timeout", given->timeout, &timeout_ns, error)))
        return false;
    if (given->players && (players == 0 || players > MOST_PLAYERS))
        return fail_with(error, "--players must be from 1 to %s", format_count(MOST_PLAYERS).text);
    if (timeout_ns < 1e8)
        return fail_with(error, "--timeout must be at least 100ms");
    plan->players = players;
    plan->patience = timeout_ns / 1e9;
    return true;
}

static bool is_ready(const contestant *entrant, GError **error)
{
    if (entrant->unavailable)
        return fail_with(error, "%s cannot run here: %s", entrant->name, entrant->unavailable);
    return !entrant->server || entrant->server->start(entrant->context, error);
}

static GPtrArray *choose_contestants(const arguments *given, GError **error)
{
    g_autoptr(GPtrArray) chosen = load_guests(given->plugins, given->redis, error);
    if (!chosen)
        return NULL;
    if (given->structures || chosen->len == 0) {
        g_autoptr(GPtrArray) named = given->structures ? contestants_parse(given->structures, error)
                                                       : contestants_of_library();
        if (!named)
            return NULL;
        contestants_join(chosen, named);
    }

    for (guint i = 0; i < chosen->len; i++)
        if (!is_ready(chosen->pdata[i], error))
            return NULL;
    return g_steal_pointer(&chosen);
}

typedef struct {
    const char *name;
    uint64_t goal;
    uint64_t steps_shown;
} meter;

static void show_progress(uint64_t operations, void *context)
{
    meter *self = context;
    uint64_t step = self->goal / PROGRESS_STEPS + 1;
    for (; self->steps_shown < MIN(operations / step + 1, PROGRESS_STEPS); self->steps_shown++)
        progress_step((double)step * seconds_an_operation, "%s: %s of %s calls", self->name,
                      format_count((double)(self->steps_shown * (step - 1))).text,
                      format_count((double)self->goal).text);
}

static conformance_report examine(const contestant *entrant, const char *name,
                                  conformance_plan plan)
{
    plan.structure = entrant->structure;
    plan.context = entrant->context;
    if (!plan.players)
        plan.players = CLAMP(plan.operations / OPERATIONS_A_PLAYER,
                             entrant->server ? SERVER_PLAYERS : USUAL_PLAYERS, LONG_RUN_PLAYERS);
    meter progress = {.name = name, .goal = plan.operations};
    if (plan.operations) {
        plan.on_progress = show_progress;
        plan.listener = &progress;
        progress_begin((double)plan.operations * seconds_an_operation);
    }
    conformance_report report = conformance_run(&plan);
    if (plan.operations)
        progress_end();
    if (entrant->server)
        entrant->server->sweep(entrant->context);
    return report;
}

static void print_unsupported(const struct lb_structure *structure, const verdict *result)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    const struct {
        const char *name;
        bool is_present;
    } options[] = {{"lowest first", structure->features & LB_HAS_LOWEST_FIRST},
                   {"LB_TIES_EARLIEST", structure->features & LB_HAS_TIES_EARLIEST},
                   {"LB_TIES_PLAYER", structure->features & LB_HAS_TIES_PLAYER}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (!options[i].is_present)
            g_string_append_printf(missing, ", %s", options[i].name);
    if (!structure->last && !structure->range)
        g_string_append(missing, ", a capacity");
    if (result->unsupported_boards && !missing->len)
        g_string_append_printf(missing, ", %zu boards' options", result->unsupported_boards);
    for (call_kind kind = 0; kind < CALL_KINDS; kind++)
        if (result->unsupported_calls[kind])
            g_string_append_printf(missing, ", %s (%s calls)", call_name(kind),
                                   format_count((double)result->unsupported_calls[kind]).text);
    if (missing->len)
        printf("  unsupported:%s\n", missing->str + 1);
}

static bool check_one(const contestant *entrant, const conformance_plan *plan)
{
    g_autofree char *name = printable(entrant->name);
    g_auto(conformance_report) report = examine(entrant, name, *plan);
    const verdict *result = &report.verdict;
    if (report.failure) {
        printf("%s: %s with --seed %" PRIu64 "\n%s", name,
               result->fault == FAULT_WRONG ? "wrong" : "crashed", plan->seed, report.failure);
    } else if (result->largest_board == 0) {
        printf("%s: unsupported: no board took a player, so nothing was checked\n", name);
    } else {
        printf("%s: ok, %s calls on %zu boards of up to %s players\n", name,
               format_count((double)result->operations).text, result->boards,
               format_count((double)result->largest_board).text);
        print_unsupported(entrant->structure, result);
    }
    fflush(stdout);
    return !report.failure && result->largest_board > 0;
}

static exit_status check(int argc, char **argv, GError **error)
{
    g_auto(arguments) given = {0};
    const GOptionEntry entries[] = {
        {"structure", 0, 0, G_OPTION_ARG_STRING, &given.structures,
         "The structures to check (default: the library's)", "A,B"},
        {"plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.plugins,
         "Check your own structure; may be repeated", "FILE.so"},
        {"redis", 0, 0, G_OPTION_ARG_STRING, &given.redis, "Check redis on this server", "URL"},
        {"operations", 0, 0, G_OPTION_ARG_STRING, &given.operations,
         "Go on for at least this many calls (default: one round of every option)", "N"},
        {"players", 0, 0, G_OPTION_ARG_STRING, &given.players,
         "About how large the largest board is (default: 20k, more in a long run)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &given.seed, "Decides the calls (default: 1)", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &given.timeout,
         "A call that takes longer has hung (default: 10s)", "TIME"},
        G_OPTION_ENTRY_NULL};
    conformance_plan plan;
    if (!command_parse(&check_command, entries, 0, 0, &argc, &argv, error) ||
        !parse_plan(&given, &plan, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) chosen = choose_contestants(&given, error);
    if (!chosen)
        return g_error_matches(*error, plugin_crash_quark(), 0) ? EXIT_FINDING : EXIT_BAD_INPUT;

    bool all_passed = true;
    for (guint i = 0; i < chosen->len; i++)
        all_passed &= check_one(chosen->pdata[i], &plan);
    return all_passed ? EXIT_FINE : EXIT_FINDING;
}

const command check_command = {
    .name = "check",
    .operands = "",
    .summary = "Checks a structure's answers against a simple model.\n"
               "On a failure it prints a few calls that show the fault, and exits with status 1.",
    .example = "rankbench check --plugin my.so\n"
               "rankbench check --structure btree --operations 100M --seed 7",
    .run = check,
};
