/* What `rankbench history` prints and draws. */
#ifndef HARNESS_REPORT_TREND_REPORT_H
#define HARNESS_REPORT_TREND_REPORT_H

#include "harness/analysis/trends.h"
#include "harness/report/chart.h"
#include "harness/report/document.h"

/* The commits, the steps, and the figures that moved furthest from first to latest. */
void write_trends(document *page, const trends *history);

/* The series of one metric that moved furthest, with their steps ringed. Where several metrics are
 * loaded: instructions, or failing that the metric of the first series. */
chart *trends_chart(const trends *history);

#endif
