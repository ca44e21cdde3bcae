/* Rows and columns of plain text. */
#ifndef HARNESS_REPORT_TABLE_H
#define HARNESS_REPORT_TABLE_H

#include <glib.h>

enum { TERMINAL_COLUMNS = 100 };

typedef struct table table;

/* Takes the columns' titles and then NULL. A title that starts with '>' aligns to the right. */
table *table_new(const char *title, ...) G_GNUC_NULL_TERMINATED;
void table_free(table *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_free)

/* Another column, aligned to the right. Only before the first entry. */
void table_add_column(table *self, const char *title);
/* The next entry, row by row. */
void table_add(table *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Shows the last entry in bold, in Markdown. */
void table_stress(table *self);
size_t table_rows(const table *self);

/* Both leave out a column whose entries are all empty. */
void table_write_markdown(const table *self, GString *out);
/* A table that is too wide is cut into several that repeat the first column, and a last column of
 * text is wrapped. */
void table_write_terminal(const table *self, GString *out);

#endif
