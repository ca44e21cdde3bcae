#include "tests/support/testing.h"

#include "harness/analysis/claims.h"
#include "harness/measure/counting.h"

#include <errno.h>
#include <gio/gio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLUGIN(name) (BUILD_DIR "/plugins/" name ".so")
#define run_into(folder, ...) run_rankbench("run", "--out", scratch_path(folder), __VA_ARGS__)

static results *load(const char *folder)
{
    g_autofree char *path = g_build_filename(scratch_path(folder), "results.json", NULL);
    results *run = results_load(path, NULL);
    assert_non_null(run);
    return run;
}

static const cell *cell_named(const results *run, const char *label)
{
    for (guint i = 0; i < run->cells->len; i++) {
        g_autofree char *own = cell_label(run->cells->pdata[i]);
        if (g_str_equal(own, label))
            return run->cells->pdata[i];
    }
    fail_msg("no cell '%s'", label);
    abort();
}

static void check_status(outcome result, int status)
{
    if (result.status != status)
        fail_msg("status %d, not %d:\n%s", result.status, status, result.err);
    outcome_clear(&result);
}

static void bad_input_is_refused_before_any_work(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"--structure", "btree,b-tree", "unknown structure 'b-tree'"},
        {"--structure", "", "unknown structure ''"},
        {"--workload", "set,sett", "unknown workload 'sett'"},
        {"--workload", "absent.ini", "absent.ini"},
        {"--players", "1k,many", "--players"},
        {"--players", "0", "--players: 0 is not between 1"},
        {"--players", "1e15", "--players"},
        {"--boards", "10M", "boards of"},
        {"--top", "0", "--top"},
        {"--ties", "latest", "--ties"},
        {"--scores", "normal", "distinct-100"},
        {"--seed", "-1", "--seed"},
        {"--budget", "1ms", "--budget"},
        {"--suite", "long", "unknown suite 'long'"},
        {"--suite=bench", "--players=10", "a suite chooses its own cells"},
        {"--workload=arcade", "--churn", "arcade is a scenario"},
        {"--no-timing", "--quick", "nothing to measure"},
        {"--threads=2", "--churn", "a run with threads"},
        {"--plugin", "absent.so", "absent.so"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(run_into("refused", cases[i][0], cases[i][1]), cases[i][2]);
    assert_false(g_file_test(scratch_path("refused"), G_FILE_TEST_EXISTS));
    assert_refused(run_rankbench("run", "--out", scratch_file("taken", "")), "cannot create");
    assert_refused(run_rankbench("list", "--scenario", "chess"), "unknown scenario 'chess'");
}

static void a_size_past_the_memory_limit_is_refused(void **state)
{
    (void)state;
    skip_under_a_sanitizer();
    assert_refused(run_program("prlimit", "--as=1000000000", RANKBENCH, "run", "--players", "10M"),
                   "10M players would need about");
}

static double bytes_while_growing(const char *option, const char *another)
{
    g_auto(outcome) result =
        run_rankbench("run", "--structure", "btree", "--workload", "grow-shrink", "--players",
                      "1234", "--out", scratch_path("grown"), option, another);
    assert_int_equal(result.status, 0);
    g_autoptr(results) run = results_load(scratch_path("grown/results.json"), NULL);
    return ((cell *)run->cells->pdata[0])->metrics[METRIC_BYTES];
}

static void a_growing_board_is_weighed_full_or_not_at_all(void **state)
{
    (void)state;
    skip_under_a_sanitizer();
    double full = bytes_while_growing(NULL, NULL);
    assert_true(full > sizeof(lb_entry));
    assert_true(bytes_while_growing("--no-latency", NULL) == full);
    assert_true(isnan(bytes_while_growing("--count-instructions", "--no-timing")));
}

