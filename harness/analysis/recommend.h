/* Cells of one workload, and what a game needs -> what to use, and why not the others. */
#ifndef HARNESS_ANALYSIS_RECOMMEND_H
#define HARNESS_ANALYSIS_RECOMMEND_H

#include "harness/report/document.h"
#include "harness/results/results.h"

#include <stdio.h>

/* Zero: no such need. With none at all, the fastest wins. */
typedef struct {
    double calls_per_second;
    double bytes;  /* for all the boards */
    double p99_ns; /* binds only the cells that have a p99: see that the winner has one */
} game_needs;

typedef struct {
    const cell *candidate;
    bool meets_needs;
    char *why; /* "3.1x slower", "takes 41 MB, over the 1 MB allowed" */
} loser;

typedef struct {
    const cell *winner;   /* NULL: nothing meets the needs */
    const cell *simplest; /* a plain array with room to spare, perhaps the winner; or NULL */
    GArray *losers;       /* loser: every other candidate, the closest first */
} recommendation;

/* The winner is the fastest library structure that is ok and meets the needs. Within the noise of
 * the fastest, the one that takes the least memory wins. `cells` must outlive the result. */
recommendation *recommend(const GPtrArray *cells, const game_needs *needs);
void recommendation_free(recommendation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recommendation, recommendation_free)

/* The structure, with its capacity and sharing mode if it has them. Free it. */
char *candidate_name(const cell *candidate);
size_t candidate_capacity(const cell *candidate);
/* The memory of all its boards, or NAN. */
double candidate_bytes(const cell *candidate);
/* How many times over it meets the rate. */
double candidate_headroom(const cell *candidate, const game_needs *needs);

/* A table: each loser, and why. */
void recommendation_list_losers(const recommendation *self, document *into);
/* The winner in a line, then a line for each loser. */
void recommendation_print(const recommendation *self, FILE *stream);

#endif
