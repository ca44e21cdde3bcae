/* The lock-free skiplist, called by several threads at once. */
#include "harness/conformance/ledger.h"
#include "harness/contestants/lockfree_skiplist.h"
#include "harness/threads/crew.h"
#include "harness/threads/threads.h"
#include "tests/support/testing.h"
#include "workloads/generator.h"

enum { THREADS = 8, CALLS = 20000, CHURNING_PLAYERS = 300, COUNTER = CHURNING_PLAYERS };

/* Every thread fights over the same players, and adds to the same counter. */
static void churn(unsigned thread, void *board)
{
    random_stream random = random_start(test_seed() + thread, "churn");
    for (int i = 0; i < CALLS; i++) {
        uint64_t player = random_below(&random, CHURNING_PLAYERS);
        uint64_t move = random_below(&random, 20);
        size_t rank;
        if (move == 0)
            lb_rank(board, player, &rank);
        else if (move < 6)
            lb_remove(board, player);
        else
            lb_submit(board, player, (int64_t)random_below(&random, 4), move % 3, NULL);
        lb_submit(board, COUNTER, 1, LB_ADD, NULL);
    }
}

static void test_contended_writes_lose_nothing_and_free_everything(void **state)
{
    (void)state;
    test_seed();
    for (lb_ties ties = LB_TIES_EARLIEST; ties <= LB_TIES_PLAYER; ties++) {
        g_autoptr(ledger) accounts = ledger_new();
        lb_options options = {.ties = ties, .allocator = &accounts->allocator};
        lb_board *board;
        assert_int_equal(
            lb_create_with(lockfree_skiplist_contestant.structure, NULL, &options, &board), LB_OK);
        crew_finish(crew_start(THREADS, churn, board));

        int64_t total = 0;
        lb_score(board, COUNTER, &total);
        assert_int_equal(total, THREADS * CALLS);
        assert_null(lb_check(board));
        lb_destroy(board);
        assert_int_equal(accounts->bytes, 0);
        assert_null(accounts->misuse);
    }
}

/* This process has used liburcu by now. */
static void test_it_is_measured_in_a_forked_child(void **state)
{
    (void)state;
    g_autoptr(population) people = population_new(&(population_spec){.players = 500, .boards = 1});
    g_autoptr(trace) played = generate_trace(generator_find("mixed"), people, 10000, DEFAULT_TOP);
    g_autoptr(results) measured = results_new();
    shared_options options = {.threads = 4, .seconds = 0.1};
    assert_true(measure_shared(played, &(shared_entry){&lockfree_skiplist_contestant, options}, 1,
                               measured));
    const cell *made = measured->cells->pdata[0];
    assert_true(cell_has(made, METRIC_TIME));
    assert_string_equal(made->sharing, "lock-free");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_contended_writes_lose_nothing_and_free_everything),
        cmocka_unit_test(test_it_is_measured_in_a_forked_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
