#include "workloads/import/monitor_line.h"

monitor_line *monitor_line_new(void)
{
    monitor_line *self = g_new(monitor_line, 1);
    *self = (monitor_line){.storage = g_array_new(FALSE, FALSE, sizeof(span)),
                           .text = g_string_new(NULL),
                           .unwrapped = g_string_new(NULL)};
    return self;
}

void monitor_line_free(monitor_line *self)
{
    g_array_unref(self->storage);
    g_string_free(self->text, TRUE);
    g_string_free(self->unwrapped, TRUE);
    g_free(self);
}

static void skip(span *rest, size_t length)
{
    *rest = (span){rest->text + length, rest->length - length};
}

/* What follows a backslash. */
static bool take_escape(span *rest, GString *into)
{
    static const char letters[] = "\\\"nrtab", meanings[] = "\\\"\n\r\t\a\b";
    for (size_t i = 0; letters[i]; i++) {
        if (span_take(rest, letters[i])) {
            g_string_append_c(into, meanings[i]);
            return true;
        }
    }
    if (!span_take(rest, 'x') || rest->length < 2)
        return false;
    int high = g_ascii_xdigit_value(rest->text[0]), low = g_ascii_xdigit_value(rest->text[1]);
    g_string_append_c(into, (char)(high * 16 + low));
    skip(rest, 2);
    return high >= 0 && low >= 0;
}

bool take_redis_string(span *rest, GString *into)
{
    if (!span_take(rest, '"'))
        return false;
    for (;;) {
        size_t plain = 0;
        while (plain < rest->length && rest->text[plain] != '"' && rest->text[plain] != '\\')
            plain++;
        span_append(into, (span){rest->text, plain});
        skip(rest, plain);
        if (span_take(rest, '"'))
            return true;
        if (!span_take(rest, '\\') || !take_escape(rest, into))
            return false;
    }
}

static bool take_number(span *rest, guint64 *number)
{
    size_t digits = 0;
    for (*number = 0; digits < MIN(rest->length, 18) && g_ascii_isdigit(rest->text[digits]);
         digits++)
        *number = *number * 10 + (guint64)(rest->text[digits] - '0');
    skip(rest, digits);
    return digits > 0;
}

/* The time, the database and the client. A client's address may hold brackets of its own. */
static bool take_preamble(span *rest, unsigned *database)
{
    guint64 number;
    span_take(rest, '+');
    if (!take_number(rest, &number) || !span_take(rest, '.') || !take_number(rest, &number) ||
        !span_take(rest, ' ') || !span_take(rest, '[') || !take_number(rest, &number) ||
        number > REDIS_MAX_DATABASE || !span_take(rest, ' '))
        return false;
    *database = (unsigned)number;
    for (const char *end; (end = memchr(rest->text, ']', rest->length));) {
        skip(rest, (size_t)(end + 1 - rest->text));
        if (rest->length > 1 && rest->text[0] == ' ' && rest->text[1] == '"')
            return true;
    }
    return false;
}

bool monitor_line_parse(monitor_line *self, span line)
{
    line = span_trim(line);
    if (line.length && *line.text == '"') {
        if (!take_redis_string(&line, g_string_truncate(self->unwrapped, 0)) || line.length)
            return false;
        line = span_of_string(self->unwrapped);
    }
    if (!take_preamble(&line, &self->database))
        return false;

    /* The words are shorter than the line, so with this much room they never move. */
    g_string_truncate(g_string_set_size(self->text, line.length), 0);
    for (self->count = 0; span_take(&line, ' '); self->count++) {
        size_t start = self->text->len;
        if (!take_redis_string(&line, self->text))
            return false;
        if (self->count == self->storage->len)
            g_array_set_size(self->storage, self->storage->len + 1);
        g_array_index(self->storage, span, self->count) =
            (span){self->text->str + start, self->text->len - start};
        g_string_append_c(self->text, '\0');
    }
    self->words = (const span *)self->storage->data;
    return line.length == 0;
}
