/* Any figure of one or two runs, as a chart. */
#ifndef HARNESS_REPORT_PLOT_H
#define HARNESS_REPORT_PLOT_H

#include "harness/report/chart.h"
#include "harness/results/results.h"

enum { PLOT_MOST_RUNS = 2, PLOT_MOST_LINES = 40 };

typedef enum { OVER_WHATEVER_VARIES, OVER_PLAYERS, OVER_THREADS, OVER_WORKLOADS } plot_axis;

typedef struct {
    const results *runs[PLOT_MOST_RUNS]; /* the second may be NULL */
    const char *run_names[PLOT_MOST_RUNS];
    /* Each of these lists ends with NULL, or is NULL for no restriction. */
    char **structures;
    char **workloads;
    char **parameters; /* "scores=rising" */
    size_t players;    /* 0: any */
    metric which;
    plot_axis over;
} plot_request;

/* The error says which part of the request matched no cell. */
chart *plot_results(const plot_request *request, GError **error);

#endif
