#include "tests/support/testing.h"

#include "harness/measure/step.h"
#include "workloads/generator.h"

enum { PLAYERS = 1000, OPERATIONS = 40000 };

static trace *generate(const char *name, population_spec spec, size_t count)
{
    spec.players = spec.players ? spec.players : PLAYERS;
    spec.boards = spec.boards ? spec.boards : 1;
    spec.seed += test_seed();
    g_autoptr(population) people = population_new(&spec);
    return generate_trace(generator_find(name), people, count, DEFAULT_TOP);
}

static const trace_op *op_at(const GArray *ops, size_t index)
{
    return &g_array_index(ops, trace_op, index);
}

static bool same_ops(const GArray *a, const GArray *b)
{
    return a->len == b->len && (!a->len || !memcmp(a->data, b->data, a->len * sizeof(trace_op)));
}

static void a_seed_decides_the_trace(void **state)
{
    (void)state;
    for (const generator *kind = generators; kind->name; kind++) {
        g_autoptr(trace) first = generate(kind->name, (population_spec){0}, 200);
        g_autoptr(trace) again = generate(kind->name, (population_spec){0}, 200);
        g_autoptr(trace) other = generate(kind->name, (population_spec){.seed = 1}, 200);
        assert_true(same_ops(first->fill, again->fill) && same_ops(first->ops, again->ops));
        assert_false(same_ops(first->ops, other->ops));
    }
}

static void every_run_of_mixed_has_the_exact_mix(void **state)
{
    (void)state;
    g_autoptr(trace) mixed = generate("mixed", (population_spec){0}, 200);
    assert_int_equal(mixed->period, 20);
    for (size_t start = 0; start + 20 <= mixed->ops->len; start++) {
        unsigned counts[OP_KINDS] = {0};
        for (size_t i = start; i < start + 20; i++)
            counts[op_at(mixed->ops, i)->kind]++;
        assert_memory_equal(
            counts,
            ((unsigned[OP_KINDS]){[OP_SET] = 10, [OP_RANK] = 7, [OP_AROUND] = 2, [OP_RANGE] = 1}),
            sizeof counts);
    }
}

static double chi_square(const unsigned *counts, size_t bins)
{
    double expected = (double)OPERATIONS / (double)bins, sum = 0;
    for (size_t i = 0; i < bins; i++)
        sum += pow(counts[i] - expected, 2) / expected;
    return sum;
}

static void players_and_scores_are_uniform(void **state)
{
    (void)state;
    g_autoptr(trace) sets = generate("set", (population_spec){.ids = IDS_SEQUENTIAL}, OPERATIONS);
    unsigned players[PLAYERS] = {0}, scores[PLAYERS] = {0};
    for (size_t i = 0; i < OPERATIONS; i++) {
        const trace_op *op = op_at(sets->ops, i);
        assert_in_range(op->player, 1, PLAYERS);
        assert_in_range(op->value, 0, PLAYERS * SCORE_GAP - 1);
        players[op->player - 1]++;
        scores[op->value / SCORE_GAP]++;
    }
    /* Five standard deviations each way, for 999 degrees of freedom. */
    assert_in_range(chi_square(players, PLAYERS), 775, 1225);
    assert_in_range(chi_square(scores, PLAYERS), 775, 1225);
}

static int compare_falling(const void *a, const void *b)
{
    return (int)*(const unsigned *)b - (int)*(const unsigned *)a;
}

static void zipf_players_follow_the_power_law(void **state)
{
    (void)state;
    population_spec spec = {.ids = IDS_SEQUENTIAL, .popularity = POPULARITY_ZIPF};
    g_autoptr(trace) ranks = generate("rank", spec, OPERATIONS);
    unsigned counts[PLAYERS] = {0};
    for (size_t i = 0; i < OPERATIONS; i++)
        counts[op_at(ranks->ops, i)->player - 1]++;
    qsort(counts, PLAYERS, sizeof *counts, compare_falling);
    double zeta = 0, head = 0, drawn = 0;
    for (size_t i = 0; i < PLAYERS; i++)
        zeta += pow((double)i + 1, -0.99);
    for (size_t i = 0; i < 100; i++) {
        head += pow((double)i + 1, -0.99) / zeta;
        drawn += (double)counts[i] / OPERATIONS;
        if (i == 0 || i == 9 || i == 99)
            assert_float_equal((float)drawn, (float)head, 0.03F);
    }
}

