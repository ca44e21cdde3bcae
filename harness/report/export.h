/* Results in other tools' formats. Each returns the whole file, to be freed. */
#ifndef HARNESS_REPORT_EXPORT_H
#define HARNESS_REPORT_EXPORT_H

#include "harness/results/results.h"

/* A row a cell, with its status. */
char *export_csv(const results *run, GError **error);
/* A row a sample and one for their median, for each timed cell. Fails if there is none. */
char *export_google_benchmark(const results *run, GError **error);
/* github-action-benchmark's customSmallerIsBetter: an entry a figure. Fails if there is none. */
char *export_github_action(const results *run, GError **error);

#endif
