/* The tree's writes, as far as they leave its shape alone. */
#ifndef LB_BTREE_WRITES_H
#define LB_BTREE_WRITES_H

#include "head.h"
#include "search.h"
#include "shape.h"

/* The point in the order at which an entry arrives. Arriving after every equal score is arriving
 * before the next key, which needs no look at the players. */
LB_INLINE bound arrival_of(const btree *tree, int64_t key, uint64_t player)
{
    if (tree->setup.ties == LB_TIES_PLAYER)
        return (bound){key, player};
    return key == INT64_MAX ? GREATEST_BOUND : (bound){key + 1, 0};
}

/* Descends, and starts to load what position_for() will read. */
LB_INLINE leaf_spot approach(const btree *tree, bound arrival)
{
    leaf_spot target = descend(tree, arrival);
    __builtin_prefetch(target.leaf->positions);
    prefetch_keys(target.leaf);
    return target;
}

LB_INLINE unsigned entries_in(const leaf *node)
{
    return CACHE_LINE - count_bits(free_slots(node));
}

LB_INLINE unsigned position_for(const btree *tree, const leaf *node, bound arrival)
{
    unsigned position = leaf_keys_below(node, arrival.key);
    if (!arrival.player)
        return position;
    if (LB_RARELY(tree->setup.ties == LB_TIES_EARLIEST))
        return entries_in(node); /* the greatest key, which has no next one */
    /* When nobody stands at the position, any slot will do for the test. */
    size_t next = lowest_bit(slots_with(node, (int)position) | UINT64_C(1) << (LEAF_SLOTS - 1));
    if (node->keys[next] == arrival.key)
        position += leaf_ties_below(node, arrival);
    return position;
}

LB_INLINE void step_ancestors(place at, int step)
{
    for (; at; at = parent_at(at)->place)
        step_entries(at, step);
}

/* Returns the entry's address. */
LB_INLINE uint32_t put_in(btree *tree, leaf_spot target, bound entry)
{
    leaf *node = target.leaf;
    uint32_t first_address = address_of(leaf_number_at(tree, target.place), 0);
    touch_head(tree, entry.key);
    step_ancestors(target.place, 1);
    size_t slot = lowest_bit(free_slots(node));
    int position = (int)position_for(tree, node, arrival_of(tree, entry.key, entry.player));
    step_positions_after(node, position - 1, 1);
    fill_slot(node, slot, entry, position);
    return first_address + (uint32_t)slot;
}

/* Returns whether the leaf is now sparse. */
LB_INLINE bool take_out(leaf *node, size_t slot)
{
    bool is_sparse = entries_in(node) <= LEAF_SPARSE;
    step_positions_after(node, node->positions[slot], -1);
    fill_slot(node, slot, GREATEST_BOUND, FREE_SLOT);
    return is_sparse;
}

/* Ends the move of an entry that is now both at `old` and at `address`. */
LB_INLINE void finish_move(btree *tree, probe search, const found_entry *old, uint32_t address)
{
    touch_head(tree, old->leaf->keys[old->slot]);
    map_write(search, old->word, address);
    if (LB_RARELY(take_out(old->leaf, old->slot)))
        lb_btree_dissolve(tree, old->place);
}

/* Asks the parent, so as not to wait for the leaf. */
LB_INLINE bool is_full(const btree *tree, leaf_spot target)
{
    return LB_RARELY(entries_at(tree, target.place) == LEAF_SLOTS);
}

/* An entry that lands between two others of its own leaf changes no count and no map word. */
LB_INLINE bool try_move_within(btree *tree, const found_entry *found, bound entry)
{
    leaf *node = found->leaf;
    int ahead = (int)position_for(tree, node, arrival_of(tree, entry.key, entry.player));
    if (ahead == 0 || ahead == (int)entries_in(node))
        return false;
    touch_head(tree, entry.key);
    touch_head(tree, node->keys[found->slot]);
    int old = (uint8_t)node->positions[found->slot];
    int position = ahead - (ahead > old);
    step_positions_after(node, old, -1);
    step_positions_after(node, position - 1, 1);
    fill_slot(node, found->slot, entry, position);
    return true;
}

static lb_status btree_submit(void *self, uint64_t player, int64_t value, lb_mode mode,
                              lb_change *change);

/* `target` is where the value belongs as a score, or has no leaf if that was not looked up. */
LB_INLINE lb_status submit_at(btree *tree, probe search, leaf_spot target, uint64_t player,
                              int64_t value, lb_mode mode, lb_change *change)
{
    const lb_setup *setup = &tree->setup;
    found_entry found = {0};
    int64_t current = 0, score;
    bool is_present = map_find(tree, search, player, &found);
    if (is_present) {
        __builtin_prefetch(found.leaf->positions);
        if (mode == LB_ADD) /* a small step stays in the leaf */
            prefetch_keys(found.leaf);
        current = lb_sort_key(setup, found.leaf->keys[found.slot]);
    }
    lb_status status = lb_resolve(setup, is_present ? &current : NULL, value, mode, &score, change);
    if (status != LB_OK || *change == LB_UNCHANGED)
        return status;

    bound entry = {lb_sort_key(setup, score), player};
    if (mode == LB_ADD && is_present && try_move_within(tree, &found, entry))
        return LB_OK;
    if (!target.leaf)
        target = approach(tree, arrival_of(tree, entry.key, player));

    bool map_needs_room = !is_present && LB_RARELY(map_is_full(tree, search.segment));
    if (map_needs_room || is_full(tree, target)) {
        /* Making room may move anything, so the write starts again. */
        status = map_needs_room ? lb_btree_grow_map(tree, search.segment)
                                : lb_btree_make_room(tree, target.place, entry.key);
        return status == LB_OK ? btree_submit(tree, player, score, LB_SET, change) : status;
    }
    if (is_present) {
        step_ancestors(found.place, -1);
        finish_move(tree, search, &found, put_in(tree, target, entry));
    } else {
        uint32_t *word = map_claim(search);
        tree->players++;
        map_write(search, word, put_in(tree, target, entry));
    }
    return LB_OK;
}

