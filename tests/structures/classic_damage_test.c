/* Breaks each numbered invariant of the classic structures, and expects lb_check() to name it. */
#include "board.h"
#include "classic/array.h"
#include "classic/skiplist.h"
#include "classic/tree.h"
#include "harness/conformance/ledger.h"
#include "tests/support/testing.h"

/* Players count from 0. */
enum { PLAYERS = 200, VICTIM = 77, STRANGER = 1000 };

static lb_player_map *map_of(lb_board *board)
{
    if (board->structure == lb_find_structure("skiplist"))
        return &((lb_skip_list *)board->self)->map;
    if (board->structure->check == lb_tree_check)
        return &((lb_tree *)board->self)->map;
    return &((lb_array *)board->self)->map;
}

static lb_slot *victim_slot(lb_board *board)
{
    return lb_map_find(map_of(board), VICTIM);
}

static void miscount_map(lb_board *board)
{
    victim_slot(board)->number = 0;
}

static void duplicate_player(lb_board *board)
{
    victim_slot(board)->player = VICTIM + 1;
}

static void misdirect_slot(lb_board *board)
{
    victim_slot(board)->number = lb_map_find(map_of(board), VICTIM + 1)->number;
}

static void add_stranger(lb_board *board)
{
    assert_true(lb_map_reserve(map_of(board)));
    lb_map_add(map_of(board), STRANGER)->number = 1;
}

static lb_columns *rows_of(lb_board *board)
{
    return &((lb_array *)board->self)->rows;
}

static void swap_first_rows(lb_board *board)
{
    lb_swap_rows(rows_of(board), 0, 1);
}

static void swap_final_rows(lb_board *board)
{
    lb_swap_rows(rows_of(board), PLAYERS - 2, PLAYERS - 1);
}

static void claim_sorted(lb_board *board)
{
    ((lb_array *)board->self)->is_sorted = true;
}

static void change_mapped_score(lb_board *board)
{
    ((lb_scored_slot *)victim_slot(board))->score++;
}

static lb_skip_link *head_links(lb_board *board)
{
    return ((lb_skip_list *)board->self)->head->links;
}

static void demote_skiplist_leader(lb_board *board)
{
    head_links(board)[0].next->standing.key = INT64_MAX;
}

static void skip_a_tall_node(lb_board *board)
{
    head_links(board)[1] = head_links(board)[1].next->links[1];
}

static void overstate_node_height(lb_board *board)
{
    head_links(board)[0].next->links[0].own_height = LB_SKIPLIST_LEVELS;
}

static void stretch_span(lb_board *board)
{
    head_links(board)[2].span++;
}

static void stretch_final_span(lb_board *board)
{
    lb_skip_link *link = &head_links(board)[2];
    while (link->next)
        link = &link->next->links[2];
    link->span++;
}

static void change_link_key(lb_board *board)
{
    head_links(board)[1].next_key++;
}

static void change_link_height(lb_board *board)
{
    head_links(board)[1].next_height++;
}

static void add_empty_level(lb_board *board)
{
    head_links(board)[((lb_skip_list *)board->self)->height++] = LB_SKIPLIST_END;
}

/* Its parent is black. */
static lb_node_id red_leaf(const lb_tree *tree)
{
    lb_node_id id = 1;
    while (!tree->up[id].is_red || tree->down[id].child[LB_LEFT] || tree->down[id].child[LB_RIGHT])
        id++;
    return id;
}

static lb_tree_up *red_leaf_of(lb_board *board)
{
    lb_tree *tree = board->self;
    return &tree->up[red_leaf(tree)];
}

static void demote_root(lb_board *board)
{
    lb_tree *tree = board->self;
    tree->down[tree->root].key = INT64_MAX;
}

static void forget_leader(lb_board *board)
{
    lb_tree *tree = board->self;
    tree->first = tree->root;
}

static void orphan_leaf(lb_board *board)
{
    red_leaf_of(board)->parent = LB_NIL;
}

