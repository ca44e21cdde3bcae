/* A chart as data, and its drawing by gnuplot. Every string is plain text. */
#ifndef HARNESS_REPORT_CHART_H
#define HARNESS_REPORT_CHART_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    AXIS_LOG,      /* 10, 1k, 1M */
    AXIS_LOG_TIME, /* values in ns: 10 ns, 1 ms */
    AXIS_LINEAR,
    AXIS_NAMED /* x only: 0, 1, 2 and so on, named by chart_add_name() */
} axis_scale;

static inline bool axis_is_logarithmic(axis_scale scale)
{
    return scale == AXIS_LOG || scale == AXIS_LOG_TIME;
}

typedef struct {
    double x, y;
    double low, high; /* the spread of y; both 0 for none */
} chart_point;

typedef struct {
    char *title;
    char *structure;  /* picks the colour and the marker */
    unsigned variant; /* picks the dashes; at first, how many series its structure had */
    GArray *points;   /* chart_point, joined in this order */
    GArray *ringed;   /* chart_point: drawn with a ring round it */
} chart_series;

typedef struct {
    char *title;
    char *x_label, *y_label;
    axis_scale x_scale, y_scale;
    bool scatter;           /* markers without lines */
    const char *ring_title; /* what a ring means, for the key */
    GPtrArray *names;       /* char *, for AXIS_NAMED */
    GPtrArray *series;      /* chart_series */
} chart;

chart *chart_new(const char *title, const char *x_label, axis_scale x_scale, const char *y_label,
                 axis_scale y_scale);
void chart_free(chart *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(chart, chart_free)

/* Names the next place on an AXIS_NAMED and returns its x. Where names would overlap, only some
 * are shown. */
double chart_add_name(chart *self, const char *name);
/* Adds a point to the series called `title`, which its first point creates. A point that the axes
 * cannot show is left out, and NULL returned. */
chart_series *chart_add(chart *self, const char *title, const char *structure, chart_point point);
/* Rings the last point of `series`, which may be NULL. */
void chart_ring(chart_series *series);

bool gnuplot_is_installed(void);
/* Writes SVG, PNG or PDF, by the ending of `path`, whole or not at all. With `keep_script` it also
 * writes the script with its data, as `path` with the ending .gp. An empty chart is an error. */
bool chart_save(const chart *self, const char *path, bool keep_script, GError **error);

#endif