/* A set's slowest read is the one that confirms the map's guess. So everything else is done first,
 * on trust, and the processor can start the next call while it waits. Undone if the guess was
 * wrong or the score is the same. */
LB_INLINE bool try_set_on_trust(btree *tree, probe search, leaf_spot target, bound entry)
{
    found_entry guess;
    if (!prefetch_guess(tree, search, &guess) || is_full(tree, target))
        return false;
    __builtin_prefetch(&guess.leaf->keys[guess.slot]);
    step_ancestors(guess.place, -1);
    uint32_t address = put_in(tree, target, entry);
    if (holds(&guess, entry.player) && !LB_RARELY(guess.leaf->keys[guess.slot] == entry.key)) {
        finish_move(tree, search, &guess, address);
        return true;
    }
    take_out(target.leaf, slot_of(address));
    step_ancestors(target.place, -1);
    step_ancestors(guess.place, 1);
    return false;
}

static lb_status btree_submit(void *self, uint64_t player, int64_t value, lb_mode mode,
                              lb_change *change)
{
    btree *tree = self;
    if (LB_RARELY(!tree->root) && lb_btree_plant(tree) != LB_OK)
        return LB_NO_MEMORY;
    probe search = probe_for(tree, player);
    __builtin_prefetch(search.home);
    leaf_spot target = {0};
    if (mode == LB_SET) {
        /* A set knows its new score at once, so the descent overlaps the map's cache miss. */
        bound entry = {lb_sort_key(&tree->setup, value), player};
        target = approach(tree, arrival_of(tree, entry.key, player));
        if (try_set_on_trust(tree, search, target, entry)) {
            *change = LB_UPDATED;
            return LB_OK;
        }
    }
    return submit_at(tree, search, target, player, value, mode, change);
}

/* What a group of writes has looked up, before any of them changes the tree. */
typedef struct {
    probe searches[SUBMIT_STAGE];
    waypoint targets[SUBMIT_STAGE];    /* known only to a set */
    const leaf *scanned[SUBMIT_STAGE]; /* whose keys the write will most likely count, or NULL */
} lookups;

LB_INLINE void look_up_stage(const btree *tree, const lb_entry *entries, size_t count, lb_mode mode,
                             lookups *found)
{
    bound arrivals[SUBMIT_STAGE];
    for (size_t i = 0; i < count; i++) {
        lb_entry entry = entries[i];
        found->searches[i] = probe_for(tree, entry.player);
        __builtin_prefetch(found->searches[i].home);
        arrivals[i] = arrival_of(tree, lb_sort_key(&tree->setup, entry.score), entry.player);
        found->targets[i] = (waypoint){0};
    }
    if (mode == LB_SET)
        descend_together(tree, arrivals, count, found->targets);
    for (size_t i = 0; i < count; i++) {
        found_entry guess = {0};
        if (prefetch_guess(tree, found->searches[i], &guess))
            __builtin_prefetch(&guess.leaf->keys[guess.slot]);
        found->scanned[i] = mode == LB_ADD ? guess.leaf : found->targets[i].node;
        if (i < LEAVES_AHEAD && found->scanned[i])
            prefetch_keys(found->scanned[i]);
    }
}

LB_INLINE lb_status submit_stage(btree *tree, const lb_entry *entries, size_t count, lb_mode mode,
                                 size_t *applied)
{
    lookups found;
    look_up_stage(tree, entries, count, mode, &found);
    uint32_t version = tree->shape_version;
    for (size_t i = 0; i < count; i++, ++*applied) {
        /* Asking for every leaf's keys at once would stall: a core has room for few misses. */
        if (i + LEAVES_AHEAD < count && found.scanned[i + LEAVES_AHEAD])
            prefetch_keys(found.scanned[i + LEAVES_AHEAD]);
        lb_change change;
        lb_entry entry = entries[i];
        leaf_spot target = {found.targets[i].node, found.targets[i].place};
        lb_status status = version == tree->shape_version
                               ? submit_at(tree, found.searches[i], target, entry.player,
                                           entry.score, mode, &change)
                               : btree_submit(tree, entry.player, entry.score, mode, &change);
        if (status != LB_OK)
            return status;
    }
    return LB_OK;
}

static lb_status btree_submit_many(void *self, const lb_entry *entries, size_t count, lb_mode mode,
                                   size_t *applied)
{
    btree *tree = self;
    *applied = 0;
    lb_status status = tree->root ? LB_OK : lb_btree_plant(tree);
    while (status == LB_OK && *applied < count)
        status = submit_stage(tree, entries + *applied, lb_clip(count, *applied + 1, SUBMIT_STAGE),
                              mode, applied);
    return status;
}

static lb_status btree_remove(void *self, uint64_t player)
{
    btree *tree = self;
    if (!tree->players)
        return LB_NOT_FOUND;
    probe search = probe_for(tree, player);
    found_entry found;
    if (!map_find(tree, search, player, &found))
        return LB_NOT_FOUND;
    if (--tree->players == 0)
        return lb_btree_clear(tree);

    touch_head(tree, found.leaf->keys[found.slot]);
    map_erase(search, &found);
    step_ancestors(found.place, -1);
    if (LB_RARELY(take_out(found.leaf, found.slot)))
        lb_btree_dissolve(tree, found.place);
    if (LB_RARELY(map_is_sparse(tree, search.segment)))
        lb_btree_shrink_map(tree, search.segment);
    return LB_OK;
}

#endif
