/* Headings, paragraphs and tables, written for a terminal or as Markdown. Every argument is plain
 * text: nothing that a caller passes can become markup or an escape sequence. */
#ifndef HARNESS_REPORT_DOCUMENT_H
#define HARNESS_REPORT_DOCUMENT_H

#include <glib.h>

enum { TERMINAL_COLUMNS = 100 };

typedef enum { DOCUMENT_TERMINAL, DOCUMENT_MARKDOWN } document_format;

typedef struct document document;
typedef struct table table;

/* Valid UTF-8 on one line, with control characters replaced. Free it. */
char *printable(const char *text);

document *document_new(document_format format);
void document_free(document *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(document, document_free)

/* What has been written so far. It belongs to the document. */
const char *document_text(const document *self);

void document_heading(document *self, unsigned level, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Wrapped on a terminal. */
void document_paragraph(document *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A list item that opens with `lead` in bold. `lead` may be NULL. */
void document_item(document *self, const char *lead, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Lines that are kept as they are. */
void document_code(document *self, const char *language, const char *lines);
/* Left out on a terminal. */
void document_image(document *self, const char *path, const char *description);
/* In Markdown, what lies between these two is hidden until the reader opens it. */
void document_fold(document *self, const char *summary);
void document_unfold(document *self);
/* A table without rows writes nothing. On a terminal, one that is too wide is cut into several
 * that repeat the first column, and a last column of text is wrapped. */
void document_table(document *self, const table *rows);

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

#endif
