/* The counted B+tree: its nodes and its invariants. docs/btree.md has the drawing and the reasons.
 *
 * An entry stays in its slot of its leaf while others come and go, so the player map can point
 * straight at it. Each slot's position in the leaf's order is one byte beside it.
 *
 * Invariants:
 *   1. A leaf's n entries have the positions 0 to n-1, in board order, and n is at least 1.
 *      A free slot has FREE_SLOT, and the greatest key and player, so that no search counts it.
 *   2. A child's bound is at or after all its entries, and before those of the next child. With
 *      earliest-first ties a bound is a key alone, and the next child may hold that key too. The
 *      last child and the unused places have the greatest bound.
 *   3. before_group[i / 8] + before[i] counts the entries under the children that precede child i.
 *   4. Each node knows its place in its parent. Every leaf is `height` levels down, and a root
 *      that is not a leaf has two children or more.
 *   5. The map holds one word for each entry, with the entry's address.
 *   6. The head's known entries are the board's first.
 *
 * Costs: score O(1); rank, submit and remove O(log N); a range of K entries O(log N + K). */
#ifndef LB_BTREE_LAYOUT_H
#define LB_BTREE_LAYOUT_H

#include "leaderboard_structure.h"

#include <stdalign.h>
#include <stdatomic.h>

/* The hot paths are written as small functions, and must compile to one. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define LB_INLINE static inline /* instrumenting every copy takes the compiler a minute */
#else
#define LB_INLINE static inline __attribute__((always_inline))
#endif
#define LB_RARELY(condition) __builtin_expect(!!(condition), 0)

enum {
    CACHE_LINE = 64,
    LEAF_SLOTS = 60,
    SLOT_BITS = 6,
    FREE_SLOT = -1,
    GROUP_WIDTH = 8,
    MAX_GROUPS = 7,
    FANOUT = MAX_GROUPS * GROUP_WIDTH,
    BUCKET_WORDS = 15,
    HEAD_ENTRIES = 128,
    FIRST_RECORDS = 4,
    RECORD_PAGE_BITS = 10,
    RECORDS_PER_PAGE = 1 << RECORD_PAGE_BITS,
    MAX_LEAVES = 1 << 24
};

/* A point in the board's order. */
typedef struct {
    int64_t key;
    uint64_t player;
} bound;

#define GREATEST_BOUND ((bound){INT64_MAX, UINT64_MAX})

typedef struct {
    alignas(CACHE_LINE) int8_t positions[CACHE_LINE]; /* FREE_SLOT past the last slot */
    int64_t keys[LEAF_SLOTS];
    uint64_t players[LEAF_SLOTS];
} leaf;

/* Where a node hangs: its parent's address plus its index there, or 0 for the root. */
typedef uintptr_t place;

/* Eight children. Each array is one cache line. */
typedef struct {
    int64_t keys[GROUP_WIDTH];
    void *children[GROUP_WIDTH];
    uint64_t players[GROUP_WIDTH];
} group;

/* Two steps of eight: one picks the group and one the child. */
typedef struct {
    alignas(CACHE_LINE) uint32_t before_group[GROUP_WIDTH];
    place place;
    uint8_t child_count;
    uint8_t group_count; /* MAX_GROUPS, or 1 in the root of a small board */
    uint8_t height;      /* 1: the children are leaves */
    alignas(CACHE_LINE) uint32_t before[FANOUT];
    uint32_t leaf_numbers[FANOUT];
    int64_t group_keys[GROUP_WIDTH]; /* the bounds of the groups' last children */
    uint64_t group_players[GROUP_WIDTH];
    group groups[];
} inner;

/* Leaves go by number, so that an entry's address (leaf number and slot) fits a map word. */
typedef struct {
    leaf *leaf; /* NULL: the number is free */
    union {
        place place;
        uint32_t free_links[2];
    };
} leaf_record;

typedef struct {
    leaf_record **pages;
    uint32_t page_room;
    uint32_t room; /* records allocated */
    uint32_t end;  /* every number in use is below this */
    uint32_t used;
    uint32_t first_free; /* a ring of the free numbers below `end` */
} leaf_table;

/* A word is 0, or hash bits (the top one always set) above an entry's address. */
typedef struct {
    alignas(CACHE_LINE) uint32_t words[BUCKET_WORDS];
    uint32_t overflowed; /* entries that found this bucket full and lie further on */
} bucket;

/* A hash table small enough to rebuild within one call. */
typedef struct {
    bucket *buckets;
    uint32_t tag_mask; /* gives up low bits as addresses grow */
    uint16_t bucket_count;
    uint16_t players;
} segment;

/* Linear hashing over segments: one splits or merges at a time. */
typedef struct {
    segment *segments;
    uint32_t segment_count;
    uint32_t index_mask; /* the least 2^k - 1 that covers every segment */
    uint32_t room;
} address_map;

typedef struct {
    int64_t last_key;  /* of the known entries; INT64_MIN when there are none */
    lb_entry *entries; /* NULL on a small board */
    _Atomic uint32_t known;
    atomic_bool is_filling;
} board_head;

