/* rbtree and treemap as structures: the node pool, the player map and the reads. tree.c keeps the
 * shape. */
#include "classic/growth.h"
#include "classic/tree.h"
#include "registry.h"

#include <string.h>

static size_t word_columns(const lb_tree *tree)
{
    return tree->setup->ties == LB_TIES_PLAYER ? 1 : 2;
}

static size_t pool_bytes(const lb_tree *tree)
{
    return tree->room *
           (sizeof *tree->down + sizeof *tree->up + word_columns(tree) * sizeof(uint64_t));
}

static bool resize_pool(lb_tree *tree)
{
    size_t used = tree->map.count + 1;
    lb_tree resized = *tree;
    resized.room = lb_room_for(used);
    resized.down = lb_allocate(tree->setup, pool_bytes(&resized), sizeof *tree->down);
    if (!resized.down)
        return false;
    resized.up = (lb_tree_up *)(resized.down + resized.room);
    resized.ties = (uint64_t *)(resized.up + resized.room);
    resized.players = resized.ties + resized.room * (word_columns(tree) - 1);
    resized.down[LB_NIL] = (lb_tree_down){0};
    resized.up[LB_NIL] = (lb_tree_up){0};
    if (tree->down) {
        memcpy(resized.down, tree->down, used * sizeof *tree->down);
        memcpy(resized.up, tree->up, used * sizeof *tree->up);
        memcpy(resized.ties, tree->ties, used * sizeof *tree->ties);
        if (tree->players != tree->ties)
            memcpy(resized.players, tree->players, used * sizeof *tree->players);
    }
    lb_release(tree->setup, tree->down, pool_bytes(tree));
    *tree = resized;
    return true;
}

static lb_node_id find(const lb_tree *tree, uint64_t player)
{
    const lb_slot *slot = lb_map_find(&tree->map, player);
    return slot ? (lb_node_id)slot->number : LB_NIL;
}

static lb_entry entry_of(const lb_tree *tree, lb_node_id id)
{
    return (lb_entry){tree->players[id], lb_sort_key(tree->setup, tree->down[id].key)};
}

static lb_status insert(lb_tree *tree, uint64_t player, lb_standing standing)
{
    lb_node_id id = (lb_node_id)tree->map.count + 1;
    if (id > LB_TREE_MAX_PLAYERS || !lb_map_reserve(&tree->map) ||
        (id >= tree->room && !resize_pool(tree)))
        return LB_NO_MEMORY;
    tree->players[id] = player;
    lb_map_add(&tree->map, player)->number = id;
    lb_tree_insert(tree, id, standing);
    return LB_OK;
}

static lb_status submit(void *self, uint64_t player, int64_t value, lb_mode mode, lb_change *change)
{
    lb_tree *tree = self;
    lb_node_id id = find(tree, player);
    int64_t current = id ? entry_of(tree, id).score : 0;
    int64_t score;
    lb_status status = lb_resolve(tree->setup, id ? &current : NULL, value, mode, &score, change);
    if (status != LB_OK || *change == LB_UNCHANGED)
        return status;
    lb_standing standing = lb_standing_of(tree->setup, player, score, ++tree->arrivals);
    if (!id)
        return insert(tree, player, standing);
    lb_tree_move(tree, id, standing);
    return LB_OK;
}

/* The pool's final node fills the gap, so that the pool can shrink. */
static lb_status remove_player(void *self, uint64_t player)
{
    lb_tree *tree = self;
    lb_slot *slot = lb_map_find(&tree->map, player);
    if (!slot)
        return LB_NOT_FOUND;
    lb_node_id id = (lb_node_id)slot->number;
    lb_node_id final = (lb_node_id)tree->map.count;
    lb_tree_erase(tree, id);
    if (id != final) {
        lb_map_probe(&tree->map, tree->players[final])->number = id;
        tree->players[id] = tree->players[final];
        lb_tree_relocate(tree, final, id);
    }
    lb_map_remove(&tree->map, slot);
    if (lb_is_too_empty(tree->map.count + 1, tree->room))
        resize_pool(tree);
    return LB_OK;
}

static lb_status score_of(void *self, uint64_t player, int64_t *score)
{
    lb_node_id id = find(self, player);
    if (!id)
        return LB_NOT_FOUND;
    *score = entry_of(self, id).score;
    return LB_OK;
}

/* How many nodes precede `standing`, by a descent over the counts. */
static size_t descend_before(const lb_tree *tree, lb_standing standing)
{
    size_t count = 0;
    for (lb_node_id id = tree->root; id;) {
        bool precedes = lb_tree_precedes(tree, id, standing);
        count += ((size_t)tree->up[id].left_count + 1) * precedes;
        id = tree->down[id].child[precedes];
    }
    return count;
}

/* The same without counts. */
static size_t walk_before(const lb_tree *tree, lb_standing standing)
{
    size_t count = 0;
    for (lb_node_id id = tree->first; id && lb_tree_precedes(tree, id, standing); count++)
        id = lb_tree_step(tree, id, LB_RIGHT);
    return count;
}

static size_t rank_of_node(const lb_tree *tree, lb_node_id id)
{
    if (!tree->is_counted)
        return 1 + walk_before(tree, lb_tree_standing(tree, id));
    lb_tree_up node = tree->up[id];
    size_t rank = (size_t)node.left_count + 1;
    while (node.parent) {
        bool is_right = node.side == LB_RIGHT;
        node = tree->up[node.parent];
        rank += ((size_t)node.left_count + 1) * is_right;
    }
    return rank;
}

