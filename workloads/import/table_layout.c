#include "workloads/import/table_layout.h"

#include "workloads/failure.h"
#include "workloads/import/csv_rows.h"
#include "workloads/import/score_column.h"

#define NO_COLUMN SIZE_MAX

enum { LISTED_COLUMNS = 40 };

/* Headers that make a column obvious. A group counts only when no earlier one has a match. */
static const char *const player_titles[] = {
    " player ",
    " playername playerid name user username userid member nickname nick gamertag runner uuid ",
    " team teamname ", " id ", NULL};
static const char *const score_titles[] = {
    " score ", " points pts elo rating mmr xp highscore bestscore totalscore ",
    " time besttime value total ", NULL};

typedef struct {
    size_t line;
    size_t filled;    /* cells that are not empty */
    GPtrArray *cells; /* char * */
} head_row;

/* The head as one separator splits it. */
typedef struct {
    char separator;
    GArray *rows;  /* head_row, without the blank ones */
    size_t width;  /* the commonest number of cells above one, or 0 */
    size_t agreed; /* the rows that have as many */
} reading;

static const char *cell_at(const head_row *row, size_t column)
{
    return column < row->cells->len ? row->cells->pdata[column] : "";
}

static void head_row_clear(void *row)
{
    g_ptr_array_unref(((head_row *)row)->cells);
}

static void keep_row(reading *self, const csv_rows *rows)
{
    head_row row = {.line = rows->line, .cells = g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = 0; i < rows->cells; i++) {
        span cell = span_trim(csv_rows_cell(rows, i));
        g_ptr_array_add(row.cells, g_strndup(cell.text, cell.length));
        row.filled += cell.length > 0;
    }
    g_array_append_val(self->rows, row);

    size_t agreed = 0;
    for (size_t i = 0; i < self->rows->len; i++)
        agreed += g_array_index(self->rows, head_row, i).cells->len == rows->cells;
    if (rows->cells > 1 && agreed >= self->agreed) {
        self->agreed = agreed;
        self->width = rows->cells;
    }
}

static reading read_head(const GArray *head, char separator)
{
    reading self = {.separator = separator, .rows = g_array_new(FALSE, FALSE, sizeof(head_row))};
    g_array_set_clear_func(self.rows, head_row_clear);
    g_autoptr(csv_rows) rows = csv_rows_new(separator);
    size_t cells = 0;
    for (size_t i = 0; i < head->len && cells < 1 << 20; i++) {
        row_state state = csv_rows_feed(rows, &g_array_index(head, text_line, i));
        if (state == ROW_BAD_QUOTE || state == ROW_TOO_LONG)
            break;
        if (state == ROW_READY) {
            keep_row(&self, rows);
            cells += rows->cells;
        }
    }
    return self;
}

/* "Player_Name " and "player name" both become "playername". */
static char *plain_title(const char *title)
{
    g_autofree char *valid = g_utf8_make_valid(title, -1);
    g_autofree char *composed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    char *plain = g_utf8_casefold(composed, -1), *end = plain;
    for (const char *next = plain; *next; next++)
        if (!strchr(" \t\n_-.", *next))
            *end++ = *next;
    *end = '\0';
    return plain;
}

static bool is_same_title(const char *cell, const char *wanted)
{
    return g_str_equal(cell, wanted);
}

static bool is_like_title(const char *cell, const char *wanted)
{
    g_autofree char *plain_cell = plain_title(cell), *plain_wanted = plain_title(wanted);
    return *plain_cell && g_str_equal(plain_cell, plain_wanted);
}

static bool is_among_titles(const char *cell, const char *titles)
{
    g_autofree char *plain = plain_title(cell), *word = g_strconcat(" ", plain, " ", NULL);
    return strstr(titles, word) != NULL;
}

/* How many cells match. Sets `column` when exactly one does. */
static size_t match(const head_row *row, bool (*matches)(const char *cell, const char *wanted),
                    const char *wanted, size_t *column)
{
    size_t count = 0;
    for (size_t i = 0; i < row->cells->len; i++)
        if (matches(cell_at(row, i), wanted))
            *column = count++ ? NO_COLUMN : i;
    return count;
}

