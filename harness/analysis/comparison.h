/* Two runs, cell by cell: what fails the gate, and what else moved. */
#ifndef HARNESS_ANALYSIS_COMPARISON_H
#define HARNESS_ANALYSIS_COMPARISON_H

#include "harness/results/results.h"

#define COUNT_THRESHOLD_PERCENT 1.0
#define TIME_THRESHOLD_PERCENT 25.0
/* A smaller move in a time or in simulated misses is not worth a line. */
#define ADVICE_PERCENT 5.0

typedef enum {
    GATE_ON_COUNTS, /* instructions and bytes; times and cache misses are advice */
    GATE_ON_TIMES   /* for two builds that were timed in alternation on one machine */
} gate_kind;

typedef enum { EVIDENCE_UNTESTED, EVIDENCE_NOISE, EVIDENCE_SIGNIFICANT } evidence;

/* In one figure, or, when `is_figure` is false, in whether the cell is there and ok. */
typedef struct {
    const cell *before; /* NULL: only the new run has it */
    const cell *after;  /* NULL: it went missing */
    bool is_figure;
    metric which;
    double ratio; /* new over old; INFINITY when the old figure is 0 */
    evidence evidence;
} change;

/* Points into the two runs, which must outlive it. */
typedef struct {
    const results *before, *after;
    gate_kind gate;
    double threshold_percent;
    /* Arrays of change, the worst first. */
    GArray *failures;
    GArray *improvements;
    GArray *advice;
    size_t gated_cells;
    size_t timed_cells;
    size_t cells_without_baseline;
    /* How far the times of unchanged cells moved together; 1 if they did not. */
    double machine_ratio;
} comparison;

/* Fails where a verdict would mean nothing: see docs/ci.md. */
comparison *comparison_new(const results *before, const results *after, gate_kind gate,
                           double threshold_percent, GError **error);
void comparison_free(comparison *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(comparison, comparison_free)

/* Whether a new cell is wrong or crashed. That is not noise, so no later round can clear it. */
bool comparison_found_a_fault(const comparison *self);
/* Keeps as failures only the slowdowns that `earlier` found too. The others become advice. */
void comparison_confirm(comparison *self, const comparison *earlier);
/* Gives each cell of `best` the fastest sample of its twin in `other`, where that beats its time.
 * The two may be one run. Fails if they were not measured alike. */
bool keep_fastest_times(results *best, const results *other, GError **error);

const cell *change_cell(const change *self);
double figure_ratio(double before, double after);
/* Whether `ratio` is further than `percent` from 1, in either direction. */
bool ratio_exceeds(double ratio, double percent);

typedef struct {
    const char *name;
    double instructions; /* more an operation than before */
} function_growth;

/* function_growth, the largest first. Empty when either cell has no counts by function. */
GArray *functions_that_grew(const cell *before, const cell *after);

#endif
