/* The players of a generated workload: their ids, how often each plays, and what they score. */
#ifndef WORKLOADS_POPULATION_H
#define WORKLOADS_POPULATION_H

#include "workloads/random.h"
#include "workloads/trace.h"

typedef enum {
    SCORES_UNIFORM, /* over SCORE_GAP values a player */
    SCORES_EQUAL,
    SCORES_DISTINCT_100,
    SCORES_RISING, /* each score is the highest so far */
    SCORES_FALLING
} score_shape;

typedef enum { POPULARITY_UNIFORM, POPULARITY_ZIPF } popularity_shape;

typedef enum {
    IDS_RANDOM,
    IDS_SEQUENTIAL,
    IDS_SHIFTED /* multiples of 2^32 */
} id_shape;

/* As users spell them, in each enum's order, and ended by NULL. */
extern const char *const score_shape_names[];
extern const char *const popularity_shape_names[];
extern const char *const id_shape_names[];
extern const char *const tie_rule_names[];

enum { SCORE_GAP = 100, MAX_PLAYERS = 500 * 1000 * 1000 /* on all boards together */ };

typedef struct {
    size_t players; /* on each board; at least 1 */
    size_t boards;  /* at least 1 */
    board_rules rules;
    score_shape scores;
    popularity_shape popularity;
    id_shape ids;
    bool churn; /* the fill goes on until half of the players have left and been replaced, twice */
    uint64_t seed;
} population_spec;

/* YCSB's Zipf generator with its skew of 0.99. */
typedef struct {
    double items, zeta, eta;
} zipf_curve;

/* A seat is a number below players * boards. It holds one player at a time. */
typedef struct {
    population_spec spec;
    size_t seats;
    random_stream random;
    zipf_curve zipf;
    uint32_t *serials; /* by seat: the number of its player, in order of arrival */
    int64_t *scores;   /* by seat: the last score given */
    uint32_t arrivals;
    int64_t scores_drawn;
    GArray *fill; /* trace_op: every player's first score, in an order unrelated to uniform ones */
} population;

population *population_new(const population_spec *spec);
population *population_copy(const population *self);
void population_free(population *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(population, population_free)

/* A trace with the population's rules and fill, and no operations yet. */
trace *population_trace(const population *self, const char *name);

/* A seat, by popularity. */
size_t population_pick(population *self);
/* The id of the player who arrived as number `serial`. No two are alike. */
uint64_t population_id(const population *self, uint32_t serial);
/* An operation by the seat's player on the seat's board, with no value yet. */
trace_op population_op(const population *self, size_t seat, op_kind kind);
/* A score of the population's shape. */
int64_t population_draw_score(population *self);
/* Sets the seat's player to a drawn score, which differs from the last where the shape allows. */
trace_op population_set(population *self, size_t seat);
/* Gives the seat to a new player, and returns the write that enters it. */
trace_op population_replace(population *self, size_t seat);

/* `count` different seats (uint32_t), in random order. Free them. */
uint32_t *population_shuffle(population *self, size_t count);

#endif