static size_t column_by_title(const head_row *row, const char *wanted, const char *const *obvious)
{
    size_t column = NO_COLUMN;
    if (wanted && !match(row, is_same_title, wanted, &column))
        match(row, is_like_title, wanted, &column);
    while (!wanted && *obvious && !match(row, is_among_titles, *obvious, &column))
        obvious++;
    return column;
}

static size_t column_by_number(const head_row *row, const char *wanted)
{
    guint64 number;
    bool is_number =
        wanted && g_ascii_string_to_unsigned(wanted, 10, 1, row->cells->len, &number, NULL);
    return is_number ? number - 1 : NO_COLUMN;
}

typedef struct {
    size_t player;
    size_t score;
} column_pair;

static bool is_complete(column_pair columns)
{
    return columns.player != NO_COLUMN && columns.score != NO_COLUMN;
}

static column_pair columns_by_title(const head_row *row, const import_options *options)
{
    column_pair columns = {column_by_title(row, options->player_column, player_titles),
                           column_by_title(row, options->score_column, score_titles)};
    /* A cell that is a number belongs to a row of data, which --score 2 must not take for the
     * header. */
    if (columns.player != NO_COLUMN && is_score(span_of(cell_at(row, columns.player))))
        columns.player = NO_COLUMN;
    if (columns.player == NO_COLUMN && is_score(span_of(cell_at(row, columns.score))))
        columns.score = NO_COLUMN;
    return columns;
}

static column_pair add_numbered(column_pair columns, const head_row *row,
                                const import_options *options)
{
    if (columns.player == NO_COLUMN)
        columns.player = column_by_number(row, options->player_column);
    if (columns.score == NO_COLUMN)
        columns.score = column_by_number(row, options->score_column);
    return columns;
}

static bool is_mostly_scores(const reading *self, size_t column)
{
    size_t scores = 0;
    for (size_t i = 0; i < self->rows->len; i++)
        scores += is_score(span_of(cell_at(&g_array_index(self->rows, head_row, i), column)));
    return scores > 0 && 2 * scores >= self->agreed;
}

/* Of just two columns, either one gives away the other, and so does having numbers in only one. */
static column_pair add_obvious_of_two(column_pair columns, const reading *self,
                                      const import_options *options)
{
    if (columns.player == NO_COLUMN && columns.score == NO_COLUMN && !options->score_column &&
        is_mostly_scores(self, 0) != is_mostly_scores(self, 1))
        columns.score = is_mostly_scores(self, 1);
    if (columns.player == NO_COLUMN && !options->player_column && columns.score < 2)
        columns.player = 1 - columns.score;
    if (columns.score == NO_COLUMN && !options->score_column && columns.player < 2)
        columns.score = 1 - columns.player;
    return columns;
}

/* The first row that is no title: as wide as the rest, and mostly filled. */
static const head_row *first_full_row(const reading *self)
{
    const head_row *first_wide = NULL;
    for (size_t i = 0; i < self->rows->len; i++) {
        const head_row *row = &g_array_index(self->rows, head_row, i);
        if (row->cells->len + 1 < self->width || row->filled < 2)
            continue;
        if (2 * row->filled > self->width)
            return row;
        first_wide = first_wide ? first_wide : row;
    }
    return first_wide ? first_wide : &g_array_index(self->rows, head_row, 0);
}

static bool refuse_columns(const char *file, const head_row *row, column_pair columns,
                           const import_options *options, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(row->cells->len, LISTED_COLUMNS); i++)
        g_string_append_printf(list, "%s%zu '%s'", i ? ", " : "", i + 1,
                               excerpt(span_of(cell_at(row, i))).text);
    if (row->cells->len > LISTED_COLUMNS)
        g_string_append_printf(list, " and %u more", row->cells->len - LISTED_COLUMNS);

    bool no_player = columns.player == NO_COLUMN, no_score = columns.score == NO_COLUMN;
    const char *wanted = no_player && options->player_column ? options->player_column
                         : no_score                          ? options->score_column
                                                             : NULL;
    size_t unused;
    if (wanted)
        return fail_with(error, "%s:%zu: %s column is '%s'; the columns are %s", file, row->line,
                         match(row, is_like_title, wanted, &unused) > 1 ? "more than one" : "no",
                         excerpt(span_of(wanted)).text, list->str);
    return fail_with(error, "%s:%zu: choose %s from these columns: %s", file, row->line,
                     no_player && no_score ? "--player and --score"
                     : no_player           ? "--player"
                                           : "--score",
                     list->str);
}

