/* The child that holds one contestant's boards, and performs steps as it is asked. */
#ifndef HARNESS_MEASURE_WORKER_H
#define HARNESS_MEASURE_WORKER_H

#include "harness/measure/child.h"
#include "harness/measure/driver.h"
#include "harness/measure/step.h"

typedef enum {
    ASK_FILL,    /* new boards, filled */
    ASK_REWARM,  /* reads that bring the boards back into the caches */
    ASK_PERFORM, /* the step, until the limit */
    ASK_TIME,    /* all of the step, as one repetition */
    ASK_LATENCY, /* the step call by call, until the limit */
    ASK_AUDIT    /* the audit of what came before the step's end */
} request_kind;

typedef struct {
    request_kind kind;
    step what;
    double limit_ns;
    /* For latency: shared memory, by operation from the step's start. A call's time replaces the
     * value there when that is 0 or greater. */
    float *least_ns;
} request;

typedef struct {
    tally sums;
    size_t end; /* where it stopped */
    double ns;
    double server_ns;
    bool gave_up; /* on a fill that was too slow */
    /* The boards' memory; NAN where it was not looked at. */
    double empty_bytes, full_bytes, drained_bytes;
} reply;

typedef struct {
    const contestant *who;
    const trace *workload; /* for its boards */
    const GArray *fill;
    board_rules rules;
    size_t top_only;

    board_set set;
    int64_t bytes;
    size_t rewarmed;
} worker;

reply worker_answer(worker *self, const request *asked);
/* The body of a child: answers requests until the parent goes. `context` is a worker. */
void worker_serve(child *link, void *context);

/* A driver for the step's operations, which it numbers from 0, and one for their undoing. */
typedef struct {
    worker *owner;
    step what;
    driver *doing, *undoing;
} performance;

performance performance_begin(worker *owner, step what);
/* Takes back operations `from` to `to`, if the trace has windows. */
void performance_undo(performance *self, size_t from, size_t to);
tally performance_end(performance *self);

#endif
