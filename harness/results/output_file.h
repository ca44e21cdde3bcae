/* The files and folders that commands write. */
#ifndef HARNESS_RESULTS_OUTPUT_FILE_H
#define HARNESS_RESULTS_OUTPUT_FILE_H

#include <glib.h>
#include <stdbool.h>

/* With its parents, unless it is there. */
bool make_folder(const char *path, GError **error);
/* Replaces the file whole or not at all. A `length` of -1 takes the text up to its NUL. */
bool write_whole_file(const char *path, const char *bytes, gssize length, GError **error);

#endif
