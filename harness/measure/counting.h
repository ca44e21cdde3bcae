/* Instruction counts and simulated cache misses, by callgrind. No clock affects them. */
#ifndef HARNESS_MEASURE_COUNTING_H
#define HARNESS_MEASURE_COUNTING_H

#include "harness/measure/session.h"

/* A warm-up and the counted operations. */
enum { COUNTED_WARM_UP = 200, COUNTED_OPERATIONS = 1000 };
enum { COUNTED_TRACE_OPERATIONS = COUNTED_WARM_UP + COUNTED_OPERATIONS };

/* Why nothing can be counted here, or NULL. */
const char *counting_unavailable(void);

/* `fills` holds arrays of session_row, each with one fill, from which every trace starts afresh.
 * `seconds` is for the progress line. Returns false, with the finished cells kept, after Ctrl-C
 * or a failure of valgrind's, which it reports. */
bool count_instructions(const GPtrArray *fills, double seconds, results *into);

/* Callgrind runs `rankbench run --count-job FILE`, which calls this. */
bool count_job_run(const char *path, const contestant *who, GError **error);

#endif
