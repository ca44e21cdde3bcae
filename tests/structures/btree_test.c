/* What only a look inside the B+tree can test: its checker, and the paths that take special ids. */
#include "board.h"
#include "btree/map.h"
#include "harness/conformance/ledger.h"
#include "tests/support/testing.h"

enum { PLAYERS = 5000, TOP = 100 };

static lb_board *new_board(ledger *memory)
{
    lb_options options = {
        .ties = LB_TIES_PLAYER, .allocator = &memory->allocator, .seed = test_seed()};
    lb_board *board;
    assert_int_equal(lb_create(&options, &board), LB_OK);
    return board;
}

static void fill(lb_board *board, uint64_t players)
{
    for (uint64_t player = 0; player < players; player++)
        assert_int_equal(lb_submit(board, player, (int64_t)(lb_mix(player) % 2000), LB_SET, NULL),
                         LB_OK);
}

static inner *root_of(btree *tree)
{
    return tree->root;
}

/* One in the middle of the board, with a free slot. */
static leaf *some_leaf(btree *tree)
{
    place at = place_in(child_at(place_in(root_of(tree), 1)), 0);
    while (entries_at(tree, at) == LEAF_SLOTS)
        at++;
    return child_at(at);
}

static size_t slot_at(btree *tree, int position)
{
    return lowest_bit(slots_with(some_leaf(tree), position));
}

static uint32_t *some_word(btree *tree)
{
    found_entry found = {0};
    assert_true(map_find(tree, probe_for(tree, 7), 7, &found));
    return found.word;
}

static void repeat_position(btree *tree)
{
    some_leaf(tree)->positions[slot_at(tree, 2)] = 1;
}

static void swap_positions(btree *tree)
{
    size_t first = slot_at(tree, 0), second = slot_at(tree, 1);
    some_leaf(tree)->positions[first] = 1;
    some_leaf(tree)->positions[second] = 0;
}

static void leave_key_in_free_slot(btree *tree)
{
    some_leaf(tree)->keys[lowest_bit(free_slots(some_leaf(tree)))] = 0;
}

static void lower_bound(btree *tree)
{
    root_of(tree)->groups[0].keys[0] -= 100;
}

static void raise_bound(btree *tree)
{
    root_of(tree)->groups[0].keys[0] += 100;
}

static void bound_last_child(btree *tree)
{
    root_of(tree)->groups[0].players[root_of(tree)->child_count - 1] = 0;
}

static void misbound_group(btree *tree)
{
    ((inner *)child_at(place_in(root_of(tree), 0)))->group_keys[0]++;
}

static void miscount_child(btree *tree)
{
    root_of(tree)->before[1]++;
}

static void miscount_total(btree *tree)
{
    root_of(tree)->before_group[MAX_GROUPS]++;
}

static void misplace_leaf(btree *tree)
{
    record_of(tree, 3)->place++;
}

static void misplace_inner(btree *tree)
{
    ((inner *)child_at(place_in(root_of(tree), 1)))->place--;
}

static void change_tag(btree *tree)
{
    *some_word(tree) ^= TAG_IN_USE >> 1;
}

static void drop_word(btree *tree)
{
    *some_word(tree) = 0;
}

static void point_past_slots(btree *tree)
{
    *some_word(tree) |= (1 << SLOT_BITS) - 1;
}

static void outdate_head(btree *tree)
{
    tree->head.entries[TOP - 1].score++;
}

