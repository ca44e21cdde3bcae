/* The fit, the verdicts and the targets. */
#include "harness/analysis/claims.h"
#include "harness/analysis/noise.h"
#include "harness/analysis/targets.h"
#include "tests/report/invented.h"

static const double sizes[] = {100, 1000, 10000, 100000};

#define assert_fits(expected, ...)                                                                 \
    assert_string_equal(                                                                           \
        format_growth(fit_growth(sizes, (const double[]){__VA_ARGS__}, 4), 'N').text, expected)

static double quadratic(double size)
{
    return 1000 + size * size;
}

static double tree_search(double size)
{
    return 20 + 12 * log2(size);
}

static void known_curves_are_recognised_through_noise(void **state)
{
    (void)state;
    static const struct {
        double (*cost)(double);
        double noise;
        growth_order order;
    } curves[] = {{flat, 0.03, ORDER_CONSTANT},   {logarithmic, 0.01, ORDER_LOG},
                  {tree_search, 0.05, ORDER_LOG}, {linear, 0.02, ORDER_LINEAR},
                  {sorting, 0.02, ORDER_N_LOG_N}, {quadratic, 0.05, ORDER_QUADRATIC}};
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (size_t i = 0; i < G_N_ELEMENTS(curves); i++)
        for (int round = 0; round < 200; round++) {
            double costs[G_N_ELEMENTS(sizes)];
            for (size_t k = 0; k < G_N_ELEMENTS(sizes); k++)
                costs[k] = curves[i].cost(sizes[k]) *
                           (1 + (round > 0) * curves[i].noise * g_rand_double_range(random, -1, 1));
            growth fitted = fit_growth(sizes, costs, G_N_ELEMENTS(sizes));
            assert_int_equal(fitted.least, curves[i].order);
            assert_int_equal(fitted.most, curves[i].order);
        }
}

static void a_large_constant_does_not_hide_a_logarithm(void **state)
{
    (void)state;
    const double larger[] = {1e3, 1e4, 1e5, 1e6};
    const double costs[] = {logarithmic(1e3), logarithmic(1e4), logarithmic(1e5), logarithmic(1e6)};
    assert_true(growth_is(fit_growth(larger, costs, 4), ORDER_LOG));
    assert_true(growth_is(fit_growth(larger, costs, 3), ORDER_LOG));
}

static void the_fit_claims_no_more_than_it_knows(void **state)
{
    (void)state;
    assert_fits("O(1)", 100, 100, 100, 115);
    assert_fits("O(1)", 100, 118, 96, 110);
    assert_fits("O(1)", 400, 130, 103, 100);
    assert_fits("inconclusive", 10, 31.6, 100, 316);
    assert_fits("inconclusive", 100, 900, 150, 700);
    assert_fits("O(N) to O(N log N)", 100, 1100, 12400, 140000);
    assert_false(fit_has_enough(sizes, 2));
    assert_false(fit_has_enough((const double[]){100, 200, 400, 800}, 4));
}

static void ties_are_differences_within_the_noise(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    const cell *base = add_cell(run, "a", "set", 10, 100);
    assert_true(times_tie(base, add_cell(run, "b", "set", 10, 104)));
    assert_false(times_tie(base, add_cell(run, "c", "set", 10, 110)));
    cell *unsteady = add_cell(run, "d", "set", 10, 0),
         *disturbed = add_cell(run, "e", "set", 10, 0);
    cell_add_samples(unsteady, (const double[]){90, 100, 120, 140, 150}, 5);
    cell_add_samples(disturbed, (const double[]){50, 50, 51, 51, 900}, 5);
    assert_true(times_tie(base, unsteady));
    assert_false(times_tie(base, disturbed));
}

