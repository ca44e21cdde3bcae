/* One structure's instruction counts as N or K grows, and the order that they follow. */
#ifndef HARNESS_ANALYSIS_SWEEP_H
#define HARNESS_ANALYSIS_SWEEP_H

#include "harness/analysis/fit.h"
#include "harness/analysis/survey.h"

typedef struct {
    const char *structure, *workload;
    const char *variant; /* NULL: the defaults */
    bool over_k;         /* over the entries asked for, on the largest board that has a sweep */
    bool bounded;        /* over K: the capacity is K too */
    bool beside;         /* shown for comparison; it decides nothing */
} probe;

typedef struct {
    const probe *probe;
    char variable; /* N or K */
    char *title;   /* "heap set scores=falling" */
    size_t cells;  /* how many the run has, with counts or without */
    GArray *sizes; /* double, ascending */
    GArray *costs; /* double: instructions an operation at each */
    growth fitted;
    const cell *timed; /* at the headline size, or the largest with a time, or NULL */
    size_t timed_size;
} sweep;

sweep *sweep_new(const probe *wanted, const survey *cells);
void sweep_free(sweep *self);

/* Why it has no fitted order, or NULL if it has one. */
const char *sweep_lack(const sweep *self);
/* Its fitted order, or why it has none. */
short_text sweep_outcome(const sweep *self);

#endif
