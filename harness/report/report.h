/* What people read: the terminal summary, REPORT.md, report.html and the plots. */
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include "harness/results/results.h"

/* Far above what the longest run has. */
enum { REPORT_MOST_GRID_ENTRIES = 500000, REPORT_MOST_SHARED_CELLS = 10000 };

/* Refuses results from a file whose tables would pass those limits. */
bool report_check_size(const results *run, GError **error);

/* The complexity table, the ratio grid and whatever else the cells allow. Free it. */
char *report_summary(const results *run);

/* The text of REPORT.md, which links to plots in `plot_folder`. Free it. */
char *report_markdown(const results *run, const char *plot_folder);

/* Writes REPORT.md, report.html and plots/ into `folder`, which it creates. Without gnuplot it
 * says so on standard error and writes the rest. */
bool report_write(const results *run, const char *folder, GError **error);

#endif
