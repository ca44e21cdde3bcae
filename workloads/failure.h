/* How rankbench's functions fail: they return false or NULL, with one line for the user. */
#ifndef WORKLOADS_FAILURE_H
#define WORKLOADS_FAILURE_H

#include <glib.h>
#include <stdbool.h>

/* Sets `error` to a line such as "scores.csv:12: 'DNF' is not a number", and returns false. */
bool fail_with(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
