/* Doubles and several sort keys as one score that keeps their order. */
#include "leaderboard.h"

#include <string.h>

_Static_assert(sizeof(double) == sizeof(uint64_t), "a double is IEEE 754 binary64");

static const uint64_t sign_bit = UINT64_C(1) << 63;
static const uint64_t infinity_bits = UINT64_C(0x7ff) << 52;

/* A double is a sign and a magnitude, and magnitudes are ordered as their bits are. Working on the
 * bits keeps this right in a game built with -ffast-math. */
lb_status lb_score_from_double(double value, int64_t *score)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t magnitude = bits & ~sign_bit;
    if (!score || magnitude > infinity_bits)
        return LB_INVALID;
    *score = bits & sign_bit ? -(int64_t)magnitude : (int64_t)magnitude;
    return LB_OK;
}

double lb_score_to_double(int64_t score)
{
    uint64_t magnitude = score < 0 ? -(uint64_t)score : (uint64_t)score;
    uint64_t bits = magnitude < infinity_bits ? magnitude : infinity_bits;
    if (score < 0)
        bits |= sign_bit;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* 0 when the keys are not valid. */
static unsigned total_bits(const lb_key *keys, size_t count)
{
    unsigned total = 0;
    for (size_t i = 0; keys && i < count; i++) {
        if (keys[i].bits == 0 || keys[i].bits > 64 - total)
            return 0;
        total += keys[i].bits;
    }
    return total;
}

static uint64_t largest_value(unsigned bits)
{
    return UINT64_MAX >> (64 - bits);
}

static uint64_t apply_direction(lb_key key, uint64_t value)
{
    return key.lowest_first ? largest_value(key.bits) - value : value;
}

/* Only keys that fill all 64 bits need the negative scores. */
static uint64_t bias(unsigned bits)
{
    return bits == 64 ? sign_bit : 0;
}

lb_status lb_pack(const lb_key *keys, size_t count, const uint64_t *values, int64_t *score)
{
    unsigned shift = total_bits(keys, count);
    if (!shift || !values || !score)
        return LB_INVALID;
    uint64_t packed = bias(shift);
    for (size_t i = 0; i < count; i++) {
        if (values[i] > largest_value(keys[i].bits))
            return LB_OVERFLOW;
        shift -= keys[i].bits;
        packed ^= apply_direction(keys[i], values[i]) << shift;
    }
    *score = (int64_t)packed;
    return LB_OK;
}

lb_status lb_unpack(const lb_key *keys, size_t count, int64_t score, uint64_t *values)
{
    unsigned shift = total_bits(keys, count);
    if (!shift || !values)
        return LB_INVALID;
    uint64_t packed = (uint64_t)score ^ bias(shift);
    if (packed > largest_value(shift))
        return LB_OVERFLOW;
    for (size_t i = 0; i < count; i++) {
        shift -= keys[i].bits;
        values[i] = apply_direction(keys[i], (packed >> shift) & largest_value(keys[i].bits));
    }
    return LB_OK;
}
