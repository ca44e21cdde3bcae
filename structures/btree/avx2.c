/* The tree over AVX2. The registry hands it out only where lb_use_avx2() allows. */
#include "platform.h"
#include "registry.h"

#if LB_HAVE_AVX2
#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif

#include "vector_avx2.h"

#include "methods.h"

const struct lb_structure lb_btree_avx2 = BTREE_METHODS;

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
