/* What `rankbench compare` prints. */
#ifndef HARNESS_REPORT_COMPARISON_REPORT_H
#define HARNESS_REPORT_COMPARISON_REPORT_H

#include "harness/analysis/comparison.h"
#include "harness/report/document.h"
#include "workloads/quantity.h"

/* The verdict, then the failures, the improvements and the advice. */
void write_comparison(document *page, const comparison *found);

/* Four entries: the figure's name, its old and new value, and the change. */
void table_add_move(table *rows, metric which, double before, double after);
short_text format_change(double ratio); /* +22.2% */

#endif
