#include "workloads/import/csv_rows.h"

enum { MAX_ROW_BYTES = CSV_MAX_ROW_MIB << 20 };

csv_rows *csv_rows_new(char separator)
{
    csv_rows *self = g_new0(csv_rows, 1);
    csv_init(&self->parser, 0);
    csv_set_delim(&self->parser, (unsigned char)separator);
    csv_set_blk_size(&self->parser, MAX_ROW_BYTES);
    /* Room for the longest row, of which only the pages in use are ever touched. */
    self->text = g_malloc(MAX_ROW_BYTES);
    self->spans = g_new(span, MAX_ROW_BYTES);
    return self;
}

void csv_rows_free(csv_rows *self)
{
    csv_free(&self->parser);
    g_free(self->text);
    g_free(self->spans);
    g_free(self);
}

static void end_cell(void *text, size_t length, void *context)
{
    csv_rows *self = context;
    self->spans[self->cells++] = (span){memcpy(self->text + self->used, text, length), length};
    self->used += length;
    if (length)
        self->width = self->cells;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    csv_rows *self = context;
    self->is_open = false;
}

static bool parse(csv_rows *self, span text)
{
    return csv_parse(&self->parser, text.text, text.length, end_cell, end_row, self) == text.length;
}

row_state csv_rows_feed(csv_rows *self, const text_line *line)
{
    /* A stray quote is text, as in 5" nails. Across lines the rules are strict, or a quote that
     * was never closed would swallow rows up to the next one. */
    csv_set_opts(&self->parser, CSV_REPALL_NL | (self->is_open ? CSV_STRICT : 0));
    if (!self->is_open) {
        self->line = line->number;
        self->cells = self->width = self->bytes = self->used = 0;
    }
    self->is_open = true;
    self->bytes += line->bytes.length + 1;
    if (self->bytes > MAX_ROW_BYTES)
        return ROW_TOO_LONG;
    if (!parse(self, line->bytes) || !parse(self, span_of("\n")))
        return ROW_BAD_QUOTE;
    return self->is_open ? ROW_OPEN : self->width ? ROW_READY : ROW_BLANK;
}
