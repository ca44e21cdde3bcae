/* Bytes that belong to something else. They are not terminated, and may include NUL. */
#ifndef WORKLOADS_SPAN_H
#define WORKLOADS_SPAN_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *text;
    size_t length;
} span;

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static inline span span_of_string(const GString *string)
{
    return (span){string->str, string->len};
}

static inline void span_append(GString *string, span bytes)
{
    g_string_append_len(string, bytes.text, (gssize)bytes.length);
}

/* Whether it is `word`, in any letter case. */
static inline bool span_is(span self, const char *word)
{
    return self.length == strlen(word) && g_ascii_strncasecmp(self.text, word, self.length) == 0;
}

/* Drops `character` from the start, if it is there. */
static inline bool span_take(span *self, char character)
{
    if (self->length == 0 || *self->text != character)
        return false;
    *self = (span){self->text + 1, self->length - 1};
    return true;
}

/* By unsigned bytes, a prefix first. */
int span_compare(span a, span b);
span span_trim(span self);
bool span_is_ascii(span self);

/* Appends valid UTF-8, with \xhh for the bytes of control characters and of broken sequences. */
void span_append_visible(GString *string, span bytes);

/* The start of a user's text, in that form, for a message. */
typedef struct {
    char text[80];
} excerpt_text;

excerpt_text excerpt(span bytes);

#endif
