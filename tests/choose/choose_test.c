/* The recommendation rule on made-up cells, then the command on real measurements. */
#include "harness/analysis/recommend.h"
#include "harness/measure/memory.h"
#include "tests/support/testing.h"

static cell *add(results *into, const char *structure, double ns, double bytes_a_player, double p99)
{
    cell *added = cell_new(structure, "game", 1000);
    cell_add_sample(added, ns);
    added->metrics[METRIC_BYTES] = bytes_a_player;
    added->metrics[METRIC_P99] = p99;
    g_ptr_array_add(into->cells, added);
    return added;
}

static results *field(void)
{
    results *made = results_new();
    add(made, "noop", 1, 0, 1);
    add(made, "pbds", 50, 1, 1);
    add(made, "rbtree", 300, 60, 400);
    add(made, "skiplist", 100, 90, 900);
    add(made, "sorted-array", 1000, 20, 5000);
    cell_fail(add(made, "heap", 2, 1, 1), CELL_LOSSY, "lost the top");
    cell_fail(add(made, "treemap", 2, 1, 1), CELL_UNSUPPORTED, "no rank");
    return made;
}

static const char *why(const recommendation *advice, const char *structure)
{
    for (guint i = 0; i < advice->losers->len; i++) {
        const loser *each = &g_array_index(advice->losers, loser, i);
        if (g_str_equal(each->candidate->structure, structure))
            return each->why;
    }
    return NULL;
}

static void the_fastest_sound_library_structure_wins(void **state)
{
    (void)state;
    g_autoptr(results) cells = field();
    g_autoptr(recommendation) advice = recommend(cells->cells, &(game_needs){0});
    assert_string_equal(advice->winner->structure, "skiplist");
    assert_contains(why(advice, "rbtree"), "x slower");
    assert_contains(why(advice, "pbds"), "not in libleaderboard");
    assert_string_equal(why(advice, "heap"), "lossy: lost the top");
    assert_string_equal(why(advice, "treemap"), "unsupported: no rank");
    assert_null(why(advice, "noop"));

    add(cells, "lazy-array", 102, 30, 900);
    g_autoptr(recommendation) tied = recommend(cells->cells, &(game_needs){0});
    assert_string_equal(tied->winner->structure, "lazy-array");
    assert_contains(why(tied, "skiplist"), "within the noise");
}

static void each_need_can_change_the_answer(void **state)
{
    (void)state;
    const struct {
        game_needs needs;
        const char *winner, *why_not_skiplist;
    } cases[] = {
        {{.p99_ns = 500}, "rbtree", "p99 is 900 ns, over the 500 ns allowed"},
        {{.bytes = 30e3}, "sorted-array", "memory is 90 kB, over the 30 kB allowed"},
        {{.calls_per_second = 11e6}, NULL, "serves 10M calls a second, of the 11M needed"},
    };
    g_autoptr(results) cells = field();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(recommendation) advice = recommend(cells->cells, &cases[i].needs);
        assert_int_equal(
            g_strcmp0(advice->winner ? advice->winner->structure : NULL, cases[i].winner), 0);
        assert_string_equal(why(advice, "skiplist"), cases[i].why_not_skiplist);
    }
}

static void an_array_is_enough_only_with_much_to_spare(void **state)
{
    (void)state;
    g_autoptr(results) cells = field();
    g_autoptr(recommendation) calm =
        recommend(cells->cells, &(game_needs){.calls_per_second = 5e4});
    assert_string_equal(calm->simplest->structure, "sorted-array");
    g_autoptr(recommendation) busy =
        recommend(cells->cells, &(game_needs){.calls_per_second = 5e5});
    assert_null(busy->simplest);
}

static json_t *answer_of(outcome run, int status)
{
    if (run.status != status)
        fail_msg("status %d: %s", run.status, run.err);
    json_t *answer = json_loads(run.out, 0, NULL);
    assert_non_null(answer);
    outcome_clear(&run);
    return answer;
}

