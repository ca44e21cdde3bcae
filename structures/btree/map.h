/* The player map: from a player to the address of its entry. It stores no player ids; a word whose
 * tag matches is confirmed against the leaf. */
#ifndef LB_BTREE_MAP_H
#define LB_BTREE_MAP_H

#include "platform.h"
#include "vector_portable.h"

#define TAG_IN_USE (UINT32_C(1) << 31)

/* Segments are rebuilt when they leave this range of words used in a bucket, and their number
 * follows the players. */
enum { BUCKET_MOST = 13, BUCKET_LEAST = 7, SEGMENT_MOST = 1536, SEGMENT_LEAST = 512 };

/* Where the search for a player starts. */
typedef struct {
    segment *segment;
    bucket *home;
    uint32_t hash_bits;
} probe;

typedef struct {
    uint32_t *word;
    leaf *leaf;
    place place;
    size_t slot;
} found_entry;

/* Makes room for one more player in `full`, which may move every segment. */
lb_status lb_btree_grow_map(btree *tree, segment *full);
/* Gives memory back if it can. */
void lb_btree_shrink_map(btree *tree, segment *sparse);
lb_status lb_btree_create_map(btree *tree);
void lb_btree_release_map(btree *tree);
void lb_btree_widen_addresses(segment *narrow, uint32_t address);

/* An entry that has changed its address. */
typedef struct {
    uint64_t player;
    uint32_t from, to;
} relocation;

void lb_btree_relocate(btree *tree, const relocation *moves, unsigned count);

LB_INLINE uint64_t hash_of(const btree *tree, uint64_t player)
{
#ifdef __SIZEOF_INT128__
    /* Two folded multiplications mix as well as lb_mix(), in half the instructions. */
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    __uint128_t product = (__uint128_t)(player ^ tree->setup.seed) * odd;
    product = (__uint128_t)((uint64_t)(product >> 64) ^ (uint64_t)product) * odd;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
#else
    return lb_mix(player ^ tree->setup.seed);
#endif
}

/* The hash's low bits pick the segment, the top of its low half the bucket, its high half the tag.
 */
LB_INLINE probe probe_in(segment *within, uint64_t hash)
{
    size_t index = (uint64_t)(uint32_t)hash * within->bucket_count >> 32;
    return (probe){within, within->buckets + index, (uint32_t)(hash >> 32) | TAG_IN_USE};
}

LB_INLINE probe probe_for(const btree *tree, uint64_t player)
{
    const address_map *map = &tree->map;
    uint64_t hash = hash_of(tree, player);
    uint32_t index = (uint32_t)hash & map->index_mask;
    uint32_t is_unsplit = index >= map->segment_count;
    return probe_in(map->segments + (hash & map->index_mask >> is_unsplit), hash);
}

LB_INLINE bucket *next_bucket(const segment *within, bucket *current)
{
    return current + 1 == within->buckets + within->bucket_count ? within->buckets : current + 1;
}

LB_INLINE unsigned candidates_in(probe search, const bucket *current)
{
    uint32_t mask = search.segment->tag_mask;
    return words_matching(current, mask, search.hash_bits & mask);
}

/* Where the first of the `words` in a bucket points. */
LB_INLINE found_entry follow(const btree *tree, probe search, bucket *within, unsigned words)
{
    uint32_t *word = &within->words[lowest_bit(words)];
    uint32_t address = *word & ~search.segment->tag_mask;
    const leaf_record *record = record_holding(tree, address);
    return (found_entry){word, record->leaf, record->place, slot_of(address)};
}

/* The first candidate, which is nearly always the player if it is on the board. */
LB_INLINE bool map_guess(const btree *tree, probe search, found_entry *guess)
{
    unsigned words = candidates_in(search, search.home);
    if (LB_RARELY(!words))
        return false;
    *guess = follow(tree, search, search.home, words);
    return true;
}

LB_INLINE bool holds(const found_entry *found, uint64_t player)
{
    return !LB_RARELY(found->leaf->players[found->slot] != player);
}

LB_INLINE bool map_find(const btree *tree, probe search, uint64_t player, found_entry *found)
{
    bucket *current = search.home;
    do {
        for (unsigned words = candidates_in(search, current); words; words &= words - 1) {
            *found = follow(tree, search, current, words);
            if (holds(found, player))
                return true;
        }
        if (!current->overflowed)
            break;
        current = next_bucket(search.segment, current);
    } while (current != search.home);
    return false;
}

LB_INLINE void map_write(probe search, uint32_t *word, uint32_t address)
{
    if (LB_RARELY(address & search.segment->tag_mask))
        lb_btree_widen_addresses(search.segment, address);
    *word = (search.hash_bits & search.segment->tag_mask) | address;
}

LB_INLINE bool map_is_full(const btree *tree, const segment *within)
{
    return within->players >= within->bucket_count * BUCKET_MOST ||
           tree->players >= (size_t)tree->map.segment_count * SEGMENT_MOST;
}

LB_INLINE bool map_is_sparse(const btree *tree, const segment *within)
{
    return within->players < (within->bucket_count - 1) * BUCKET_LEAST ||
           tree->players < (size_t)(tree->map.segment_count - 1) * SEGMENT_LEAST;
}

/* A free word for a newcomer, which the caller must write. */
LB_INLINE uint32_t *map_claim(probe search)
{
    bucket *current = search.home;
    unsigned empty;
    while (LB_RARELY(!(empty = words_matching(current, TAG_IN_USE, 0) % (1U << BUCKET_WORDS)))) {
        current->overflowed++;
        current = next_bucket(search.segment, current);
    }
    search.segment->players++;
    return &current->words[lowest_bit(empty)];
}

LB_INLINE void map_erase(probe search, const found_entry *found)
{
    *found->word = 0;
    search.segment->players--;
    const bucket *holder = (bucket *)((uintptr_t)found->word & -(uintptr_t)sizeof(bucket));
    for (bucket *passed = search.home; passed != holder;
         passed = next_bucket(search.segment, passed))
        passed->overflowed--;
}

#endif
