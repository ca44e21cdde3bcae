/* The tree's reads. They write nothing, so any number of threads may make them at once. */
#ifndef LB_BTREE_READS_H
#define LB_BTREE_READS_H

#include "search.h"

static size_t btree_count(void *self)
{
    return ((const btree *)self)->players;
}

static lb_status btree_score(void *self, uint64_t player, int64_t *score)
{
    const btree *tree = self;
    found_entry found;
    if (!find_player(tree, player, &found))
        return LB_NOT_FOUND;
    *score = lb_sort_key(&tree->setup, found.leaf->keys[found.slot]);
    return LB_OK;
}

LB_INLINE size_t rank_of(const found_entry *found)
{
    return entries_ahead(found->place) + (uint8_t)found->leaf->positions[found->slot] + 1;
}

static lb_status btree_rank(void *self, uint64_t player, size_t *rank)
{
    found_entry found;
    if (!find_player(self, player, &found))
        return LB_NOT_FOUND;
    *rank = rank_of(&found);
    return LB_OK;
}

static lb_status btree_count_better(void *self, int64_t score, size_t *count)
{
    const btree *tree = self;
    *count = 0;
    if (tree->players) {
        int64_t key = lb_sort_key(&tree->setup, score);
        leaf_spot spot = descend(tree, (bound){key, 0});
        *count = leaf_keys_below(spot.leaf, key) + entries_ahead(spot.place);
    }
    return LB_OK;
}

/* Writes the entries at `count` positions from `first` on, in the order of their slots. */
LB_INLINE void copy_from_leaf(const leaf *node, unsigned first, unsigned count, int64_t key_mask,
                              lb_entry *out)
{
    uint64_t slots = slots_below(node, (int)(first + count)) & ~slots_below(node, (int)first);
#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++, slots &= slots - 1) {
        size_t slot = lowest_bit(slots);
        copy_entry(out + ((size_t)(uint8_t)node->positions[slot] - first), node, slot, key_mask);
    }
}

/* The leaf at `spot` has been prefetched, and `count` entries exist from `position` on. */
LB_INLINE void copy_entries(const btree *tree, leaf_spot spot, unsigned position, size_t count,
                            lb_entry *out)
{
    int64_t key_mask = tree->setup.key_mask;
    for (unsigned here; count > (here = entries_at(tree, spot.place) - position); position = 0) {
        leaf_spot next = next_leaf(spot.place);
        prefetch_leaf(next.leaf);
        copy_from_leaf(spot.leaf, position, here, key_mask, out);
        out += here;
        count -= here;
        spot = next;
    }
    copy_from_leaf(spot.leaf, position, (unsigned)count, key_mask, out);
}

static lb_status btree_range(void *self, size_t first_rank, size_t count, lb_entry *out,
                             size_t *written)
{
    const btree *tree = self;
    *written = count = lb_clip(tree->players, first_rank, count);
    if (count) {
        uint32_t position = (uint32_t)(first_rank - 1);
        leaf_spot spot = select_leaf(tree, &position);
        prefetch_leaf(spot.leaf);
        copy_entries(tree, spot, position, count, out);
    }
    return LB_OK;
}

static lb_status btree_around(void *self, uint64_t player, size_t above, size_t below,
                              lb_entry *out, size_t *written, size_t *first_rank)
{
    const btree *tree = self;
    found_entry found;
    if (!find_player(tree, player, &found))
        return LB_NOT_FOUND;
    prefetch_leaf(found.leaf);
    size_t count = lb_window(rank_of(&found), above, below, first_rank);
    unsigned position = (uint8_t)found.leaf->positions[found.slot];
    if (position < above)
        return btree_range(self, *first_rank, count, out, written);
    *written = count = lb_clip(tree->players, *first_rank, count);
    copy_entries(tree, (leaf_spot){found.leaf, found.place}, position - (unsigned)above, count,
                 out);
    return LB_OK;
}

LB_INLINE void rank_stage(const btree *tree, const uint64_t *players, size_t count, size_t *ranks)
{
    probe searches[STAGE_WIDTH];
    for (size_t i = 0; i < count; i++) {
        searches[i] = probe_for(tree, players[i]);
        __builtin_prefetch(searches[i].home);
    }
    for (size_t i = 0; i < count; i++) {
        unsigned slot;
        const leaf_record *record = likely_record(tree, searches[i], &slot);
        if (record) {
            __builtin_prefetch(record->leaf->positions);
            __builtin_prefetch(&record->leaf->players[slot]);
            if (record->place)
                __builtin_prefetch(group_at(record->place)->before);
        }
    }
    for (size_t i = 0; i < count; i++) {
        found_entry found;
        ranks[i] = map_find(tree, searches[i], players[i], &found) ? rank_of(&found) : 0;
    }
}

static lb_status btree_rank_many(void *self, const uint64_t *players, size_t count, size_t *ranks)
{
    const btree *tree = self;
    if (!tree->players) {
        memset(ranks, 0, count * sizeof *ranks);
        return LB_OK;
    }
    for (size_t done = 0; done < count; done += STAGE_WIDTH)
        rank_stage(tree, players + done, lb_clip(count, done + 1, STAGE_WIDTH), ranks + done);
    return LB_OK;
}

#endif
