/* Figures and lists as they stand in a sentence. */
#ifndef HARNESS_ANALYSIS_WORDING_H
#define HARNESS_ANALYSIS_WORDING_H

#include "harness/results/results.h"
#include "workloads/plural.h"
#include "workloads/quantity.h"

short_text format_players(size_t players);            /* 100k */
short_text format_sizes(size_t least, size_t most);   /* 100 to 1M */
short_text format_ratio(double ratio);                /* 1/300, 2.85x, 4,500x */
short_text format_figure(metric which, double value); /* 182 ns, 31.5 B, 1.2k */
/* A cell's figure; its status when it is not ok; "" when there is none. */
short_text format_cell(const cell *self, metric which);
/* Operations a second, for a cell that has a time. */
double cell_rate(const cell *self);

/* A list of strings that it owns. */
GPtrArray *words_new(void);
/* Adds a phrase, unless the list has it. */
void words_add(GPtrArray *words, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* For g_ptr_array_sort(). */
int words_compare(gconstpointer a, gconstpointer b);
/* "a, b and c". Free it. */
char *words_list(const GPtrArray *words);
/* Free it. */
char *words_join(const GPtrArray *words, const char *separator);
/* Whether `name` is in `chosen`, which ends with NULL. Without a list, every name is. */
bool name_is_chosen(char **chosen, const char *name);
/* The structures of these cells, as a list. Free it. */
char *structure_list(const GPtrArray *cells);

#endif
