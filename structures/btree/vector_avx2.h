/* The primitives of vector_portable.h, which documents them, in AVX2. */
#ifndef LB_BTREE_VECTOR_H
#define LB_BTREE_VECTOR_H

#include "layout.h"

#include <immintrin.h>

LB_INLINE __m256i load(const void *from)
{
    return _mm256_loadu_si256(from);
}

LB_INLINE unsigned count_bits(uint64_t bits)
{
    return (unsigned)__builtin_popcountll(bits);
}

LB_INLINE __m256i keys_below(const int64_t *keys, int64_t key)
{
    return _mm256_cmpgt_epi64(_mm256_set1_epi64x(key), load(keys));
}

LB_INLINE __m256i ties_below(const int64_t *keys, const uint64_t *players, bound point)
{
    /* AVX2 compares only signed numbers: flipping the top bits gives the unsigned order. */
    __m256i flipped = _mm256_xor_si256(load(players), _mm256_set1_epi64x(INT64_MIN));
    __m256i player = _mm256_set1_epi64x((int64_t)point.player ^ INT64_MIN);
    return _mm256_and_si256(_mm256_cmpeq_epi64(_mm256_set1_epi64x(point.key), load(keys)),
                            _mm256_cmpgt_epi64(player, flipped));
}

LB_INLINE unsigned count_lanes(__m256i low, __m256i high)
{
    return count_bits((uint32_t)_mm256_movemask_epi8(_mm256_packs_epi32(low, high))) / 4;
}

/* Each true comparison added -1 to a lane. */
LB_INLINE unsigned count_summed(__m256i sums)
{
    __m128i half = _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    return (unsigned)-_mm_cvtsi128_si32(_mm_add_epi64(half, _mm_unpackhi_epi64(half, half)));
}

LB_INLINE unsigned group_keys_below(const int64_t *keys, int64_t key)
{
    return count_lanes(keys_below(keys, key), keys_below(keys + 4, key));
}

LB_INLINE unsigned group_ties_below(const int64_t *keys, const uint64_t *players, bound point)
{
    return count_lanes(ties_below(keys, players, point), ties_below(keys + 4, players + 4, point));
}

LB_INLINE unsigned leaf_keys_below(const leaf *node, int64_t key)
{
    __m256i sums = _mm256_setzero_si256();
#pragma GCC unroll 15
    for (unsigned i = 0; i < LEAF_SLOTS; i += 4)
        sums = _mm256_add_epi64(sums, keys_below(node->keys + i, key));
    return count_summed(sums);
}

LB_INLINE unsigned leaf_ties_below(const leaf *node, bound point)
{
    __m256i sums = _mm256_setzero_si256();
#pragma GCC unroll 5
    for (unsigned i = 0; i < LEAF_SLOTS; i += 4)
        sums = _mm256_add_epi64(sums, ties_below(node->keys + i, node->players + i, point));
    return count_summed(sums);
}

LB_INLINE unsigned lane_signs(__m256i lanes)
{
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(lanes));
}

LB_INLINE unsigned last_count_within(const uint32_t *counts, uint32_t limit)
{
    __m256i above = _mm256_cmpgt_epi32(load(counts), _mm256_set1_epi32((int)limit));
    return GROUP_WIDTH - 1 - count_bits(lane_signs(above));
}

LB_INLINE void step_counts_after(uint32_t *counts, size_t index, int step)
{
    __m256i ones = load(lanes_after[index]);
    _mm256_storeu_si256((__m256i *)counts, step > 0 ? _mm256_add_epi32(load(counts), ones)
                                                    : _mm256_sub_epi32(load(counts), ones));
}

LB_INLINE uint64_t byte_signs(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

LB_INLINE uint64_t slots_below(const leaf *node, int position)
{
    __m256i limit = _mm256_set1_epi8((char)position);
    return byte_signs(_mm256_cmpgt_epi8(limit, load(node->positions)),
                      _mm256_cmpgt_epi8(limit, load(node->positions + 32)));
}

LB_INLINE uint64_t slots_with(const leaf *node, int position)
{
    __m256i wanted = _mm256_set1_epi8((char)position);
    return byte_signs(_mm256_cmpeq_epi8(wanted, load(node->positions)),
                      _mm256_cmpeq_epi8(wanted, load(node->positions + 32)));
}

LB_INLINE uint64_t free_slots(const leaf *node)
{
    return byte_signs(load(node->positions), load(node->positions + 32));
}

LB_INLINE void step_positions_after(leaf *node, int position, int step)
{
    for (unsigned half = 0; half < CACHE_LINE; half += 32) {
        __m256i old = load(node->positions + half);
        __m256i after = _mm256_cmpgt_epi8(old, _mm256_set1_epi8((char)position));
        _mm256_storeu_si256((__m256i *)(node->positions + half),
                            step > 0 ? _mm256_sub_epi8(old, after) : _mm256_add_epi8(old, after));
    }
}

LB_INLINE unsigned words_matching(const bucket *home, uint32_t mask, uint32_t wanted)
{
    __m256i masks = _mm256_set1_epi32((int)mask);
    __m256i tags = _mm256_set1_epi32((int)wanted);
    __m256i low = _mm256_cmpeq_epi32(_mm256_and_si256(load(home), masks), tags);
    __m256i high = _mm256_cmpeq_epi32(_mm256_and_si256(load(home->words + 8), masks), tags);
    return lane_signs(low) | lane_signs(high) << 8;
}

LB_INLINE void copy_entry(lb_entry *to, const leaf *node, size_t slot, int64_t key_mask)
{
    __m128i player = _mm_loadl_epi64((const __m128i *)&node->players[slot]);
    __m128i both = _mm_insert_epi64(player, node->keys[slot], 1);
    _mm_storeu_si128((__m128i *)to, _mm_xor_si128(both, _mm_set_epi64x(key_mask, 0)));
}

#endif
