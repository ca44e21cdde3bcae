#include "workloads/import/score_column.h"

#include "workloads/failure.h"
#include "workloads/import/decimal.h"
#include "workloads/import/importers.h"

typedef struct {
    uint32_t line;
    int16_t exponent;
    char open_mark; /* the mark of 1,234 or 1.234, which was read as a decimal mark for now */
} cell_scale;

typedef struct {
    size_t line; /* 0: there is none */
    excerpt_text cell;
} example;

struct score_column {
    const char *file;
    char separator;
    const import_options *options;
    GArray *scales; /* cell_scale */

    char mark;       /* 0 while no cell has settled it */
    example settled; /* the cell that did */
    example open[2]; /* the first 1.234 and the first 1,234 */
    bool has_unmarked;
};

score_column *score_column_new(const char *file, char separator, const import_options *options)
{
    score_column *self = g_new(score_column, 1);
    *self = (score_column){.file = file,
                           .separator = separator,
                           .options = options,
                           .scales = g_array_new(FALSE, FALSE, sizeof(cell_scale)),
                           .mark = options->decimal_mark};
    return self;
}

void score_column_free(score_column *self)
{
    g_array_unref(self->scales);
    g_free(self);
}

size_t score_column_line(const score_column *self, size_t index)
{
    return g_array_index(self->scales, cell_scale, index).line;
}

static bool parse_cell(span cell, char mark, decimal *number)
{
    if (decimal_parse(cell.text, cell.length, mark, number))
        return true;
    if (span_is_ascii(cell) || cell.length > 200)
        return false;
    /* Full-width digits, no-break spaces, the minus sign and the Swiss apostrophe. */
    g_autoptr(GString) ascii = g_string_new(NULL);
    for (const char *next = cell.text; next < cell.text + cell.length;
         next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        if (character >= 0xff01 && character <= 0xff5e)
            character -= 0xff01 - '!';
        g_string_append_unichar(ascii, g_unichar_isspace(character) ? ' '
                                       : character == 0x2212        ? '-'
                                       : character == 0x2019        ? '\''
                                                                    : character);
    }
    cell = span_trim(span_of_string(ascii));
    return decimal_parse(cell.text, cell.length, mark, number);
}

bool is_score(span cell)
{
    decimal number;
    return parse_cell(cell, '.', &number) || parse_cell(cell, ',', &number);
}

/* Reads a cell while the column's mark is unknown, and learns from it. */
static bool parse_unsettled(score_column *self, span cell, cell_scale *scale, decimal *number)
{
    decimal with_comma;
    bool point_fits = parse_cell(cell, '.', number);
    bool comma_fits = parse_cell(cell, ',', &with_comma);
    if (point_fits != comma_fits) {
        self->mark = point_fits ? '.' : ',';
        self->settled = (example){scale->line, excerpt(cell)};
    } else if (point_fits && number->exponent != with_comma.exponent) {
        scale->open_mark = number->exponent < with_comma.exponent ? '.' : ',';
        example *first = &self->open[scale->open_mark == ','];
        if (!first->line)
            *first = (example){scale->line, excerpt(cell)};
    } else {
        self->has_unmarked |= point_fits;
    }
    if (comma_fits && (!point_fits || scale->open_mark == ','))
        *number = with_comma;
    return point_fits || comma_fits;
}

static bool refuse_size(const score_column *self, size_t line, decimal number, const char *problem,
                        GError **error)
{
    return fail_with(error,
                     "%s:%zu: the score does not fit in 64 bits%s; --decimals %d rounds "
                     "every score so that this one does",
                     self->file, line, problem, decimal_room(number));
}

