#include "workloads/text_input.h"

#include "workloads/failure.h"

#include <errno.h>
#include <stdio.h>
#include <uchardet.h>

enum { CHUNK_BYTES = 256 << 10, LONGEST_CHARACTER = 4 };

struct text_input {
    char *name;
    FILE *file;
    bool keeps_bytes;
    bool started;
    bool ended;

    GString *raw;   /* read, but not yet decoded */
    char *encoding; /* NULL while everything has been UTF-8 */
    bool is_guessed;
    bool saw_utf8; /* a character beyond ASCII, which rules out the other encodings */

    GString *text;   /* decoded, with \n as the only line end */
    bool after_cr;   /* the last decoded character was a CR */
    size_t position; /* of the first unread byte in `text` */
    size_t lines_read;
};

static text_input *text_input_new(const char *name, FILE *file)
{
    text_input *self = g_new(text_input, 1);
    *self = (text_input){.name = g_filename_display_name(name),
                         .file = file,
                         .raw = g_string_new(NULL),
                         .text = g_string_new(NULL)};
    return self;
}

text_input *text_input_open(const char *path, GError **error)
{
    if (g_str_equal(path, "-"))
        return text_input_new("standard input", stdin);
    FILE *file = fopen(path, "rbe");
    if (!file) {
        fail_with(error, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    return text_input_new(path, file);
}

text_input *text_input_from_memory(const char *name, const void *bytes, size_t size)
{
    return text_input_new(name, fmemopen((void *)bytes, size, "rb"));
}

void text_input_free(text_input *self)
{
    if (self->file != stdin)
        fclose(self->file);
    g_string_free(self->raw, TRUE);
    g_string_free(self->text, TRUE);
    g_free(self->encoding);
    g_free(self->name);
    g_free(self);
}

const char *text_input_name(const text_input *self)
{
    return self->name;
}

void text_input_keep_bytes(text_input *self)
{
    self->keeps_bytes = true;
}

bool text_input_set_encoding(text_input *self, const char *encoding, GError **error)
{
    g_autofree char *nothing = g_convert("", 0, "UTF-8", encoding, NULL, NULL, NULL);
    self->encoding = g_strdup(encoding);
    return nothing || fail_with(error, "unknown encoding '%s'; iconv --list names them",
                                excerpt(span_of(encoding)).text);
}

const char *text_input_guess(const text_input *self)
{
    return self->is_guessed ? self->encoding : NULL;
}

/* Decoding */

static bool refuse_known_binary(const text_input *self, GError **error)
{
    static const char *const formats[][2] = {
        {"PK\3\4", "a workbook or a ZIP archive; save the sheet as CSV"},
        {"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
        {"\x1f\x8b", "compressed with gzip; pipe it through zcat, and give - as the file"},
        {"\x28\xb5\x2f\xfd",
         "compressed with zstd; pipe it through zstdcat, and give - as the file"},
        {"SQLite format 3", "an SQLite database; export a table as CSV"},
        {"PAR1\x15", "a Parquet file; export it as CSV"},
        {"REDIS00", "a Redis RDB snapshot; capture redis-cli MONITOR instead"},
        {"%PDF-", "a PDF document"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_has_prefix(self->raw->str, formats[i][0]))
            return fail_with(error, "%s is not text: it is %s", self->name, formats[i][1]);
    return true;
}

static void take_byte_order_mark(text_input *self)
{
    static const char *const marks[][2] = {
        {"\xef\xbb\xbf", "UTF-8"}, {"\xff\xfe", "UTF-16LE"}, {"\xfe\xff", "UTF-16BE"}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (g_str_has_prefix(self->raw->str, marks[i][0])) {
            g_free(self->encoding);
            self->encoding = g_strdup(marks[i][1]);
            g_string_erase(self->raw, 0, (gssize)strlen(marks[i][0]));
            return;
        }
    }
}

/* uchardet needs words or many accents to go by: given a lone José, it answers Mac Central Europe.
 */
static bool has_evidence(const GString *bytes)
{
    size_t accents = 0, run = 0;
    for (size_t i = 0; i < bytes->len && run < 3; i++) {
        run = bytes->str[i] & 0x80 ? run + 1 : 0;
        accents += run > 0;
    }
    return run == 3 || accents >= 30;
}

static char *detect_encoding(const GString *bytes)
{
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, bytes->str, bytes->len);
    uchardet_data_end(detector);
    const char *name = uchardet_get_charset(detector);
    char *encoding = g_strdup(*name && has_evidence(bytes) ? name : "WINDOWS-1252");
    uchardet_delete(detector);
    return encoding;
}

static void append_text(text_input *self, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        if (self->after_cr && *text == '\n')
            text++;
        const char *cr = memchr(text, '\r', (size_t)(end - text));
        g_string_append_len(self->text, text, (cr ? cr : end) - text);
        self->after_cr = cr != NULL;
        if (!cr)
            break;
        g_string_append_c(self->text, '\n');
        text = cr + 1;
    }
}

/* The number of the line that the decoded text has reached. */
static size_t last_line_number(const text_input *self)
{
    size_t number = self->lines_read + 1;
    for (size_t i = self->position; i < self->text->len; i++)
        number += self->text->str[i] == '\n';
    return number;
}

/* Whether `rest` undecoded bytes may be a character that the next chunk completes. */
static bool may_continue(const text_input *self, size_t rest)
{
    return rest == 0 || (rest < LONGEST_CHARACTER && !self->ended);
}

/* Appends what is valid at the start of the raw bytes, and returns how many bytes that was. */
static size_t decode_valid_start(text_input *self)
{
    const GString *raw = self->raw;
    if (!self->encoding) {
        const char *end = raw->str + raw->len;
        if (!self->keeps_bytes)
            g_utf8_validate_len(raw->str, raw->len, &end);
        size_t valid = (size_t)(end - raw->str);
        if (may_continue(self, raw->len - valid) || *end == '\0' || self->saw_utf8) {
            self->saw_utf8 = self->saw_utf8 || !span_is_ascii((span){raw->str, valid});
            append_text(self, raw->str, valid);
            return valid;
        }
        self->encoding = detect_encoding(raw);
        self->is_guessed = true;
    }

    gsize valid = 0, length = 0;
    g_autofree char *text =
        g_convert(raw->str, (gssize)raw->len, "UTF-8", self->encoding, &valid, &length, NULL);
    if (!text)
        text = g_convert(raw->str, (gssize)valid, "UTF-8", self->encoding, NULL, &length, NULL);
    if (text)
        append_text(self, text, length);
    return valid;
}

static bool decode(text_input *self, GError **error)
{
    g_string_erase(self->raw, 0, (gssize)decode_valid_start(self));
    if (may_continue(self, self->raw->len))
        return true;
    if (self->raw->str[0] == '\0')
        return fail_with(error, "%s:%zu: a NUL byte, so this is not text; save it as UTF-8",
                         self->name, last_line_number(self));
    return fail_with(error, "%s:%zu: bytes that are not %s text; save the file as UTF-8",
                     self->name, last_line_number(self), self->encoding ? self->encoding : "UTF-8");
}

/* Drops the lines that have been read, and decodes one more chunk. */
static bool read_chunk(text_input *self, GError **error)
{
    g_string_erase(self->text, 0, (gssize)self->position);
    self->position = 0;

    size_t kept = self->raw->len;
    g_string_set_size(self->raw, kept + CHUNK_BYTES);
    size_t added = fread(self->raw->str + kept, 1, CHUNK_BYTES, self->file);
    if (ferror(self->file))
        return fail_with(error, "cannot read %s: %s", self->name, g_strerror(errno));
    g_string_truncate(self->raw, kept + added);
    self->ended = added < CHUNK_BYTES;

    if (!self->started) {
        self->started = true;
        if (!refuse_known_binary(self, error))
            return false;
        take_byte_order_mark(self);
    }
    return decode(self, error);
}

/* Lines */

/* Finds the line that starts `offset` bytes past the unread position. */
static bool find_line(text_input *self, size_t offset, text_line *line, GError **error)
{
    for (size_t searched = 0;;) {
        if (self->ended && self->position + offset >= self->text->len)
            return false;
        line->bytes.text = self->text->str + self->position + offset;
        size_t available = self->text->len - self->position - offset;
        const char *end = memchr(line->bytes.text + searched, '\n', available - searched);
        line->bytes.length = end ? (size_t)(end - line->bytes.text) : available;
        if (line->bytes.length > (size_t)TEXT_MAX_LINE_MIB << 20)
            return fail_with(error, "%s:%zu: the line is longer than %d MiB", self->name,
                             line->number, TEXT_MAX_LINE_MIB);
        if (end || self->ended)
            return true;
        searched = available;
        if (!read_chunk(self, error))
            return false;
    }
}

bool text_input_next(text_input *self, text_line *line, GError **error)
{
    line->number = self->lines_read + 1;
    if (!find_line(self, 0, line, error))
        return false;
    self->position += line->bytes.length + 1;
    self->lines_read++;
    return true;
}

GArray *text_input_peek(text_input *self, size_t count, GError **error)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(text_line));
    GError *failure = NULL;
    text_line line = {.number = self->lines_read + 1};
    for (size_t offset = 0; lines->len < count && offset < (size_t)TEXT_MAX_LINE_MIB << 20 &&
                            find_line(self, offset, &line, &failure);
         offset += line.bytes.length + 1, line.number++)
        g_array_append_val(lines, line);
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }

    /* Reading further may have moved the text. */
    const char *text = self->text->str + self->position;
    for (size_t i = 0; i < lines->len; i++) {
        g_array_index(lines, text_line, i).bytes.text = text;
        text += g_array_index(lines, text_line, i).bytes.length + 1;
    }
    return g_steal_pointer(&lines);
}

GString *read_text_file(const char *path, size_t max_bytes, GError **error)
{
    g_autoptr(text_input) input = text_input_open(path, error);
    if (!input)
        return NULL;
    while (!input->ended) {
        if (!read_chunk(input, error))
            return NULL;
        if (input->text->len > max_bytes) {
            g_autofree char *limit = g_format_size_full(max_bytes, G_FORMAT_SIZE_IEC_UNITS);
            fail_with(error, "%s is larger than the limit of %s", input->name, limit);
            return NULL;
        }
    }
    return g_string_new_len(input->text->str, (gssize)input->text->len);
}
