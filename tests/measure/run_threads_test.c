/* `rankbench run` with threads. Kept out of tests/threads, since ThreadSanitizer cannot see the
 * locks of GIO, which draws the report's plots. */
#include "harness/results/results.h"
#include "tests/support/testing.h"

static void test_run_measures_what_was_asked(void **state)
{
    (void)state;
    g_auto(outcome) run =
        run_rankbench("run", "--sharing", "Mutex", "--threads", "2,2", "--workload", "read-heavy",
                      "--players", "500", "--out", scratch_path("run"));
    assert_int_equal(run.status, 0);
    g_autoptr(results) saved = results_load(scratch_path("run/results.json"), NULL);
    assert_int_equal(saved->cells->len, 2);
    const cell *yardstick = saved->cells->pdata[0], *shared = saved->cells->pdata[1];
    assert_true(cell_has(yardstick, METRIC_TIME));
    assert_true(cell_has(shared, METRIC_P99));
    assert_string_equal(yardstick->sharing, "unshared");
    assert_string_equal(shared->sharing, "mutex");
    assert_int_equal(shared->threads, 2);
}

static void test_run_refuses_a_bad_request(void **state)
{
    (void)state;
    assert_refused(run_rankbench("run", "--sharing", "spinlock"), "spinlock");
    assert_refused(run_rankbench("run", "--sharing", ""), "--sharing");
    assert_refused(run_rankbench("run", "--threads", "0"), "from 1 to 1024");
    assert_refused(run_rankbench("run", "--threads", "2,many"), "many");
    assert_refused(run_rankbench("run", "--rate", "3"), "--rate");
    assert_refused(run_rankbench("run", "--threads", "2", "--workload", "insert"), "insert");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_run_measures_what_was_asked),
        cmocka_unit_test(test_run_refuses_a_bad_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
