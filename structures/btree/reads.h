/* The tree's reads. Any number of threads may make them at once. */
#ifndef LB_BTREE_READS_H
#define LB_BTREE_READS_H

#include "head.h"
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

static __attribute__((noinline)) lb_status rank_by_search(const btree *tree, uint64_t player,
                                                          size_t *rank)
{
    found_entry found;
    if (!find_player(tree, player, &found))
        return LB_NOT_FOUND;
    *rank = rank_of(&found);
    return LB_OK;
}

/* The fewer instructions a call has, the more calls the processor overlaps while it waits for
 * memory. So the usual case is a straight line that saves no registers, and waits last. */
static lb_status btree_rank(void *self, uint64_t player, size_t *rank)
{
    const btree *tree = self;
    found_entry guess;
    if (LB_RARELY(!tree->players) || !prefetch_guess(tree, probe_for(tree, player), &guess))
        return rank_by_search(tree, player, rank);
    size_t guessed = rank_of(&guess);
    __asm__ volatile("" : "+r"(guessed)); /* or the compiler moves the sum below the test */
    if (!holds(&guess, player))
        return rank_by_search(tree, player, rank);
    *rank = guessed;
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

static __attribute__((noinline)) void walk_range(btree *tree, size_t first_rank, size_t count,
                                                 lb_entry *out)
{
    uint32_t position = (uint32_t)(first_rank - 1);
    leaf_spot spot = select_leaf(tree, &position);
    prefetch_leaf(spot.leaf);
    copy_entries(tree, spot, position, count, out);
    if (first_rank == 1)
        keep_head(tree, out, count);
}

static lb_status btree_range(void *self, size_t first_rank, size_t count, lb_entry *out,
                             size_t *written)
{
    btree *tree = self;
    *written = count = lb_clip(tree->players, first_rank, count);
    if (!count)
        return LB_OK;
    if (head_has(tree, first_rank - 1 + count))
        memcpy(out, tree->head.entries + first_rank - 1, count * sizeof *out);
    else
        walk_range(tree, first_rank, count, out);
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
    *written = count = lb_clip(tree->players, *first_rank, count);
    leaf_spot spot = {found.leaf, found.place};
    size_t position = (uint8_t)found.leaf->positions[found.slot];
    if (LB_RARELY(position < above) && index_at(spot.place)) {
        spot.leaf = child_at(--spot.place);
        prefetch_leaf(spot.leaf);
        position += entries_at(tree, spot.place);
    }
    if (LB_RARELY(position < above))
        return btree_range(self, *first_rank, count, out, written);
    copy_entries(tree, spot, (unsigned)(position - above), count, out);
    return LB_OK;
}

LB_INLINE void rank_stage(const btree *tree, const uint64_t *players, size_t count, size_t *ranks)
{
    probe searches[RANK_STAGE];
    found_entry guesses[RANK_STAGE];
    for (size_t i = 0; i < count; i++) {
        searches[i] = probe_for(tree, players[i]);
        __builtin_prefetch(searches[i].home);
    }
    for (size_t i = 0; i < count; i++)
        if (!prefetch_guess(tree, searches[i], &guesses[i]))
            guesses[i].leaf = NULL;
    for (size_t i = 0; i < count; i++) {
        if (guesses[i].leaf && holds(&guesses[i], players[i]))
            ranks[i] = rank_of(&guesses[i]);
        else if (rank_by_search(tree, players[i], &ranks[i]) != LB_OK)
            ranks[i] = 0;
    }
}

static lb_status btree_rank_many(void *self, const uint64_t *players, size_t count, size_t *ranks)
{
    const btree *tree = self;
    if (!tree->players) {
        memset(ranks, 0, count * sizeof *ranks);
        return LB_OK;
    }
    for (size_t done = 0; done < count; done += RANK_STAGE)
        rank_stage(tree, players + done, lb_clip(count, done + 1, RANK_STAGE), ranks + done);
    return LB_OK;
}

#endif
