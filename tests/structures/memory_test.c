/* Running out of memory, and the default structure's promises about how much it takes. */
#include "harness/conformance/ledger.h"
#include "harness/conformance/script.h"
#include "harness/conformance/trial.h"
#include "tests/support/testing.h"

#include <leaderboard_structure.h>

static void refuse_each_allocation(const char *name, lb_options options, size_t players)
{
    options.seed = test_seed() + options.lowest_first;
    g_autoptr(GArray) calls = script_generate(&(script_shape){options, players, .reads = 4});
    verdict result = {0};
    if (!trial_run(&(trial){lb_find_structure(name), NULL, options, MEMORY_SCARCE, calls}, &result))
        fail_msg("%s, call %zu: expected %s; got %s", name, result.calls_started, result.expected,
                 result.actual);
    assert_true(result.refused_allocations > 3);
}

/* The suite does this on small boards; these are large enough for every node and table to grow. */
static void every_allocation_can_fail(void **state)
{
    (void)state;
    for (size_t i = 0; lb_structure_name(i); i++) {
        const char *name = lb_structure_name(i);
        size_t players = g_str_equal(name, "btree") ? 7000 : 400;
        refuse_each_allocation(name, (lb_options){0}, players);
        refuse_each_allocation(
            name, (lb_options){.lowest_first = true, .ties = LB_TIES_PLAYER, .capacity = 150}, 300);
    }
}

static lb_board *counted_board(ledger *memory, GRand *random, size_t players)
{
    lb_board *board;
    lb_options options = {.allocator = &memory->allocator, .seed = test_seed()};
    assert_int_equal(lb_create(&options, &board), LB_OK);
    for (uint64_t player = 0; player < players; player++)
        assert_int_equal(lb_submit(board, player, g_rand_int(random), LB_SET, NULL), LB_OK);
    return board;
}

static void small_boards_are_cheap(void **state)
{
    (void)state;
    enum { BOARDS = 50, PLAYERS = 100 };
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    g_autoptr(ledger) memory = ledger_new();
    lb_board *boards[BOARDS] = {counted_board(memory, random, 0)};
    assert_in_range(memory->bytes, 1, 512);
    lb_destroy(boards[0]);

    for (size_t i = 0; i < BOARDS; i++)
        boards[i] = counted_board(memory, random, PLAYERS);
    assert_in_range(memory->bytes, 1, 48 * BOARDS * PLAYERS);
    for (size_t i = 0; i < BOARDS; i++)
        assert_int_equal(lb_clear(boards[i]), LB_OK);
    assert_in_range(memory->bytes, 1, 512 * BOARDS);
    for (size_t i = 0; i < BOARDS; i++)
        lb_destroy(boards[i]);
}

typedef enum { FROM_TOP, FROM_BOTTOM, AT_RANDOM } departure;

static void assert_memory_returns(departure way)
{
    enum { PLAYERS = 100000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    g_autoptr(ledger) memory = ledger_new();
    lb_board *board = counted_board(memory, random, PLAYERS);
    size_t full = memory->bytes;
    assert_in_range(full, 1, 40 * PLAYERS);

    /* Scores are random, so the order of the ids is a random order of the ranks. */
    for (uint64_t player = 0; lb_size(board) > PLAYERS / 100; player++) {
        lb_entry leaving = {.player = player};
        if (way != AT_RANDOM)
            lb_range(board, way == FROM_TOP ? 1 : lb_size(board), 1, &leaving, &(size_t){0});
        assert_int_equal(lb_remove(board, leaving.player), LB_OK);
    }
    assert_in_range(memory->bytes, 1, full / 10);
    assert_null(lb_check(board));
    lb_destroy(board);
}

static void memory_returns_as_players_leave(void **state)
{
    (void)state;
    for (departure way = FROM_TOP; way <= AT_RANDOM; way++)
        assert_memory_returns(way);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_can_fail),
        cmocka_unit_test(small_boards_are_cheap),
        cmocka_unit_test(memory_returns_as_players_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