static const char *text_at(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void a_shared_top_page_is_capped_and_its_code_compiles(void **state)
{
    (void)state;
    free(g_strdup("a first allocation"));
    if (!memory_live_bytes())
        skip();
    const char *file = scratch_file("page.ini", "players = 2000\nmode = best\ntop-entries = 10\n"
                                                "direction = lowest-first\nties = player\n"
                                                "submit = 90%\ntop = 10%\n"
                                                "[needs]\nmemory = 40kB\nrate = 10");
    json_auto_t *answer = answer_of(run_rankbench("choose", file, "--threads", "2", "--json"), 0);
    assert_int_equal(json_integer_value(json_object_get(answer, "capacity")), 10);
    assert_true(json_number_value(json_object_get(answer, "bytes")) <= 40e3);
    assert_true(json_number_value(json_object_get(answer, "headroom")) >= 1);
    assert_string_not_equal(text_at(answer, "sharing"), "unshared");

    const char *code = text_at(answer, "code");
    const char *parts[] = {text_at(answer, "recommendation"),
                           ".capacity = 10,",
                           ".sharing = LB_",
                           ".lowest_first = true",
                           "LB_TIES_PLAYER",
                           "LB_BEST"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(code, parts[i]);
    const char *include = "-I" SOURCE_DIR "/structures/include";
    g_auto(outcome) compiled =
        run_program(C_COMPILER, "-std=c11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", include,
                    scratch_file("create.c", code));
    assert_string_equal(compiled.err, "");
    assert_int_equal(compiled.status, 0);
}

static void falling_scores_rule_out_a_cap(void **state)
{
    (void)state;
    g_auto(outcome) run =
        run_rankbench("choose", "--players", "50", "--top", "5", "--writes", "10");
    assert_int_equal(run.status, 0);
    const char *parts[] = {"scores can fall", "one top read for every ten writes",
                           "Headroom:",       "p99:",
                           "Slowest call:",   "Memory:",
                           "lossy",           "The simplest structure is enough",
                           "lb_create("};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(run.out, parts[i]);
    assert_null(strstr(run.out, ".capacity"));
}

static void an_impossible_need_is_a_finding(void **state)
{
    (void)state;
    json_auto_t *answer =
        answer_of(run_rankbench("choose", "--players", "20", "--writes", "900G", "--json"), 1);
    assert_true(json_is_null(json_object_get(answer, "recommendation")));
    assert_contains(text_at(answer, "reason"), "of the 990G needed");
    assert_true(json_array_size(json_object_get(answer, "others")) >= 7);
}

static void nobody_wins_on_a_p99_that_was_not_measured(void **state)
{
    (void)state;
    json_auto_t *answer =
        answer_of(run_rankbench("choose", "--players", "20", "--p99", "0.001ns", "--json"), 1);
    size_t i;
    json_t *other;
    json_array_foreach(json_object_get(answer, "others"), i, other)
        assert_contains(text_at(other, "why"), "p99 is");
    assert_true(i >= 7);
}

static void bad_input_is_refused_at_once(void **state)
{
    (void)state;
    assert_refused(run_rankbench("choose"), "--players");
    assert_refused(run_rankbench("choose", "--players", "0"), "--players: must be from 1");
    assert_refused(run_rankbench("choose", "--players", "9", "--p99", "50"), "with its unit");
    assert_refused(run_rankbench("choose", "--players", "9", "--mode", "max"), "set, best, add");
    assert_refused(run_rankbench("choose", "--players", "9", "--writes", "0"), "every rate is 0");
    assert_refused(run_rankbench("choose", "--players", "1M", "--boards", "1M"), "the limit is");
    assert_refused(run_rankbench("choose", "arcade", "--writes", "5"), "--rate");
    assert_refused(run_rankbench("choose", "arcades"), "mmo-ladder");
    assert_refused(run_rankbench("choose", scratch_path("absent.ini")), "absent.ini");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_sound_library_structure_wins),
        cmocka_unit_test(each_need_can_change_the_answer),
        cmocka_unit_test(an_array_is_enough_only_with_much_to_spare),
        cmocka_unit_test(a_shared_top_page_is_capped_and_its_code_compiles),
        cmocka_unit_test(falling_scores_rule_out_a_cap),
        cmocka_unit_test(an_impossible_need_is_a_finding),
        cmocka_unit_test(nobody_wins_on_a_p99_that_was_not_measured),
        cmocka_unit_test(bad_input_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
