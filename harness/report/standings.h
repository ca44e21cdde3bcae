/* The final board of an imported file, as CSV. */
#ifndef HARNESS_REPORT_STANDINGS_H
#define HARNESS_REPORT_STANDINGS_H

#include "workloads/import/outcome.h"

#include <stdio.h>

/* Unless `exact_names`, a name that a spreadsheet would run gets an apostrophe in front, and a
 * terminal is shown control characters as \xhh. Returns how many names got the apostrophe. */
size_t standings_print(const imported *source, const trace_outcome *outcome, bool exact_names,
                       FILE *stream);

#endif
