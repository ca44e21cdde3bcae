/* A history as one series a figure, and the commits at which each stepped. */
#ifndef HARNESS_ANALYSIS_TRENDS_H
#define HARNESS_ANALYSIS_TRENDS_H

#include "harness/results/results.h"

#include <stdint.h>

typedef struct {
    char **structures; /* NULL: all */
    char **workloads;  /* NULL: all */
    GArray *players;   /* uint64_t; NULL: all */
    bool metrics[METRIC_COUNT];
    double threshold_percent; /* for figures that repeat exactly */
} trend_selection;

typedef struct {
    guint commit; /* an index into trends.commits */
    double value;
    const results *run; /* its conditions, without its cells */
    guint trace;        /* a hash of the cell's digest, or 0 */
    bool stepped;       /* from the point before */
} trend_point;

typedef struct {
    char *label;
    char *structure;
    metric which;
    bool exact;
    GArray *points; /* trend_point, one a commit, oldest first */
} trend;

typedef struct {
    char *name;
    const results *latest_run;
    size_t runs;
} trend_commit;

typedef struct {
    GPtrArray *commits; /* trend_commit, in the order in which they were first added */
    GPtrArray *series;  /* trend, the one that moved furthest first */
    GPtrArray *runs;    /* results, emptied of their cells */
} trends;

/* A commit that was added twice has its later figures. Fails if nothing is selected. */
trends *trends_load(const char *path, const trend_selection *selection, GError **error);
void trends_free(trends *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trends, trends_free)

static inline trend_point *trend_at(const trend *self, guint index)
{
    return &g_array_index(self->points, trend_point, index);
}

/* What besides the code differs between point `index` and the one before, or NULL. Free it. */
char *trend_other_cause(const trend *self, guint index);

#endif
