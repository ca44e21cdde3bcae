/* Measuring boards that several threads call at once. */
#ifndef HARNESS_THREADS_THREADS_H
#define HARNESS_THREADS_THREADS_H

#include "harness/measure/measure.h"

enum { MOST_THREADS = 1024, SHARING_MODES = LB_CONCURRENT + 1 };

/* By lb_sharing, as in a cell and after --sharing. */
extern const char *const sharing_names[SHARING_MODES];

typedef struct {
    lb_sharing sharing; /* LB_UNSHARED takes one thread */
    unsigned threads;
    double rate;    /* above 0: calls a second over all threads, each timed from when it was due */
    double seconds; /* of calls; the fill and the check come on top */
} shared_options;

typedef struct {
    const contestant *who;
    shared_options options;
} shared_entry;

/* Appends a cell with throughput and latency for each entry. The trace's operations are dealt out
 * to the threads, which repeat them until the time is up. Each entry has a child process, they take
 * turns, and their final states are checked against the model. Returns false after Ctrl-C. */
bool measure_shared(const trace *workload, const shared_entry *entries, size_t count,
                    results *into);

/* The cell that measure_shared() would append, with nothing measured yet. */
cell *shared_cell_new(const trace *workload, const contestant *who, const shared_options *options);

/* About how long one entry takes with this many players on all boards. */
double shared_cell_seconds(size_t players, double seconds);
/* Whether threads call it directly, whatever the sharing mode. */
bool shares_itself(const contestant *who);

/* What `rankbench run` was asked for. NULL or 0 stands for an option that was not given. */
typedef struct {
    const char *sharing; /* these three as they were typed */
    const char *threads;
    const char *rate;
    const GPtrArray *contestants; /* const contestant * */
    const char *workloads;        /* names, separated by commas */
    const GArray *players;        /* size_t */
    board_rules rules;
    uint64_t seed;
    bool is_reference; /* the long run */
} thread_request;

typedef struct thread_plan thread_plan;

/* Refuses a bad request at once, before anything is measured. */
thread_plan *thread_plan_new(const thread_request *request, GError **error);
void thread_plan_free(thread_plan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(thread_plan, thread_plan_free)

/* About how long it takes. */
double thread_plan_seconds(const thread_plan *self);
/* Measures the cells that `into` lacks. Returns false after Ctrl-C, with finished cells kept. */
bool thread_plan_run(const thread_plan *self, results *into);

#endif
