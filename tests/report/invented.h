/* Runs whose figures are invented, so that the right analysis is known. */
#ifndef TESTS_REPORT_INVENTED_H
#define TESTS_REPORT_INVENTED_H

#include "harness/results/results.h"
#include "tests/support/testing.h"

static inline results *empty_run(void)
{
    results *run = results_new();
    run->complete = true;
    json_object_set_new(run->machine, "cores", json_integer(2));
    return run;
}

/* A time of 0 leaves the cell untimed. */
static inline cell *add_cell(results *run, const char *structure, const char *workload,
                             size_t players, double ns)
{
    cell *added = cell_new(structure, workload, players);
    json_object_set_new(added->parameters, "ties", json_string("player"));
    if (ns > 0)
        cell_add_samples(added, (const double[]){ns * 0.99, ns, ns * 1.01}, 3);
    g_ptr_array_add(run->cells, added);
    return added;
}

static inline cell *with(cell *self, const char *key, json_t *value)
{
    json_object_set_new(self->parameters, key, value);
    return self;
}

static inline cell *add_shared(results *run, const char *structure, const char *sharing,
                               const char *workload, unsigned threads, double ns)
{
    cell *added = add_cell(run, structure, workload, 100000, ns);
    g_free(added->sharing);
    added->sharing = g_strdup(sharing);
    added->threads = threads;
    return added;
}

static inline double flat(double size)
{
    (void)size;
    return 80;
}

static inline double logarithmic(double size)
{
    return 200 + 5 * log2(size);
}

static inline double linear(double size)
{
    return 50 + 3 * size;
}

static inline double sorting(double size)
{
    return 500 + 4 * size * log2(size);
}

/* Counted and timed from 100 to 100,000 players. `key` may be NULL. */
static inline void add_curve_with(results *run, const char *structure, const char *workload,
                                  double (*cost)(double), const char *key, json_t *value)
{
    for (size_t players = 100; players <= 100000; players *= 10) {
        cell *added = add_cell(run, structure, workload, players, cost((double)players));
        added->metrics[METRIC_INSTRUCTIONS] = cost((double)players);
        if (key)
            with(added, key, json_incref(value));
    }
    json_decref(value);
}

static inline void add_curve(results *run, const char *structure, const char *workload,
                             double (*cost)(double))
{
    add_curve_with(run, structure, workload, cost, NULL, NULL);
}

#endif
