/* Finding the way through the tree: down by key, down by rank, and up from a leaf. */
#ifndef LB_BTREE_SEARCH_H
#define LB_BTREE_SEARCH_H

#include "map.h"

typedef struct {
    leaf *leaf;
    place place;
} leaf_spot;

/* The lanes whose bound is before `point`. The players are read only on a tie. */
LB_INLINE unsigned lanes_before(const int64_t *keys, const uint64_t *players, bound point)
{
    unsigned lanes = group_keys_below(keys, point.key);
    if (LB_RARELY(keys[lanes] == point.key) && point.player)
        lanes += group_ties_below(keys, players, point);
    return lanes;
}

/* The leaf in which the entries before `point` end. */
LB_INLINE leaf_spot descend(const btree *tree, bound point)
{
    void *node = tree->root;
    place at = 0;
    for (unsigned height = tree->height; height; height--) {
        const inner *parent = node;
        unsigned g = lanes_before(parent->group_keys, parent->group_players, point);
        const group *within = &parent->groups[g];
        __builtin_prefetch(within->children);
        unsigned lane = lanes_before(within->keys, within->players, point);
        node = within->children[lane];
        at = place_in(parent, g * GROUP_WIDTH + lane);
    }
    return (leaf_spot){node, at};
}

/* The leaf with the entry that has `*ahead` before it. Leaves its position in `*ahead`. */
LB_INLINE leaf_spot select_leaf(const btree *tree, uint32_t *ahead)
{
    void *node = tree->root;
    place at = 0;
    for (unsigned height = tree->height; height; height--) {
        const inner *parent = node;
        unsigned g = last_count_within(parent->before_group, *ahead);
        const group *within = &parent->groups[g];
        __builtin_prefetch(within->children);
        *ahead -= parent->before_group[g];
        unsigned lane = last_count_within(within->before, *ahead);
        *ahead -= within->before[lane];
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
    step_counts_after(group_at(at)->before, at % GROUP_WIDTH, step);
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
enum { STAGE_WIDTH = 16 };

/* Where a search will most likely end, for prefetching, or NULL. */
LB_INLINE const leaf_record *likely_record(const btree *tree, probe search, unsigned *slot)
{
    unsigned words = candidates_in(search, search.home);
    if (!words) {
        __builtin_prefetch(search.home + 1);
        return NULL;
    }
    uint32_t address = search.home->words[lowest_bit(words)] & ~search.segment->tag_mask;
    *slot = slot_of(address);
    return record_holding(tree, address);
}

#endif
