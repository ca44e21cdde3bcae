/* Cells as the points of a chart. */
#ifndef HARNESS_REPORT_CELL_CHART_H
#define HARNESS_REPORT_CELL_CHART_H

#include "harness/report/chart.h"
#include "harness/results/results.h"

/* An empty chart with that figure on a logarithmic y axis. */
chart *metric_chart(const char *title, const char *x_label, axis_scale x_scale, metric which);
/* The cell's figure at `x`, with its spread if it is a time. No chart shows it if there is none. */
chart_point cell_point(const cell *self, double x, metric which);

#endif
