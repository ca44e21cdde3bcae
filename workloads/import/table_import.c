/* CSV and TSV: each row is one write to one board. */
#include "workloads/failure.h"
#include "workloads/import/csv_rows.h"
#include "workloads/import/importers.h"
#include "workloads/import/score_column.h"
#include "workloads/import/table_layout.h"

#include <math.h>

/* Tables that people type by hand are no larger, and only those have such slips. */
enum { MOST_PLAYERS_TO_PROOFREAD = 20000 };
enum { ROWS_PER_CHECK = 4096 };

typedef struct {
    const char *file;
    const import_options *options;
    imported *into;
    table_layout layout;
    score_column *scores;
    size_t identified; /* the rows that have their player */
    skipped empty;
    skipped bad;
} table_reader;

static trace_op *op_at(const table_reader *self, size_t index)
{
    return &g_array_index(self->into->events->ops, trace_op, index);
}

static excerpt_text player_name(const table_reader *self, size_t player)
{
    return excerpt(roster_name(self->into->players, player));
}

/* Counts the row under --skip-bad, and otherwise fails. */
static G_GNUC_PRINTF(4, 5) bool bad_row(table_reader *self, size_t line, GError **error,
                                        const char *format, ...)
{
    skip_line(&self->bad, line);
    if (self->options->skip_bad)
        return true;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_with(error, "%s:%zu: %s; --skip-bad skips such rows", self->file, line, problem);
}

/* An accent may be stored as a character of its own, and still spells the same name. */
static void enter_player(roster *players, span name)
{
    g_autofree char *composed =
        span_is_ascii(name) ? NULL
                            : g_utf8_normalize(name.text, (gssize)name.length, G_NORMALIZE_NFC);
    roster_ticket(players, composed ? span_of(composed) : name);
}

/* A row's ticket is its index. */
static void identify_players(table_reader *self)
{
    const uint32_t *ids = roster_redeem(self->into->players);
    for (; self->identified < self->into->events->ops->len; self->identified++)
        op_at(self, self->identified)->player = ids[self->identified];
}

/* Until a player comes again, each row's player is its index too. */
static bool check_new_rows(table_reader *self, GError **error)
{
    size_t row = self->identified;
    identify_players(self);
    for (; row < self->identified && !self->options->has_mode; row++) {
        size_t player = op_at(self, row)->player;
        if (player != row)
            return fail_with(error,
                             "%s:%zu: '%s' is also on line %zu; say which score counts with "
                             "--mode set (the last), best or add (their sum)",
                             self->file, score_column_line(self->scores, row),
                             player_name(self, player).text,
                             score_column_line(self->scores, player));
    }
    return true;
}

static bool take_row(table_reader *self, const csv_rows *row, GError **error)
{
    const table_layout *layout = &self->layout;
    span name = csv_rows_cell(row, layout->player.index);
    span score = span_trim(csv_rows_cell(row, layout->score.index));
    if (row->width > layout->width)
        return bad_row(self, row->line, error,
                       "%zu cells where line %zu has %zu, perhaps from a "
                       "separator outside quotes",
                       row->width, layout->first_line, layout->width);
    if (score.length == 0) {
        skip_line(&self->empty, row->line);
        return true;
    }
    if (name.length == 0)
        return bad_row(self, row->line, error, "the score '%s' has no player in column %s",
                       excerpt(score).text, layout->player.title.text);

    trace_op write = {.kind = (uint8_t)self->options->mode};
    score_verdict verdict = score_column_add(self->scores, score, row->line, &write.value, error);
    if (verdict == SCORE_NOT_A_NUMBER)
        return bad_row(self, row->line, error, "'%s' in column %s is not a number",
                       excerpt(score).text, layout->score.title.text);
    if (verdict == SCORE_FAILED)
        return false;

    GArray *ops = self->into->events->ops;
    enter_player(self->into->players, name);
    if (!roster_check(self->into->players, self->file, row->line, error))
        return false;
    if (ops->len == IMPORT_MAX_OPERATIONS)
        return fail_with(error, "%s:%zu: more than the limit of %d rows", self->file, row->line,
                         IMPORT_MAX_OPERATIONS);
    trace_append(ops, write);
    return ops->len % ROWS_PER_CHECK || check_new_rows(self, error);
}

