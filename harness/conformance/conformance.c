#include "harness/conformance/conformance.h"

#include "harness/conformance/describe.h"
#include "harness/conformance/script.h"
#include "harness/conformance/shrink.h"
#include "harness/conformance/watchdog.h"

#include <leaderboard_structure.h>

/* A round is these trials, smallest first, so that a fault is found where it is simplest. Each
 * group takes the four orders (two directions, two tie rules) in turn. */
enum {
    ORDERS = 4,
    SHARINGS = LB_CONCURRENT + 1,
    TINY = ORDERS * 2 * MEMORY_KINDS, /* with and without a capacity */
    SHARED = ORDERS * 2 * (SHARINGS - 1),
    SMALL = TINY,
    MEDIUM = ORDERS * 2,
    LARGE = ORDERS,
    ROUND = TINY + SHARED + SMALL + MEDIUM + LARGE
};

enum { LEAST_READS = 48, LINES_SHOWN = 40 };

static size_t draw_size(GRand *random, size_t least, size_t most)
{
    return (size_t)g_rand_int_range(random, (gint32)least, (gint32)MAX(least, most) + 1);
}

/* The size of the board at `place` in a round. */
static size_t choose_players(const conformance_plan *plan, size_t place, GRand *random)
{
    size_t most = plan->players;
    if (place < TINY + SHARED)
        return draw_size(random, 2, 8);
    if (place < TINY + SHARED + SMALL)
        return draw_size(random, 10, CLAMP(most / 50, 100, 1000));
    if (place < ROUND - LARGE)
        return draw_size(random, 150, MIN(most / 8, 8000));
    return place < ROUND - 1 ? draw_size(random, most / 8, most / 3) : most;
}

static bool has_order(const struct lb_structure *structure, const lb_options *options)
{
    uint32_t ties = options->ties == LB_TIES_PLAYER ? LB_HAS_TIES_PLAYER : LB_HAS_TIES_EARLIEST;
    return (structure->features & ties) &&
           (!options->lowest_first || (structure->features & LB_HAS_LOWEST_FIRST));
}

/* Large boards are few, so none is spent on an order that the structure lacks. */
static lb_options choose_order(const conformance_plan *plan, size_t index, bool is_large)
{
    lb_options options = {0};
    for (size_t skipped = 0; skipped < ORDERS; skipped++) {
        uint64_t order = index + index / ROUND + plan->seed + skipped;
        options.lowest_first = order % 2;
        options.ties = order / 2 % 2 ? LB_TIES_PLAYER : LB_TIES_EARLIEST;
        if (!is_large || has_order(plan->structure, &options))
            break;
    }
    return options;
}

static memory_kind choose_memory(size_t index)
{
    size_t place = index % ROUND;
    /* Each refused allocation costs a comparison of the whole board. */
    if (place >= TINY + SHARED + SMALL)
        return (index + index / ORDERS) % 2 ? MEMORY_COUNTED : MEMORY_SYSTEM;
    return (memory_kind)(place % MEMORY_KINDS);
}

static trial plan_trial(const conformance_plan *plan, size_t index)
{
    const guint32 seeds[] = {(guint32)plan->seed, (guint32)(plan->seed >> 32), (guint32)index};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
    size_t place = index % ROUND;
    bool is_large = place >= ROUND - LARGE;
    size_t players = choose_players(plan, place, random);

    script_shape shape = {.options = choose_order(plan, index, is_large),
                          .players = CLAMP(players, 1, plan->players),
                          .reads = MAX(plan->operations / 4096, LEAST_READS)};
    shape.options.seed = g_rand_int(random) + UINT64_C(1);
    if (place / ORDERS % 2 && !is_large)
        shape.options.capacity = draw_size(random, 1 + shape.players / 8, shape.players * 3 / 4);
    if (place >= TINY && place < TINY + SHARED)
        shape.options.sharing = (lb_sharing)(LB_MUTEX + (place - TINY) / ORDERS / 2);
    return (trial){plan->structure, plan->context, shape.options, choose_memory(index),
                   script_generate(&shape)};
}

static bool run_next_trial(verdict *result, const void *context)
{
    const conformance_plan *plan = context;
    trial next = plan_trial(plan, result->trials);
    bool passed = trial_run(&next, result);
    g_array_unref(next.calls);
    return passed &&
           (result->trials < ROUND || (result->boards && result->operations < plan->operations));
}

static void describe_calls(GString *text, const GArray *calls)
{
    for (size_t first = 0, line = 1; first < calls->len; line++) {
        question asked = question_at(calls, first);
        first += asked.count;
        if (line <= LINES_SHOWN / 2 || first + LINES_SHOWN / 2 > calls->len) {
            g_string_append(text, "  ");
            describe_question(text, asked);
            g_string_append_c(text, '\n');
        } else if (line == LINES_SHOWN / 2 + 1) {
            g_string_append_printf(text, "  ... (%u calls in all)\n", calls->len);
        }
    }
}

static char *describe_failure(const trial *failing, const verdict *result)
{
    GString *text = g_string_new("  lb_create(");
    describe_options(text, &failing->options);
    g_string_append(text, failing->memory == MEMORY_SCARCE    ? ", each allocation refused once)\n"
                          : failing->memory == MEMORY_COUNTED ? ", the caller's allocator)\n"
                                                              : ")\n");
    describe_calls(text, failing->calls);
    if (result->is_destroying)
        g_string_append(text, "  lb_destroy()\n");
    g_string_append_printf(text, "  expected: %s\n  actual:   %s\n", result->expected,
                           result->actual);
    return g_string_free(text, false);
}

conformance_report conformance_run(const conformance_plan *plan)
{
    watched_job job = {run_next_trial, plan, plan->patience, plan->on_progress, plan->listener};
    conformance_report report = {.verdict = watchdog_run(&job)};
    if (report.verdict.fault == FAULT_NONE)
        return report;

    trial failing = plan_trial(plan, MAX(report.verdict.trials, 1) - 1);
    g_array_set_size(failing.calls, (guint)MIN(report.verdict.calls_started, failing.calls->len));
    shrink_trial(&failing, &report.verdict, plan->shrink_seconds);
    report.failure = describe_failure(&failing, &report.verdict);
    g_array_unref(failing.calls);
    return report;
}

void conformance_report_clear(conformance_report *self)
{
    g_clear_pointer(&self->failure, g_free);
}
