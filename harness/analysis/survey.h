/* A run's cells, sorted into the contests in which structures met. */
#ifndef HARNESS_ANALYSIS_SURVEY_H
#define HARNESS_ANALYSIS_SURVEY_H

#include "harness/results/results.h"

#define DEFAULT_STRUCTURE "btree"

/* Where a run has many sizes, tables show this one. */
enum { HEADLINE_PLAYERS = 1000000 };

typedef enum {
    ROLE_LIBRARY = 1,
    ROLE_PLUGIN = 2,
    ROLE_STUDY = 4,
    ROLE_PEER = 8,
    ROLE_BROKEN = 16, /* in place of its own, once it was wrong or crashed anywhere in the run */
    ROLE_BASELINE = 32,
    ROLES_USABLE = ROLE_LIBRARY | ROLE_PLUGIN, /* what a game can run behind the API */
    ROLES_COMPETING = ROLE_BASELINE - 1
} structure_role;

/* A workload with one set of parameters. */
typedef struct {
    const char *workload;
    char *variant; /* its parameters, as "capacity=10 top=10"; "" for the defaults */
    char *title;
    bool is_scenario;
    GPtrArray *contests; /* contest, from the smallest board up */
} task;

/* A task at one size. */
typedef struct {
    const task *task;
    size_t players;
    char *title;
    GPtrArray *cells;  /* cell, in the order of the survey's structures */
    GPtrArray *broken; /* the survey's */
} contest;

typedef struct {
    const results *run;
    const char *ties;      /* the tie rule that variants leave unsaid */
    GPtrArray *structures; /* char *: the library's first */
    GPtrArray *broken;     /* char *: those with a wrong or crashed cell */
    unsigned broken_cells;
    GPtrArray *tasks;  /* task: of unshared boards */
    GPtrArray *shared; /* cell: of boards that threads share */
    GHashTable *index; /* tasks by workload and variant */
} survey;

/* `run` must outlive it. */
survey *survey_new(const results *run);
void survey_free(survey *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(survey, survey_free)

structure_role role_of(const char *structure);
bool cell_is_shared(const cell *self);
bool cell_is_scenario(const cell *self);
/* The calls a second that it was held to, or 0. A paced cell says nothing of throughput. */
double cell_pace(const cell *self);
/* A cell's parameters as a task's variant. Free it. */
char *survey_variant(const survey *self, const cell *of);
/* NAN unless the cell is ok and has that figure. */
double cell_figure(const cell *self, metric which);
double cell_detail(const cell *self, const char *key);
/* How many times as long `slower` takes as `faster`; NAN unless both have a time. */
double time_ratio(const cell *slower, const cell *faster);

/* Each of these takes NULL, and gives NULL for what the run does not have. */
const task *survey_task(const survey *self, const char *workload, const char *variant);
const contest *task_contest(const task *self, size_t players);
const cell *contest_cell(const contest *self, const char *structure);
const cell *survey_cell(const survey *self, const char *structure, const char *workload,
                        const char *variant, size_t players);
/* Whether the structure of one of the contest's cells has one of those roles in this run. */
bool contest_admits(const contest *self, const cell *entered, structure_role roles);
/* The cell with the least of that figure, among structures in those roles. */
const cell *contest_best(const contest *self, metric which, structure_role roles);
/* The contest that stands for a task: at the headline size, or else the largest with that figure.
 */
const contest *task_headline(const task *self, metric which);
const contest *task_headline_among(const task *self, metric which, structure_role roles);

/* The fastest cell among those roles and all that tie with it. Free the array. */
GPtrArray *contest_winners(const contest *self, structure_role roles);
/* Every contest, task by task. Free the array. */
GPtrArray *survey_contests(const survey *self);
/* The tasks that most structures were timed on. Free the array. */
GPtrArray *survey_main_tasks(const survey *self);

#endif