/* An empty tree owns no memory but this. */
typedef struct {
    lb_setup setup;
    size_t players;
    void *root;
    unsigned height;
    uint32_t root_leaf_number;
    uint32_t shape_version; /* changes whenever a bound, a place or a bucket moves */
    address_map map;
    leaf_table leaves;
    board_head head;

    /* A small board's tables lie here, which spares each call three cache misses. */
    segment first_segment;
    leaf_record *first_page;
    leaf_record first_records[FIRST_RECORDS];
} btree;

_Static_assert(sizeof(leaf) == 1024, "a leaf fills an allocator's size class");
_Static_assert(sizeof(inner) + MAX_GROUPS * sizeof(group) <= 2048, "and so does an inner node");
_Static_assert(sizeof(bucket) == CACHE_LINE, "a probe reads one line");
_Static_assert(FANOUT <= CACHE_LINE, "an index fits below an aligned address");
_Static_assert(MAX_LEAVES <= 1 << (30 - SLOT_BITS), "a word keeps two bits of its tag");

/* Row i has a 1 in each lane after i. */
static const alignas(CACHE_LINE) uint32_t lanes_after[GROUP_WIDTH][GROUP_WIDTH] = {
    {0, 1, 1, 1, 1, 1, 1, 1}, {0, 0, 1, 1, 1, 1, 1, 1}, {0, 0, 0, 1, 1, 1, 1, 1},
    {0, 0, 0, 0, 1, 1, 1, 1}, {0, 0, 0, 0, 0, 1, 1, 1}, {0, 0, 0, 0, 0, 0, 1, 1},
    {0, 0, 0, 0, 0, 0, 0, 1}, {0, 0, 0, 0, 0, 0, 0, 0}};

/* For a table that may still be the one inside the tree. */
LB_INLINE void release_table(const btree *tree, void *table, size_t size)
{
    if ((uintptr_t)table - (uintptr_t)tree >= sizeof *tree)
        lb_release(&tree->setup, table, size);
}

LB_INLINE place place_in(const inner *parent, size_t index)
{
    return (uintptr_t)parent + index;
}

LB_INLINE inner *parent_at(place at)
{
    return (inner *)(at & ~(uintptr_t)(CACHE_LINE - 1));
}

LB_INLINE size_t index_at(place at)
{
    return at & (CACHE_LINE - 1);
}

LB_INLINE group *group_at(place at)
{
    return &parent_at(at)->groups[index_at(at) / GROUP_WIDTH];
}

LB_INLINE void *child_at(place at)
{
    return group_at(at)->children[at % GROUP_WIDTH];
}

LB_INLINE uint32_t leaf_number_at(const btree *tree, place at)
{
    return at ? parent_at(at)->leaf_numbers[index_at(at)] : tree->root_leaf_number;
}

/* Entries under the earlier children of the same parent. */
LB_INLINE uint32_t entries_before(place at)
{
    return parent_at(at)->before_group[index_at(at) / GROUP_WIDTH] +
           parent_at(at)->before[index_at(at)];
}

/* Read from the parent, which is in the cache when the child is not. */
LB_INLINE uint32_t entries_at(const btree *tree, place at)
{
    if (!at)
        return (uint32_t)tree->players;
    const inner *parent = parent_at(at);
    bool is_last = index_at(at) + 1 == parent->child_count;
    return (is_last ? parent->before_group[MAX_GROUPS] : entries_before(at + 1)) -
           entries_before(at);
}

LB_INLINE leaf_record *record_of(const btree *tree, uint32_t number)
{
    return &tree->leaves.pages[number >> RECORD_PAGE_BITS][number % RECORDS_PER_PAGE];
}

LB_INLINE uint32_t address_of(uint32_t leaf_number, size_t slot)
{
    return leaf_number << SLOT_BITS | (uint32_t)slot;
}

LB_INLINE size_t slot_of(uint32_t address)
{
    return address % (1U << SLOT_BITS);
}

LB_INLINE leaf_record *record_holding(const btree *tree, uint32_t address)
{
    return record_of(tree, address >> SLOT_BITS);
}

LB_INLINE uint64_t player_at(const btree *tree, uint32_t address)
{
    return record_holding(tree, address)->leaf->players[slot_of(address)];
}

LB_INLINE void fill_slot(leaf *node, size_t slot, bound entry, int position)
{
    node->keys[slot] = entry.key;
    node->players[slot] = entry.player;
    node->positions[slot] = (int8_t)position;
}

LB_INLINE void prefetch_part(const leaf *node, size_t from, size_t to)
{
#pragma GCC unroll 16
    for (size_t offset = from; offset < to; offset += CACHE_LINE)
        __builtin_prefetch((const char *)node + offset);
}

LB_INLINE void prefetch_keys(const leaf *node)
{
    prefetch_part(node, offsetof(leaf, keys), offsetof(leaf, players));
}

LB_INLINE void prefetch_leaf(const leaf *node)
{
    prefetch_part(node, 0, sizeof *node);
}

LB_INLINE size_t lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

#endif
