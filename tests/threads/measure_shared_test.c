/* The threaded measurement: its cells and its checks. */
#include "harness/threads/threads.h"
#include "tests/support/testing.h"
#include "workloads/generator.h"

static const struct lb_structure *real;
static results *measured;

static trace *small_trace(const char *workload, board_rules rules)
{
    g_autoptr(population) people = population_new(
        &(population_spec){.players = 300, .boards = 2, .rules = rules, .seed = test_seed()});
    return generate_trace(generator_find(workload), people, 4000, DEFAULT_TOP);
}

static const cell *measure(const struct lb_structure *structure, const char *workload,
                           board_rules rules, shared_options options)
{
    g_autoptr(trace) played = small_trace(workload, rules);
    contestant who = {.name = "subject", .kind = CONTESTANT_PLUGIN, .structure = structure};
    options.seconds = MAX(options.seconds, 0.01);
    assert_true(measure_shared(played, &(shared_entry){&who, options}, 1, measured));
    return measured->cells->pdata[measured->cells->len - 1];
}

static void assert_measured(const cell *made)
{
    if (made->status != CELL_OK)
        fail_msg("%s: %s", cell_label(made), made->reason);
    assert_true(made->metrics[METRIC_TIME] > 0);
    assert_true(made->metrics[METRIC_P50] > 0);
    assert_true(made->metrics[METRIC_P50] <= made->metrics[METRIC_MAX]);
}

static void test_every_mode_gives_a_checked_cell(void **state)
{
    (void)state;
    for (lb_sharing sharing = LB_MUTEX; sharing <= LB_CONCURRENT; sharing++) {
        shared_options options = {.sharing = sharing, .threads = 3};
        const cell *made = measure(real, "mixed", (board_rules){0}, options);
        assert_measured(made);
        assert_int_equal(made->threads, 3);
        assert_string_equal(made->sharing, sharing_names[sharing]);
    }
    shared_options options = {.sharing = LB_CONCURRENT, .threads = 3};
    assert_measured(measure(real, "set-batch", (board_rules){.lowest_first = true}, options));
    assert_measured(measure(real, "mixed", (board_rules){.capacity = 50}, options));
    assert_int_equal(measure(real, "set", (board_rules){0}, (shared_options){.threads = 2})->status,
                     CELL_UNSUPPORTED);
}

static lb_status add_one_more(void *self, uint64_t player, int64_t value, lb_mode mode,
                              lb_change *change)
{
    return real->submit(self, player, value + (mode == LB_ADD), mode, change);
}

static lb_status rank_one_low(void *self, uint64_t player, size_t *rank)
{
    lb_status status = real->rank(self, player, rank);
    ++*rank;
    return status;
}

static lb_status crash(void *self, uint64_t player, size_t *rank)
{
    (void)self, (void)player;
    *rank = 0;
    abort();
}

static void test_a_broken_structure_gets_no_figure(void **state)
{
    (void)state;
    shared_options options = {.sharing = LB_MUTEX, .threads = 2};
    struct lb_structure broken = *real;
    broken.submit = add_one_more;
    assert_contains(measure(&broken, "add", (board_rules){0}, options)->reason, "final score");
    broken.rank = rank_one_low;
    assert_int_equal(measure(&broken, "rank", (board_rules){0}, options)->status, CELL_WRONG);
    broken.rank = crash;
    assert_int_equal(measure(&broken, "rank", (board_rules){0}, options)->status, CELL_CRASHED);
    broken.rank = NULL;
    assert_int_equal(measure(&broken, "rank", (board_rules){0}, options)->status, CELL_UNSUPPORTED);
}

static void test_a_crash_costs_the_other_entries_nothing(void **state)
{
    (void)state;
    struct lb_structure crashing = *real;
    crashing.rank = crash;
    contestant sound = {.name = "sound", .kind = CONTESTANT_PLUGIN, .structure = real};
    contestant broken = {.name = "broken", .kind = CONTESTANT_PLUGIN, .structure = &crashing};
    const shared_entry entries[] = {
        {&sound, {.sharing = LB_CHANNEL, .threads = 2, .seconds = 0.01}},
        {&broken, {.sharing = LB_MUTEX, .threads = 2, .seconds = 0.01}},
        {&sound, {.sharing = LB_MUTEX, .threads = 2, .seconds = 0.01}},
    };
    g_autoptr(trace) played = small_trace("mixed", (board_rules){0});
    g_autoptr(results) run = results_new();
    assert_true(measure_shared(played, entries, G_N_ELEMENTS(entries), run));
    assert_int_equal(run->cells->len, 3);
    assert_measured(run->cells->pdata[0]);
    assert_int_equal(((cell *)run->cells->pdata[1])->status, CELL_CRASHED);
    assert_measured(run->cells->pdata[2]);
    assert_int_equal(((cell *)run->cells->pdata[2])->samples->len, 5);
}

static lb_status rank_in_a_millisecond(void *self, uint64_t player, size_t *rank)
{
    g_usleep(1000);
    return real->rank(self, player, rank);
}

/* Calls fall due ten times as fast as they can be served, so the last has waited for 90% of the
 * run. Timed from when it was made, it would show one millisecond. */
static void test_a_fixed_rate_shows_the_queue(void **state)
{
    (void)state;
    struct lb_structure slow = *real;
    slow.rank = rank_in_a_millisecond;
    shared_options options = {.sharing = LB_MUTEX, .threads = 1, .rate = 10000, .seconds = 0.14};
    const cell *made = measure(&slow, "rank", (board_rules){0}, options);
    assert_measured(made);
    assert_true(made->metrics[METRIC_MAX] > 50e6);
    assert_int_equal(json_integer_value(json_object_get(made->parameters, "rate")), 10000);
}

int main(void)
{
    real = lb_find_structure(NULL);
    measured = results_new();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_mode_gives_a_checked_cell),
        cmocka_unit_test(test_a_broken_structure_gets_no_figure),
        cmocka_unit_test(test_a_crash_costs_the_other_entries_nothing),
        cmocka_unit_test(test_a_fixed_rate_shows_the_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
