/* Users' text files, in whatever encoding they were saved. */
#ifndef WORKLOADS_TEXT_INPUT_H
#define WORKLOADS_TEXT_INPUT_H

#include <glib.h>

/* The whole of `path` ("-" is standard input) as UTF-8 without a byte-order mark. Refuses more
 * than `max_bytes`, and files that are not text. */
GString *read_text_file(const char *path, size_t max_bytes, GError **error);

#endif
