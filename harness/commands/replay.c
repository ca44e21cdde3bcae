/* rankbench replay: a user's own scores or Redis traffic -> the standings, or what to use. */
#include "harness/commands/arguments.h"
#include "harness/commands/measuring.h"
#include "harness/commands/replay_contest.h"
#include "harness/contestants/contestant.h"
#include "harness/report/standings.h"
#include "workloads/failure.h"
#include "workloads/import/decimal.h"
#include "workloads/import/monitor_line.h"
#include "workloads/plural.h"
#include "workloads/population.h"
#include "workloads/quantity.h"
#include "workloads/scenario.h"

enum { USUAL_READS_PERCENT = 50 };

typedef struct {
    const char *player, *score, *mode, *ties, *decimals, *decimal_mark, *encoding;
    const char *key, *database, *initial;
    const char *reads, *operations, *structures, *redis, *out;
    char **plugins;
    gboolean lowest_first, no_header, skip_bad, standings, exact_names;
} replay_options;

static bool parse_integer(const char *option, const char *text, int least, int most, gint64 *number,
                          GError **error)
{
    return g_ascii_string_to_signed(text, 10, least, most, number, NULL) ||
           fail_with(error, "%s: '%s' is not a whole number from %d to %d", option,
                     excerpt(span_of(text)).text, least, most);
}

static bool read_import_options(const replay_options *given, import_options *options,
                                GError **error)
{
    static const char *const marks[] = {"point", "comma", NULL};
    unsigned mode = LB_SET, ties = 0, mark = 0;
    gint64 decimals = 0, database = 0;
    if ((given->mode && !parse_choice("--mode", given->mode, write_mode_names, &mode, error)) ||
        (given->ties && !parse_choice("--ties", given->ties, tie_rule_names, &ties, error)) ||
        (given->decimal_mark &&
         !parse_choice("--decimal-mark", given->decimal_mark, marks, &mark, error)) ||
        (given->decimals && !parse_integer("--decimals", given->decimals, -DECIMAL_MAX_EXPONENT,
                                           DECIMAL_MAX_EXPONENT, &decimals, error)) ||
        (given->database &&
         !parse_integer("--db", given->database, 0, REDIS_MAX_DATABASE, &database, error)))
        return false;
    *options = (import_options){.lowest_first = given->lowest_first,
                                .skip_bad = given->skip_bad,
                                .has_ties = given->ties,
                                .ties = (lb_ties)ties,
                                .player_column = given->player,
                                .score_column = given->score,
                                .no_header = given->no_header,
                                .has_mode = given->mode,
                                .mode = (lb_mode)mode,
                                .rounds = given->decimals,
                                .decimals = (int)decimals,
                                .key = given->key,
                                .has_database = given->database,
                                .database = (unsigned)database};
    if (given->decimal_mark)
        options->decimal_mark = ".,"[mark];
    return true;
}

static bool read_plan(const replay_options *given, timing_plan *plan, GError **error)
{
    uint64_t operations = 0;
    *plan = (timing_plan){.added_reads = USUAL_READS_PERCENT};
    if ((given->reads && !parse_percent("--reads", given->reads, &plan->added_reads, error)) ||
        (given->operations && !parse_count("--operations", given->operations, &operations, error)))
        return false;
    plan->most_operations = operations;
    if (plan->added_reads > 99)
        return fail_with(error, "--reads must be at most 99, to leave room for the file's writes");
    return !given->operations || (operations > 0 && operations <= IMPORT_MAX_OPERATIONS) ||
           fail_with(error, "--operations must be from 1 to %s",
                     format_count(IMPORT_MAX_OPERATIONS).text);
}

static imported *import_file(const char *path, const replay_options *given, GError **error)
{
    import_options options;
    if (!read_import_options(given, &options, error))
        return NULL;
    if (g_str_equal(path, "-") && g_strcmp0(given->initial, "-") == 0) {
        fail_with(error, "the log and --initial cannot both be standard input");
        return NULL;
    }
    g_autoptr(text_input) initial = given->initial ? text_input_open(given->initial, error) : NULL;
    if (given->initial && !initial)
        return NULL;
    options.initial = initial;
    g_autoptr(text_input) input = text_input_open(path, error);
    if (!input || (given->encoding && !text_input_set_encoding(input, given->encoding, error)))
        return NULL;
    return import_trace(input, &options, error);
}

