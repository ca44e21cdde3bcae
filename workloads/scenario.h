/* A scenario: a game's use of its boards, described in a short INI file. */
#ifndef WORKLOADS_SCENARIO_H
#define WORKLOADS_SCENARIO_H

#include "workloads/population.h"

/* What a player does. Most take one call. */
typedef enum {
    ACTION_SUBMIT,
    ACTION_SUBMIT_THEN_RANK,
    ACTION_REMOVE,
    ACTION_REMOVE_TOP,
    ACTION_TOP,
    ACTION_RANK,
    ACTION_AROUND,
    ACTION_PAGE,
    ACTION_SCORE,
    ACTION_COUNT_BETTER,
    ACTION_FRIENDS,
    ACTIONS
} scenario_action;

/* Where in its range a drawn score falls. */
typedef enum { CURVE_FLAT, CURVE_BELL, CURVE_LONG_TAIL } score_curve;

typedef struct {
    int64_t least, most; /* both 0: not given */
} score_span;

enum {
    MAX_ENTRIES_A_READ = 1000 * 1000,
    MAX_FRIENDS = 10 * 1000,
    MAX_ATTEMPTS = 100,
};

typedef struct {
    char *name;
    char *summary;
    size_t players; /* on each board */
    size_t boards;
    board_rules rules;
    bool is_season; /* the boards start empty, fill up and are reset */
    popularity_shape popularity;
    id_shape ids;

    lb_mode mode;
    score_shape scores;
    score_curve curve; /* these two shape SCORES_UNIFORM */
    score_span range;
    score_span step; /* if given, a submit moves the player's score by this much */
    size_t attempts; /* in LB_BEST, a player starts with the best of this many */

    double shares[ACTIONS]; /* in any unit */
    size_t top_entries, page_entries, neighbours, friend_count;

    /* What `choose` must meet. 0: no such need. */
    double actions_per_second, bytes, p99_ns;
    size_t threads;
} scenario;

/* As users spell them, in each enum's order, and ended by NULL. */
extern const char *const action_names[];
extern const char *const write_mode_names[];

/* Every setting at its default, with no players and no mix. */
scenario *scenario_new(const char *name);
void scenario_free(scenario *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(scenario, scenario_free)

/* The shipped scenarios, ended by NULL, and their files' text (NULL: no such scenario). */
const char *const *scenario_names(void);
const char *scenario_text(const char *name);

/* Whether this is a shipped scenario's name, or looks like a file. */
bool is_scenario(const char *name_or_path);
scenario *scenario_load(const char *name_or_path, GError **error);
/* Gives one key its value, as a line of a file would. `what` opens the error. */
bool scenario_set(scenario *self, const char *key, const char *value, const char *what,
                  GError **error);
/* Refuses settings that do not go together. Call it again after changing any. */
bool scenario_check(const scenario *self, GError **error);

/* How many entries it reads, when it only ever reads the top of a larger board; otherwise 0. */
size_t scenario_top_only(const scenario *self);
/* Whether a player can lose their place otherwise than by being overtaken. */
bool scenario_can_lose_the_top(const scenario *self);
double scenario_total_share(const scenario *self);
/* The mean over its mix. */
double scenario_calls_an_action(const scenario *self);
size_t scenario_calls(const scenario *self, scenario_action action);

/* About how many operations its trace holds, beside the fill. */
size_t scenario_length(const scenario *self);
/* A season's trace has no fill, and means something only when it is replayed whole. */
trace *scenario_trace(const scenario *self, uint64_t seed);

#endif
