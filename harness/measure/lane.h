/* The ways of measuring one trace, over all the entrants that run it. */
#ifndef HARNESS_MEASURE_LANE_H
#define HARNESS_MEASURE_LANE_H

#include "harness/measure/entrant.h"

enum { LATENCY_REPLAYS = 3 };

/* One entrant on one trace. */
typedef struct {
    entrant *runner;
    const trace *workload;
    cell *result;
    size_t cursor;   /* the first operation that it has not performed */
    float *least_ns; /* for latency: shared memory, by operation, older than the worker */
} lane;

/* Each takes lanes (lane *). */

/* Times repetitions of fresh operations from each cursor on, the entrants taking turns. All the
 * lanes have one trace. */
void time_repetitions(const GPtrArray *lanes, const GPtrArray *entrants, unsigned turns);

/* Times each call of the first `share` of every lane's trace, on three sets of new boards. The
 * entrants must have done nothing yet. */
void time_calls(const GPtrArray *lanes, const GPtrArray *entrants, double share);

/* The same two for a trace that is replayed whole, on new boards each time. */
void time_whole_replays(const GPtrArray *lanes, const GPtrArray *entrants, bool latency,
                        unsigned repetitions);

/* For the above: the sample that a timed step gives. */
void lane_add_sample(const lane *self, const step *what, const reply *answer);
/* `bytes` are those of all the boards. */
void record_bytes(cell *into, const trace *workload, double bytes);

#endif
