/* The C++ peers' adapters, against the model. */
#include "harness/contestants/peers/peers.h"
#include "tests/support/conforming.h"
#include "tests/support/testing.h"

static const struct lb_structure *structure_or_skip(const contestant *peer)
{
    if (peer->unavailable)
        skip();
    return peer->structure;
}

static void conforms(void **state)
{
    assert_conforms(quick_plan(structure_or_skip(*state), 600));
}

static void abseil_searches_but_does_not_rank(void **state)
{
    (void)state;
    lb_board *board;
    assert_int_equal(
        lb_create_with(structure_or_skip(&abseil_btree_contestant), NULL, NULL, &board), LB_OK);
    for (uint64_t player = 0; player < 500; player++)
        assert_int_equal(lb_submit(board, player, (int64_t)player % 90, LB_SET, NULL), LB_OK);
    int64_t score;
    for (uint64_t player = 0; player < 500; player++) {
        assert_int_equal(abseil_btree_find(board, player, &score), LB_OK);
        assert_int_equal(score, player % 90);
    }
    assert_int_equal(abseil_btree_find(board, 500, &score), LB_NOT_FOUND);

    size_t count;
    lb_entry entry;
    assert_int_equal(lb_rank(board, 1, &count), LB_UNSUPPORTED);
    assert_int_equal(lb_count_better(board, 1, &count), LB_UNSUPPORTED);
    assert_int_equal(lb_range(board, 2, 1, &entry, &count), LB_UNSUPPORTED);
    assert_int_equal(lb_range(board, 1, 1, &entry, &count), LB_OK);
    assert_int_equal(entry.player, 89);
    lb_destroy(board);
}

static void the_search_refuses_another_structure(void **state)
{
    (void)state;
    lb_board *board;
    assert_int_equal(lb_create(NULL, &board), LB_OK);
    int64_t score;
    assert_int_equal(abseil_btree_find(board, 1, &score), LB_UNSUPPORTED);
    lb_destroy(board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"pbds conforms", conforms, .initial_state = (void *)&pbds_contestant},
        {"boost-ranked conforms", conforms, .initial_state = (void *)&boost_ranked_contestant},
        {"abseil-btree conforms", conforms, .initial_state = (void *)&abseil_btree_contestant},
        cmocka_unit_test(abseil_searches_but_does_not_rank),
        cmocka_unit_test(the_search_refuses_another_structure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
