/* The order of the classic structures. No two players have the same standing, so a search finds
 * one player directly however many share its score. */
#ifndef LB_CLASSIC_STANDING_H
#define LB_CLASSIC_STANDING_H

#include "leaderboard_structure.h"

typedef struct {
    int64_t key;  /* lb_sort_key() of the score */
    uint64_t tie; /* the player, or the number of its arrival at this score */
} lb_standing;

/* Without branches, since a search cannot predict them. */
static inline bool lb_precedes(lb_standing a, lb_standing b)
{
    return (a.key < b.key) | ((a.key == b.key) & (a.tie < b.tie));
}

/* `arrival` is higher than any that the board has used. */
static inline lb_standing lb_standing_of(const lb_setup *setup, uint64_t player, int64_t score,
                                         uint64_t arrival)
{
    return (lb_standing){lb_sort_key(setup, score),
                         setup->ties == LB_TIES_PLAYER ? player : arrival};
}

/* Exactly the better scores precede this. */
static inline lb_standing lb_first_standing_at(const lb_setup *setup, int64_t score)
{
    return (lb_standing){lb_sort_key(setup, score), 0};
}

#endif
