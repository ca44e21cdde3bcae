/* Where a table's players and scores are, judged from its first lines. */
#ifndef WORKLOADS_IMPORT_TABLE_LAYOUT_H
#define WORKLOADS_IMPORT_TABLE_LAYOUT_H

#include "workloads/import/import.h"

typedef struct {
    size_t index;
    excerpt_text title; /* its header, or else its number */
} table_column;

typedef struct {
    char separator;
    size_t first_line; /* of the header, or of the first row when there is none */
    size_t width;      /* the cells in that row */
    table_column player;
    table_column score;
} table_layout;

/* `head` is an array of text_line. */
bool table_layout_find(const char *file, const GArray *head, const import_options *options,
                       table_layout *layout, GError **error);

#endif