static lb_node_id walk(const lb_tree *tree, lb_node_id id, lb_side side, size_t steps)
{
    while (steps--)
        id = lb_tree_step(tree, id, side);
    return id;
}

static lb_node_id node_at(const lb_tree *tree, size_t rank)
{
    if (rank == 1 || !tree->is_counted)
        return walk(tree, tree->first, LB_RIGHT, rank - 1);
    for (lb_node_id id = tree->root;;) {
        size_t own_rank = (size_t)tree->up[id].left_count + 1;
        if (rank == own_rank)
            return id;
        bool is_right = rank > own_rank;
        rank -= own_rank * is_right;
        id = tree->down[id].child[is_right];
    }
}

/* Remembers the nodes that it passes on its way down, which is faster than climbing back. */
static void copy_entries(const lb_tree *tree, lb_node_id id, size_t count, lb_entry *restrict out)
{
    const lb_tree_down *down = tree->down;
    lb_node_id passed[LB_TREE_MAX_DEPTH];
    size_t depth = 0;
    out[0] = entry_of(tree, id);
    for (size_t i = 1; i < count; i++) {
        for (lb_node_id next = down[id].child[LB_RIGHT]; next; next = down[next].child[LB_LEFT]) {
            __builtin_prefetch(&down[down[next].child[LB_RIGHT]]);
            passed[depth++] = next;
        }
        id = depth ? passed[--depth] : lb_tree_step(tree, id, LB_RIGHT);
        out[i] = entry_of(tree, id);
    }
}

static lb_status rank_of(void *self, uint64_t player, size_t *rank)
{
    lb_node_id id = find(self, player);
    if (!id)
        return LB_NOT_FOUND;
    *rank = rank_of_node(self, id);
    return LB_OK;
}

static lb_status count_better(void *self, int64_t score, size_t *count)
{
    const lb_tree *tree = self;
    lb_standing standing = lb_first_standing_at(tree->setup, score);
    *count = tree->is_counted ? descend_before(tree, standing) : walk_before(tree, standing);
    return LB_OK;
}

static lb_status range(void *self, size_t first_rank, size_t count, lb_entry *out, size_t *written)
{
    const lb_tree *tree = self;
    *written = lb_clip(tree->map.count, first_rank, count);
    if (*written)
        copy_entries(tree, node_at(tree, first_rank), *written, out);
    return LB_OK;
}

/* Steps back from the player's node, which saves a search by rank. */
static lb_status around(void *self, uint64_t player, size_t above, size_t below, lb_entry *out,
                        size_t *written, size_t *first_rank)
{
    const lb_tree *tree = self;
    lb_node_id id = find(tree, player);
    if (!id)
        return LB_NOT_FOUND;
    size_t rank = rank_of_node(tree, id);
    size_t count = lb_window(rank, above, below, first_rank);
    *written = lb_clip(tree->map.count, *first_rank, count);
    copy_entries(tree, walk(tree, id, LB_LEFT, rank - *first_rank), *written, out);
    return LB_OK;
}

static lb_status last(void *self, lb_entry *entry)
{
    const lb_tree *tree = self;
    *entry = entry_of(tree, lb_tree_extreme(tree, tree->root, LB_RIGHT));
    return LB_OK;
}

static size_t count_players(void *self)
{
    const lb_tree *tree = self;
    return tree->map.count;
}

static lb_tree empty_tree(const lb_setup *setup, bool is_counted)
{
    return (lb_tree){
        .setup = setup, .map = lb_map_empty(setup, sizeof(lb_slot)), .is_counted = is_counted};
}

static lb_status clear(void *self)
{
    lb_tree *tree = self;
    lb_map_clear(&tree->map);
    lb_release(tree->setup, tree->down, pool_bytes(tree));
    *tree = empty_tree(tree->setup, tree->is_counted);
    return LB_OK;
}

static lb_status create(const lb_setup *setup, bool is_counted, void **self)
{
    lb_tree *tree = lb_allocate(setup, sizeof *tree, _Alignof(lb_tree));
    if (!tree)
        return LB_NO_MEMORY;
    *tree = empty_tree(setup, is_counted);
    *self = tree;
    return LB_OK;
}

static lb_status create_rbtree(const lb_setup *setup, void **self)
{
    return create(setup, true, self);
}

static lb_status create_treemap(const lb_setup *setup, void **self)
{
    return create(setup, false, self);
}

static void destroy(void *self)
{
    lb_tree *tree = self;
    clear(tree);
    lb_release(tree->setup, tree, sizeof *tree);
}

#define TREE_METHODS                                                                               \
    .size = sizeof(struct lb_structure), .features = LB_HAS_EVERY_ORDER | LB_READS_IN_PARALLEL,    \
    .destroy = destroy, .clear = clear, .count = count_players, .submit = submit,                  \
    .remove = remove_player, .score = score_of, .rank = rank_of, .count_better = count_better,     \
    .range = range, .last = last, .around = around, .check = lb_tree_check

const struct lb_structure lb_rbtree = {
    .name = "rbtree",
    .summary = "Order-statistic red-black tree plus player map",
    .create = create_rbtree,
    TREE_METHODS,
};

const struct lb_structure lb_treemap = {
    .name = "treemap",
    .summary = "Red-black tree without subtree counts, as Java's TreeMap: a rank walks",
    .create = create_treemap,
    TREE_METHODS,
};