static exit_status print_standings(const imported *source, const trace_outcome *outcome,
                                   bool exact_names, GError **error)
{
    if (source->no_main_board) {
        fail_with(error, "%s", source->no_main_board);
        return EXIT_BAD_INPUT;
    }
    size_t defused = standings_print(source, outcome, exact_names, stdout);
    fflush(stdout);
    for (size_t i = 0; i < source->notes->len; i++)
        fprintf(stderr, "%s\n", (const char *)source->notes->pdata[i]);
    if (defused)
        fprintf(stderr,
                "Put an apostrophe before %zu name%s that a spreadsheet would run as a "
                "formula; --exact-names leaves it out.\n",
                defused, plural(defused));
    return EXIT_FINE;
}

static GPtrArray *choose_contestants(const replay_options *given, GError **error)
{
    g_autoptr(GPtrArray) guests = load_guests(given->plugins, given->redis, error);
    if (!guests)
        return NULL;
    g_autoptr(GPtrArray) chosen =
        given->structures ? contestants_parse(given->structures, error) : contestants_of_library();
    if (!chosen)
        return NULL;
    contestants_join(chosen, guests);
    return g_steal_pointer(&chosen);
}

static exit_status replay_file(const char *path, const replay_options *given, GError **error)
{
    replay_request request = {
        .adds_redis = !given->structures, .reads_given = given->reads, .folder = given->out};
    if (!read_plan(given, &request.plan, error))
        return EXIT_BAD_INPUT;
    if (given->standings && (given->out || given->structures || given->plugins || given->redis)) {
        fail_with(
            error,
            "--standings times nothing, so it takes no --structure, --plugin, --redis or --out");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GPtrArray) contestants = choose_contestants(given, error);
    if (!contestants || (given->out && !output_prepare(given->out, error)))
        return EXIT_BAD_INPUT;
    g_autoptr(imported) source = import_file(path, given, error);
    if (!source)
        return EXIT_BAD_INPUT;

    g_autoptr(trace_outcome) outcome = trace_outcome_new(source, source->events->ops->len);
    request.contestants = contestants;
    return given->standings ? print_standings(source, outcome, given->exact_names, error)
                            : replay_contest(source, outcome, request, error);
}

static exit_status replay(int argc, char **argv, GError **error)
{
    replay_options given = {0};
    const GOptionEntry entries[] = {
        TEXT("player", player, "COLUMN", "A table's players: a name, or a number from 1"),
        TEXT("score", score, "COLUMN", "A table's scores or times"),
        TEXT("mode", mode, "set|best|add", "What a player's later rows do"),
        FLAG("lowest-first", lowest_first, "The lowest score is the best"),
        TEXT("ties", ties, "earliest|player", "Default: earliest for a table, player for a log"),
        FLAG("no-header", no_header, "The table starts with a row of data"),
        FLAG("skip-bad", skip_bad, "Skip and count unreadable rows or lines"),
        TEXT("decimals", decimals, "N", "Round a table's scores to N decimals"),
        TEXT("decimal-mark", decimal_mark, "point|comma", "For a table that leaves it open"),
        TEXT("encoding", encoding, "NAME", "For a table that is not UTF-8, such as CP1250"),
        PATH("key", key, "REDIS_KEY", "Replay only this key of a log"),
        TEXT("db", database, "N", "Replay only this database of a log"),
        PATH("initial", initial, "FILE", "The key's ZRANGE 0 -1 WITHSCORES from before the log"),
        FLAG("standings", standings, "Time nothing: print the final board as CSV"),
        FLAG("exact-names", exact_names,
             "In the standings, leave formulas and escapes as they are"),
        TEXT("reads", reads, "PERCENT", "Reads to add (default: 50; 0 for a log with its own)"),
        TEXT("operations", operations, "N",
             "Time at most the last N (default: 200k; 40k on Redis)"),
        TEXT("structure", structures, "A,B", "Default: the library's, and redis for a log"),
        {"plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.plugins,
         "Also measure your own structure; may be repeated", "FILE.so"},
        TEXT("redis", redis, "URL", "Also measure redis, on this server"),
        PATH("out", out, "DIR", "Also write results.json and the report there"),
        {0},
    };
    exit_status status = command_parse(&replay_command, entries, 1, 1, &argc, &argv, error)
                             ? replay_file(argv[1], &given, error)
                             : EXIT_BAD_INPUT;
    free_arguments(entries);
    return status;
}

const command replay_command = {
    .name = "replay",
    .operands = "FILE",
    .summary = "Runs the structures on your own scores or Redis traffic\n\n"
               "FILE is a CSV or TSV table, or a log of redis-cli MONITOR; - is standard input.",
    .example = "rankbench replay scores.csv --player name --score points --mode best\n"
               "rankbench replay runs.tsv --mode best --lowest-first --standings\n"
               "rankbench replay monitor.log --key ladder --initial ladder.txt",
    .run = replay,
};