static table_column describe_column(const head_row *row, size_t index, bool has_header)
{
    g_autofree char *number = g_strdup_printf("%zu", index + 1);
    const char *title = has_header && *cell_at(row, index) ? cell_at(row, index) : number;
    return (table_column){index, excerpt(span_of(title))};
}

/* The first row whose titles give both columns, with the help of a column's number at most. */
static const head_row *find_titled_row(const reading *self, const import_options *options,
                                       column_pair *columns)
{
    for (size_t i = 0; i < self->rows->len && !options->no_header; i++) {
        const head_row *row = &g_array_index(self->rows, head_row, i);
        column_pair titled = columns_by_title(row, options);
        *columns = add_numbered(titled, row, options);
        if (is_complete(*columns) && (titled.player != NO_COLUMN || titled.score != NO_COLUMN) &&
            (titled.score != NO_COLUMN || !is_score(span_of(cell_at(row, columns->score)))))
            return row;
    }
    return NULL;
}

static bool lay_out(const char *file, const reading *self, const import_options *options,
                    table_layout *layout, GError **error)
{
    column_pair columns;
    const head_row *row = find_titled_row(self, options, &columns);
    if (!row) {
        row = first_full_row(self);
        columns = options->no_header ? (column_pair){NO_COLUMN, NO_COLUMN}
                                     : columns_by_title(row, options);
        columns = add_numbered(columns, row, options);
        if (self->width == 2)
            columns = add_obvious_of_two(columns, self, options);
        if (!is_complete(columns))
            return refuse_columns(file, row, columns, options, error);
        if (!options->no_header && is_score(span_of(cell_at(row, columns.score))))
            return fail_with(error,
                             "%s:%zu: the first row holds a score, not a header; "
                             "pass --no-header if the file has none",
                             file, row->line);
    }
    if (columns.player == columns.score)
        return fail_with(error, "%s: column %zu cannot be both --player and --score", file,
                         columns.player + 1);

    *layout = (table_layout){.separator = self->separator,
                             .first_line = row->line,
                             .width = row->cells->len,
                             .player = describe_column(row, columns.player, !options->no_header),
                             .score = describe_column(row, columns.score, !options->no_header)};
    return true;
}

static int more_agreed_first(const void *a, const void *b)
{
    size_t first = ((const reading *)a)->agreed, second = ((const reading *)b)->agreed;
    return (first < second) - (first > second);
}

static void reading_clear(void *self)
{
    g_array_unref(((reading *)self)->rows);
}

bool table_layout_find(const char *file, const GArray *head, const import_options *options,
                       table_layout *layout, GError **error)
{
    /* Among equals the comma loses, because decimal commas split every row evenly too. */
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(reading));
    g_array_set_clear_func(readings, reading_clear);
    for (const char *separator = "\t;,|"; *separator; separator++) {
        reading split = read_head(head, *separator);
        g_array_append_val(readings, split);
    }
    g_array_sort(readings, more_agreed_first);

    const reading *best = &g_array_index(readings, reading, 0);
    if (best->agreed == 0)
        return fail_with(
            error,
            "%s has no rows of players and scores separated by commas, "
            "semicolons or tabs (a row holds at most %d MiB), and is not a MONITOR log",
            file, CSV_MAX_ROW_MIB);
    /* Titles that name both columns outweigh the count. */
    for (size_t i = 0; i < readings->len; i++) {
        const reading *other = &g_array_index(readings, reading, i);
        column_pair columns;
        if (other->agreed && find_titled_row(other, options, &columns))
            return lay_out(file, other, options, layout, error);
    }
    return lay_out(file, best, options, layout, error);
}
