/* The rules that turn cells into verdicts. claims.c states each of them in words. */
#ifndef HARNESS_ANALYSIS_JUDGES_H
#define HARNESS_ANALYSIS_JUDGES_H

#include "harness/analysis/claims.h"

/* From instruction counts. */
void judge_order(claim *self, const survey *cells);
void judge_top_of_sorted_set(claim *self, const survey *cells);
void judge_top_of_heap(claim *self, const survey *cells);
void judge_same_order(claim *self, const survey *cells);
void judge_needs_a_scan(claim *self, const survey *cells);

/* From wall time. The numbers are macros so that the rules' words can quote them. */
#define KEEP_UP_WRITES 5000
#define BADLY_FACTOR 1.5
#define BOTTLENECK_THOUSANDS 100
void judge_keeping_up(claim *self, const survey *cells);
void judge_one_lock(claim *self, const survey *cells);
void judge_channel(claim *self, const survey *cells);
void judge_lock_free(claim *self, const survey *cells);

/* Where one array form stops keeping up with one pattern of writes and reads. */
typedef struct {
    const char *structure;
    const char *pattern;
    const cell *last_fast;  /* the largest board before the first slow one, or NULL */
    const cell *first_slow; /* too slow or over its budget, or NULL */
} write_limit;

enum { ARRAY_FORMS = 2, WRITE_PATTERNS = 3, WRITE_LIMITS = ARRAY_FORMS * WRITE_PATTERNS };
write_limit write_limit_at(const survey *cells, size_t index);

#endif
