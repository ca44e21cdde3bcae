/* The built-in workloads: seeded traces over a population. */
#ifndef WORKLOADS_GENERATOR_H
#define WORKLOADS_GENERATOR_H

#include "workloads/population.h"

enum { DEFAULT_TOP = 100, BATCH_CALLS = 100, PAGE_ENTRIES = 20, AROUND_ENTRIES = 5 };

/* One call as a game would make it, by a player drawn by popularity. */
typedef enum {
    MOVE_SET,
    MOVE_ADD, /* a small increment, which passes a few neighbours */
    MOVE_RANK,
    MOVE_FIND,
    MOVE_AROUND,
    MOVE_TOP,
    MOVE_PAGE,
    MOVE_KINDS
} game_move;

/* How many of each move one period of a trace holds. */
typedef struct {
    unsigned shares[MOVE_KINDS];
} move_mix;

typedef enum {
    PATTERN_SHUFFLED, /* the mix in a random order, over and over */
    PATTERN_PAIRS,    /* a write, then a read: the two are one operation */
    PATTERN_BATCHES,
    PATTERN_INSERTS, /* windows of newcomers, who leave again untimed */
    PATTERN_REMOVES, /* windows of leavers, who come back untimed */
    PATTERN_GROWTH   /* from an empty board to the whole population, and back */
} workload_pattern;

typedef struct {
    const char *name;
    const char *summary;
    workload_pattern pattern;
    move_mix mix;
} generator;

/* Ended by one without a name. Those that only read come first. */
extern const generator generators[];
const generator *generator_find(const char *name); /* NULL: no such workload */

/* At least `count` operations, rounded up to whole periods; a growth trace has its own length.
 * `top` is the length of a top read. The trace goes on from where the population's last one
 * ended, and leaves the same players on the boards. Any generator will do, listed or not. */
trace *generate_trace(const generator *kind, population *people, size_t count, size_t top);

#endif