static void scores_and_ids_have_their_shapes(void **state)
{
    (void)state;
    const guint distinct[] = {[SCORES_EQUAL] = 1,
                              [SCORES_DISTINCT_100] = 100,
                              [SCORES_RISING] = 5000,
                              [SCORES_FALLING] = 5000};
    for (score_shape shape = SCORES_EQUAL; shape <= SCORES_FALLING; shape++) {
        g_autoptr(trace) sets =
            generate("set", (population_spec){.scores = shape, .ids = IDS_SHIFTED}, 5000);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
        int64_t last = op_at(sets->fill, PLAYERS - 1)->value;
        for (size_t i = 0; i < sets->ops->len; i++) {
            const trace_op *op = op_at(sets->ops, i);
            g_hash_table_add(seen, (gpointer)&op->value);
            assert_true(op->player && (uint32_t)op->player == 0);
            assert_true(shape != SCORES_RISING || op->value > last);
            assert_true(shape != SCORES_FALLING || op->value < last);
            last = op->value;
        }
        assert_int_equal(g_hash_table_size(seen), distinct[shape]);
    }
}

/* Applies ops[from] to ops[to - 1], each of which must succeed with this outcome. */
static void expect_outcomes(referee *judge, const GArray *ops, size_t from, size_t to,
                            lb_change change)
{
    for (size_t i = from; i < to; i++) {
        tally actual = {0}, expected = {0};
        referee_apply(judge, op_at(ops, i), false, &actual);
        fold(&expected.writes, op_at(ops, i)->kind == OP_REMOVE ? 0 : change);
        assert_int_equal(actual.writes, expected.writes);
    }
}

static size_t players_on(referee *judge)
{
    g_autoptr(GArray) standings = referee_standings(judge);
    return standings->len;
}

static void every_write_changes_a_score(void **state)
{
    (void)state;
    population_spec spec = {
        .players = 3, .boards = 2, .scores = SCORES_DISTINCT_100, .seed = test_seed()};
    g_autoptr(population) people = population_new(&spec);
    g_autoptr(referee) judge = referee_new(spec.rules, spec.boards);
    referee_fill(judge, people->fill);
    const char *const names[] = {"set", "add", "set-batch"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(trace) writes =
            generate_trace(generator_find(names[i]), people, 2000, DEFAULT_TOP);
        expect_outcomes(judge, writes->ops, 0, writes->ops->len, LB_UPDATED);
    }
}

static void windows_leave_the_same_players(void **state)
{
    (void)state;
    const size_t sizes[] = {1, 10, PLAYERS};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
        size_t players = sizes[i / 2];
        g_autoptr(trace) made =
            generate(i % 2 ? "insert" : "remove", (population_spec){.players = players}, 3000);
        g_autoptr(referee) judge = referee_after_fill(made, made->rules);
        step rest = {made, .end = made->ops->len};
        for (size_t from = 3, to; from < rest.end; from = to) {
            to = step_window_end(&rest, from);
            expect_outcomes(judge, made->ops, from, to, LB_INSERTED);
            expect_outcomes(judge, made->undo, from, to, LB_INSERTED);
            assert_int_equal(players_on(judge), players);
        }
    }
}

static void churn_keeps_the_size_and_growth_ends_empty(void **state)
{
    (void)state;
    population_spec spec = {.boards = 3, .churn = true};
    g_autoptr(trace) churned = generate("set", spec, 100);
    g_autoptr(referee) judge = referee_new(spec.rules, spec.boards);
    assert_int_equal(churned->fill->len, 3 * 3 * PLAYERS);
    expect_outcomes(judge, churned->fill, 0, churned->fill->len, LB_INSERTED);
    assert_int_equal(players_on(judge), 3 * PLAYERS);
    expect_outcomes(judge, churned->ops, 0, churned->ops->len, LB_UPDATED);

    g_autoptr(trace) growth = generate("grow-shrink", (population_spec){0}, 1);
    g_autoptr(referee) grown = referee_after_fill(growth, growth->rules);
    expect_outcomes(grown, growth->ops, 0, PLAYERS, LB_INSERTED);
    assert_int_equal(players_on(grown), PLAYERS);
    expect_outcomes(grown, growth->ops, PLAYERS, growth->ops->len, LB_INSERTED);
    assert_int_equal(players_on(grown), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_decides_the_trace),
        cmocka_unit_test(every_run_of_mixed_has_the_exact_mix),
        cmocka_unit_test(players_and_scores_are_uniform),
        cmocka_unit_test(zipf_players_follow_the_power_law),
        cmocka_unit_test(scores_and_ids_have_their_shapes),
        cmocka_unit_test(every_write_changes_a_score),
        cmocka_unit_test(windows_leave_the_same_players),
        cmocka_unit_test(churn_keeps_the_size_and_growth_ends_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
