/* A table's scores. What 1,234 means, and how many decimals to keep, is known only once the whole
 * column has been read. */
#ifndef WORKLOADS_IMPORT_SCORE_COLUMN_H
#define WORKLOADS_IMPORT_SCORE_COLUMN_H

#include "workloads/import/import.h"

typedef struct score_column score_column;

typedef enum {
    SCORE_TAKEN,
    SCORE_NOT_A_NUMBER,
    SCORE_FAILED /* the column cannot be read, and the error is set */
} score_verdict;

/* Whether the cell is a number or a time, with either decimal mark. */
bool is_score(span cell);

score_column *score_column_new(const char *file, char separator, const import_options *options);
void score_column_free(score_column *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(score_column, score_column_free)

/* Each cell that is taken gives the `value` of the next operation, for now without its scale. */
score_verdict score_column_add(score_column *self, span cell, size_t line, int64_t *value,
                               GError **error);
/* Brings those values to one scale. */
bool score_column_finish(score_column *self, imported *into, GError **error);
size_t score_column_line(const score_column *self, size_t index);

#endif