static void check_verdict(results *run, const char *id, const char *expected, const char *finding)
{
    claims_record(run);
    size_t index;
    json_t *each;
    json_array_foreach(json_object_get(run->details, "claims"), index, each)
    {
        if (!g_str_equal(json_string_value(json_object_get(each, "id")), id))
            continue;
        assert_contains(json_string_value(json_object_get(each, "finding")), finding);
        assert_string_equal(json_string_value(json_object_get(each, "verdict")), expected);
        return;
    }
    fail_msg("no claim %s", id);
}

static void without_cells_every_claim_is_inconclusive(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    g_auto(GStrv) ids = g_strsplit("T1 T2 T3 T4 T5 T6 T7 T8 T9 A1 A2 A3 A4 C1 C2 C3", " ", -1);
    for (char **id = ids; *id; id++)
        check_verdict(run, *id, "inconclusive", **id == 'T' ? "Not run" : "");
}

static void an_order_is_judged_by_the_steepest_structure(void **state)
{
    (void)state;
    static const struct {
        double (*skiplist)(double), (*rbtree)(double);
        const char *verdict, *finding;
    } cases[] = {
        {logarithmic, logarithmic, "confirmed", "O(log N) for skiplist rank and rbtree rank."},
        {linear, logarithmic, "refuted", "O(N) for skiplist rank; O(log N) for rbtree rank."},
        {linear, NULL, "refuted", "not run for rbtree rank"},
        {logarithmic, NULL, "inconclusive", "not run for rbtree rank"},
        {flat, flat, "depends", "upper bound"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(results) run = empty_run();
        add_curve(run, "btree", "rank", sorting);
        add_curve(run, "skiplist", "rank", cases[i].skiplist);
        if (cases[i].rbtree)
            add_curve(run, "rbtree", "rank", cases[i].rbtree);
        check_verdict(run, "T2", cases[i].verdict, cases[i].finding);
    }
}

/* The real skiplist, held to height 1 by a plug-in and counted by a real callgrind. */
static void a_skiplist_of_height_one_refutes_its_claim(void **state)
{
    (void)state;
    skip_under_a_sanitizer();
    const char *plugin = BUILD_DIR "/plugins/flat_skiplist.so";
    g_auto(outcome) result =
        run_rankbench("run", "--plugin", plugin, "--structure", "flat-skiplist", "--workload",
                      "rank", "--players", "20,200,2000", "--count-instructions", "--no-timing",
                      "--out", scratch_path("flat"));
    assert_int_equal(result.status, 0);
    g_autoptr(results) run = results_load(scratch_path("flat/results.json"), NULL);
    assert_non_null(run);
    for (guint i = 0; i < run->cells->len; i++) {
        cell *each = run->cells->pdata[i];
        g_free(each->structure);
        each->structure = g_strdup("skiplist");
    }
    check_verdict(run, "T2", "refuted", "O(N)");
}

static void times_alone_decide_no_order(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    for (size_t players = 100; players <= 100000; players *= 10)
        add_cell(run, "heap", "rank", players, linear((double)players));
    check_verdict(run, "T5", "inconclusive", "No instruction counts for heap rank.");
}

static void add_k_sweep(results *run, const char *structure, bool bounded, double (*cost)(double))
{
    static const json_int_t tops[] = {10, 1000, 10000};
    for (size_t i = 0; i < G_N_ELEMENTS(tops); i++) {
        cell *added =
            with(add_cell(run, structure, "top100", 100000, 0), "top", json_integer(tops[i]));
        added->metrics[METRIC_INSTRUCTIONS] = cost((double)tops[i]);
        if (bounded)
            with(added, "capacity", json_integer(tops[i]));
    }
}

static double hundred_entries(double size)
{
    (void)size;
    return linear(100);
}

static double descent_and_hundred_entries(double size)
{
    return linear(100) + 10 * (log2(size) - log2(100000));
}

static void the_top_is_judged_over_both_n_and_k(void **state)
{
    (void)state;
    static const struct {
        double (*over_n)(double), (*over_k)(double);
        const char *sorted_set, *heap;
    } cases[] = {{hundred_entries, linear, "confirmed", "depends"},
                 {descent_and_hundred_entries, linear, "depends", "refuted"},
                 {flat, flat, "depends", "confirmed"},
                 {linear, linear, "refuted", "refuted"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(results) run = empty_run();
        add_curve(run, "skiplist", "top100", cases[i].over_n);
        add_curve(run, "rbtree", "top100", cases[i].over_n);
        add_curve_with(run, "heap", "top100", cases[i].over_n, "capacity", json_integer(100));
        add_k_sweep(run, "skiplist", false, cases[i].over_k);
        add_k_sweep(run, "rbtree", false, cases[i].over_k);
        add_k_sweep(run, "heap", true, cases[i].over_k);
        check_verdict(run, "T3", cases[i].sorted_set, "skiplist top K");
        check_verdict(run, "T6", cases[i].heap, "heap top K");
    }
}

static void the_adversarial_order_decides_the_heap(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    add_curve(run, "heap", "insert", flat);
    add_curve(run, "heap", "set", flat);
    check_verdict(run, "T4", "inconclusive", "not run for heap set scores=falling");
    add_curve_with(run, "heap", "set", tree_search, "scores", json_string("falling"));
    check_verdict(run, "T4", "confirmed", "O(log N) for heap set scores=falling");
}

static void the_other_orders_follow_their_counts(void **state)
{
    (void)state;
    for (int scans = 0; scans < 2; scans++) {
        g_autoptr(results) run = empty_run();
        add_curve(run, "skiplist", "find", logarithmic);
        add_curve(run, "skiplist", "rank", scans ? linear : tree_search);
        add_curve(run, "rbtree", "rank", scans ? linear : logarithmic);
        add_curve(run, "treemap", "rank", linear);
        add_curve(run, "heap", "set", flat);
        add_curve(run, "heap", "remove", scans ? linear : logarithmic);
        check_verdict(run, "A1", scans ? "refuted" : "confirmed", "skiplist find 283");
        check_verdict(run, "A2", scans ? "confirmed" : "refuted", "treemap rank 300k");
        check_verdict(run, "A3", scans ? "confirmed" : "refuted", "heap remove");
    }
}

static double a_millisecond(double size)
{
    (void)size;
    return 1e6;
}

static void arrays_are_judged_by_where_they_fall_behind(void **state)
{
    (void)state;
    static const struct {
        double (*writes)(double), (*with_reads)(double);
        const char *verdict, *finding;
    } cases[] = {{flat, flat, "refuted", "to 100k players. 0 of the 6"},
                 {flat, sorting, "depends", "to 1k players. 4 of the 6"},
                 {a_millisecond, a_millisecond, "confirmed", "6 of the 6"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(results) run = empty_run();
        for (int form = 0; form < 2; form++) {
            const char *structure = form ? "sorted-array" : "lazy-array";
            add_curve(run, structure, "set", cases[i].writes);
            add_curve(run, structure, "set-rank", cases[i].with_reads);
            add_curve(run, structure, "set-top", cases[i].with_reads);
        }
        check_verdict(run, "A4", cases[i].verdict, cases[i].finding);
    }
}

static void the_lock_is_judged_with_several_threads(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    add_shared(run, "btree", "mutex", "read-heavy", 1, 900);
    add_shared(run, "btree", "concurrent", "read-heavy", 1, 100);
    check_verdict(run, "C1", "inconclusive", "two or more threads");
    add_shared(run, "btree", "mutex", "even", 2, 300);
    add_shared(run, "btree", "concurrent", "even", 2, 250);
    check_verdict(run, "C1", "refuted", "0 of 1 case. The best other mode has 1.20x");
    add_shared(run, "btree", "mutex", "read-heavy", 2, 300);
    add_shared(run, "btree", "channel", "read-heavy", 2, 900);
    add_shared(run, "btree", "concurrent", "read-heavy", 2, 100);
    check_verdict(run, "C1", "depends", "1.20x to 3.00x");
}

static void the_channel_is_judged_flat_out(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    add_shared(run, "btree", "channel", "set", 2, 500);
    with(add_shared(run, "btree", "channel", "set", 2, 1e5), "rate", json_integer(10000));
    check_verdict(run, "C2", "refuted", "2M updates a second");
    add_shared(run, "lockfree-skiplist", "concurrent", "set", 2, 250);
    check_verdict(run, "C3", "inconclusive", "with 2.00x");
    add_shared(run, "btree", "channel", "rank", 2, 500);
    cell_fail(add_shared(run, "lockfree-skiplist", "concurrent", "rank", 2, 0), CELL_OVER_BUDGET,
              "-");
    check_verdict(run, "C3", "depends", "On rank reads it runs over its time budget.");
    add_shared(run, "btree", "channel", "set", 8, 20000);
    check_verdict(run, "C2", "depends", "50k to 2M");
}

static void check_target(const results *run, const char *what, double measured,
                         target_outcome expected)
{
    g_autoptr(survey) cells = survey_new(run);
    g_autoptr(GArray) targets = targets_measure(cells);
    for (guint i = 0; i < targets->len; i++) {
        const target *each = &g_array_index(targets, target, i);
        if (!g_str_equal(each->what, what))
            continue;
        assert_float_equal(each->measured, measured, 1e-6);
        assert_int_equal(target_outcome_of(each), expected);
        return;
    }
    fail_msg("no target '%s'", what);
}

static void targets_are_met_or_missed_by_their_ratios(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    add_cell(run, "btree", "set", 1000000, 100)->metrics[METRIC_BYTES] = 37;
    add_cell(run, "abseil-btree", "set", 1000000, 270);
    add_cell(run, "btree", "rank", 1000000, 100);
    add_cell(run, "abseil-btree", "find", 1000000, 700);
    add_cell(run, "btree", "mixed", 1000000, 100);
    add_cell(run, "pbds", "mixed", 1000000, 1000);
    add_cell(run, "boost-ranked", "mixed", 1000000, 800);
    with(add_cell(run, "btree", "set", 1000000, 120), "scores", json_string("equal"));
    with(add_cell(run, "btree", "rank", 1000000, 160), "scores", json_string("equal"));
    add_shared(run, "btree", "mutex", "set", 2, 100);
    add_shared(run, "btree", "mutex", "set", 8, 160);
    check_target(run, "btree set at 1M against abseil-btree", 2.7, TARGET_MISSED);
    check_target(run, "btree rank at 1M against abseil-btree find", 7, TARGET_GOAL_MET);
    check_target(run, "btree mixed at 1M against boost-ranked", 8, TARGET_SHORT_OF_GOAL);
    check_target(run, "btree, a player at 1M", 37, TARGET_MISSED);
    check_target(run, "btree with scores=equal, at worst (rank at 1M)", 1.6, TARGET_MISSED);
    check_target(run, "mutex, 8 threads against 2, at worst", 0.625, TARGET_MET);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_curves_are_recognised_through_noise),
        cmocka_unit_test(a_large_constant_does_not_hide_a_logarithm),
        cmocka_unit_test(the_fit_claims_no_more_than_it_knows),
        cmocka_unit_test(ties_are_differences_within_the_noise),
        cmocka_unit_test(without_cells_every_claim_is_inconclusive),
        cmocka_unit_test(an_order_is_judged_by_the_steepest_structure),
        cmocka_unit_test(a_skiplist_of_height_one_refutes_its_claim),
        cmocka_unit_test(times_alone_decide_no_order),
        cmocka_unit_test(the_top_is_judged_over_both_n_and_k),
        cmocka_unit_test(the_adversarial_order_decides_the_heap),
        cmocka_unit_test(the_other_orders_follow_their_counts),
        cmocka_unit_test(arrays_are_judged_by_where_they_fall_behind),
        cmocka_unit_test(the_lock_is_judged_with_several_threads),
        cmocka_unit_test(the_channel_is_judged_flat_out),
        cmocka_unit_test(targets_are_met_or_missed_by_their_ratios),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
