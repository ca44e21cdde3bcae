/* ZRANGE ... WITHSCORES as redis-cli prints it: a bare word a line in a pipe, numbered and quoted
 * lines on a terminal, or one line of quoted words under --csv. */
#include "workloads/failure.h"
#include "workloads/import/redis_script.h"

typedef enum { DUMP_BARE, DUMP_NUMBERED, DUMP_CSV } dump_form;

typedef struct {
    roster *members;
    GArray *steps;
    redis_step step;
    bool wants_score;
    bool member_is_empty;
    GString *word;
} dump_reader;

static bool take_word(dump_reader *self)
{
    self->wants_score = !self->wants_score;
    if (self->wants_score) {
        self->step.member = roster_ticket(self->members, span_of_string(self->word));
        self->member_is_empty = self->word->len == 0;
        return true;
    }
    if (!redis_parse_score(span_of_string(self->word), &self->step.score))
        return false;
    g_array_append_val(self->steps, self->step);
    return true;
}

/* Drops "12) ", twice for the nested pairs of RESP3. */
static bool take_numbering(span *line)
{
    span rest = span_trim(*line);
    size_t digits = 0;
    while (digits < rest.length && g_ascii_isdigit(rest.text[digits]))
        digits++;
    rest = (span){rest.text + digits, rest.length - digits};
    if (digits == 0 || !span_take(&rest, ')') || !span_take(&rest, ' '))
        return false;
    *line = rest;
    return true;
}

static bool read_numbered(dump_reader *self, span line)
{
    static const char typed[] = "(double) ";
    if (!take_numbering(&line))
        return span_trim(line).length == 0;
    take_numbering(&line);
    if (line.length > strlen(typed) && memcmp(line.text, typed, strlen(typed)) == 0)
        span_append(self->word, (span){line.text + strlen(typed), line.length - strlen(typed)});
    else if (!take_redis_string(&line, self->word))
        return false;
    return take_word(self);
}

static bool read_csv(dump_reader *self, span line)
{
    for (line = span_trim(line); line.length; span_take(&line, ','))
        if (!take_redis_string(&line, g_string_truncate(self->word, 0)) || !take_word(self))
            return false;
    return true;
}

static bool read_line(dump_reader *self, dump_form form, span line)
{
    g_string_truncate(self->word, 0);
    if (form != DUMP_BARE)
        return form == DUMP_CSV ? read_csv(self, line) : read_numbered(self, line);
    span_append(self->word, line);
    /* Blank lines at the end pass for an empty member that still waits for its score. */
    if (self->wants_score && line.length == 0)
        return self->member_is_empty;
    return take_word(self);
}

static dump_form form_of(span line)
{
    g_autoptr(GString) word = g_string_new(NULL);
    span rest = line;
    if (take_redis_string(&rest, word) && span_take(&rest, ','))
        return DUMP_CSV;
    bool numbered = take_numbering(&line);
    take_numbering(&line);
    return numbered && span_take(&line, '"') ? DUMP_NUMBERED : DUMP_BARE;
}

bool redis_read_dump(text_input *dump, roster *members, uint32_t key, GArray *steps, GError **error)
{
    g_autoptr(GString) word = g_string_new(NULL);
    g_autoptr(GError) unreadable = NULL;
    dump_reader self = {
        .members = members, .steps = steps, .step = {.kind = STEP_ADD, .key = key}, .word = word};
    dump_form form = DUMP_BARE;
    text_input_keep_bytes(dump);
    for (text_line line; text_input_next(dump, &line, &unreadable);) {
        if (line.number == 1 && span_is(line.bytes, "(empty array)"))
            continue;
        if (line.number == 1)
            form = form_of(line.bytes);
        if (!read_line(&self, form, line.bytes) || steps->len > IMPORT_MAX_OPERATIONS)
            return fail_with(error,
                             "%s:%zu: '%s' is not what ZRANGE KEY 0 -1 WITHSCORES prints: "
                             "members and scores in turn (use redis-cli --csv if members hold line "
                             "breaks)",
                             text_input_name(dump), line.number, excerpt(line.bytes).text);
        if (!roster_check(members, text_input_name(dump), line.number, error))
            return false;
    }
    if (unreadable)
        return fail_with(error, "%s", unreadable->message);
    if (self.wants_score && !self.member_is_empty)
        return fail_with(
            error, "%s ends before the score of '%s'", text_input_name(dump),
            excerpt(roster_name(members, roster_redeem(members)[self.step.member])).text);
    return true;
}
