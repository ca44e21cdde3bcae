/* Measures every way to run a game's boards, and picks one. */
#ifndef HARNESS_CHOOSE_CONTEST_H
#define HARNESS_CHOOSE_CONTEST_H

#include "harness/analysis/recommend.h"
#include "workloads/scenario.h"

typedef struct {
    game_needs needs;
    results *unshared; /* every structure on one thread, also capped where that loses nothing */
    results *shared;   /* with threads: the best of those in each sharing mode; otherwise empty */
    recommendation *structure;
    recommendation *sharing; /* NULL when nothing was measured with threads */
} contest;

/* NULL after Ctrl-C. */
contest *contest_run(const scenario *game, uint64_t seed);
void contest_free(contest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(contest, contest_free)

/* NULL: nothing meets the needs. */
const cell *contest_winner(const contest *self);

#endif
