#include "harness/results/history.h"
#include "tests/gate/fixtures.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define history(path, ...) run_rankbench("history", "--file", path, __VA_ARGS__)
#define add(path, run, ...) history(path, "add", json_file("run.json", run), ##__VA_ARGS__)
#define COUNTED(instructions) RUN(OK("a", COUNT(instructions)))

static bool count_run(results *run, void *count)
{
    ++*(size_t *)count;
    results_free(run);
    return true;
}

static size_t count_runs(const char *path)
{
    size_t count = 0;
    assert_true(history_read(path, count_run, &count, NULL));
    return count;
}

static void format_1_opens_and_its_steps_are_found(void **state)
{
    (void)state;
    outcome result = history(FORMAT_1_HISTORY, "show");
    assert_contains(result.err, "history.jsonl:3: skipped");
    assert_prints(result, 0, "6666666", "1111111",
                  "5555555 skiplist rank 1k bytes 64.00 80.00 +25.0% "
                  "4444444 skiplist rank 1k time 295 ns 420 ns +42.4% "
                  "4444444 btree rank 1k instructions 100.5 104.0 +3.5% From first");
    assert_prints(history(FORMAT_1_HISTORY, "show", "--structure", "btree", "--threshold", "5"), 0,
                  "No figure stepped");
}

static void the_plot_names_the_commit_of_a_step(void **state)
{
    (void)state;
    const char *path = scratch_path("trend.svg");
    assert_prints(history(FORMAT_1_HISTORY, "plot", "--out", path), 0, "");
    g_autofree char *drawing = read_file(path);
    assert_contains(drawing, "btree rank 1k, at 4444444");
    assert_contains(drawing, "stepped here");
}

static void a_commit_added_again_keeps_its_place(void **state)
{
    (void)state;
    const char *path = scratch_path("new/folder/again.jsonl");
    assert_prints(add(path, COUNTED(500), "--commit", "first"), 0, "");
    assert_prints(add(path, RUN_ON("'compiler':'clang','commit':'second'", OK("a", COUNT(110)))), 0,
                  "");
    assert_prints(add(path, COUNTED(100), "--commit", "first"), 0, "");
    assert_prints(history(path, "show"), 0, "second 1 1", "first 2 0",
                  "second a rank 1k instructions 100.0 110.0 +10.0% different compiler");
    assert_refused(history(path, "show", "--players", "5"), "no figure matches");
}

static void a_crash_at_any_byte_loses_only_that_run(void **state)
{
    (void)state;
    g_autoptr(results) run = results_load(json_file("run.json", RUN("")), NULL);
    const char *path = scratch_path("whole.jsonl");
    assert_true(history_append(path, run, NULL));
    g_autofree char *line = read_file(path);

    g_autoptr(GString) wreck = g_string_new(line);
    for (gssize cut = 1; cut < (gssize)strlen(line) - 1; cut += cut < 12 ? 1 : 17)
        g_string_append_c(g_string_append_len(wreck, line, cut), '\n');
    g_string_append_len(wreck, "\0\0\0\0\n{\"for\0\0\0", 13);
    assert_true(g_file_set_contents(path, wreck->str, (gssize)wreck->len, NULL));
    assert_true(history_append(path, run, NULL));
    assert_int_equal(count_runs(path), 2);
    g_autofree char *after = read_file(path);
    assert_memory_equal(after, wreck->str, wreck->len);
}

static void assert_child_succeeds(pid_t child)
{
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void writers_at_once_lose_nothing(void **state)
{
    (void)state;
    enum { WRITERS = 4, RUNS_EACH = 10 };
    g_autoptr(results) run = results_load(FORMAT_1_RESULTS, NULL);
    const char *path = scratch_path("shared.jsonl");
    pid_t writers[WRITERS];
    for (int i = 0; i < WRITERS; i++) {
        writers[i] = fork();
        for (int added = 0; writers[i] == 0; added++)
            if (added == RUNS_EACH || !history_append(path, run, NULL))
                _exit(added != RUNS_EACH);
    }
    for (int i = 0; i < WRITERS; i++)
        assert_child_succeeds(writers[i]);
    assert_int_equal(count_runs(path), WRITERS * RUNS_EACH);
}

static void a_full_disk_leaves_the_history_as_it_was(void **state)
{
    (void)state;
    g_autoptr(results) run = results_load(FORMAT_1_RESULTS, NULL);
    const char *path = scratch_path("full.jsonl");
    assert_true(history_append(path, run, NULL));
    g_autofree char *before = read_file(path);
    pid_t writer = fork();
    if (writer == 0) {
        signal(SIGXFSZ, SIG_IGN);
        rlim_t room = strlen(before) + 100;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, room});
        _exit(history_append(path, run, NULL));
    }
    assert_child_succeeds(writer);
    g_autofree char *after = read_file(path);
    assert_string_equal(after, before);
}

static void other_files_are_refused_and_left_alone(void **state)
{
    (void)state;
    g_autofree char *original = read_file(FORMAT_1_RESULTS);
    const char *path = scratch_file("results.json", original);
    assert_refused(add(path, COUNTED(1)), "results.json:2: a history has one run a line");
    g_autofree char *after = read_file(path);
    assert_string_equal(after, original);

    assert_refused(history(json_file("newer.jsonl", "{'format':2}\n"), "show"), "newer");
    assert_refused(history(scratch_file("empty.jsonl", ""), "show"), "no runs");
    assert_refused(history(scratch_path("absent.jsonl"), "plot"), "absent.jsonl");
}

static void a_run_must_be_complete_and_have_a_commit(void **state)
{
    (void)state;
    const char *path = scratch_path("never.jsonl");
    assert_refused(add(path, RUN_ON("", "")), "--commit");
    assert_refused(add(path, "{'format':1,'complete':false,'machine':{},'cells':[]}"),
                   "incomplete");
    assert_refused(history(path, "add"), "missing argument");
    assert_refused(history(path, "remove"), "unknown action");
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_opens_and_its_steps_are_found),
        cmocka_unit_test(the_plot_names_the_commit_of_a_step),
        cmocka_unit_test(a_commit_added_again_keeps_its_place),
        cmocka_unit_test(a_crash_at_any_byte_loses_only_that_run),
        cmocka_unit_test(writers_at_once_lose_nothing),
        cmocka_unit_test(a_full_disk_leaves_the_history_as_it_was),
        cmocka_unit_test(other_files_are_refused_and_left_alone),
        cmocka_unit_test(a_run_must_be_complete_and_have_a_commit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
