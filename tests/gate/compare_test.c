#include "harness/analysis/significance.h"
#include "tests/gate/fixtures.h"

#include <math.h>

#define compare(before, after, ...)                                                                \
    run_rankbench("compare", json_file("old.json", before), json_file("new.json", after),          \
                  ##__VA_ARGS__)
#define STEADY OK("steady", COUNT(100))

static void a_run_equals_itself(void **state)
{
    (void)state;
    assert_prints(compare(RUN(STEADY), RUN(STEADY)), 0, "passed", "1 counted cell");
}

static void the_threshold_is_one_percent_unless_set(void **state)
{
    (void)state;
    const char *before = RUN(OK("a", COUNT(100)));
    assert_prints(compare(before, RUN(OK("a", COUNT(101)))), 0, "passed");
    assert_prints(compare(before, RUN(OK("a", COUNT(101.1)))), 1, "a rank 1k", "+1.1%");
    assert_prints(compare(before, RUN(OK("a", COUNT(102))), "--threshold", "2.5%"), 0, "passed");
    assert_refused(compare(before, before, "--threshold", "-1"), "--threshold");
}

static void memory_is_gated_where_it_repeats(void **state)
{
    (void)state;
    assert_prints(compare(RUN(OK("a", COUNT(9) BYTES(64))), RUN(OK("a", COUNT(9) BYTES(80)))), 1,
                  "a rank 1k bytes 64.00 80.00 +25.0%");
    assert_prints(compare(RUN(STEADY "," OK("redis", "'server_ns_per_op':9" BYTES(64))),
                          RUN(STEADY "," OK("redis", "'server_ns_per_op':9" BYTES(80)))),
                  0, "passed");
}

static void the_worst_comes_first_and_no_average_hides_it(void **state)
{
    (void)state;
    assert_prints(compare(RUN(OK("a", COUNT(100)) "," OK("b", COUNT(100)) "," OK(
                              "c", COUNT(100)) "," OK("gone", COUNT(100))),
                          RUN(OK("a", COUNT(105)) "," OK("b", COUNT(50)) "," OK("c", COUNT(200)))),
                  1, "3 cells regressed", "gone rank 1k status ok missing", "c rank 1k", "(2x)",
                  "a rank 1k", "Improved", "b rank 1k", "-50.0%");
}

static void the_functions_that_grew_are_named(void **state)
{
    (void)state;
    g_auto(outcome) result =
        compare(RUN(OK("a", COUNT(100) ",'functions':{'same':50,'less':20,'more':30}")),
                RUN(OK("a", COUNT(110) ",'functions':{'same':50,'less':18,'more':34,'added':8}")));
    assert_contains(result.out, "added +8.0, more +4.0\n");
}

static void every_repetition_counts_in_any_order(void **state)
{
    (void)state;
    const char *before = RUN(OK("a", COUNT(9) TIMES(100, 100, 100, 100, 100)));
    assert_prints(compare(before, RUN(OK("a", COUNT(9) TIMES(100, 200, 200, 200, 200)))), 0,
                  "(2x) significant");
    assert_prints(compare(before, RUN(OK("a", COUNT(9) TIMES(200, 200, 100, 200, 200)))), 0,
                  "(2x) significant");
}

static void fast_times_keep_their_fraction(void **state)
{
    (void)state;
    assert_prints(compare(RUN(OK("a", COUNT(9) TIMES(1.8))), RUN(OK("a", COUNT(9) TIMES(2.2)))), 0,
                  "1.8 ns 2.2 ns +22.2% too few samples");
}

static void significance_allows_for_the_number_of_cells(void **state)
{
    (void)state;
#define QUIET(name) "," OK(name, COUNT(9) TIMES(50, 51, 52))
#define OTHERS QUIET("b") QUIET("c") QUIET("d")
    assert_prints(compare(RUN(OK("a", COUNT(9) TIMES(100, 100, 100, 100, 100)) OTHERS),
                          RUN(OK("a", COUNT(9) TIMES(100, 200, 200, 200, 200)) OTHERS)),
                  0, "(2x) within the noise", "4 timed cells");
}

static GArray *doubles(const double *values, guint count)
{
    return g_array_append_vals(g_array_new(false, false, sizeof(double)), values, count);
}

static void the_statistics_match_known_values(void **state)
{
    (void)state;
    g_autoptr(GArray) a = doubles((double[]){100, 104, 98, 101}, 4);
    g_autoptr(GArray) b = doubles((double[]){110, 103, 120}, 3);
    assert_true(fabs(welch_p_value(a, b) - 0.1564869) < 1e-6); /* SciPy's ttest_ind */
    g_autoptr(GArray) p_values = doubles((double[]){0.04, 0.03, 0.001, 0.016}, 4);
    assert_true(holm_cutoff(p_values) == 0.016);
}

static void cache_misses_are_only_advice(void **state)
{
    (void)state;
    assert_prints(compare(RUN(OK("a", COUNT(9) ",'l1_misses_per_op':2")),
                          RUN(OK("a", COUNT(9) ",'l1_misses_per_op':3"))),
                  0, "passed", "Advice", "L1 misses 2.00 3.00 +50.0%");
}

static void a_zero_baseline_is_flagged_without_infinity(void **state)
{
    (void)state;
    g_auto(outcome) result = compare(RUN(OK("a", COUNT(0) BYTES(0) TIMES(0, 0))),
                                     RUN(OK("a", COUNT(5) BYTES(0) TIMES(5, 5))));
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "from 0");
    assert_false(g_regex_match_simple("\\b(inf|nan)", result.out, G_REGEX_CASELESS, 0));
}

