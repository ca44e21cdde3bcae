/* Seeded random numbers: the same on every machine, and cheap enough for 10M players. */
#ifndef WORKLOADS_RANDOM_H
#define WORKLOADS_RANDOM_H

#include "structures/platform.h"

#include <glib.h>

typedef struct {
    uint64_t state;
} random_stream;

/* Streams with different purposes are unrelated, though they share a seed. */
static inline random_stream random_start(uint64_t seed, const char *purpose)
{
    return (random_stream){lb_mix(lb_mix(seed) + g_str_hash(purpose))};
}

/* SplitMix64. */
static inline uint64_t random_next(random_stream *self)
{
    return lb_mix(self->state += 0x9e3779b97f4a7c15U);
}

/* 0 to bound - 1. */
static inline uint64_t random_below(random_stream *self, uint64_t bound)
{
    return (uint64_t)((unsigned __int128)random_next(self) * bound >> 64);
}

/* At least 0, and under 1. */
static inline double random_unit(random_stream *self)
{
    return (double)(random_next(self) >> 11) * 0x1p-53;
}

#endif
