/* Markdown as one web page that needs no other file. */
#ifndef HARNESS_REPORT_HTML_H
#define HARNESS_REPORT_HTML_H

#include <glib.h>

/* `markdown` comes from a document, so its markup is trusted. The SVG files that it shows are read
 * from beneath `folder` and embedded. Free the result. */
char *html_page(const char *title, const char *markdown, const char *folder, GError **error);

#endif