static void a_slower_machine_is_no_regression(void **state)
{
    (void)state;
#define PAIR(...) OK("a", COUNT(9) TIMES(__VA_ARGS__)) "," OK("b", COUNT(9) TIMES(__VA_ARGS__))
    assert_prints(compare(RUN(PAIR(10, 11, 12)), RUN(PAIR(20, 22, 24))), 0, "passed",
                  "machine changed");
    assert_prints(compare(RUN(STEADY), RUN_ON("'cpu':'B'", STEADY)), 0,
                  "machine changed from A to B");
    g_auto(outcome) same = compare(RUN(PAIR(10, 11, 12)), RUN(PAIR(11, 12, 13)));
    assert_null(strstr(same.out, "machine changed"));
}

static void a_cell_that_stops_being_ok_fails_without_a_ratio(void **state)
{
    (void)state;
    assert_prints(
        compare(RUN(OK("a", COUNT(9) TIMES(10))),
                RUN(CELL("a", "'status':'over-budget','reason':'too slow'," COUNT(99) TIMES(99)))),
        1, "a rank 1k status ok over-budget too slow Compared");
}

static void a_wrong_answer_fails_even_if_it_is_not_new(void **state)
{
    (void)state;
    const char *wrong = RUN(STEADY "," CELL("a", "'status':'wrong'"));
    assert_prints(compare(RUN(STEADY), wrong), 1, "absent wrong");
    assert_prints(compare(wrong, wrong), 1, "wrong wrong");
    const char *unsupported = RUN(STEADY "," CELL("a", "'status':'unsupported'"));
    assert_prints(compare(unsupported, unsupported), 0, "passed");
    assert_prints(compare(unsupported, RUN(STEADY "," OK("a", COUNT(9)))), 0,
                  "no figures for 1 cell");
}

static void nothing_passes_unmeasured(void **state)
{
    (void)state;
    const char *timed = RUN(OK("steady", "'note':0" TIMES(5)));
    assert_refused(compare(timed, timed), "no instruction counts");
    assert_refused(compare(RUN(""), RUN("")), "no instruction counts");
    assert_refused(compare(RUN(STEADY), timed), "counts are missing in the new run, at steady");
    assert_refused(compare(RUN(OK("a", COUNT(9) BYTES(8))), RUN(OK("a", COUNT(9)))), "bytes");
    assert_prints(compare(RUN(STEADY), RUN("")), 1, "missing");
    const char *interrupted = "{'format':1,'complete':false,'machine':{},'cells':[" STEADY "]}";
    assert_refused(compare(RUN(STEADY), interrupted), "new run is incomplete");
    assert_refused(compare(interrupted, RUN(STEADY)), "old run is incomplete");
    assert_refused(compare(RUN(STEADY), RUN(STEADY "," STEADY)), "twice");
}

static void other_conditions_are_refused(void **state)
{
    (void)state;
    const char *before = RUN_ON("'compiler':'gcc 12','flags':'-O3','code_path':'avx2'", STEADY);
    assert_refused(compare(before, RUN_ON("'compiler':'clang'", STEADY)),
                   "different compiler: 'gcc 12', then 'clang'");
    assert_refused(compare(before, RUN_ON("'flags':'-O0'", STEADY)), "different flags");
    assert_refused(compare(before, RUN_ON("'code_path':'portable'", STEADY)), "code path");
    assert_refused(
        compare(RUN(OK("a", COUNT(9) ",'trace':'01'")), RUN(OK("a", COUNT(9) ",'trace':'02'"))),
        "different trace");
}

