/* Lines -> rows of cells, through libcsv. */
#ifndef WORKLOADS_IMPORT_CSV_ROWS_H
#define WORKLOADS_IMPORT_CSV_ROWS_H

#include "workloads/text_input.h"

#include <csv.h>
#include <stdint.h>

enum { CSV_MAX_ROW_MIB = 1 };

typedef enum {
    ROW_READY,
    ROW_BLANK,
    ROW_OPEN, /* a quoted cell goes on in the next line */
    ROW_BAD_QUOTE,
    ROW_TOO_LONG
} row_state;

typedef struct {
    size_t line;  /* on which the row starts */
    size_t cells; /* those that are empty included */
    size_t width; /* up to the last that is not empty */

    struct csv_parser parser;
    bool is_open;
    size_t bytes;
    size_t room;    /* in each of the next two */
    char *text;     /* the cells, one after another */
    uint32_t *ends; /* where each ends in `text`, after a first 0 */
} csv_rows;

csv_rows *csv_rows_new(char separator);
void csv_rows_free(csv_rows *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(csv_rows, csv_rows_free)

/* After ROW_BAD_QUOTE or ROW_TOO_LONG it takes no more lines. */
row_state csv_rows_feed(csv_rows *self, const text_line *line);

/* Without the spaces around it, unless they are inside quotes. Empty past the end of the row. */
static inline span csv_rows_cell(const csv_rows *self, size_t column)
{
    if (column >= self->cells)
        return span_of("");
    return (span){self->text + self->ends[column], self->ends[column + 1] - self->ends[column]};
}

#endif