static bool read_rows(table_reader *self, text_input *input, GError **error)
{
    g_autoptr(csv_rows) rows = csv_rows_new(self->layout.separator);
    g_autoptr(GError) unreadable = NULL;
    size_t first_line = self->layout.first_line + !self->options->no_header;
    row_state state = ROW_BLANK;
    for (text_line line; state <= ROW_OPEN && text_input_next(input, &line, &unreadable);) {
        state = csv_rows_feed(rows, &line);
        if (state == ROW_READY && rows->line >= first_line && !take_row(self, rows, error))
            return false;
    }
    if (unreadable)
        return fail_with(error, "%s", unreadable->message);
    if (state == ROW_TOO_LONG)
        return fail_with(error,
                         "%s:%zu: the row is longer than the limit of %d MiB, or a quote "
                         "in it is never closed",
                         self->file, rows->line, CSV_MAX_ROW_MIB);
    if (state >= ROW_OPEN)
        return fail_with(error, "%s:%zu: a quote in this row is never closed", self->file,
                         rows->line);
    if (self->into->events->ops->len + self->empty.count + self->bad.count == 0)
        return fail_with(error, "%s has no usable row: nothing follows the header", self->file);
    if (self->into->events->ops->len == 0)
        return fail_with(error,
                         "%s has no usable row: %zu have an empty score in column %s, and "
                         "%zu are bad",
                         self->file, self->empty.count, self->layout.score.title.text,
                         self->bad.count);
    return check_new_rows(self, error);
}

/* A spreadsheet's last row may add up the others, and would then win. */
static void drop_total_row(table_reader *self)
{
    GArray *ops = self->into->events->ops;
    const trace_op *last = op_at(self, ops->len - 1);
    excerpt_text name = player_name(self, last->player);
    if (ops->len < 3 ||
        !g_regex_match_simple("^(grand )?(totals?|sum|summe|gesamt|totale|totaal):?$", name.text,
                              G_REGEX_CASELESS, 0))
        return;
    double sum = 0;
    for (size_t i = 0; i + 1 < ops->len; i++)
        sum += (double)op_at(self, i)->value;
    size_t line = score_column_line(self->scores, ops->len - 1);
    if (fabs(sum - (double)last->value) > 1e-3 * fabs(sum)) {
        imported_note(self->into,
                      "'%s' on line %zu is ranked as a player, because its score is "
                      "not the total of the other rows.",
                      name.text, line);
        return;
    }
    imported_note(self->into, "Skipped line %zu, '%s': it is the total of the other rows.", line,
                  name.text);
    g_array_set_size(ops, ops->len - 1);
}

static bool check_sums(const table_reader *self, GError **error)
{
    g_autofree int64_t *sums = g_new0(int64_t, roster_size(self->into->players));
    for (size_t i = 0; i < self->into->events->ops->len; i++) {
        const trace_op *write = op_at(self, i);
        if (__builtin_add_overflow(sums[write->player], write->value, &sums[write->player]))
            return fail_with(error,
                             "%s:%zu: the sum of '%s' overflows 64 bits; --decimals with "
                             "less than %d rounds the scores so that it fits",
                             self->file, score_column_line(self->scores, i),
                             player_name(self, write->player).text, self->into->decimals);
    }
    return true;
}

static void note_lookalike_names(const table_reader *self)
{
    const roster *players = self->into->players;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t player = 0; player < roster_size(players); player++) {
        span name = roster_name(players, player);
        g_autofree char *plain = g_utf8_normalize(name.text, (gssize)name.length, G_NORMALIZE_NFKC);
        char *folded = g_strstrip(g_strdelimit(g_utf8_casefold(plain, -1), ".", ' '));
        size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(seen, folded));
        g_hash_table_insert(seen, folded, GSIZE_TO_POINTER(player + 1));
        if (earlier) {
            imported_note(self->into,
                          "'%s' and '%s' are two players: letter case, periods and spacing "
                          "count in names.",
                          player_name(self, earlier - 1).text, excerpt(name).text);
            return;
        }
    }
}

static void describe(const table_reader *self, const char *guessed_encoding)
{
    imported *into = self->into;
    size_t rows = into->events->ops->len;
    into->source = g_strdup_printf(
        "a table of %zu row%s, with players in column %s and scores in column %s", rows,
        plural(rows), self->layout.player.title.text, self->layout.score.title.text);
    if (guessed_encoding)
        imported_note(
            into,
            "The file is not UTF-8, and was read as %s. If names look wrong, pass --encoding.",
            guessed_encoding);
    imported_note_skipped(into, self->empty, "row", "with an empty score");
    imported_note_skipped(into, self->bad, "bad row", "because of --skip-bad");
    if (roster_size(into->players) <= MOST_PLAYERS_TO_PROOFREAD)
        note_lookalike_names(self);
}

bool import_table(imported *into, text_input *input, const GArray *head,
                  const import_options *options, GError **error)
{
    table_reader self = {.file = text_input_name(input), .options = options, .into = into};
    if (!table_layout_find(self.file, head, options, &self.layout, error))
        return false;
    g_autoptr(score_column) scores = score_column_new(self.file, self.layout.separator, options);
    self.scores = scores;
    if (!read_rows(&self, input, error) || !score_column_finish(scores, into, error))
        return false;
    drop_total_row(&self);
    if (options->mode == LB_ADD && !check_sums(&self, error))
        return false;

    if (into->events->rules.ties == LB_TIES_PLAYER) {
        roster_sort(into->players, ROSTER_NUMBERS_THEN_BYTES);
        self.identified = 0;
        identify_players(&self);
    }
    describe(&self, text_input_guess(input));
    return true;
}