static void each_damage_is_named(void **state)
{
    (void)state;
    static const struct {
        void (*apply)(btree *tree);
        const char *finding;
    } damages[] = {
        {repeat_position, "1: a leaf's positions"},
        {swap_positions, "out of order"},
        {leave_key_in_free_slot, "1: a free slot"},
        {lower_bound, "2: a bound"},
        {raise_bound, "out of order"},
        {bound_last_child, "2: the last child"},
        {misbound_group, "2: a group's bound"},
        {miscount_child, "3: a count"},
        {miscount_total, "3: a count"},
        {misplace_leaf, "4: a leaf's record"},
        {misplace_inner, "4: an inner node"},
        {change_tag, "5: the map does not lead"},
        {drop_word, "5: a segment's count"},
        {point_past_slots, "5: a map word"},
        {outdate_head, "6: the head"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        g_autoptr(ledger) memory = ledger_new(); /* frees the board, which is past destroying */
        lb_board *board = new_board(memory);
        fill(board, PLAYERS);
        lb_entry top[TOP];
        size_t written;
        assert_int_equal(lb_range(board, 1, TOP, top, &written), LB_OK);
        assert_null(lb_check(board));
        damages[i].apply(board->self);
        assert_contains(lb_check(board), damages[i].finding);
    }
}

static void the_head_follows_every_write_near_the_top(void **state)
{
    (void)state;
    g_autoptr(ledger) memory = ledger_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    lb_board *board = new_board(memory);
    fill(board, 1000);
    for (int round = 0; round < 1000; round++) {
        lb_entry top[HEAD_ENTRIES + 20];
        size_t count = (size_t)g_rand_int_range(random, 1, G_N_ELEMENTS(top)), written, rank;
        assert_int_equal(lb_range(board, 1, count, top, &written), LB_OK);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(lb_rank(board, top[i].player, &rank), LB_OK);
            assert_int_equal(rank, i + 1);
        }
        lb_entry edge = top[count - 1];
        uint64_t player = round % 2 ? edge.player : (uint64_t)g_rand_int_range(random, 0, 2000);
        int64_t step = g_rand_int_range(random, -1, 2);
        if (round % 5 == 0)
            lb_remove(board, player);
        else if (round % 3 == 0)
            lb_submit(board, player, step, LB_ADD, NULL);
        else
            lb_submit(board, player, edge.score + step, LB_SET, NULL);
        assert_null(lb_check(board));
    }
    lb_destroy(board);
}

static void a_deep_tree_shrinks_with_its_leaf_table(void **state)
{
    (void)state;
    enum { MANY = 170000, FEW = 100 };
    g_autoptr(ledger) memory = ledger_new();
    lb_board *board = new_board(memory);
    const btree *tree = board->self;
    fill(board, MANY);
    assert_int_equal(tree->height, 3);
    for (uint64_t player = FEW; player < MANY; player++) {
        assert_int_equal(lb_remove(board, player), LB_OK);
        if (player % 40000 == 0)
            assert_null(lb_check(board));
    }
    assert_null(lb_check(board));
    assert_int_equal(tree->height, 1);
    assert_int_equal(tree->leaves.room, RECORDS_PER_PAGE);
    assert_int_equal(tree->map.segment_count, 1);
    lb_destroy(board);
    assert_int_equal(memory->bytes, 0);
}

static void an_inner_node_between_full_ones_can_empty(void **state)
{
    (void)state;
    g_autoptr(ledger) memory = ledger_new();
    lb_board *board = new_board(memory);
    btree *tree = board->self;
    uint64_t player = 0;
    for (; tree->height < 2 || root_of(tree)->child_count < 3; player++)
        assert_int_equal(lb_submit(board, player, (int64_t)player * 1000, LB_SET, NULL), LB_OK);
    /* Its neighbours are filled until neither can take it in. */
    for (size_t side = 0; side <= 2; side += 2) {
        place at = place_in(root_of(tree), side);
        int64_t score = side ? 0 : INT64_MAX;
        while (((inner *)child_at(at))->child_count < FANOUT - 2)
            assert_int_equal(lb_submit(board, player++, score, LB_SET, NULL), LB_OK);
    }

    place middle = place_in(root_of(tree), 1);
    size_t first_rank = entries_before(middle) + 1, written;
    for (uint32_t left = entries_at(tree, middle); left; left--) {
        lb_entry leaver;
        assert_int_equal(lb_range(board, first_rank, 1, &leaver, &written), LB_OK);
        assert_int_equal(lb_remove(board, leaver.player), LB_OK);
    }
    assert_int_equal(root_of(tree)->child_count, 2);
    assert_null(lb_check(board));
    lb_destroy(board);
}

static void ids_chosen_against_the_seed_are_refused_in_the_end(void **state)
{
    (void)state;
    g_autoptr(ledger) memory = ledger_new();
    lb_board *board = new_board(memory);
    lb_status status = LB_OK;
    for (uint64_t player = 0; status == LB_OK && lb_size(board) < UINT16_MAX; player++)
        if (hash_of(board->self, player) % 64 == 0)
            status = lb_submit(board, player, (int64_t)player, LB_SET, NULL);
    assert_int_equal(status, LB_NO_MEMORY);
    assert_in_range(lb_size(board), 10 * SEGMENT_MOST, UINT16_MAX);
    assert_null(lb_check(board));
    lb_destroy(board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_damage_is_named),
        cmocka_unit_test(the_head_follows_every_write_near_the_top),
        cmocka_unit_test(a_deep_tree_shrinks_with_its_leaf_table),
        cmocka_unit_test(an_inner_node_between_full_ones_can_empty),
        cmocka_unit_test(ids_chosen_against_the_seed_are_refused_in_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