static void a_run_names_its_cells_and_writes_a_report(void **state)
{
    (void)state;
    g_auto(outcome) result =
        run_into("plain", "--structure", "btree,sorted-array", "--workload", "set-top", "--players",
                 "50", "--top", "7", "--boards", "3", "--capacity", "40", "--ties", "earliest",
                 "--scores", "rising", "--lowest-first", "--churn", "--seed", "9");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "sorted-array");
    assert_null(strchr(result.err, '\r'));

    g_autoptr(results) run = load("plain");
    assert_true(run->complete);
    assert_string_equal(json_string_value(json_object_get(run->details, "seed")), "9");
    assert_int_equal(run->cells->len, 2);
    json_auto_t *parameters =
        json_pack("{ss ss si si si ss sb}", "ties", "earliest", "direction", "lowest-first",
                  "capacity", 40, "boards", 3, "top", 7, "scores", "rising", "churn", true);
    for (guint i = 0; i < run->cells->len; i++) {
        const cell *each = run->cells->pdata[i];
        assert_true(json_equal(each->parameters, parameters));
        assert_true(cell_has(each, METRIC_TIME) && cell_has(each, METRIC_P99));
    }
    assert_true(g_file_test(scratch_path("plain/REPORT.md"), G_FILE_TEST_EXISTS));
}

static void list_names_what_run_takes(void **state)
{
    (void)state;
    g_auto(outcome) result = run_rankbench("list");
    const char *const names[] = {"\nbtree ", "\nredis ", "\nrank-batch ", "\narcade ",
                                 "\ntargets "};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_contains(result.out, names[i]);
    g_auto(outcome) file = run_rankbench("list", "--scenario", "arcade");
    check_status(run_into("copied", "--quick", "--structure", "btree", "--players", "100",
                          "--workload", scratch_file("mine.ini", file.out)),
                 0);
}

static void a_broken_plugin_is_a_finding(void **state)
{
    (void)state;
    check_status(run_into("broken", "--quick", "--plugin", PLUGIN("faulty_plugin"), "--structure",
                          "btree", "--workload", "rank", "--players", "100"),
                 1);
    g_autoptr(results) run = load("broken");
    assert_int_equal(cell_named(run, "faulty rank 100")->status, CELL_WRONG);
    assert_int_equal(cell_named(run, "btree rank 100")->status, CELL_OK);
}

static void without_valgrind_the_timings_still_come(void **state)
{
    (void)state;
    g_auto(outcome) result = run_program(
        "env", "PATH=/nowhere", RANKBENCH, "run", "--quick", "--out", scratch_path("uncounted"),
        "--count-instructions", "--structure", "btree", "--workload", "rank", "--players", "10");
    assert_contains(result.err, "valgrind is not installed");
    g_autoptr(results) run = load("uncounted");
    assert_true(cell_has(cell_named(run, "btree rank 10"), METRIC_TIME));
    assert_refused(run_program("env", "PATH=/nowhere", RANKBENCH, "run", "--count-instructions",
                               "--no-timing"),
                   "valgrind is not installed");
}

static void counting_alone_fails_when_valgrind_does(void **state)
{
    (void)state;
    if (counting_unavailable())
        skip();
    assert_int_equal(symlink("/bin/false", scratch_path("valgrind")), 0);
    g_autofree char *path = g_strconcat("PATH=", scratch_path(""), NULL);
    check_status(run_program("env", path, RANKBENCH, "run", "--count-instructions", "--no-timing",
                             "--players=10", "--out", scratch_path("failed")),
                 2);
    assert_false(g_file_test(scratch_path("failed/results.json"), G_FILE_TEST_EXISTS));
}

#define COUNT "--count-instructions", "--no-timing"

static void counts_repeat_whatever_else_is_counted(void **state)
{
    (void)state;
    if (counting_unavailable())
        skip();
    check_status(run_into("alone", COUNT, "--structure=btree", "--workload=insert", "--players=2k"),
                 0);
    check_status(run_into("among", COUNT, "--structure=btree", "--workload=set,insert",
                          "--players=10,2k", "--plugin", PLUGIN("faulty_plugin")),
                 1);
    g_autoptr(results) alone = load("alone");
    g_autoptr(results) among = load("among");
    const cell *counted = cell_named(alone, "btree insert 2k");
    const cell *again = cell_named(among, "btree insert 2k");
    assert_true(counted->metrics[METRIC_INSTRUCTIONS] == again->metrics[METRIC_INSTRUCTIONS]);
    assert_true(json_equal(counted->details, again->details));
    assert_true(cell_has(counted, METRIC_INSTRUCTIONS) && cell_has(counted, METRIC_BYTES));
    assert_non_null(json_object_get(json_object_get(counted->details, "functions"), "lb_submit"));
    assert_int_equal(cell_named(among, "faulty set 2k")->status, CELL_WRONG);
}

