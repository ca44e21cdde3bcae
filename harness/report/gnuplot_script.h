/* A chart in gnuplot's language. */
#ifndef HARNESS_REPORT_GNUPLOT_SCRIPT_H
#define HARNESS_REPORT_GNUPLOT_SCRIPT_H

#include "harness/report/chart.h"

/* A script that holds its data, and draws into the file `output` or, with NULL, to standard
 * output. NULL unless `format` is svg, png or pdf. Free it. */
char *gnuplot_script(const chart *drawn, const char *format, const char *output);

#endif
