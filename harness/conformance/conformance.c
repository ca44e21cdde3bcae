#include "harness/conformance/conformance.h"

#include "harness/conformance/describe.h"
#include "harness/conformance/script.h"
#include "harness/conformance/shrink.h"
#include "harness/conformance/watchdog.h"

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

enum { LINES_SHOWN = 40 };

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
    return draw_size(random, most / 8, most / 3);
}

static trial plan_trial(const conformance_plan *plan, size_t index)
{
    const guint32 seeds[] = {(guint32)plan->seed, (guint32)(plan->seed >> 32), (guint32)index};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
    size_t place = index % ROUND;
    size_t order = index + index / ROUND + plan->seed;
    size_t variant = place / ORDERS;
    bool is_large = place >= ROUND - LARGE;

    script_shape shape = {
        .options = {.lowest_first = order % 2,
                    .ties = order / 2 % 2 ? LB_TIES_PLAYER : LB_TIES_EARLIEST,
                    .seed = g_rand_int(random) + UINT64_C(1)},
        .players = place == ROUND - 1 ? plan->players : choose_players(plan, place, random),
        .reads = MAX(plan->operations / 4096, 16),
    };
    shape.players = CLAMP(shape.players, 1, plan->players);
    if (variant % 2 && !is_large)
        shape.options.capacity = draw_size(random, 1 + shape.players / 8, shape.players * 3 / 4);
    if (place >= TINY && place < TINY + SHARED)
        shape.options.sharing = (lb_sharing)(1 + (place - TINY) / ORDERS / 2);

    /* Each refused allocation costs a comparison of the whole board. */
    size_t memory_kinds = place < TINY + SHARED + SMALL ? MEMORY_KINDS : MEMORY_SCARCE;
    size_t memory = shape.options.sharing || memory_kinds < MEMORY_KINDS ? index : variant / 2;
    return (trial){plan->structure, plan->context, shape.options,
                   (memory_kind)(memory % memory_kinds), script_generate(&shape)};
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
