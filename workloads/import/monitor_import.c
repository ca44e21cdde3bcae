/* A log of redis-cli MONITOR: reads it, picks the keys, and says what the trace leaves out. */
#include "workloads/failure.h"
#include "workloads/import/log_server.h"

#define NO_KEY UINT32_MAX

enum { MOST_LISTED = 12 };

typedef struct {
    const char *file;
    const import_options *options;
    imported *into;
    redis_script *script;
} log_reader;

/* What redis-cli prints around the commands. */
static bool is_chatter(span line)
{
    line = span_trim(line);
    span_take(&line, '+');
    return line.length == 0 || span_is(line, "OK") || span_is(line, "\"OK\"");
}

/* Lines before the first command are a prompt or a warning. The last may have been cut. */
static bool read_commands(const log_reader *self, text_input *input, GError **error)
{
    g_autoptr(monitor_line) command = monitor_line_new();
    g_autoptr(GError) unreadable = NULL;
    skipped leading = {0}, bad = {0}, last = {0};
    excerpt_text last_text;
    bool started = false;
    for (text_line line; text_input_next(input, &line, &unreadable);) {
        if (is_chatter(line.bytes))
            continue;
        if (last.count && !self->options->skip_bad)
            return fail_with(error,
                             "%s:%zu: '%s' is not a line of MONITOR; --skip-bad skips such "
                             "lines",
                             self->file, last.first_line, last_text.text);
        if (last.count)
            skip_line(&bad, last.first_line);
        last = (skipped){0};

        if (monitor_line_parse(command, line.bytes)) {
            redis_script_add(self->script, command, line.number);
            started = true;
        } else {
            skip_line(started ? &last : &leading, line.number);
            last_text = excerpt(line.bytes);
        }
        if (!roster_check(self->script->members, self->file, line.number, error) ||
            !roster_check(self->script->keys, self->file, line.number, error))
            return false;
        if (self->script->steps->len > IMPORT_MAX_OPERATIONS || line.number > UINT32_MAX)
            return fail_with(error, "%s:%zu: more than the limit of %d operations", self->file,
                             line.number, IMPORT_MAX_OPERATIONS);
    }
    if (unreadable)
        return fail_with(error, "%s", unreadable->message);
    imported_note_skipped(self->into, leading, "line", "before the first command");
    imported_note_skipped(self->into, bad, "bad line", "because of --skip-bad");
    imported_note_skipped(self->into, last, "cut line", "at the end of the capture");
    return true;
}

/* Choosing keys */

/* The keys that sorted-set commands name, or that such a key is renamed to, within --db. */
static GArray *board_keys(const log_reader *self)
{
    const redis_script *script = self->script;
    g_autofree bool *is_board = g_new0(bool, roster_size(script->keys));
    for (size_t i = 0; i < script->steps->len; i++) {
        const redis_step *step = &g_array_index(script->steps, redis_step, i);
        if (step->kind <= STEP_POP)
            is_board[step->key] = true;
        else if (step->kind == STEP_RENAME)
            is_board[step->target] |= is_board[step->key];
    }
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t key = 0; key < roster_size(script->keys); key++)
        if (is_board[key] && (!self->options->has_database ||
                              redis_key_database(script, key) == self->options->database))
            g_array_append_val(keys, key);
    return keys;
}

static void append_key(const log_reader *self, GString *text, uint32_t key)
{
    g_string_append_printf(text, "'%s' in db %u", excerpt(redis_key_name(self->script, key)).text,
                           redis_key_database(self->script, key));
}

static char *list_keys(const log_reader *self, const GArray *keys)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(keys->len, MOST_LISTED); i++)
        append_key(self, g_string_append(list, i ? ", " : ""), g_array_index(keys, uint32_t, i));
    if (keys->len > MOST_LISTED)
        g_string_append_printf(list, " and %u more", keys->len - MOST_LISTED);
    return g_string_free(list, FALSE);
}

