/* Headings, paragraphs and tables, written for a terminal or as Markdown. Every argument is plain
 * text: nothing that a caller passes can become markup or an escape sequence. */
#ifndef HARNESS_REPORT_DOCUMENT_H
#define HARNESS_REPORT_DOCUMENT_H

#include "harness/report/table.h"
#include "harness/report/text.h"

typedef enum { DOCUMENT_TERMINAL, DOCUMENT_MARKDOWN } document_format;

typedef struct document document;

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
/* A table without rows writes nothing. */
void document_table(document *self, const table *rows);
void document_folded_table(document *self, const char *summary, const table *rows);

#endif
