/* The examples, and plug-ins as rankbench's users meet them. */
#include "tests/support/testing.h"

#include <jansson.h>

#define PLUGINS BUILD_DIR "/plugins"

static const char example_plugin[] = PLUGINS "/example_plugin.so";
static const char faulty_plugin[] = PLUGINS "/faulty_plugin.so";

static outcome check_fault(const char *fault)
{
    g_autofree char *setting = g_strconcat("PLUGIN_FAULT=", fault, NULL);
    return run_program("env", setting, (RANKBENCH), "check", "--plugin", faulty_plugin);
}

static void the_game_shows_its_board(void **state)
{
    (void)state;
    g_auto(outcome) result = run_program(BUILD_DIR "/bin/example_game");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "Top 5 of 1000\n    1  guest-");
    assert_contains(result.out, "  guest-42 ");
}

static void the_example_plugin_is_short_and_conforms(void **state)
{
    (void)state;
    g_autofree char *source = read_file(SOURCE_DIR "/examples/plugin.c");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(source), "\n", -1);
    assert_in_range(g_strv_length(lines), 1, 99);

    g_auto(outcome) result = run_program("env", "--chdir", (PLUGINS), (RANKBENCH), "check",
                                         "--plugin", "example_plugin.so", "--players", "500");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "my-list: ok");
    assert_contains(result.out, "unsupported: LB_TIES_EARLIEST, lb_count_better");
}

static void check_catches_an_off_by_one_rank(void **state)
{
    (void)state;
    g_auto(outcome) result = check_fault("off-by-one");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "faulty: wrong");
    assert_contains(result.out, ")\n"
                                "  lb_submit(player 1, 10, LB_SET)\n"
                                "  lb_rank(player 1)\n"
                                "  expected: LB_OK, rank 1\n"
                                "  actual:   LB_OK, rank 0\n");
}

static void assert_rank_cell(const char *plugin, const char *name, int exit_status,
                             const char *status)
{
    g_auto(outcome) result =
        run_rankbench("run", "--plugin", plugin, "--structure", name, "--workload", "rank",
                      "--players", "100", "--out", scratch_path(status));
    assert_int_equal(result.status, exit_status);
    g_autofree char *path = g_build_filename(scratch_path(status), "results.json", NULL);
    json_t *results = json_load_file(path, 0, NULL);
    const json_t *cell = json_array_get(json_object_get(results, "cells"), 0);
    assert_non_null(cell);
    assert_string_equal(json_string_value(json_object_get(cell, "status")), status);
    json_decref(results);
}

static void run_tells_a_wrong_plugin_from_a_right_one(void **state)
{
    (void)state;
    assert_rank_cell(faulty_plugin, "faulty", 1, "wrong");
    assert_rank_cell(example_plugin, "my-list", 0, "ok");
}

static void a_crash_is_a_finding(void **state)
{
    (void)state;
    g_auto(outcome) in_call = check_fault("crashes");
    assert_int_equal(in_call.status, 1);
    assert_contains(in_call.out, "faulty: crashed");
    g_auto(outcome) at_load = check_fault("crashes-at-load");
    assert_int_equal(at_load.status, 1);
    assert_contains(at_load.err, "failed while loading: Segmentation fault");
}

static void a_bad_plugin_is_refused_with_the_cause(void **state)
{
    (void)state;
    assert_refused(run_rankbench("check", "--plugin", "libm.so.6"), "libm.so.6: No such file");
    assert_refused(run_rankbench("check", "--plugin", "."), "not a file");
    assert_refused(run_rankbench("check", "--plugin", scratch_file("text.so", "int x;")),
                   "not a loadable shared object");
    assert_refused(run_rankbench("check", "--plugin", (PLUGINS "/not_a_plugin.so")),
                   "does not export lb_plugin");
    assert_refused(check_fault("small-vtable"), "size is 16");
    assert_refused(check_fault("no-remove"), "required method .remove");
    assert_refused(check_fault("taken-name"), "already a structure named 'rbtree'");
}

static void check_takes_structures_and_a_length(void **state)
{
    (void)state;
    g_auto(outcome) result = run_rankbench("check", "--structure", "rbtree,noop", "--players", "20",
                                           "--operations", "60k", "--seed", "7");
    assert_int_equal(result.status, 1);
    assert_true(g_regex_match_simple("^rbtree: ok, 6[0-9.]+k calls", result.out, 0, 0));
    assert_contains(result.out, "noop: wrong with --seed 7");
    assert_refused(run_rankbench("check", "--structure", "oak"), "unknown structure 'oak'");
    assert_refused(run_rankbench("check", "--operations", "many"), "--operations");
    assert_refused(run_rankbench("check", "--players", "0"), "--players");
    assert_refused(run_rankbench("check", "--timeout", "1ms"), "--timeout");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_game_shows_its_board),
        cmocka_unit_test(the_example_plugin_is_short_and_conforms),
        cmocka_unit_test(check_catches_an_off_by_one_rank),
        cmocka_unit_test(run_tells_a_wrong_plugin_from_a_right_one),
        cmocka_unit_test(a_crash_is_a_finding),
        cmocka_unit_test(a_bad_plugin_is_refused_with_the_cause),
        cmocka_unit_test(check_takes_structures_and_a_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
