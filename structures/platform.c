#include "platform.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_once_t probed = PTHREAD_ONCE_INIT;
static bool use_avx2;
static _Atomic uint64_t next_seed;

static void probe_machine(void)
{
#if LB_HAVE_AVX2
    const char *portable = getenv("LEADERBOARD_PORTABLE");
    __builtin_cpu_init();
    use_avx2 = !(portable && strcmp(portable, "1") == 0) && __builtin_cpu_supports("avx2") &&
               __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
               __builtin_cpu_supports("popcnt");
#endif
    /* A sandbox may forbid the system call; the clock and the load address still vary. */
    uint64_t entropy;
    if (getentropy(&entropy, sizeof entropy) != 0)
        entropy = lb_mix((uint64_t)time(NULL)) ^ (uintptr_t)&entropy;
    next_seed = entropy;
}

bool lb_use_avx2(void)
{
    pthread_once(&probed, probe_machine);
    return use_avx2;
}

const char *lb_code_path(void)
{
    return lb_use_avx2() ? "avx2" : "portable";
}

uint64_t lb_choose_seed(uint64_t requested)
{
    pthread_once(&probed, probe_machine);
    return lb_mix(requested ? requested : atomic_fetch_add(&next_seed, 0x9e3779b97f4a7c15U));
}

static void *system_allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
    if (alignment <= _Alignof(max_align_t))
        return malloc(size);
    void *memory;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

static void system_release(void *context, void *memory, size_t size)
{
    (void)context;
    (void)size;
    free(memory);
}

const lb_allocator lb_system_allocator = {.allocate = system_allocate, .release = system_release};