/* In several databases, --key means the one in db 0, as it does to redis-cli. */
static uint32_t find_named_key(const log_reader *self, const GArray *keys, GError **error)
{
    span name = span_of(self->options->key);
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t in_first_database = NO_KEY;
    for (size_t i = 0; i < keys->len; i++) {
        uint32_t key = g_array_index(keys, uint32_t, i);
        if (span_compare(redis_key_name(self->script, key), name) != 0)
            continue;
        g_array_append_val(named, key);
        if (redis_key_database(self->script, key) == 0)
            in_first_database = key;
    }
    if (named->len == 1)
        return g_array_index(named, uint32_t, 0);

    g_autofree char *list = list_keys(self, named->len ? named : keys);
    if (in_first_database != NO_KEY)
        imported_note(self->into, "The log has %s. This is db 0; --db picks another.", list);
    else if (named->len)
        fail_with(error, "%s has %s; pick one with --db", self->file, list);
    else
        fail_with(error, "%s has no sorted set '%s', but %s", self->file, excerpt(name).text, list);
    return in_first_database;
}

/* `only` becomes the one key to replay, or NO_KEY for all of `keys`. */
static bool choose_key(const log_reader *self, const GArray *keys, uint32_t *only, GError **error)
{
    if (keys->len == 0)
        return fail_with(error, "%s has no usable command on a sorted set%s", self->file,
                         self->options->has_database ? " in that --db" : "");
    if (self->options->key)
        return (*only = find_named_key(self, keys, error)) != NO_KEY;
    *only = keys->len == 1 ? g_array_index(keys, uint32_t, 0) : NO_KEY;
    if (*only != NO_KEY || !self->options->initial)
        return true;
    g_autofree char *list = list_keys(self, keys);
    return fail_with(error, "--initial needs --key, because %s has %s", self->file, list);
}

/* Without --key, the standings are those of the only key that still holds members. */
static const keyed_board *main_board(const log_reader *self, const log_server *server,
                                     const GArray *keys, uint32_t only)
{
    if (only != NO_KEY)
        return server->keys[only].board;
    g_autoptr(GArray) filled = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (size_t i = 0; i < keys->len; i++) {
        uint32_t key = g_array_index(keys, uint32_t, i);
        if (server->keys[key].board && lb_size(server->keys[key].board->set.board))
            g_array_append_val(filled, key);
    }
    if (filled->len > 1) {
        g_autofree char *list = list_keys(self, filled);
        self->into->no_main_board =
            g_strdup_printf("%s has %s; pick one with --key", self->file, list);
    }
    return filled->len == 1 ? server->keys[g_array_index(filled, uint32_t, 0)].board : NULL;
}

static void keep_boards(GArray *ops, const log_server *server, const unsigned *numbers)
{
    trace_op *all = (trace_op *)ops->data;
    guint kept = 0;
    for (size_t i = 0; i < ops->len; i++) {
        unsigned board = all[i].board;
        if (((const keyed_board *)server->replayed->pdata[board])->is_wanted) {
            all[kept] = all[i];
            all[kept++].board = numbers[board] & (TRACE_MAX_BOARDS - 1);
        }
    }
    g_array_set_size(ops, kept);
}

/* Returns the sum of the figures of the boards that stay. */
static zset keep_wanted_boards(imported *into, const log_server *server, const keyed_board *shown)
{
    g_autofree unsigned *numbers = g_new(unsigned, server->replayed->len);
    zset sum = {.past_is_known = true};
    for (size_t i = 0; i < server->replayed->len; i++) {
        const keyed_board *board = server->replayed->pdata[i];
        numbers[i] = sum.number;
        sum.number += board->is_wanted;
        if (board->is_wanted) {
            sum.peak += board->set.peak;
            sum.blocked_writes += board->set.blocked_writes;
            sum.strangers += board->set.strangers;
            sum.ranges_past_end += board->set.ranges_past_end;
            sum.past_is_known &= board->set.past_is_known;
        }
    }
    keep_boards(into->events->fill, server, numbers);
    keep_boards(into->events->ops, server, numbers);
    into->events->boards = MAX(sum.number, 1);
    into->blocked_writes = sum.blocked_writes;
    into->main_board = shown && shown->is_replayed ? numbers[shown->set.number] : SIZE_MAX;
    return sum;
}

/* Notes */

static void note_other_commands(const log_reader *self)
{
    const redis_script *script = self->script;
    g_autoptr(GString) list = g_string_new(NULL);
    size_t listed = 0;
    for (size_t i = 0; i < script->command_use->len; i++) {
        size_t count = g_array_index(script->command_use, command_use, i).ignored;
        if (count && listed++ < 250)
            g_string_append_printf(list, "%s%s %zu", list->len ? ", " : "",
                                   excerpt(roster_name(script->commands, i)).text, count);
    }
    if (listed)
        imported_note(self->into, "Other commands, not replayed: %s.", list->str);
}

