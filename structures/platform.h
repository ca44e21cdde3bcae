/* What the library takes from the machine: memory, randomness and the choice of code path. */
#ifndef LB_PLATFORM_H
#define LB_PLATFORM_H

#include "leaderboard.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define LB_HAVE_AVX2 1
/* For __attribute__((target(...))) on code that runs only when lb_use_avx2() is true. */
#define LB_AVX2_TARGET "avx2,bmi,bmi2,popcnt"
#else
#define LB_HAVE_AVX2 0
#endif

bool lb_use_avx2(void);

extern const lb_allocator lb_system_allocator;

/* A well-mixed seed made from `requested`, or one that players cannot guess when that is 0. */
uint64_t lb_choose_seed(uint64_t requested);

/* A bijection in which every output bit depends on every input bit (SplitMix64's finaliser). */
static inline uint64_t lb_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

#endif
