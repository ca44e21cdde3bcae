/* How much memory a board takes, and how much there is. */
#ifndef HARNESS_MEASURE_MEMORY_H
#define HARNESS_MEASURE_MEMORY_H

#include <glib.h>
#include <stdbool.h>

/* What the calling thread has taken from jemalloc and not given back, in size-class bytes. It
 * stays 0 under a sanitizer, which has its own allocator. */
int64_t memory_live_bytes(void);
/* Leaves the heap that a child inherited, so that its boards fill no holes of the parent's. */
void memory_use_fresh_heap(void);

/* The least of the free physical memory, the cgroups' limits and the process's own. */
double memory_available(void);
/* A generous estimate for one contestant with `players` on all its boards, the traces and the
 * referee. */
double memory_needed(size_t players, size_t boards);
/* Taking turns needs everyone's boards at once, and `extra` bytes for each. How many of the
 * contestants fit: at least one. */
size_t memory_wave_size(size_t players, size_t boards, double extra, size_t contestants);
/* `what` starts the error: "1B players". */
bool memory_check(double bytes, const char *what, GError **error);

#endif
