/* Counts, sizes, durations and choices, as people type them and read them. */
#ifndef WORKLOADS_QUANTITY_H
#define WORKLOADS_QUANTITY_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* `what` names the option or key in the error. None is negative; any other limit is the caller's.
 * Units are read in any case. Sizes count in thousands, and in 1,024s with an "i". */
bool parse_count(const char *what, const char *text, uint64_t *count, GError **error);   /* 1.5M */
bool parse_bytes(const char *what, const char *text, uint64_t *bytes, GError **error);   /* 64MiB */
bool parse_duration(const char *what, const char *text, double *ns, GError **error);     /* 50us */
bool parse_percent(const char *what, const char *text, double *percent, GError **error); /* 2.5% */
bool parse_rate(const char *what, const char *text, double *per_second, GError **error); /* 5k/s */

/* A word as it is listed: "Highest_First" is "highest-first". Free it. */
char *plain_spelling(const char *text);
/* The index of its plain spelling in `names`, which NULL ends. */
bool parse_choice(const char *what, const char *text, const char *const *names, unsigned *choice,
                  GError **error);

/* Returned by value, so that format_count(n).text can stand in a printf call. */
typedef struct {
    char text[32];
} short_text;

/* Each rounds to three significant digits. */
short_text format_count(double count); /* 100k, 1.5M */
short_text format_bytes(double bytes); /* 31.5 MB */
short_text format_duration(double ns); /* 182 ns, 1.24 ms */

#endif
