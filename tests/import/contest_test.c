/* replay when it times. */
#include "harness/contestants/redis/server.h"
#include "harness/results/results.h"
#include "tests/import/replaying.h"
#include "workloads/import/timed_trace.h"

enum { PLAYERS = 100, ROWS = 2000 };

/* Each player's first score is its best, and is shared with one other player. */
static char *falling_scores(void)
{
    GString *table = g_string_new("player,score\n");
    for (int row = 0; row < ROWS; row++)
        g_string_append_printf(table, "p%d,%d\n", row % PLAYERS, -row / 2);
    return g_string_free(table, FALSE);
}

static char *busy_log(const char *last_command)
{
    g_autoptr(GString) commands = g_string_new(NULL);
    for (int i = 0; i < ROWS / 2; i++)
        g_string_append_printf(commands, "ZINCRBY lb 0.1 p%d; ZREVRANK lb p%d; ", i % PLAYERS,
                               i % PLAYERS);
    return monitor_log(g_string_append(commands, last_command)->str);
}

static void a_table_is_described_timed_and_judged(void **state)
{
    (void)state;
    g_autofree char *table = falling_scores(), *folder = g_shell_quote(scratch_path("out"));
    g_autofree char *options = g_strconcat("--mode best --out ", folder, NULL);
    g_auto(outcome) result = replay(table, options);
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "Players: 100.");
    assert_contains(result.out, "100% keep-best");
    assert_contains(result.out, "100% of the players share a score");
    assert_contains(result.out, "Rejected writes: 1900 of 2000 (95%)");
    assert_contains(result.out, "Added reads: 50%");
    assert_contains(result.out, "\nRecommendation: ");

    g_autoptr(results) run = results_load(scratch_path("out/results.json"), NULL);
    assert_non_null(run);
    assert_int_equal(run->cells->len, 7);
    for (size_t i = 0; i < run->cells->len; i++)
        assert_true(cell_has(run->cells->pdata[i], METRIC_TIME));
}

static void a_small_or_partial_trace_gets_no_recommendation(void **state)
{
    (void)state;
    g_auto(outcome) small = replay("player,score\nann,1\n", "--structure btree");
    assert_int_equal(small.status, 0);
    assert_contains(small.out, "No recommendation: 1 operation makes a trace too small");

    g_autofree char *log = busy_log("ZREVRANGE lb 5000 5009");
    g_auto(outcome) partial = replay(log, "--structure btree");
    assert_int_equal(partial.status, 0);
    assert_contains(partial.out, "No recommendation: the log shows that the board held more");
}

static void skip_without_redis(void)
{
    g_autofree char *program = redis_server_program();
    if (!program)
        skip();
}

static void a_log_runs_on_redis_too(void **state)
{
    (void)state;
    skip_without_redis();
    g_autofree char *log = busy_log("ZADD lb inf a -inf b; ZCOUNT lb (0.2 +inf; ZPOPMAX lb 3");
    g_auto(outcome) result = replay(log, "--structure btree,redis");
    assert_int_equal(result.status, 0);
    assert_null(strstr(result.out, "Added reads"));
    assert_contains(result.out, "Leaving Redis would gain");
    assert_contains(result.out, "would lose persistence");
}

/* A season of 1,000 players, then `ending`; the bytes a player of btree and of Redis. */
static void weigh_season(const char *ending, const char *options, double bytes[2])
{
    g_autoptr(GString) commands = g_string_new(NULL);
    for (int i = 0; i < 1000; i++)
        g_string_append_printf(commands, "ZADD lb %d p%d; ", i, i);
    g_autofree char *log = monitor_log(g_string_append(commands, ending)->str);
    g_autofree char *folder = g_shell_quote(scratch_path("season"));
    g_autofree char *all =
        g_strdup_printf("--structure btree,redis --reads 0 %s --out %s", options, folder);
    g_auto(outcome) result = replay(log, all);
    assert_int_equal(result.status, 0);
    g_autoptr(results) run = results_load(scratch_path("season/results.json"), NULL);
    for (size_t i = 0; i < 2; i++)
        bytes[i] = ((cell *)run->cells->pdata[i])->metrics[METRIC_BYTES];
}

static void memory_is_divided_by_the_players_that_it_held(void **state)
{
    (void)state;
    skip_without_redis();
    skip_under_a_sanitizer();
    double full[2], reset[2], after_the_reset[2];
    weigh_season("ZCARD lb", "", full);
    weigh_season("DEL lb; ZADD lb 1 ann", "", reset);
    assert_true(reset[0] == full[0]);
    assert_in_range(lround(100 * reset[1] / full[1]), 90, 110); /* Redis draws its nodes' heights */
    weigh_season("DEL lb; ZADD lb 1 ann; ZADD lb 2 bob", "--operations 1", after_the_reset);
    assert_true(after_the_reset[0] > 500); /* a leaf for two players */
}

static void a_missing_tie_rule_is_named(void **state)
{
    (void)state;
    skip_without_redis();
    g_auto(outcome) result = replay("player,score\nann,1\n", "--structure redis");
    assert_contains(result.out, "it cannot break ties by who came first");
}

static void the_end_of_a_long_trace_is_timed_from_its_standings(void **state)
{
    (void)state;
    g_autofree char *table = falling_scores();
    g_autoptr(text_input) input = text_input_from_memory("table", table, strlen(table));
    g_autoptr(imported) source = import_trace(input, &(import_options){.has_mode = true}, NULL);
    g_autoptr(trace) timed = timed_trace(source, (timing_plan){75, 400});

    assert_int_equal(timed->fill->len, PLAYERS);
    for (int rank = 0; rank < PLAYERS; rank++) {
        trace_op entry = g_array_index(timed->fill, trace_op, rank);
        assert_int_equal(entry.player, rank);
        assert_int_equal(entry.value, -(ROWS - 2 * PLAYERS + rank) / 2);
    }
    size_t kinds[OP_KINDS] = {0};
    for (size_t i = 0; i < timed->ops->len; i++)
        kinds[g_array_index(timed->ops, trace_op, i).kind]++;
    assert_int_equal(kinds[OP_SET], 100);
    assert_int_equal(kinds[OP_RANK] + kinds[OP_RANGE], 300);
    assert_in_range(kinds[OP_RANGE], 15, 60);
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"--mode max", "--mode"},
                                           {"--reads 100", "--reads"},
                                           {"--decimals x", "--decimals"},
                                           {"--operations 0", "--operations"},
                                           {"--structure oak", "unknown structure"},
                                           {"--standings --structure btree", "times nothing"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(replay("player,score\nann,1\n", cases[i][0]), cases[i][1]);
}

static void a_file_too_large_for_the_memory_limit_is_refused(void **state)
{
    (void)state;
    skip_under_a_sanitizer();
    const char *pipeline = "seq -f 'p%.0f,1' 50000000 | prlimit --as=200000000 \"$0\" replay - "
                           "--no-header --standings";
    assert_refused(run_program("sh", "-c", pipeline, RANKBENCH), "out of memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_described_timed_and_judged),
        cmocka_unit_test(a_small_or_partial_trace_gets_no_recommendation),
        cmocka_unit_test(a_log_runs_on_redis_too),
        cmocka_unit_test(memory_is_divided_by_the_players_that_it_held),
        cmocka_unit_test(a_missing_tie_rule_is_named),
        cmocka_unit_test(the_end_of_a_long_trace_is_timed_from_its_standings),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(a_file_too_large_for_the_memory_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