static void flip_side(lb_board *board)
{
    red_leaf_of(board)->side ^= 1;
}

static void make_cycle(lb_board *board)
{
    lb_tree *tree = board->self;
    tree->down[red_leaf(tree)].child[LB_LEFT] = tree->root;
}

static void redden_root(lb_board *board)
{
    lb_tree *tree = board->self;
    tree->up[tree->root].is_red = true;
}

static void redden_parent_of_red(lb_board *board)
{
    ((lb_tree *)board->self)->up[red_leaf_of(board)->parent].is_red = true;
}

static void blacken_leaf(lb_board *board)
{
    red_leaf_of(board)->is_red = false;
}

static void miscount_subtree(lb_board *board)
{
    red_leaf_of(board)->left_count = 1;
}

typedef struct {
    const char *structure;
    void (*apply)(lb_board *board);
    const char *finding;
} damage;

static const damage damages[] = {
    {"sorted-array", miscount_map, "player map 2"},
    {"sorted-array", duplicate_player, "player map 1"},
    {"sorted-array", add_stranger, "different numbers"},
    {"sorted-array", change_mapped_score, "sorted-array 1"},
    {"sorted-array", misdirect_slot, "sorted-array 1"},
    {"sorted-array", swap_final_rows, "sorted-array 2"},

    {"lazy-array", miscount_map, "player map 2"},
    {"lazy-array", add_stranger, "different numbers"},
    {"lazy-array", swap_final_rows, "array 1"},
    {"lazy-array", claim_sorted, "lazy-array 2"},

    {"heap", duplicate_player, "player map 1"},
    {"heap", misdirect_slot, "array 1"},
    {"heap", swap_first_rows, "heap 2"},
    {"heap", claim_sorted, "heap 3"},

    {"skiplist", miscount_map, "player map 2"},
    {"skiplist", misdirect_slot, "skiplist 1"},
    {"skiplist", add_stranger, "skiplist 1"},
    {"skiplist", demote_skiplist_leader, "skiplist 2"},
    {"skiplist", skip_a_tall_node, "skiplist 2"},
    {"skiplist", overstate_node_height, "skiplist 2"},
    {"skiplist", stretch_span, "skiplist 3"},
    {"skiplist", stretch_final_span, "skiplist 3"},
    {"skiplist", change_link_key, "skiplist 4"},
    {"skiplist", change_link_height, "skiplist 4"},
    {"skiplist", add_empty_level, "skiplist 5"},

    {"rbtree", duplicate_player, "player map 1"},
    {"rbtree", misdirect_slot, "tree 1"},
    {"rbtree", add_stranger, "tree 1"},
    {"rbtree", demote_root, "tree 2"},
    {"rbtree", forget_leader, "tree 2"},
    {"rbtree", orphan_leaf, "tree 3"},
    {"rbtree", flip_side, "tree 3"},
    {"rbtree", make_cycle, "tree 3"},
    {"rbtree", redden_root, "tree 4"},
    {"rbtree", redden_parent_of_red, "tree 4"},
    {"rbtree", blacken_leaf, "tree 5"},
    {"rbtree", miscount_subtree, "tree 6"},

    {"treemap", demote_root, "tree 2"},
    {"treemap", blacken_leaf, "tree 5"},
};

static void each_damage_is_named(void **state)
{
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        g_autoptr(ledger) memory = ledger_new(); /* frees the board, which is past destroying */
        lb_options options = {
            .structure = damages[i].structure, .allocator = &memory->allocator, .seed = 1};
        lb_board *board;
        assert_int_equal(lb_create(&options, &board), LB_OK);
        for (uint64_t player = 0; player < PLAYERS; player++)
            assert_int_equal(lb_submit(board, player, (int64_t)player * 37 % 61, LB_SET, NULL),
                             LB_OK);
        assert_null(lb_check(board));
        damages[i].apply(board);
        assert_contains(lb_check(board), damages[i].finding);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_damage_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
