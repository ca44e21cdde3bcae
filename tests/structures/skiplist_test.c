/* The skiplist's shape: its spans, and how far a search must go. */
#include "board.h"
#include "classic/skiplist.h"
#include "tests/support/testing.h"

#include <gmodule.h>

static lb_board *new_board(const struct lb_structure *structure)
{
    lb_board *board;
    lb_options options = {.lowest_first = true, .seed = test_seed()};
    assert_int_equal(lb_create_with(structure, NULL, &options, &board), LB_OK);
    return board;
}

static void set(lb_board *board, uint64_t player, int64_t score)
{
    assert_int_equal(lb_submit(board, player, score, LB_SET, NULL), LB_OK);
}

/* The player's id is its score. */
static void insert_with_height(lb_board *board, uint64_t player, size_t height)
{
    ((lb_skip_list *)board->self)->forced_height = height;
    set(board, player, (int64_t)player);
}

/* Levels count from 1 here, and player 0 is the head. */
static void assert_link(lb_board *board, uint64_t from, size_t level, uint64_t to, size_t span)
{
    const lb_skip_list *list = board->self;
    const lb_skip_node *node = from ? lb_map_find(&list->map, from)->node : list->head;
    assert_int_equal(node->links[level - 1].next->player, to);
    assert_int_equal(node->links[level - 1].span, span);
}

static void spans_follow_the_worked_example(void **state)
{
    (void)state;
    lb_board *board = new_board(lb_find_structure("skiplist"));
    static const size_t heights[][2] = {{68, 1}, {5, 1}, {99, 3}, {30, 2}, {11, 1}, {20, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(heights); i++)
        insert_with_height(board, heights[i][0], heights[i][1]);
    assert_link(board, 0, 3, 20, 3);
    assert_link(board, 20, 2, 30, 1);
    assert_link(board, 30, 1, 68, 1);
    size_t rank;
    assert_int_equal(lb_rank(board, 68, &rank), LB_OK);
    assert_int_equal(rank, 3 + 1 + 1);
    assert_link(board, 20, 3, 99, 3);

    insert_with_height(board, 80, 2);
    assert_link(board, 30, 2, 80, 2);
    assert_link(board, 20, 3, 99, 4);
    assert_null(lb_check(board));

    assert_int_equal(lb_remove(board, 80), LB_OK);
    assert_link(board, 30, 2, 99, 2);
    assert_link(board, 20, 3, 99, 3);
    assert_null(lb_check(board));
    lb_destroy(board);
}

/* The links that a search reads, averaged over every rank. */
static size_t mean_search_length(lb_board *board)
{
    const lb_skip_list *list = board->self;
    size_t links_read = 0;
    for (size_t rank = 1; rank <= list->map.count; rank++) {
        const lb_skip_node *node = list->head;
        size_t remaining = rank;
        for (size_t levels_left = list->height; levels_left; links_read++) {
            const lb_skip_link *link = &node->links[levels_left - 1];
            if (link->next && link->span <= remaining) {
                remaining -= link->span;
                node = link->next;
            } else {
                levels_left--;
            }
        }
    }
    return list->map.count ? links_read / list->map.count : 0;
}

enum { LOG_PLAYERS = 11, PLAYERS = 1 << LOG_PLAYERS };

static lb_board *filled_board(const struct lb_structure *structure)
{
    lb_board *board = new_board(structure);
    for (uint64_t player = 0; player < PLAYERS; player++)
        set(board, player, -(int64_t)player);
    return board;
}

static void searches_stay_logarithmic_after_churn(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    lb_board *board = filled_board(lb_find_structure("skiplist"));
    for (uint64_t newcomer = PLAYERS; newcomer < (uint64_t)20 * PLAYERS; newcomer++) {
        /* Leaders, then anybody, leave. */
        size_t rank = newcomer & PLAYERS ? 1 : (size_t)g_rand_int_range(random, 1, PLAYERS);
        lb_entry pair[2];
        size_t written;
        assert_int_equal(lb_range(board, rank, 2, pair, &written), LB_OK);
        assert_int_equal(lb_remove(board, pair[0].player), LB_OK);
        set(board, pair[1].player, g_rand_int_range(random, 0, 1000));
        set(board, newcomer, g_rand_int_range(random, 0, 1000));
    }
    assert_null(lb_check(board));
    /* Two links a level are expected. */
    assert_in_range(mean_search_length(board), LOG_PLAYERS, 4 * LOG_PLAYERS);
    lb_destroy(board);
}

static void the_flat_plugin_is_a_valid_linked_list(void **state)
{
    (void)state;
    GModule *module = g_module_open(BUILD_DIR "/plugins/flat_skiplist.so", G_MODULE_BIND_LOCAL);
    const struct lb_structure *(*plugin)(void) = NULL;
    assert_true(g_module_symbol(module, "lb_plugin", (void **)&plugin));
    lb_board *board = filled_board(plugin());
    assert_null(lb_check(board));
    assert_in_range(mean_search_length(board), PLAYERS / 2, PLAYERS);
    lb_destroy(board);
    g_module_close(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spans_follow_the_worked_example),
        cmocka_unit_test(searches_stay_logarithmic_after_churn),
        cmocka_unit_test(the_flat_plugin_is_a_valid_linked_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
