/* One thread's share of a trace, which it goes round for as long as it is given.
 *
 * All writes to a player are in one hand, so the final scores do not depend on how the threads
 * interleave. The hand holds its share twice, the second time with each set's score passed on to
 * the next set: otherwise later laps would be full of writes that change nothing. */
#ifndef HARNESS_THREADS_HAND_H
#define HARNESS_THREADS_HAND_H

#include "harness/measure/driver.h"

#include <stdatomic.h>

typedef struct {
    /* Two cache lines, so that neighbouring hands share none even when prefetched in pairs. */
    _Alignas(128) GArray *ops; /* trace_op */
    driver *calls;
    uint64_t done; /* operations, over all laps */
} hand;

/* An array of `count` hands. It lasts as long as the process: deal in a child. */
hand *hands_deal(const trace *workload, const board_set *boards, unsigned count);

/* These two need a hand that is not empty. A batch is one call. */
void hand_call_once(hand *self);
void hand_call_until(hand *self, const atomic_bool *stop);

#endif
