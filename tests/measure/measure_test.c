#include "tests/support/testing.h"

#include "harness/conformance/model.h"
#include "harness/measure/latency.h"
#include "harness/measure/memory.h"
#include "harness/measure/session.h"
#include "harness/measure/step.h"
#include "tests/support/faulty.h"
#include "workloads/generator.h"

enum { PLAYERS = 300, OPERATIONS = 1400 };

static const measure_options usual = {.turns = 3};

/* The referee */

static trace_op random_op(random_stream *random, size_t players)
{
    static const int64_t extremes[] = {INT64_MIN, INT64_MAX, -1, 0};
    trace_op op = {
        .player = random_below(random, players) - 1,
        .value = (int64_t)random_below(random, 40) - 20,
        .count = (uint32_t)random_below(random, 8),
        .kind = (uint8_t)random_below(random, random_below(random, 2) ? OP_KINDS : OP_REMOVE),
    };
    if (op.kind == OP_CLEAR && random_below(random, 500))
        op.kind = OP_SIZE;
    if (op.kind == OP_RANGE)
        op.value = (int64_t)random_below(random, players);
    else if (!random_below(random, 50))
        op.value = extremes[random_below(random, G_N_ELEMENTS(extremes))];
    return op;
}

static trace *random_trace(board_rules rules, size_t players, size_t batch)
{
    trace *made = trace_new("random", rules);
    random_stream random = random_start(test_seed(), "trace");
    made->players = players;
    made->batch = batch;
    while (made->ops->len < 4 * players)
        trace_append(made->ops, random_op(&random, players));
    return made;
}

static board_rules rules_numbered(unsigned number)
{
    return (board_rules){number & 1, number >> 1 & 1, number & 4 ? 600 : 0};
}

static void the_referee_agrees_with_the_naive_model(void **state)
{
    (void)state;
    for (unsigned number = 0; number < 8; number++) {
        board_rules rules = rules_numbered(number);
        g_autoptr(trace) made = random_trace(rules, 1500, 1);
        g_autoptr(referee) judge = referee_new(rules, 1);
        g_autoptr(model) naive = model_new(&(lb_options){
            .lowest_first = rules.lowest_first, .ties = rules.ties, .capacity = rules.capacity});
        step_expect(&(step){made, .end = made->ops->len / 2}, judge);
        g_autoptr(referee) copy = referee_copy(judge);
        referee_apply(judge, &(trace_op){.kind = OP_CLEAR}, false, &(tally){0});
        step_expect(&(step){made, made->ops->len / 2, made->ops->len, false}, copy);
        for (guint i = 0; i < made->ops->len; i++) {
            trace_op op = g_array_index(made->ops, trace_op, i);
            if (op.kind <= OP_ADD)
                model_submit(naive, op.player, op.value, (lb_mode)op.kind, &(lb_change){0});
            else if (op.kind == OP_REMOVE)
                model_remove(naive, op.player);
            else if (op.kind == OP_CLEAR)
                model_clear(naive);
        }
        g_autoptr(GArray) standings = referee_standings(copy);
        assert_int_equal(standings->len, model_size(naive));
        for (guint i = 0; i < standings->len; i++) {
            assert_int_equal(g_array_index(standings, trace_op, i).player,
                             model_at(naive, i + 1).player);
            assert_int_equal(g_array_index(standings, trace_op, i).value,
                             model_at(naive, i + 1).score);
        }
    }
}

/* Sessions */

static results *measure(const trace *workload, const contestant *who, measure_options options)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (gpointer)who);
    results *run = results_new();
    assert_true(measure_trace(workload, alone, &options, run));
    assert_int_equal(run->cells->len, 1);
    return run;
}

