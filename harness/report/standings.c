#include "harness/report/standings.h"

#include "harness/report/csv_field.h"
#include "workloads/import/decimal.h"

#include <unistd.h>

enum { BATCH = 64 };

typedef struct {
    bool defuses;
    bool escapes;
    size_t defused;
    GString *field;
} name_writer;

static void append_name(name_writer *self, GString *line, span name)
{
    bool is_formula = self->defuses && csv_is_formula(name.text);
    self->defused += is_formula;
    if (is_formula || self->escapes) {
        g_string_assign(self->field, is_formula ? "'" : "");
        (self->escapes ? span_append_visible : span_append)(self->field, name);
        name = span_of_string(self->field);
    }
    csv_append_exactly(line, name.text, name.length);
}

size_t standings_print(const imported *source, const trace_outcome *outcome, bool exact_names,
                       FILE *stream)
{
    g_autoptr(GString) field = g_string_new(NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    name_writer writer = {
        .defuses = !exact_names, .escapes = !exact_names && isatty(fileno(stream)), .field = field};
    const trace_op *next = (const trace_op *)outcome->standings->data;
    size_t left = outcome->standings->len;
    for (; left && next->board != source->main_board; left--)
        next++;

    fputs("rank,player,score\n", stream);
    for (int64_t rank = 1; left && next->board == source->main_board;) {
        /* Names lie all over memory: fetched together, their cache misses overlap. */
        span names[BATCH];
        size_t count = 0;
        for (; count < MIN(left, BATCH) && next[count].board == source->main_board; count++)
            names[count] = roster_name(source->players, next[count].player);
        for (size_t i = 0; i < count; i++, next++, left--) {
            append_fixed(lines, rank++, 0);
            append_name(&writer, g_string_append_c(lines, ','), names[i]);
            imported_append_score(source, g_string_append_c(lines, ','), next->value);
            g_string_append_c(lines, '\n');
        }
        fwrite(lines->str, 1, lines->len, stream);
        g_string_truncate(lines, 0);
    }
    return writer.defused;
}
