/* A history: one run a line, in a file that only grows. */
#ifndef HARNESS_RESULTS_HISTORY_H
#define HARNESS_RESULTS_HISTORY_H

#include "harness/results/results.h"

/* Creates the file and its folder if need be. Writers take turns, and one that fails leaves the
 * file as it was. Counts by function are left out: they are most of a run's size. */
bool history_append(const char *path, const results *run, GError **error);

/* Takes over `run`. Returns false to stop reading. */
typedef bool history_visitor(results *run, void *context);

/* Visits the runs, oldest first. A line that a crash cut short is skipped, with a message on
 * standard error. */
bool history_read(const char *path, history_visitor *visit, void *context, GError **error);

#endif
