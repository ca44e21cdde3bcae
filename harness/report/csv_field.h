/* Users' text in a CSV file that someone may open in a spreadsheet. */
#ifndef HARNESS_REPORT_CSV_FIELD_H
#define HARNESS_REPORT_CSV_FIELD_H

#include <glib.h>
#include <stdbool.h>

/* Appends `text` as one field, quoted only where it must be. Text that a spreadsheet would run as
 * a formula gets an apostrophe in front; a plain negative number does not. */
void csv_append_field(GString *line, const char *text);

/* Its two halves. A NUL must follow the `length` bytes, which may hold others. */
bool csv_is_formula(const char *text);
void csv_append_exactly(GString *line, const char *text, size_t length);

#endif