static void note_missed_changes(const log_reader *self, const log_server *server)
{
    size_t commands = roster_size(self->script->commands);
    g_autofree size_t *counts = g_new0(size_t, commands);
    g_autofree const redis_step **first = g_new0(const redis_step *, commands);
    for (size_t i = 0; i < server->missed->len; i++) {
        missed_change change = g_array_index(server->missed, missed_change, i);
        bool matters = !change.board || (change.board->is_wanted && change.board->is_replayed);
        if (matters && counts[change.step->command]++ == 0)
            first[change.step->command] = change.step;
    }
    for (size_t i = 0; i < commands; i++) {
        if (!first[i])
            continue;
        g_autoptr(GString) key = g_string_new(first[i]->kind == STEP_SWAP ? "every board" : "");
        if (!key->len)
            append_key(self, key, first[i]->kind == STEP_RENAME ? first[i]->target : first[i]->key);
        imported_note(
            self->into, "Warning: %s on line %u (%zu in all) %s %s%s.",
            excerpt(roster_name(self->script->commands, i)).text, first[i]->line, counts[i],
            first[i]->kind == STEP_OVERWRITE ? "overwrote the board" : "may have changed", key->str,
            first[i]->kind == STEP_OVERWRITE
                ? ""
                : " in a way that replay does not follow, so the server's standings may differ");
    }
}

static void note_coverage(imported *into, const zset *sum)
{
    if (sum->strangers || sum->ranges_past_end)
        into->unseen = g_strdup_printf(
            "it has %zu lookup%s of members that it never wrote, and %zu range%s starting past all "
            "that it saw",
            sum->strangers, plural(sum->strangers), sum->ranges_past_end,
            plural(sum->ranges_past_end));
    if (!sum->past_is_known || into->unseen)
        imported_note(into,
                      "A capture lacks what a board held before it, so replay saw only the "
                      "%zu member%s that the log wrote%s%s. --initial loads the rest from a dump.",
                      sum->peak, plural(sum->peak), into->unseen ? ", and more existed: " : "",
                      into->unseen ? into->unseen : "");
}

static void describe(const log_reader *self, const log_server *server, uint32_t only,
                     const zset *sum)
{
    imported *into = self->into;
    GString *source = g_string_new(NULL);
    g_string_printf(source, "a Redis MONITOR log of %zu command%s on boards",
                    self->script->replayed, plural(self->script->replayed));
    if (only != NO_KEY)
        append_key(self, g_string_append(source, ", replayed for the key "), only);
    into->source = g_string_free(source, FALSE);
    imported_note_skipped(into, self->script->refused, "command", "that the server refused");
    note_other_commands(self);
    note_missed_changes(self, server);
    note_coverage(into, sum);
}

bool import_monitor_log(imported *into, text_input *input, const import_options *options,
                        GError **error)
{
    g_autoptr(redis_script) script = redis_script_new(into->players);
    log_reader self = {text_input_name(input), options, into, script};
    if (!read_commands(&self, input, error))
        return false;
    g_autoptr(GArray) keys = board_keys(&self);
    g_autoptr(GArray) initial = g_array_new(FALSE, FALSE, sizeof(redis_step));
    uint32_t only = NO_KEY;
    if (!choose_key(&self, keys, &only, error) ||
        (options->initial &&
         !redis_read_dump(options->initial, into->players, only, initial, error)))
        return false;

    g_autoptr(log_server) server = log_server_new(script, options->lowest_first);
    for (size_t i = 0; i < keys->len; i++) {
        uint32_t key = g_array_index(keys, uint32_t, i);
        server->keys[key].is_wanted = only == NO_KEY || key == only;
    }
    if (options->initial)
        log_server_board(server, only)->set.past_is_known = true;
    log_server_apply(server, initial, into->events->fill);
    log_server_apply(server, script->steps, into->events->ops);
    if (server->context.is_full || server->replayed->len > TRACE_MAX_BOARDS)
        return fail_with(error, "%s has more than the limit of %d operations or %d boards",
                         self.file, IMPORT_MAX_OPERATIONS, TRACE_MAX_BOARDS);

    into->events->double_scores = true;
    zset sum = keep_wanted_boards(into, server, main_board(&self, server, keys, only));
    describe(&self, server, only, &sum);
    return true;
}
