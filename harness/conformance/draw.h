/* The players and scores of one script, in patterns that structures find hard. */
#ifndef HARNESS_CONFORMANCE_DRAW_H
#define HARNESS_CONFORMANCE_DRAW_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    GRand *random;
    unsigned id_pattern;
    unsigned score_pattern;
    uint64_t players_drawn;
    int64_t scores_drawn;
} drawer;

drawer drawer_new(uint64_t seed);
void drawer_clear(drawer *self);
void drawer_change_scores(drawer *self);

/* From 0 to limit - 1. */
size_t draw_below(drawer *self, size_t limit);
bool draw_one_in(drawer *self, size_t odds);
uint64_t draw_newcomer(drawer *self);
int64_t draw_score(drawer *self);
/* At an end of the range, or where a narrower or floating type would go wrong. */
int64_t draw_extreme_score(drawer *self);
/* A count of entries: mostly a few, at times none, more than a node holds, or all there can be. */
size_t draw_length(drawer *self);

#endif
