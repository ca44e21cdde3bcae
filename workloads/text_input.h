/* Users' text files, in whatever encoding they were saved. The path "-" is standard input. */
#ifndef WORKLOADS_TEXT_INPUT_H
#define WORKLOADS_TEXT_INPUT_H

#include "workloads/span.h"

/* The whole of `path` as UTF-8 without a byte-order mark, with \n as the only line end. Refuses
 * more than `max_bytes`, and files that are not text. */
GString *read_text_file(const char *path, size_t max_bytes, GError **error);

/* A file read line by line, in memory that does not grow with its size. */
typedef struct text_input text_input;

typedef struct {
    span bytes;    /* without its LF, CRLF or CR */
    size_t number; /* from 1 */
} text_line;

enum { TEXT_MAX_LINE_MIB = 64 };

text_input *text_input_open(const char *path, GError **error);
/* `bytes` must outlive the result. */
text_input *text_input_from_memory(const char *name, const void *bytes, size_t size);
void text_input_free(text_input *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(text_input, text_input_free)

/* What messages call the file. */
const char *text_input_name(const text_input *self);
/* Leaves bytes that are not UTF-8 as they are, unless a byte-order mark names the encoding. */
void text_input_keep_bytes(text_input *self);
/* Before the first line. A byte-order mark still wins. */
bool text_input_set_encoding(text_input *self, const char *encoding, GError **error);
/* The encoding, if it had to be guessed for the lines so far; or NULL. */
const char *text_input_guess(const text_input *self);

/* The next line, valid until the next call. False at the end, or with `error` set. */
bool text_input_next(text_input *self, text_line *line, GError **error);
/* Up to `count` of the coming lines (text_line), which stay unread. Valid until the next call. */
GArray *text_input_peek(text_input *self, size_t count, GError **error);

#endif
