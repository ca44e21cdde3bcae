#include "workloads/import/csv_rows.h"

enum { MAX_ROW_BYTES = CSV_MAX_ROW_MIB << 20 };

csv_rows *csv_rows_new(char separator)
{
    csv_rows *self = g_new0(csv_rows, 1);
    csv_init(&self->parser, 0);
    csv_set_delim(&self->parser, (unsigned char)separator);
    csv_set_blk_size(&self->parser, 4096);
    return self;
}

void csv_rows_free(csv_rows *self)
{
    csv_free(&self->parser);
    g_free(self->text);
    g_free(self->ends);
    g_free(self);
}

static void end_cell(void *text, size_t length, void *context)
{
    csv_rows *self = context;
    uint32_t start = self->ends[self->cells];
    memcpy(self->text + start, text, length);
    self->ends[++self->cells] = start + (uint32_t)length;
    if (length)
        self->width = self->cells;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    csv_rows *self = context;
    self->is_open = false;
}

/* A row has no more cells than bytes, so the callbacks need check nothing. */
static void make_room(csv_rows *self)
{
    if (self->bytes < self->room)
        return;
    self->room = 2 * self->bytes;
    self->text = g_realloc(self->text, self->room);
    self->ends = g_renew(uint32_t, self->ends, self->room);
    self->ends[0] = 0;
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
        self->cells = self->width = self->bytes = 0;
    }
    self->is_open = true;
    self->bytes += line->bytes.length + 1;
    if (self->bytes > MAX_ROW_BYTES)
        return ROW_TOO_LONG;
    make_room(self);
    if (!parse(self, line->bytes) || !parse(self, span_of("\n")))
        return ROW_BAD_QUOTE;
    return self->is_open ? ROW_OPEN : self->width ? ROW_READY : ROW_BLANK;
}