static void a_flattened_skiplist_counts_as_linear(void **state)
{
    (void)state;
    if (counting_unavailable())
        skip();
    check_status(run_into("flat", COUNT, "--plugin", PLUGIN("flat_skiplist"), "--workload=rank",
                          "--players=20,200,2k"),
                 0);
    g_autoptr(results) run = load("flat");
    for (guint i = 0; i < run->cells->len; i++) {
        cell *each = run->cells->pdata[i];
        g_free(each->structure);
        each->structure = g_strdup("skiplist");
    }
    claims_record(run);
    const json_t *second = json_array_get(json_object_get(run->details, "claims"), 1);
    assert_string_equal(json_string_value(json_object_get(second, "id")), "T2");
    assert_string_equal(json_string_value(json_object_get(second, "verdict")), "refuted");
}

/* The plug-in hangs in the last workload, which is when Ctrl-C comes. */
#define RESUMABLE(seed)                                                                            \
    RANKBENCH, "run", "--out", scratch_path("resumed"), "--resume", "--quick", "--budget=60s",     \
        "--structure=btree", "--plugin", PLUGIN("faulty_plugin"),                                  \
        "--workload=arcade,top100,remove", "--players=10", "--seed", seed

static void interrupt_at(const char *step)
{
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL,
                         "env", "PLUGIN_FAULT=hangs", RESUMABLE("1"), NULL);
    g_autoptr(GDataInputStream) log =
        g_data_input_stream_new(g_subprocess_get_stderr_pipe(process));
    for (char *line; (line = g_data_input_stream_read_line(log, NULL, NULL, NULL)); g_free(line))
        if (strstr(line, step))
            g_subprocess_send_signal(process, SIGINT);
    assert_true(g_subprocess_wait(process, NULL, NULL));
    assert_int_equal(g_subprocess_get_exit_status(process), 130);
}

static void ctrl_c_keeps_finished_cells_and_the_run_resumes(void **state)
{
    (void)state;
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* an orphan would become this program's child */
    interrupt_at("timing remove");
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    g_autoptr(results) partial = load("resumed");
    assert_false(partial->complete);
    assert_int_equal(partial->cells->len, 4);
    assert_true(cell_has(cell_named(partial, "btree top100 10"), METRIC_TIME));

    g_auto(outcome) again = run_program("env", "PLUGIN_FAULT=none", RESUMABLE("1"));
    assert_contains(again.err, "Resuming, with 2 cells");
    assert_null(strstr(again.err, "arcade"));
    g_autoptr(results) whole = load("resumed");
    assert_true(whole->complete);
    assert_int_equal(whole->cells->len, 6);
    assert_false(
        g_file_test(scratch_path("resumed/rankbench-checkpoint.json"), G_FILE_TEST_EXISTS));

    interrupt_at("timing remove");
    g_auto(outcome) reseeded = run_program("env", "PLUGIN_FAULT=none", RESUMABLE("2"));
    assert_contains(reseeded.err, "Starting over");
    assert_contains(reseeded.err, "arcade");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_input_is_refused_before_any_work),
        cmocka_unit_test(a_size_past_the_memory_limit_is_refused),
        cmocka_unit_test(a_growing_board_is_weighed_full_or_not_at_all),
        cmocka_unit_test(a_run_names_its_cells_and_writes_a_report),
        cmocka_unit_test(list_names_what_run_takes),
        cmocka_unit_test(a_broken_plugin_is_a_finding),
        cmocka_unit_test(without_valgrind_the_timings_still_come),
        cmocka_unit_test(counting_alone_fails_when_valgrind_does),
        cmocka_unit_test(counts_repeat_whatever_else_is_counted),
        cmocka_unit_test(a_flattened_skiplist_counts_as_linear),
        cmocka_unit_test(ctrl_c_keeps_finished_cells_and_the_run_resumes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
