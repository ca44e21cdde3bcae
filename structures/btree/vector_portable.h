/* The primitives that the tree's searches are written over, in plain C without branches. Sets of
 * slots or words are bit masks. vector_avx2.h shares the include guard, and so takes its place. */
#ifndef LB_BTREE_VECTOR_H
#define LB_BTREE_VECTOR_H

#include "layout.h"

#include <string.h>

LB_INLINE unsigned count_keys_below(const int64_t *keys, unsigned count, int64_t key)
{
    unsigned below = 0;
    for (unsigned i = 0; i < count; i++)
        below += keys[i] < key;
    return below;
}

/* Those with the point's key and a lower player. */
LB_INLINE unsigned count_ties_below(const int64_t *keys, const uint64_t *players, unsigned count,
                                    bound point)
{
    unsigned below = 0;
    for (unsigned i = 0; i < count; i++)
        below += (unsigned)(keys[i] == point.key) & (unsigned)(players[i] < point.player);
    return below;
}

LB_INLINE unsigned group_keys_below(const int64_t *keys, int64_t key)
{
    return count_keys_below(keys, GROUP_WIDTH, key);
}

LB_INLINE unsigned group_ties_below(const int64_t *keys, const uint64_t *players, bound point)
{
    return count_ties_below(keys, players, GROUP_WIDTH, point);
}

LB_INLINE unsigned leaf_keys_below(const leaf *node, int64_t key)
{
    return count_keys_below(node->keys, LEAF_SLOTS, key);
}

LB_INLINE unsigned leaf_ties_below(const leaf *node, bound point)
{
    return count_ties_below(node->keys, node->players, LEAF_SLOTS, point);
}

/* The index of the last of eight rising counts, the first of them 0, that is at most `limit`. */
LB_INLINE unsigned last_count_within(const uint32_t *counts, uint32_t limit)
{
    unsigned within = 0;
    for (unsigned i = 0; i < GROUP_WIDTH; i++)
        within += counts[i] <= limit;
    return within - 1;
}

/* Only this version takes a step other than 1 or -1, here and in step_positions_after(). */
LB_INLINE void step_counts_after(uint32_t *counts, size_t index, int step)
{
    for (unsigned i = 0; i < GROUP_WIDTH; i++)
        counts[i] += -lanes_after[index][i] & (uint32_t)step;
}

/* Free slots are below every position. Eight bytes at a time: adding 1 makes each 0 to 60, so
 * that a subtraction borrows from no neighbour, and a multiplication gathers the eight signs. */
LB_INLINE uint64_t slots_below(const leaf *node, int position)
{
    const uint64_t ones = 0x0101010101010101U, signs = ones << 7;
    uint64_t slots = 0;
    for (unsigned i = 0; i < CACHE_LINE; i += 8) {
        uint64_t bytes;
        memcpy(&bytes, node->positions + i, sizeof bytes);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        bytes = __builtin_bswap64(bytes);
#endif
        uint64_t raised = ((bytes & ~signs) + ones) & ~signs;
        uint64_t below = ((ones * (unsigned)position | signs) - raised) & signs;
        slots |= (below * 0x0002040810204081U >> 56) << i;
    }
    return slots;
}

/* Always includes the padding past the last slot. */
LB_INLINE uint64_t free_slots(const leaf *node)
{
    return slots_below(node, 0);
}

LB_INLINE uint64_t slots_with(const leaf *node, int position)
{
    return slots_below(node, position + 1) ^ slots_below(node, position);
}

LB_INLINE unsigned count_bits(uint64_t bits)
{
    return (unsigned)__builtin_popcountll(bits);
}

LB_INLINE void step_positions_after(leaf *node, int position, int step)
{
    for (unsigned i = 0; i < CACHE_LINE; i++) {
        int8_t old = node->positions[i];
        node->positions[i] = (int8_t)(old + (old > (int8_t)position ? step : 0));
    }
}

/* Looks at the overflow count as a sixteenth word, which matches no tag but may match 0. */
LB_INLINE unsigned words_matching(const bucket *home, uint32_t mask, uint32_t wanted)
{
    static const uint32_t bits[] = {1U << 0,  1U << 1,  1U << 2,  1U << 3, 1U << 4,  1U << 5,
                                    1U << 6,  1U << 7,  1U << 8,  1U << 9, 1U << 10, 1U << 11,
                                    1U << 12, 1U << 13, 1U << 14, 1U << 15};
    const uint32_t *words = (const uint32_t *)home;
    unsigned matching = 0;
#pragma GCC unroll 1 /* or GCC unrolls it before it can vectorise it */
    for (unsigned i = 0; i <= BUCKET_WORDS; i++)
        matching |= bits[i] & -(uint32_t)((words[i] & mask) == wanted);
    return matching;
}

LB_INLINE void copy_entry(lb_entry *to, const leaf *node, size_t slot, int64_t key_mask)
{
    *to = (lb_entry){node->players[slot], node->keys[slot] ^ key_mask};
}

#endif
