/* The two importers, and what they share. */
#ifndef WORKLOADS_IMPORT_IMPORTERS_H
#define WORKLOADS_IMPORT_IMPORTERS_H

#include "workloads/import/import.h"
#include "workloads/plural.h"

/* `head` holds the first lines (text_line), which `input` has not yet given out. */
bool import_table(imported *into, text_input *input, const GArray *head,
                  const import_options *options, GError **error);
bool import_monitor_log(imported *into, text_input *input, const import_options *options,
                        GError **error);

void imported_note(imported *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Rows or commands that were left out for one reason. */
typedef struct {
    size_t count;
    size_t first_line;
} skipped;

static inline void skip_line(skipped *self, size_t line)
{
    if (self->count++ == 0 || line < self->first_line)
        self->first_line = line;
}

/* "Skipped 2 rows with an empty score, the first on line 7.", unless there were none. */
void imported_note_skipped(imported *self, skipped lines, const char *noun, const char *reason);

#endif
