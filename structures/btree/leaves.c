/* Moving entries between leaves, to keep them about four fifths full.
 *
 *   spill     [ 44 ][ 60 ][ 58 ]  ->  [ 52 ][ 52 ][ 58 ]
 *   split     [ 58 ][ 60 ][ 57 ]  ->  [ 58 ][ 30 ][ 30 ][ 57 ]
 *   dissolve  [ 36 ][ 25 ][ 41 ]  ->  [ 51 ][ 51 ]                */
#include "map.h"
#include "shape.h"

enum {
    SPILL_LEAST_ROOM = 6, /* less is not worth the map words that it rewrites */
    DISSOLVED_MOST = 52,  /* far enough from full that no split follows */
    EDGE_SPLIT = 2,
    NO_NEIGHBOUR = LEAF_SLOTS
};

typedef enum { LEFT, RIGHT } side;

static place neighbour(place at, side toward)
{
    if (!at || index_at(at) == (toward == LEFT ? 0 : parent_at(at)->child_count - 1U))
        return 0;
    return toward == LEFT ? at - 1 : at + 1;
}

static int neighbour_entries(const btree *tree, place at, side toward)
{
    place next = neighbour(at, toward);
    return next ? (int)entries_at(tree, next) : NO_NEIGHBOUR;
}

static bound bound_after(const btree *tree, const leaf *node, int position)
{
    size_t slot = lowest_bit(slots_with(node, position));
    return (bound){node->keys[slot], tree->setup.ties == LB_TIES_PLAYER ? node->players[slot] : 0};
}

/* Hands the `count` entries nearest to a neighbour over to it. */
static void hand_over(btree *tree, place from, side toward, int count)
{
    place to = neighbour(from, toward);
    leaf *source = child_at(from), *target = child_at(to);
    prefetch_leaf(source);
    prefetch_leaf(target);
    int source_entries = (int)entries_at(tree, from), target_entries = (int)entries_at(tree, to);
    int first = toward == LEFT ? 0 : source_entries - count;
    int shift = toward == LEFT ? target_entries : -first;

    int last_on_left = (toward == LEFT ? count : first) - 1;
    bound boundary = bound_after(tree, source, last_on_left < 0 ? 0 : last_on_left);
    if (toward == LEFT)
        lb_btree_move_boundary(tree, to, -count, boundary);
    else
        lb_btree_move_boundary(tree, from, count, boundary);

    uint64_t leaving = slots_below(source, first + count) & ~slots_below(source, first);
    uint64_t vacant = free_slots(target);
    if (toward == RIGHT)
        step_positions_after(target, FREE_SLOT, count);
    uint32_t source_number = leaf_number_at(tree, from), target_number = leaf_number_at(tree, to);
    relocation moves[LEAF_SLOTS];
    for (int i = 0; i < count; i++, leaving &= leaving - 1, vacant &= vacant - 1) {
        size_t old_slot = lowest_bit(leaving), new_slot = lowest_bit(vacant);
        bound entry = {source->keys[old_slot], source->players[old_slot]};
        fill_slot(target, new_slot, entry, source->positions[old_slot] + shift);
        fill_slot(source, old_slot, GREATEST_BOUND, FREE_SLOT);
        moves[i] = (relocation){entry.player, address_of(source_number, old_slot),
                                address_of(target_number, new_slot)};
    }
    if (toward == LEFT)
        step_positions_after(source, FREE_SLOT, -count);
    lb_btree_relocate(tree, moves, (unsigned)count);
}

static bool is_at_edge(place at, side toward)
{
    for (; at; at = parent_at(at)->place)
        if (neighbour(at, toward))
            return false;
    return true;
}

static lb_status split(btree *tree, uint32_t number, side toward, int count)
{
    uint32_t added;
    lb_status status = lb_btree_new_leaf(tree, &added);
    if (status != LB_OK)
        return status;
    const place *at = &record_of(tree, number)->place;
    status = lb_btree_reserve_sibling(tree, at);
    if (status != LB_OK) {
        lb_btree_free_leaf(tree, added);
        return status;
    }
    lb_btree_attach_leaf(tree, *at, added, toward == RIGHT);
    hand_over(tree, *at, toward, count);
    return LB_OK;
}

lb_status lb_btree_make_room(btree *tree, place at, int64_t key)
{
    uint32_t number = leaf_number_at(tree, at);
    const leaf_record *full = record_of(tree, number);
    int left = neighbour_entries(tree, at, LEFT);
    int right = neighbour_entries(tree, at, RIGHT);
    int room = LEAF_SLOTS - (left < right ? left : right);
    if (room >= SPILL_LEAST_ROOM) {
        hand_over(tree, at, left < right ? LEFT : RIGHT, room / 2);
        return LB_OK;
    }

    /* Ever-rising scores and a restored board arrive at one end: leave full leaves behind. */
    bool by_arrival = tree->setup.ties == LB_TIES_EARLIEST;
    if (is_at_edge(at, LEFT) && key < bound_after(tree, full->leaf, EDGE_SPLIT - 1).key)
        return split(tree, number, LEFT, EDGE_SPLIT);
    if (is_at_edge(at, RIGHT)) {
        int64_t near_end = bound_after(tree, full->leaf, LEAF_SLOTS - EDGE_SPLIT).key;
        if (key > near_end || (by_arrival && key == near_end))
            return split(tree, number, RIGHT, EDGE_SPLIT);
    }
    return split(tree, number, RIGHT, LEAF_SLOTS / 2);
}

static int room_for_dissolved(int entries)
{
    return entries < DISSOLVED_MOST ? DISSOLVED_MOST - entries : 0;
}

void lb_btree_dissolve(btree *tree, place sparse)
{
    if (!sparse)
        return;
    int entries = (int)entries_at(tree, sparse);
    int left_room = room_for_dissolved(neighbour_entries(tree, sparse, LEFT));
    int right_room = room_for_dissolved(neighbour_entries(tree, sparse, RIGHT));
    if (entries > left_room + right_room)
        return;

    /* One neighbour is cheaper than two. */
    int to_left = entries <= left_room    ? entries
                  : entries <= right_room ? 0
                                          : (entries + left_room - right_room) / 2;
    if (to_left)
        hand_over(tree, sparse, LEFT, to_left);
    if (entries - to_left)
        hand_over(tree, sparse, RIGHT, entries - to_left);
    uint32_t number = leaf_number_at(tree, sparse);
    lb_btree_detach(tree, sparse);
    lb_btree_free_leaf(tree, number);
}
