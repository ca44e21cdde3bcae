#include "workloads/failure.h"
#include "workloads/import/decimal.h"
#include "workloads/import/importers.h"
#include "workloads/import/monitor_line.h"

enum { HEAD_LINES = 200 };

void imported_free(imported *self)
{
    trace_free(self->events);
    roster_free(self->players);
    g_ptr_array_unref(self->notes);
    g_free(self->source);
    g_free(self->unseen);
    g_free(self->no_main_board);
    g_free(self);
}

void imported_append_score(const imported *self, GString *text, int64_t score)
{
    if (self->events->double_scores)
        append_double(text, lb_score_to_double(score));
    else
        append_fixed(text, score, self->decimals);
}

void imported_note(imported *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(self->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void imported_note_skipped(imported *self, skipped lines, const char *noun, const char *reason)
{
    if (lines.count)
        imported_note(self, "Skipped %zu %s%s %s, %son line %zu.", lines.count, noun,
                      plural(lines.count), reason, lines.count > 1 ? "the first " : "",
                      lines.first_line);
}

static bool is_monitor_log(const GArray *head)
{
    g_autoptr(monitor_line) command = monitor_line_new();
    for (size_t i = 0; i < head->len; i++)
        if (monitor_line_parse(command, g_array_index(head, text_line, i).bytes))
            return true;
    return false;
}

/* What the file is, when it is text that neither importer reads; or NULL. */
static const char *other_format(const GArray *head)
{
    static const char *const formats[][2] = {
        {"^\\s*(\\[\\s*)*({\\s*[\"}]|\\[\\s*[\"\\d\\]])", "JSON"},
        {"^\\s*<(\\?xml|!doctype|html|table)", "XML or HTML"},
        {"^\\*\\d+\\n\\$\\d+\\n", "a Redis append-only file, which holds no reads"},
        {"^(create table|insert into) ", "an SQL dump"},
        {"^\\s*1\\) \"", "a reply of redis-cli; a dump of a board goes after --initial"},
        {"^\\+?OK\\s*\\z", "a MONITOR log without a command"},
    };
    g_autoptr(GString) start = g_string_new(NULL);
    for (size_t i = 0; i < head->len; i++) {
        span line = g_array_index(head, text_line, i).bytes;
        g_string_append_printf(start, "%s\n", excerpt(line).text);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_regex_match_simple(formats[i][0], start->str, G_REGEX_CASELESS, 0))
            return formats[i][1];
    return NULL;
}

/* The first option given that the other kind of file takes, or NULL. */
static const char *misplaced_option(const import_options *options, bool is_log)
{
    if (!is_log)
        return options->key            ? "--key"
               : options->has_database ? "--db"
               : options->initial      ? "--initial"
                                       : NULL;
    return options->player_column  ? "--player"
           : options->score_column ? "--score"
           : options->has_mode     ? "--mode"
           : options->no_header    ? "--no-header"
           : options->rounds       ? "--decimals"
           : options->decimal_mark ? "--decimal-mark"
                                   : NULL;
}

static bool check_format(const char *name, const GArray *head, bool is_log,
                         const import_options *options, GError **error)
{
    if (head->len == 0)
        return fail_with(error, "%s is empty", name);
    const char *format = is_log ? NULL : other_format(head);
    if (format)
        return fail_with(error, "%s is %s; replay reads CSV, TSV and redis-cli MONITOR logs", name,
                         format);
    const char *option = misplaced_option(options, is_log);
    if (option)
        return fail_with(error, "%s does not apply, because %s is %sa MONITOR log", option, name,
                         is_log ? "" : "not ");
    return true;
}

imported *import_trace(text_input *input, const import_options *options, GError **error)
{
    g_autoptr(GArray) head = text_input_peek(input, HEAD_LINES, error);
    if (!head)
        return NULL;
    bool is_log = is_monitor_log(head);
    if (!check_format(text_input_name(input), head, is_log, options, error))
        return NULL;

    lb_ties usual_ties = is_log ? LB_TIES_PLAYER : LB_TIES_EARLIEST;
    board_rules rules = {.lowest_first = options->lowest_first,
                         .ties = options->has_ties ? options->ties : usual_ties};
    g_autofree char *name = g_path_get_basename(text_input_name(input));
    g_autoptr(imported) self = g_new(imported, 1);
    *self = (imported){.events = trace_new(name, rules),
                       .players = roster_new(),
                       .notes = g_ptr_array_new_with_free_func(g_free)};
    bool done = is_log ? import_monitor_log(self, input, options, error)
                       : import_table(self, input, head, options, error);
    return done ? g_steal_pointer(&self) : NULL;
}
