/* A plan: everything that one `rankbench run` measures, written down before any of it starts. */
#ifndef HARNESS_PLAN_PLAN_H
#define HARNESS_PLAN_PLAN_H

#include "harness/measure/measure.h"
#include "harness/threads/threads.h"
#include "workloads/generator.h"
#include "workloads/scenario.h"

/* A block of cells, as the options of `run` spell it. NULL stands for the default. */
typedef struct {
    const char *structures, *workloads, *players; /* lists, separated by commas */
    const char *boards, *top, *capacity, *ties, *scores, *popularity, *ids;
    gboolean lowest_first, churn;
    gboolean counted, untimed, no_latency;
} selection;

typedef enum { WAY_LATENCY, WAY_TIMED, WAY_COUNTED } measuring_way;

typedef struct {
    const generator *kind; /* NULL for a scenario */
    size_t top;
    measuring_way way;
    GPtrArray *contestants;
} plan_row;

/* Rows that share a fill. */
typedef struct {
    population_spec people;
    scenario *game; /* or NULL */
    bool counted;
    GArray *rows; /* plan_row, in the order that they run */
} plan_session;

typedef struct {
    uint64_t seed;
    bool quick;
    double budget_seconds; /* 0: the usual */
    unsigned effort;       /* a multiple of the usual number of operations */
    GPtrArray *guests;     /* contestants who join every selection */
    GPtrArray *only;       /* if set, other contestants are left out */
    bool resumable;

    GPtrArray *sessions;
    thread_plan *threads; /* or NULL */
} plan;

plan *plan_new(uint64_t seed, GPtrArray *guests);
void plan_free(plan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plan, plan_free)

/* Each refuses unknown names, bad numbers and sizes that do not fit in memory. */
bool plan_add(plan *self, const selection *cells, GError **error);
bool plan_add_suite(plan *self, const char *name, GError **error);
bool plan_add_threads(plan *self, const selection *cells, thread_request request, GError **error);

typedef struct {
    const char *name;
    const char *summary;
    const selection *blocks; /* ended by one without workloads */
    unsigned effort;
    bool has_threads;
    bool is_reference; /* also holds every other suite, and resumes */
} suite;

/* Ended by one without a name. The first is the default. */
extern const suite suites[];

/* Starts the servers that the plan needs. */
bool plan_prepare(const plan *self, GError **error);
bool plan_counts(const plan *self);
/* Measures until the end or Ctrl-C, and sets into->complete. A resumable plan keeps a checkpoint in
 * `folder`, and goes on from one that the same program left for the same plan. */
void plan_run(const plan *self, const char *folder, results *into);
void plan_forget_checkpoint(const plan *self, const char *folder);

/* For the plan's own files: */

plan_session *plan_session_for(plan *self, const population_spec *people, bool counted,
                               const generator *kind);
plan_session *plan_session_of_scenario(plan *self, scenario *game, bool counted);
void plan_session_add(plan_session *self, plan_row row);

/* A plan runs in stages: the instruction counts, each timed session, and the threads. */
size_t plan_stages(const plan *self);
double plan_stage_seconds(const plan *self, size_t stage);
/* Returns false after Ctrl-C. */
bool plan_run_stage(const plan *self, size_t stage, results *into);
/* The same for two plans only if they measure the same things. Free it. */
char *plan_digest(const plan *self);

#endif
