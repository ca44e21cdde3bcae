/* Text that stays text, wherever it is written. Free what these return. */
#ifndef HARNESS_REPORT_TEXT_H
#define HARNESS_REPORT_TEXT_H

#include <glib.h>

/* Valid UTF-8 on one line, with control characters replaced. */
char *printable(const char *text);
char *markdown_escape(const char *text);
/* A gnuplot string, with its quotes. */
char *gnuplot_quote(const char *text);

/* The rest take printable text. */

/* The columns that it takes on a terminal. */
size_t text_width(const char *text);
/* At most `most` characters, with an ellipsis in place of the middle. */
char *text_shorten(const char *text, size_t most);
/* Appends to a line that has reached column `indent`, and indents further lines as far. */
void text_append_wrapped(GString *out, const char *text, size_t indent, size_t columns);

/* The text of a printf-like function's arguments, made by `escape`. */
char *text_vformat(char *(*escape)(const char *), const char *format, va_list arguments)
    G_GNUC_PRINTF(2, 0);

#endif
