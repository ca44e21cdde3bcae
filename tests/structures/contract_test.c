/* The API's promises as small fixed cases, on every structure. Most are faults that other
 * leaderboards have shipped. Boards are highest first, with earliest-first ties. */
#include "tests/support/testing.h"

#include <leaderboard_structure.h>

static const char *structure_under_test;

static lb_board *new_board(lb_options options)
{
    lb_board *board = NULL;
    options.structure = structure_under_test;
    assert_int_equal(lb_create(&options, &board), LB_OK);
    return board;
}

static int open_board(void **state)
{
    *state = new_board((lb_options){0});
    return 0;
}

static int close_board(void **state)
{
    assert_null(lb_check(*state));
    lb_destroy(*state);
    return 0;
}

static lb_change submit(lb_board *board, uint64_t player, int64_t value, lb_mode mode)
{
    lb_change change;
    assert_int_equal(lb_submit(board, player, value, mode, &change), LB_OK);
    return change;
}

/* Players 1, 2, 3 and so on get these scores. */
static void fill(lb_board *board, size_t count, const int64_t *scores)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(submit(board, i + 1, scores[i], LB_SET), LB_INSERTED);
}

static void fill_at_random(lb_board *board, GRand *random, int players, int scores)
{
    for (int i = 0; i < 2 * players; i++)
        submit(board, (uint64_t)g_rand_int_range(random, 0, players),
               g_rand_int_range(random, 0, scores), LB_SET);
}

static size_t rank_of(lb_board *board, uint64_t player)
{
    size_t rank = 0;
    assert_int_equal(lb_rank(board, player, &rank), LB_OK);
    return rank;
}

static int64_t score_of(lb_board *board, uint64_t player)
{
    int64_t score = 0;
    assert_int_equal(lb_score(board, player, &score), LB_OK);
    return score;
}

static size_t count_better(lb_board *board, int64_t score)
{
    size_t count = SIZE_MAX;
    assert_int_equal(lb_count_better(board, score, &count), LB_OK);
    return count;
}

/* Free it. */
static lb_entry *standings(lb_board *board)
{
    size_t written;
    lb_entry *entries = g_new(lb_entry, lb_size(board));
    assert_int_equal(lb_range(board, 1, lb_size(board), entries, &written), LB_OK);
    assert_int_equal(written, lb_size(board));
    return entries;
}

static void assert_order(lb_board *board, size_t count, const uint64_t *players)
{
    assert_int_equal(lb_size(board), count);
    g_autofree lb_entry *entries = standings(board);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(entries[i].player, players[i]);
}

static void a_run_of_ties_spans_nodes(void **state)
{
    for (uint64_t player = 300; player > 0; player--)
        submit(*state, player, 5, LB_SET);
    assert_int_equal(count_better(*state, 5), 0);
    assert_int_equal(count_better(*state, 4), 300);
    assert_int_equal(rank_of(*state, 1), 300);
}

static void select_agrees_with_rank(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (int round = 1; round <= 12; round++) {
        fill_at_random(*state, random, 15 * round, round * round);
        size_t size = lb_size(*state), written;
        lb_entry entry = {0};
        for (size_t rank = size; rank > 0; rank--) {
            assert_int_equal(lb_range(*state, rank, 1, &entry, &written), LB_OK);
            assert_int_equal(rank_of(*state, entry.player), rank);
        }
        assert_int_equal(lb_remove(*state, entry.player), LB_OK);
        assert_int_equal(lb_size(*state), size - 1);
    }
}

static void around_keeps_the_leader(void **state)
{
    fill(*state, 10, (int64_t[]){10, 9, 8, 7, 6, 5, 4, 3, 2, 1});
    lb_entry out[5] = {[4] = {77, 77}};
    size_t written, first_rank;
    assert_int_equal(lb_around(*state, 2, 2, 2, out, &written, &first_rank), LB_OK);
    assert_int_equal(first_rank, 1);
    assert_int_equal(written, 4);
    const lb_entry expected[] = {{1, 10}, {2, 9}, {3, 8}, {4, 7}, {77, 77}};
    assert_memory_equal(out, expected, sizeof expected);
}

static void ties_at_a_page_edge_show_once(void **state)
{
    fill(*state, 5, (int64_t[]){9, 7, 7, 7, 1});
    lb_entry pages[6];
    for (size_t first = 0, written; first < 5; first += 2) {
        assert_int_equal(lb_range(*state, first + 1, 2, &pages[first], &written), LB_OK);
        assert_int_equal(written, first < 4 ? 2 : 1);
    }
    const size_t shared_ranks[] = {1, 2, 2, 2, 5};
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(pages[i].player, i + 1);
        assert_int_equal(1 + count_better(*state, pages[i].score), shared_ranks[i]);
    }
}

static void an_unchanged_score_keeps_its_place(void **state)
{
    for (uint64_t player = 0; player < 200; player++)
        submit(*state, player, (int64_t)player % 20, LB_SET);
    assert_int_equal(submit(*state, 999, 10, LB_BEST), LB_INSERTED);
    submit(*state, 1000, 10, LB_SET); /* a move to the back of the tie would show */
    const struct {
        int64_t value;
        lb_mode mode;
    } repeats[] = {{3, LB_BEST}, {10, LB_BEST}, {0, LB_ADD}, {10, LB_SET}};
    for (size_t i = 0; i < G_N_ELEMENTS(repeats); i++) {
        assert_int_equal(submit(*state, 999, repeats[i].value, repeats[i].mode), LB_UNCHANGED);
        assert_int_equal(score_of(*state, 999), 10);
        assert_int_equal(rank_of(*state, 999), 101);
    }
}

