/* What passes between rankbench and its copy under callgrind: a file of jobs, records back. */
#ifndef HARNESS_MEASURE_COUNT_JOB_H
#define HARNESS_MEASURE_COUNT_JOB_H

#include "harness/measure/step.h"

/* A job file is a series of these, each followed by the operations (trace_op) that it announces.
 * One that opens a fill is followed by those that start from it. */
typedef struct {
    bool opens_fill;
    board_rules rules;
    size_t boards, players, batch, window;
    size_t warm_up; /* the operations before the counted ones */
    size_t operations, undoings;
} count_job;

/* One for each job that is not a fill, in order. */
typedef struct {
    char failure[96]; /* why its process ended early, or empty */
    bool gave_up;     /* on a fill that was too slow */
    unsigned statuses;
    int pid; /* names callgrind's file */
    double bytes;
    tally warm_up, counted, audit;
} count_record;

typedef struct {
    double instructions, l1_misses, ll_misses;
    GHashTable *functions; /* name -> double *: its own instructions */
} callgrind_profile;

/* Reads a dump made with the options of counting.c. Unref `functions` afterwards. */
bool callgrind_read(const char *path, callgrind_profile *profile, GError **error);

#endif