/* The cells of the workloads, which share one fill. btree runs them too, and must be unharmed. */
static results *measure_beside_btree(const struct lb_structure *structure, const char *workloads,
                                     measure_options options)
{
    contestant who = {.name = "suspect", .kind = CONTESTANT_PLUGIN, .structure = structure};
    g_autoptr(GPtrArray) both = contestants_parse("btree", NULL);
    g_ptr_array_insert(both, 0, &who);
    g_autoptr(population) people =
        population_new(&(population_spec){.players = PLAYERS, .boards = 1, .seed = test_seed()});
    g_auto(GStrv) names = g_strsplit(workloads, ",", -1);
    g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func((GDestroyNotify)trace_free);
    g_autofree session_row *rows = g_new(session_row, g_strv_length(names));
    for (guint i = 0; names[i]; i++) {
        g_ptr_array_add(traces, generate_trace(generator_find(names[i]), people, OPERATIONS, 100));
        rows[i] = (session_row){traces->pdata[i], both, .timed = true, .latency = options.latency};
    }
    results *run = results_new();
    assert_true(measure_session(rows, traces->len, &options, run));
    for (guint i = 0; i < traces->len; i++) {
        const cell *sound = run->cells->pdata[i + 1];
        assert_true(sound->status == CELL_OK || sound->status == CELL_OVER_BUDGET);
        g_ptr_array_remove_index(run->cells, i + 1);
    }
    return run;
}

static void check_cells(results *run, const char *expected)
{
    g_autoptr(GString) statuses = g_string_new(NULL);
    for (guint i = 0; i < run->cells->len; i++) {
        const cell *each = run->cells->pdata[i];
        g_string_append_printf(statuses, "%s%s", i ? "," : "", cell_status_names[each->status]);
        assert_int_equal(each->status == CELL_OK, each->samples->len > 0);
    }
    assert_string_equal(statuses->str, expected);
    results_free(run);
}

static void every_kind_of_operation_checks_out(void **state)
{
    (void)state;
    for (unsigned number = 0; number < 8; number++) {
        g_autoptr(trace) made = random_trace(rules_numbered(number), 1500, number % 3 ? 1 : 4);
        check_cells(measure(made, contestant_find("btree", NULL), usual), "ok");
    }
}

static void a_wrong_answer_costs_only_the_cells_that_ask_for_it(void **state)
{
    (void)state;
    check_cells(
        measure_beside_btree(faulty_structure("off-by-one"), "rank,top100,rank-batch,page", usual),
        "wrong,ok,wrong,ok");
}

static const struct lb_structure *sound(void)
{
    return lb_find_structure("rbtree");
}

static lb_status spoil_one_entry(void *self, size_t first, size_t count, lb_entry *out,
                                 size_t *written)
{
    static unsigned calls;
    lb_status status = sound()->range(self, first, count, out, written);
    out[37].score += ++calls == 5;
    return status;
}

static lb_status forget_updates(void *self, uint64_t player, int64_t value, lb_mode mode,
                                lb_change *change)
{
    *change = LB_UPDATED;
    return sound()->count(self) < PLAYERS ? sound()->submit(self, player, value, mode, change)
                                          : LB_OK;
}

static void faults_that_a_timed_pass_cannot_see_are_caught(void **state)
{
    (void)state;
    struct lb_structure broken = *sound();
    broken.range = spoil_one_entry;
    check_cells(measure_beside_btree(&broken, "top100", usual), "wrong");
    broken = *sound();
    broken.submit = forget_updates;
    check_cells(measure_beside_btree(&broken, "set,set-batch,rank", usual), "wrong,wrong,ok");
}

static void a_crash_or_a_hang_costs_one_cell(void **state)
{
    (void)state;
    check_cells(measure_beside_btree(faulty_structure("exits"), "set,remove,mixed",
                                     (measure_options){.turns = 3, .latency = true}),
                "ok,crashed,ok");
    results *run = measure_beside_btree(faulty_structure("hangs"), "remove",
                                        (measure_options){.budget_seconds = 0.1, .turns = 3});
    assert_contains(((cell *)run->cells->pdata[0])->reason, "no answer in 1 s");
    check_cells(run, "crashed");
}

static lb_status slow_submit(void *self, uint64_t player, int64_t value, lb_mode mode,
                             lb_change *change)
{
    if (sound()->count(self) == PLAYERS)
        g_usleep(mode == LB_ADD ? 400000 : 500);
    return sound()->submit(self, player, value, mode, change);
}

static void a_slow_structure_replays_a_checked_prefix(void **state)
{
    (void)state;
    struct lb_structure slow = *sound();
    slow.submit = slow_submit;
    check_cells(measure_beside_btree(&slow, "set,add,rank",
                                     (measure_options){.budget_seconds = 0.6, .turns = 3}),
                "ok,over-budget,ok");
}

