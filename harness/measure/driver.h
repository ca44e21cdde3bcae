/* Makes a trace's calls on a contestant's boards. */
#ifndef HARNESS_MEASURE_DRIVER_H
#define HARNESS_MEASURE_DRIVER_H

#include "harness/contestants/contestant.h"
#include "harness/measure/answer.h"

typedef struct {
    const contestant *who;
    lb_board **boards;
    size_t count;
} board_set;

/* Empty boards, with a fixed seed. After a failure there is nothing to close. */
lb_status board_set_open(board_set *self, const contestant *who, size_t count, board_rules rules,
                         lb_sharing sharing);
void board_set_close(board_set *self);
/* Applies the writes (trace_op), in batches. Gives up, returning false, once they are sure to take
 * over `cpu_seconds`. Adds the failures seen to *statuses. */
bool board_set_fill(const board_set *self, const GArray *fill, double cpu_seconds,
                    unsigned *statuses);

/* One thread's means of making calls. */
typedef struct {
    board_set set;
    tally sums;
    const trace_op *ops;
    size_t batch;
    lb_entry *out;
    /* For batch calls, by operation: */
    uint32_t *run_lengths; /* how many from here on can share a call; 0 for a call of its own */
    lb_entry *entries;
    uint64_t *players;
    size_t *ranks;
} driver;

/* Does all that need not be timed: room for answers, and the arguments of batch calls. `ops` must
 * outlive the driver. No board may ever hold over `most_players`. */
driver *driver_new(const board_set *set, const trace_op *ops, size_t count, size_t batch,
                   size_t most_players);
void driver_free(driver *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(driver, driver_free)

/* Performs ops[from] to ops[to - 1], folding the answers into self->sums. Batched writes fold only
 * their failures. */
void driver_run(driver *self, size_t from, size_t to, bool whole_ranges);

/* How many operations the call that starts at ops[index] covers. */
static inline size_t driver_call_length(const driver *self, size_t index)
{
    return self->batch > 1 ? MAX(self->run_lengths[index], 1) : 1;
}

#endif