static void large_scores_stay_distinct(void **state)
{
    const int64_t large = INT64_C(1) << 60;
    fill(*state, 4, (int64_t[]){INT64_MIN, large + 1, large + 2, INT64_MAX});
    assert_int_equal(lb_submit(*state, 4, 1, LB_ADD, NULL), LB_OVERFLOW);
    assert_int_equal(lb_submit(*state, 1, -1, LB_ADD, NULL), LB_OVERFLOW);
    assert_order(*state, 4, (uint64_t[]){4, 3, 2, 1});
    assert_int_equal(score_of(*state, 2), large + 1);
    assert_int_equal(score_of(*state, 4), INT64_MAX);
    assert_int_equal(count_better(*state, INT64_MAX), 0);
    assert_int_equal(count_better(*state, INT64_MIN), 3);
}

static void both_zeros_tie(void **state)
{
    const double values[] = {-0.0, 0, -2, -3, 1};
    int64_t scores[5];
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(lb_score_from_double(values[i], &scores[i]), LB_OK);
    fill(*state, 5, scores);
    assert_order(*state, 5, (uint64_t[]){5, 1, 2, 3, 4});
    assert_int_equal(count_better(*state, scores[0]), count_better(*state, scores[1]));
}

static void remember(lb_entry evicted, void *last)
{
    *(lb_entry *)last = evicted;
}

static void a_capacity_evicts_the_last_and_forgets_it(void **state)
{
    (void)state;
    lb_board *board = new_board((lb_options){.capacity = 2});
    lb_entry evicted = {0};
    assert_int_equal(lb_on_eviction(board, remember, &evicted), LB_OK);
    fill(board, 3, (int64_t[]){10, 20, 30});
    assert_int_equal(submit(board, 4, 20, LB_SET), LB_TURNED_AWAY);
    assert_order(board, 2, (uint64_t[]){3, 2});
    assert_memory_equal(&evicted, (&(lb_entry){1, 10}), sizeof evicted);

    /* The board no longer holds the true top two, and must not pretend to. */
    assert_int_equal(submit(board, 3, 5, LB_SET), LB_UPDATED);
    assert_order(board, 2, (uint64_t[]){2, 3});
    assert_int_equal(lb_remove(board, 1), LB_NOT_FOUND);
    assert_int_equal(submit(board, 1, 6, LB_ADD), LB_INSERTED);
    assert_int_equal(score_of(board, 1), 6);
    lb_destroy(board);
}

static void clearing_leaves_no_rank_behind(void **state)
{
    submit(*state, 'a', 9, LB_SET);
    assert_int_equal(lb_clear(*state), LB_OK);
    submit(*state, 'b', 1, LB_SET);
    assert_int_equal(rank_of(*state, 'b'), 1);
    assert_int_equal(lb_rank(*state, 'a', &(size_t){0}), LB_NOT_FOUND);
}

static void a_batch_stops_at_its_first_error(void **state)
{
    const lb_entry batch[] = {{1, INT64_MAX - 1}, {2, 4}, {1, 1}, {1, 1}, {3, 9}};
    size_t applied, ranks[4];
    assert_int_equal(lb_submit_many(*state, batch, 5, LB_ADD, &applied), LB_OVERFLOW);
    assert_int_equal(applied, 3);
    assert_int_equal(lb_rank_many(*state, (uint64_t[]){2, 3, 1, 2}, 4, ranks), LB_OK);
    assert_memory_equal(ranks, ((size_t[]){2, 0, 1, 2}), sizeof ranks);
}

static void standings_restore_a_board_of_any_structure(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (unsigned order = 0; order < 4; order++) {
        lb_options options = {.lowest_first = order % 2, .ties = (lb_ties)(order / 2)};
        lb_board *saved;
        assert_int_equal(lb_create(&options, &saved), LB_OK);
        fill_at_random(saved, random, 1000, 7);
        g_autofree lb_entry *before = standings(saved);
        size_t size = lb_size(saved);
        lb_destroy(saved);

        options.capacity = order == 0 ? size : 0;
        lb_board *restored = new_board(options);
        assert_int_equal(lb_submit_many(restored, before, size, LB_SET, NULL), LB_OK);
        assert_int_equal(lb_size(restored), size);
        g_autofree lb_entry *after = standings(restored);
        assert_memory_equal(before, after, size * sizeof *before);
        lb_destroy(restored);
    }
}

#define on_new_board(test) cmocka_unit_test_setup_teardown(test, open_board, close_board)

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_new_board(a_run_of_ties_spans_nodes),
        on_new_board(select_agrees_with_rank),
        on_new_board(around_keeps_the_leader),
        on_new_board(ties_at_a_page_edge_show_once),
        on_new_board(an_unchanged_score_keeps_its_place),
        on_new_board(large_scores_stay_distinct),
        on_new_board(both_zeros_tie),
        cmocka_unit_test(a_capacity_evicts_the_last_and_forgets_it),
        on_new_board(clearing_leaves_no_rank_behind),
        on_new_board(a_batch_stops_at_its_first_error),
        cmocka_unit_test(standings_restore_a_board_of_any_structure),
    };
    int failed = 0;
    for (size_t i = 0; (structure_under_test = lb_structure_name(i)); i++) {
        print_message("%s\n", structure_under_test);
        failed += cmocka_run_group_tests_name(structure_under_test, tests, NULL, NULL);
    }
    return failed;
}