score_verdict score_column_add(score_column *self, span cell, size_t line, int64_t *value,
                               GError **error)
{
    cell_scale scale = {.line = (uint32_t)line};
    decimal number;
    if (!(self->mark ? parse_cell(cell, self->mark, &number)
                     : parse_unsettled(self, cell, &scale, &number))) {
        if (!self->settled.line || !is_score(cell))
            return SCORE_NOT_A_NUMBER;
        fail_with(error,
                  "%s:%zu: '%s' and '%s' on line %zu disagree about the decimal mark; "
                  "correct one, or pass --decimal-mark with --skip-bad",
                  self->file, line, excerpt(cell).text, self->settled.cell.text,
                  self->settled.line);
        return SCORE_FAILED;
    }
    if (self->options->rounds && !scale.open_mark)
        number = decimal_round(number, self->options->decimals);
    if (!decimal_to_fixed(number, -number.exponent, value)) {
        refuse_size(self, line, number, "", error);
        return SCORE_FAILED;
    }
    scale.exponent = (int16_t)number.exponent;
    g_array_append_val(self->scales, scale);
    return SCORE_TAKEN;
}

/* Where commas are decimal marks, they do not separate cells: so a comma-separated file has
 * decimal points. Between tabs they are taken as such when the order is the same either way. */
static bool settle_by_separator(score_column *self, imported *into, GError **error)
{
    const example *point = &self->open[0], *comma = &self->open[1];
    if (self->mark || (!point->line && !comma->line))
        return true;
    self->mark = '.';
    if (!comma->line && self->separator == ',')
        return true;
    if (!comma->line && self->separator == '\t' && !self->has_unmarked) {
        imported_note(into,
                      "The point in '%s' on line %zu was read as a decimal mark; "
                      "--decimal-mark comma makes it separate thousands.",
                      point->cell.text, point->line);
        return true;
    }
    const example *open = comma->line ? comma : point;
    return fail_with(error,
                     "%s:%zu: '%s' is ambiguous: no other score shows whether its %s is a "
                     "decimal mark or separates thousands; pass --decimal-mark point or comma",
                     self->file, open->line, open->cell.text, comma->line ? "comma" : "point");
}

static decimal settled_number(const score_column *self, const trace_op *ops, size_t index)
{
    cell_scale scale = g_array_index(self->scales, cell_scale, index);
    decimal number = {.digits = ops[index].value, .exponent = scale.exponent};
    if (scale.open_mark && scale.open_mark != self->mark)
        number.exponent += 3;
    return self->options->rounds ? decimal_round(number, self->options->decimals) : number;
}

/* Reports the score with the least room from `first` on, so that the advice holds for them all. */
static bool refuse_scale(const score_column *self, const imported *into, size_t first,
                         size_t finest, GError **error)
{
    const trace_op *ops = (const trace_op *)into->events->ops->data;
    size_t largest = first;
    int room = into->decimals;
    for (size_t i = first; i < into->events->ops->len; i++) {
        decimal number = settled_number(self, ops, i);
        int64_t fixed;
        if (!decimal_to_fixed(decimal_round(number, room), room, &fixed)) {
            largest = i;
            room = decimal_room(number);
        }
    }
    g_autofree char *problem = g_strdup_printf(" with the %d decimals of line %zu", into->decimals,
                                               score_column_line(self, finest));
    return refuse_size(self, score_column_line(self, largest), settled_number(self, ops, largest),
                       into->decimals > 0 ? problem : "", error);
}

bool score_column_finish(score_column *self, imported *into, GError **error)
{
    if (!settle_by_separator(self, into, error))
        return false;
    trace_op *ops = (trace_op *)into->events->ops->data;
    size_t count = into->events->ops->len;

    into->decimals = self->options->rounds ? MIN(self->options->decimals, 0) : 0;
    size_t finest = 0;
    for (size_t i = 0; i < count; i++) {
        decimal number = settled_number(self, ops, i);
        if (-number.exponent > into->decimals) {
            into->decimals = -number.exponent;
            finest = i;
        }
    }

    for (size_t i = 0; i < count; i++) {
        int64_t fixed;
        if (!decimal_to_fixed(settled_number(self, ops, i), into->decimals, &fixed))
            return refuse_scale(self, into, i, finest, error);
        ops[i].value = fixed;
    }
    return true;
}
