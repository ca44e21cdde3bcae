/* Finding the way through the tree: down by key, down by rank, and up from a leaf. */
#ifndef LB_BTREE_SEARCH_H
#define LB_BTREE_SEARCH_H

#include "map.h"

typedef struct {
    leaf *leaf;
    place place;
} leaf_spot;

/* The lanes whose bound is before `point`. The players are read only on a tie. */
LB_INLINE size_t lanes_before(const int64_t *keys, const uint64_t *players, bound point)
{
    size_t lanes = group_keys_below(keys, point.key);
    if (LB_RARELY(keys[lanes] == point.key) && point.player)
        lanes += group_ties_below(keys, players, point);
    return lanes;
}

/* The lowest inner nodes are too many to stay in the cache. Loading the groups that one usually
 * has, before knowing which is wanted, makes its two steps one miss. */
LB_INLINE void prefetch_groups(const inner *node, bool by_key)
{
#pragma GCC unroll 8
    for (size_t g = 0; g < MAX_GROUPS - 1; g++) {
        __builtin_prefetch(by_key ? (const void *)node->groups[g].keys
                                  : node->before + g * GROUP_WIDTH);
        __builtin_prefetch(node->groups[g].children);
    }
}

/* A node on the way down, of either kind. */
typedef struct {
    void *node;
    place place;
} waypoint;

LB_INLINE waypoint step_down(const inner *parent, bound point)
{
    size_t g = lanes_before(parent->group_keys, parent->group_players, point);
    const group *within = &parent->groups[g];
    __builtin_prefetch(within->children);
    size_t lane = lanes_before(within->keys, within->players, point);
    return (waypoint){within->children[lane], place_in(parent, g * GROUP_WIDTH + lane)};
}

/* The leaf in which the entries before `point` end. */
LB_INLINE leaf_spot descend(const btree *tree, bound point)
{
    waypoint at = {tree->root, 0};
    for (unsigned height = tree->height; height; height--) {
        if (height == 1 && at.place)
            prefetch_groups(at.node, true);
        at = step_down(at.node, point);
    }
    return (leaf_spot){at.node, at.place};
}

/* All the points take one level at a time, so that no step waits for the one before it. */
LB_INLINE void descend_together(const btree *tree, const bound *points, size_t count,
                                waypoint *ends)
{
    for (size_t i = 0; i < count; i++)
        ends[i] = (waypoint){tree->root, 0};
    for (unsigned height = tree->height; height; height--) {
        for (size_t i = 0; i < count; i++) {
            ends[i] = step_down(ends[i].node, points[i]);
            __builtin_prefetch(height > 1 ? ((inner *)ends[i].node)->group_keys : ends[i].node);
        }
    }
}

/* The leaf with the entry that has `*ahead` before it. Leaves its position in `*ahead`. */
LB_INLINE leaf_spot select_leaf(const btree *tree, uint32_t *ahead)
{
    void *node = tree->root;
    place at = 0;
    for (unsigned height = tree->height; height; height--) {
        const inner *parent = node;
        if (height == 1 && at)
            prefetch_groups(parent, false);
        size_t g = last_count_within(parent->before_group, *ahead);
        const group *within = &parent->groups[g];
        __builtin_prefetch(within->children);
        *ahead -= parent->before_group[g];
        const uint32_t *before = parent->before + g * GROUP_WIDTH;
        size_t lane = last_count_within(before, *ahead);
        *ahead -= before[lane];
        node = within->children[lane];
        at = place_in(parent, g * GROUP_WIDTH + lane);
    }
    return (leaf_spot){node, at};
}

/* The entries in all the leaves before the one at `at`. */
LB_INLINE size_t entries_ahead(place at)
{
    uint32_t ahead = 0;
    for (; at; at = parent_at(at)->place)
        ahead += entries_before(at);
    return ahead;
}

/* Counts `step` more entries under the child at `at`. */
LB_INLINE void step_entries(place at, int step)
{
    step_counts_after(parent_at(at)->before_group, index_at(at) / GROUP_WIDTH, step);
    step_counts_after(parent_at(at)->before + (index_at(at) & -(size_t)GROUP_WIDTH),
                      at % GROUP_WIDTH, step);
}

/* There must be one. */
LB_INLINE leaf_spot next_leaf(place at)
{
    while (LB_RARELY(index_at(at) + 1 == parent_at(at)->child_count))
        at = parent_at(at)->place;
    for (at++; LB_RARELY(parent_at(at)->height > 1);)
        at = place_in(child_at(at), 0);
    return (leaf_spot){child_at(at), at};
}

LB_INLINE bool find_player(const btree *tree, uint64_t player, found_entry *found)
{
    return tree->players && map_find(tree, probe_for(tree, player), player, found);
}

/* Batches take this many calls through each stage together, so that their misses overlap. */
enum { RANK_STAGE = 64, SUBMIT_STAGE = 16, LEAVES_AHEAD = 2 };

/* Starts to load what a search will most likely read next. Says whether it made a guess. */
LB_INLINE bool prefetch_guess(const btree *tree, probe search, found_entry *guess)
{
    if (!map_guess(tree, search, guess)) {
        __builtin_prefetch(search.home + 1);
        return false;
    }
    __builtin_prefetch(guess->leaf->positions);
    __builtin_prefetch(&guess->leaf->players[guess->slot]);
    return true;
}

#endif
