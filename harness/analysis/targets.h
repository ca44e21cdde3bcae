/* The project's own targets for speed and memory, each against this run's cells. */
#ifndef HARNESS_ANALYSIS_TARGETS_H
#define HARNESS_ANALYSIS_TARGETS_H

#include "harness/analysis/survey.h"
#include "workloads/quantity.h"

typedef struct {
    double floor, goal; /* 0: there is none */
    bool at_most;       /* less is better */
    short_text (*format)(double);
} target_bounds;

typedef struct {
    const char *group;
    char *what;
    target_bounds bounds;
    double measured;
} target;

typedef enum { TARGET_MISSED, TARGET_SHORT_OF_GOAL, TARGET_MET, TARGET_GOAL_MET } target_outcome;

/* The targets (target) whose cells the run has, group by group. */
GArray *targets_measure(const survey *cells);
target_outcome target_outcome_of(const target *self);

#endif