static lb_status refuse_range(void *self, size_t first, size_t count, lb_entry *out,
                              size_t *written)
{
    return first > 1 ? LB_UNSUPPORTED : sound()->range(self, first, count, out, written);
}

static void what_a_structure_lacks_is_unsupported(void **state)
{
    (void)state;
    struct lb_structure partial = *sound();
    partial.rank = NULL;
    partial.range = refuse_range;
    check_cells(measure_beside_btree(&partial, "rank,page,mixed,set,top100", usual),
                "unsupported,unsupported,unsupported,ok,ok");
    partial.features = LB_HAS_TIES_PLAYER;
    check_cells(measure_beside_btree(&partial, "set,top100", usual), "unsupported,unsupported");
}

static void a_top_n_board_is_lossy_once_scores_fall(void **state)
{
    (void)state;
    for (int falls = 0; falls <= 1; falls++) {
        g_autoptr(population) people = population_new(&(population_spec){
            .players = PLAYERS, .boards = 1, .scores = falls ? SCORES_UNIFORM : SCORES_RISING});
        g_autoptr(trace) made = generate_trace(generator_find("set-top"), people, OPERATIONS, 10);
        measure_options options = {.turns = 3, .top_only = 10};
        check_cells(measure(made, contestant_find("heap", NULL), options), falls ? "lossy" : "ok");
        check_cells(measure(made, contestant_find("btree", NULL), options), "ok");
    }
}

static lb_status stall_when_half_full(void *self, uint64_t player, int64_t value, lb_mode mode,
                                      lb_change *change)
{
    if (sound()->count(self) == PLAYERS / 2)
        g_usleep(20000);
    return sound()->submit(self, player, value, mode, change);
}

static void a_stall_that_repeats_is_the_slowest_call(void **state)
{
    (void)state;
    struct lb_structure stalling = *sound();
    stalling.submit = stall_when_half_full;
    g_autoptr(results) run = measure_beside_btree(&stalling, "grow-shrink",
                                                  (measure_options){.turns = 3, .latency = true});
    const cell *grown = run->cells->pdata[0];
    assert_true(grown->metrics[METRIC_MAX] >= 20e6);
    assert_true(grown->metrics[METRIC_P99] < grown->metrics[METRIC_MAX]);

    float times[1000];
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        times[i] = (float)(i * 37 % 1000 + 1);
    percentiles figures = percentiles_of(times, G_N_ELEMENTS(times));
    assert_memory_equal(&figures, (&(percentiles){500, 990, 999, 1000}), sizeof figures);
}

static lb_status create_with_ballast(const lb_setup *setup, void **self)
{
    return lb_allocate(setup, 1 << 20, 8) ? sound()->create(setup, self) : LB_NO_MEMORY;
}

static void bytes_are_what_the_boards_allocate(void **state)
{
    (void)state;
    if (memory_live_bytes() == 0)
        skip();
    struct lb_structure heavy = *sound();
    heavy.create = create_with_ballast;
    g_autoptr(results) plain = measure_beside_btree(sound(), "rank", usual);
    g_autoptr(results) laden = measure_beside_btree(&heavy, "rank", usual);
    double more = ((cell *)laden->cells->pdata[0])->metrics[METRIC_BYTES] -
                  ((cell *)plain->cells->pdata[0])->metrics[METRIC_BYTES];
    assert_int_equal(lround(more * PLAYERS), 1 << 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_referee_agrees_with_the_naive_model),
        cmocka_unit_test(every_kind_of_operation_checks_out),
        cmocka_unit_test(a_wrong_answer_costs_only_the_cells_that_ask_for_it),
        cmocka_unit_test(faults_that_a_timed_pass_cannot_see_are_caught),
        cmocka_unit_test(a_crash_or_a_hang_costs_one_cell),
        cmocka_unit_test(a_slow_structure_replays_a_checked_prefix),
        cmocka_unit_test(what_a_structure_lacks_is_unsupported),
        cmocka_unit_test(a_top_n_board_is_lossy_once_scores_fall),
        cmocka_unit_test(a_stall_that_repeats_is_the_slowest_call),
        cmocka_unit_test(bytes_are_what_the_boards_allocate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