static void markdown_goes_to_the_step_summary_and_names_stay_text(void **state)
{
    (void)state;
    const char *summary = scratch_file("summary.md", "An earlier step.\n");
    g_setenv("GITHUB_STEP_SUMMARY", summary, true);
    g_auto(outcome) result = compare(RUN(OK("<b>|\\u001b", COUNT(1))),
                                     RUN(OK("<b>|\\u001b", COUNT(2))), "--format", "markdown");
    assert_refused(compare(RUN(""), RUN("")), "no instruction counts");
    g_setenv("GITHUB_STEP_SUMMARY", scratch_path("absent/summary.md"), true);
    assert_refused(compare(RUN(STEADY), RUN(STEADY)), "GITHUB_STEP_SUMMARY");
    g_unsetenv("GITHUB_STEP_SUMMARY");

    assert_contains(result.out, "| Cell |");
    assert_false(g_regex_match_simple("<b>|\\x1b", result.out, 0, 0));
    g_autofree char *written = read_file(summary);
    assert_true(g_str_has_prefix(written, "An earlier step.\n"));
    assert_contains(written, result.out);
    assert_contains(written, "Not compared");
}

static void a_slowdown_fails_only_when_the_second_round_confirms_it(void **state)
{
    (void)state;
#define TIMED(a, ...) RUN(OK("a", "'note':0" TIMES(a)) "," OK("b", "'note':0" TIMES(__VA_ARGS__)))
    const char *base = json_file("base.json", TIMED(100, 100));
    const char *slow_a = json_file("a.json", TIMED(130, 124));
    const char *slow_b = json_file("b.json", TIMED(100, 130));
#define compare_times(...) run_rankbench("compare", "--times", __VA_ARGS__)
    const char *disturbed = json_file("noisy.json", TIMED(100, 200, 101, 300));
    assert_prints(compare_times(base, slow_a, base, slow_a), 1, "1 cell", "a rank 1k", "+30.0%");
    assert_prints(compare_times(base, slow_a, base, disturbed), 0, "passed");
    assert_prints(compare_times(base, disturbed), 0, "passed");
    assert_prints(compare_times(slow_a, slow_a, base, slow_a), 1, "a rank 1k");
    assert_prints(compare_times("--rounds=2", base, slow_a, base, slow_a), 1, "a rank 1k");
    assert_prints(compare_times("--rounds=2", base, slow_a, base, slow_b), 0, "passed",
                  "not in every round", "b rank 1k");
    const char *crashed = json_file("crashed.json", RUN(CELL("a", "'status':'crashed'")));
    assert_prints(compare_times("--rounds=2", base, crashed, base, base), 1,
                  "a rank 1k status ok crashed");
    assert_prints(compare_times("--rounds=2", base, base, base, crashed), 1,
                  "a rank 1k status ok crashed");
    const char *by_clang =
        json_file("clang.json", RUN_ON("'compiler':'clang 14'", OK("a", COUNT(9) TIMES(1))));
    assert_refused(compare_times(base, slow_a, base, by_clang), "different compiler");
    const char *traced = json_file("traced.json", RUN(OK("a", "'trace':'01'" TIMES(1))));
    const char *retraced = json_file("retraced.json", RUN(OK("a", "'trace':'02'" TIMES(1))));
    assert_refused(compare_times(traced, traced, retraced, traced), "different trace");
    assert_refused(compare_times("--rounds=2", base, base), "--rounds");
    assert_refused(compare_times(base, base, base), "pairs");
    assert_refused(run_rankbench("compare", base, base, base, base), "--times");
}

int main(void)
{
    g_unsetenv("GITHUB_STEP_SUMMARY");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_equals_itself),
        cmocka_unit_test(the_threshold_is_one_percent_unless_set),
        cmocka_unit_test(memory_is_gated_where_it_repeats),
        cmocka_unit_test(the_worst_comes_first_and_no_average_hides_it),
        cmocka_unit_test(the_functions_that_grew_are_named),
        cmocka_unit_test(every_repetition_counts_in_any_order),
        cmocka_unit_test(fast_times_keep_their_fraction),
        cmocka_unit_test(significance_allows_for_the_number_of_cells),
        cmocka_unit_test(the_statistics_match_known_values),
        cmocka_unit_test(cache_misses_are_only_advice),
        cmocka_unit_test(a_zero_baseline_is_flagged_without_infinity),
        cmocka_unit_test(a_slower_machine_is_no_regression),
        cmocka_unit_test(a_cell_that_stops_being_ok_fails_without_a_ratio),
        cmocka_unit_test(a_wrong_answer_fails_even_if_it_is_not_new),
        cmocka_unit_test(nothing_passes_unmeasured),
        cmocka_unit_test(other_conditions_are_refused),
        cmocka_unit_test(markdown_goes_to_the_step_summary_and_names_stay_text),
        cmocka_unit_test(a_slowdown_fails_only_when_the_second_round_confirms_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
