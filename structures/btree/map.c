/* Growing and shrinking the player map, one small segment at a time so that no call stalls. */
#include "map.h"

enum {
    /* A rebuilt segment starts with at most this many words in two buckets. */
    REBUILT_PAIR_LOAD = 21,
    /* Only ids chosen against a known seed can crowd one segment like this. */
    MOST_BUCKETS = 2048,
    SEGMENT_LIMIT = MOST_BUCKETS * REBUILT_PAIR_LOAD / 2 - 1,
    REHASH_BUCKETS = 16
};

/* Rounded up to three significant bits: the sizes that allocators serve without slack. */
static uint16_t buckets_for(size_t players)
{
    size_t needed = players * 2 / REBUILT_PAIR_LOAD + 1;
    size_t step = 1;
    while (needed > 8 * step)
        step *= 2;
    return (uint16_t)((needed + step - 1) / step * step);
}

static bool allocate_segment(const btree *tree, size_t players, segment *made)
{
    uint16_t count = buckets_for(players);
    *made = (segment){.tag_mask = UINT32_MAX << SLOT_BITS, .bucket_count = count};
    if (players > SEGMENT_LIMIT)
        return false;
    made->buckets = lb_allocate(&tree->setup, count * sizeof(bucket), CACHE_LINE);
    if (made->buckets)
        memset(made->buckets, 0, count * sizeof(bucket));
    return made->buckets;
}

static void release_segment(const btree *tree, const segment *old)
{
    lb_release(&tree->setup, old->buckets, old->bucket_count * sizeof(bucket));
}

/* Up to REHASH_BUCKETS buckets' worth of a segment's entries. */
typedef struct {
    unsigned count;
    uint32_t addresses[REHASH_BUCKETS * BUCKET_WORDS];
    uint64_t players[REHASH_BUCKETS * BUCKET_WORDS];
} rehash_run;

/* Fetching the players in a loop of its own lets their cache misses overlap. */
static void read_run(const btree *tree, const segment *from, unsigned first, rehash_run *run)
{
    unsigned count = 0;
    for (unsigned b = first; b < first + REHASH_BUCKETS && b < from->bucket_count; b++) {
        for (unsigned i = 0; i < BUCKET_WORDS; i++) {
            uint32_t word = from->buckets[b].words[i];
            run->addresses[count] = word & ~from->tag_mask;
            count += word != 0;
        }
    }
    for (unsigned i = 0; i < count; i++)
        run->players[i] = player_at(tree, run->addresses[i]);
    run->count = count;
}

/* A segment being filled. Counting each bucket's words spares a search for a free one. */
typedef struct {
    segment made;
    uint8_t filled[MOST_BUCKETS];
} draft;

static bool start_draft(const btree *tree, size_t players, draft *empty)
{
    if (!allocate_segment(tree, players, &empty->made))
        return false;
    memset(empty->filled, 0, empty->made.bucket_count);
    return true;
}

static void append(draft *target, uint64_t hash, uint32_t address)
{
    probe search = probe_in(&target->made, hash);
    bucket *current = search.home;
    while (LB_RARELY(target->filled[current - target->made.buckets] == BUCKET_WORDS)) {
        current->overflowed++;
        current = next_bucket(&target->made, current);
    }
    map_write(search, &current->words[target->filled[current - target->made.buckets]++], address);
    target->made.players++;
}

/* Copies the entries of `from` to into[0], or to into[1] if their hash has `split_bit`. Fails if
 * either runs out of words. */
static bool rehash(const btree *tree, const segment *from, draft *into, uint32_t split_bit)
{
    rehash_run run;
    for (unsigned first = 0; first < from->bucket_count; first += REHASH_BUCKETS) {
        read_run(tree, from, first, &run);
        for (unsigned i = 0; i < run.count; i++) {
            uint64_t hash = hash_of(tree, run.players[i]);
            draft *target = into + ((hash & split_bit) != 0);
            if (target->made.players == target->made.bucket_count * BUCKET_WORDS)
                return false;
            append(target, hash, run.addresses[i]);
        }
    }
    return true;
}

/* Refits `kept` to its players, and to those of `absorbed` unless that is NULL. */
static bool rebuild(const btree *tree, segment *kept, const segment *absorbed)
{
    draft whole;
    if (!start_draft(tree, (size_t)kept->players + (absorbed ? absorbed->players : 0), &whole))
        return false;
    rehash(tree, kept, &whole, 0);
    release_segment(tree, kept);
    if (absorbed) {
        rehash(tree, absorbed, &whole, 0);
        release_segment(tree, absorbed);
    }
    *kept = whole.made;
    return true;
}

static bool resize_directory(btree *tree, uint32_t room)
{
    address_map *map = &tree->map;
    segment *moved = lb_allocate(&tree->setup, room * sizeof *moved, alignof(segment));
    if (!moved)
        return false;
    memcpy(moved, map->segments, map->segment_count * sizeof *moved);
    release_table(tree, map->segments, map->room * sizeof *moved);
    map->segments = moved;
    map->room = room;
    return true;
}

static uint32_t highest_bit(uint32_t value)
{
    return UINT32_C(1) << (31 - __builtin_clz(value));
}

static void set_segment_count(address_map *map, uint32_t count)
{
    map->segment_count = count;
    map->index_mask = count > 1 ? 2 * highest_bit(count - 1) - 1 : 0;
}

static bool split_sized(btree *tree, size_t players_each)
{
    address_map *map = &tree->map;
    uint32_t split_bit = highest_bit(map->segment_count);
    segment *old = &map->segments[map->segment_count - split_bit];
    draft halves[2];
    halves[1].made = (segment){0};
    if (!start_draft(tree, players_each, &halves[0]) ||
        !start_draft(tree, players_each, &halves[1]) || !rehash(tree, old, halves, split_bit)) {
        release_segment(tree, &halves[0].made);
        release_segment(tree, &halves[1].made);
        return false;
    }
    release_segment(tree, old);
    *old = halves[0].made;
    map->segments[map->segment_count] = halves[1].made;
    set_segment_count(map, map->segment_count + 1);
    return true;
}

static bool split_next_segment(btree *tree)
{
    address_map *map = &tree->map;
    if (map->segment_count == map->room && !resize_directory(tree, 2 * map->room))
        return false;
    size_t players = map->segments[map->segment_count - highest_bit(map->segment_count)].players;
    /* The halves come out even, unless the ids were chosen against the seed. */
    return split_sized(tree, players / 2) || split_sized(tree, players);
}

static void merge_last_segment(btree *tree)
{
    address_map *map = &tree->map;
    uint32_t last = map->segment_count - 1;
    if (!rebuild(tree, &map->segments[last - highest_bit(last)], &map->segments[last]))
        return;
    set_segment_count(map, last);
    if (last <= map->room / 4)
        resize_directory(tree, map->room / 2);
}

lb_status lb_btree_grow_map(btree *tree, segment *full)
{
    tree->shape_version++;
    bool is_crowded = full->players >= full->bucket_count * BUCKET_MOST;
    return (is_crowded ? rebuild(tree, full, NULL) : split_next_segment(tree)) ? LB_OK
                                                                               : LB_NO_MEMORY;
}

void lb_btree_shrink_map(btree *tree, segment *sparse)
{
    if (sparse->players < (sparse->bucket_count - 1) * BUCKET_LEAST)
        rebuild(tree, sparse, NULL);
    else
        merge_last_segment(tree);
}

lb_status lb_btree_create_map(btree *tree)
{
    if (!allocate_segment(tree, 0, tree->map.segments))
        return LB_NO_MEMORY;
    set_segment_count(&tree->map, 1);
    return LB_OK;
}

void lb_btree_release_map(btree *tree)
{
    address_map *map = &tree->map;
    for (uint32_t i = 0; i < map->segment_count; i++)
        release_segment(tree, &map->segments[i]);
    release_table(tree, map->segments, map->room * sizeof(segment));
}

void lb_btree_widen_addresses(segment *narrow, uint32_t address)
{
    uint32_t given_up = narrow->tag_mask & (2 * highest_bit(address) - 1);
    narrow->tag_mask &= ~given_up;
    if (!narrow->players)
        return;
    for (unsigned b = 0; b < narrow->bucket_count; b++)
        for (unsigned i = 0; i < BUCKET_WORDS; i++)
            narrow->buckets[b].words[i] &= ~given_up;
}

void lb_btree_relocate(btree *tree, const relocation *moves, unsigned count)
{
    probe searches[LEAF_SLOTS];
    for (unsigned i = 0; i < count; i++) {
        searches[i] = probe_for(tree, moves[i].player);
        __builtin_prefetch(searches[i].home, 1);
    }
    for (unsigned i = 0; i < count; i++) {
        probe search = searches[i];
        uint32_t old_word = (search.hash_bits & search.segment->tag_mask) | moves[i].from;
        bucket *current = search.home;
        unsigned matching;
        while (!(matching = words_matching(current, UINT32_MAX, old_word)))
            current = next_bucket(search.segment, current);
        map_write(search, &current->words[lowest_bit(matching)], moves[i].to);
    }
}
