#include "harness/measure/measure.h"
#include "tests/support/testing.h"
#include "workloads/scenario.h"

static scenario *load(const char *name_or_path)
{
    g_autoptr(GError) error = NULL;
    scenario *game = scenario_load(name_or_path, &error);
    if (!game)
        fail_msg("%s", error->message);
    return game;
}

static trace *play(const char *name_or_path, size_t players)
{
    g_autoptr(scenario) game = load(name_or_path);
    game->players = players;
    game->boards = MIN(game->boards, 7);
    return scenario_trace(game, test_seed());
}

static bool same_ops(const GArray *a, const GArray *b)
{
    return a->len == b->len && memcmp(a->data, b->data, a->len * sizeof(trace_op)) == 0;
}

/* What happens when a one-board trace is played. */
typedef struct {
    size_t kinds[OP_KINDS];
    size_t unchanged, rises, falls, longest_move, misses, worst_removed_rank, final_size;
} history;

static void record_write(history *seen, lb_board *board, const trace_op *op)
{
    int64_t before = 0, after = 0;
    bool was_there = lb_score(board, op->player, &before) == LB_OK;
    lb_submit(board, op->player, op->value, (lb_mode)op->kind, NULL);
    lb_score(board, op->player, &after);
    if (!was_there)
        return;
    seen->unchanged += after == before;
    seen->rises += after > before;
    seen->falls += after < before;
    seen->longest_move = MAX(seen->longest_move, (size_t)ABS(after - before));
}

static history history_of(const trace *played, size_t first_ops)
{
    lb_board *board = NULL;
    lb_create(&(lb_options){.lowest_first = played->rules.lowest_first}, &board);
    history seen = {0};
    for (guint i = 0; i < played->fill->len; i++)
        record_write(&(history){0}, board, &g_array_index(played->fill, trace_op, i));
    for (guint i = 0; i < MIN(played->ops->len, first_ops); i++) {
        const trace_op *op = &g_array_index(played->ops, trace_op, i);
        size_t rank = 0;
        seen.kinds[op->kind]++;
        if (op->kind <= OP_ADD)
            record_write(&seen, board, op);
        else if (op->kind == OP_CLEAR)
            lb_clear(board);
        else
            seen.misses += lb_rank(board, op->player, &rank) != LB_OK;
        if (op->kind == OP_REMOVE && lb_remove(board, op->player) == LB_OK)
            seen.worst_removed_rank = MAX(seen.worst_removed_rank, rank);
    }
    seen.final_size = lb_size(board);
    lb_destroy(board);
    return seen;
}

static history story(const char *name, size_t players, size_t first_ops)
{
    g_autoptr(trace) played = play(name, players);
    return history_of(played, first_ops);
}

static void shipped_scenarios_are_their_files(void **state)
{
    (void)state;
    assert_int_equal(g_strv_length((char **)scenario_names()), 8);
    for (const char *const *name = scenario_names(); *name; name++) {
        g_autofree char *path = g_strdup_printf(SOURCE_DIR "/workloads/scenarios/%s.ini", *name);
        g_autoptr(trace) by_name = play(*name, 300);
        g_autoptr(trace) by_path = play(path, 300);
        assert_string_equal(by_name->name, by_path->name);
        assert_true(same_ops(by_name->ops, by_path->ops));
    }
}

static void each_tells_its_story(void **state)
{
    (void)state;
    history ladder = story("mmo-ladder", 2000, 2000);
    assert_true(ladder.rises > 300 && ladder.falls > 300);
    assert_int_equal(ladder.longest_move, 32);
    assert_int_equal(ladder.kinds[OP_SET], 800);
    assert_int_equal(ladder.kinds[OP_RANK], 700);
    assert_int_equal(ladder.misses, 0);

    history arcade = story("arcade", 20000, 4000);
    assert_in_range(100 * arcade.unchanged / arcade.kinds[OP_BEST], 70, 82);
    assert_int_equal(arcade.falls, 0);

    history event = story("live-event", 2000, 3800);
    assert_int_equal(event.kinds[OP_ADD], event.kinds[OP_RANK]);
    assert_int_equal(event.longest_move, 10);

    history speedrun = story("speedrun", 2000, 2000);
    assert_true(speedrun.falls > 0 && speedrun.rises == 0);

    history friends = story("friends", 2000, 530);
    assert_int_equal(friends.kinds[OP_SCORE], 50 * friends.kinds[OP_RANK]);
    assert_int_equal(friends.misses, 0);

    history season = story("season", 2000, SIZE_MAX);
    assert_int_equal(season.kinds[OP_CLEAR], 1);
    assert_in_range(season.worst_removed_rank, 50, 100);
    assert_in_range(season.final_size, 1950, 2000);
}

static void a_rare_action_keeps_its_share(void **state)
{
    (void)state;
    g_autoptr(trace) played =
        play(scratch_file("rare.ini", "players = 9\nsubmit = 99.9%\ntop = 0.1%"), 50);
    assert_in_range(played->period, 980, 1020);
    assert_int_equal(history_of(played, 10 * played->period).kinds[OP_RANGE], 10);
}

static void spelling_does_not_matter(void **state)
{
    (void)state;
    g_autoptr(trace) clean = play("mmo-ladder", 100);
    const char *typed =
        "\xef\xbb\xbf; my game\r\n\r\nPlayers: 100,000\r\n"
        "[Writes]\r\n\tMode = \"SET\" # replaces\r\n  SCORES=Bell\r\n"
        "range = 300..2.7k\r\nstep = -32 TO +32 ; Elo\r\n"
        "Direction = highest_first\r\nTop Entries = 100\r\n"
        "[mix]\r\npage=5\r\ntop = 5 %\r\naround = 15.0%\r\nrank = 35\r\nsubmit = 40";
    g_autoptr(trace) untidy = play(scratch_file("untidy.ini", typed), 100);
    assert_true(same_ops(clean->fill, untidy->fill) && same_ops(clean->ops, untidy->ops));
}

static void errors_name_the_line_and_the_cause(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"players = 5\nplayrs = 6", "bad.ini:2: playrs: unknown key"},
        {"\n\nplayers = many", "bad.ini:3: players: 'many' is not a count"},
        {"players = 0", "bad.ini:1: players: must be from 1"},
        {"players = 5\nPlayers = 6", "bad.ini:2: Players: already set on line 1"},
        {"mode = max", "bad.ini:1: mode: 'max' is not one of set, best, add"},
        {"My game\nplayers = x", "bad.ini:1: expected 'key = value'"},
        {"players = 5\n[mix\nrank = 100", "bad.ini:2: expected"},
        {"step = 5", "bad.ini:1: step: write both ends"},
        {"range = 9 to 1", "bad.ini:1: range: the lower end comes first"},
        {"range = 0 to 1e17", "bad.ini:1: range: the limit is"},
        {"rank = -5%", "bad.ini:1: rank: '-5%' is not a percentage"},
        {"players = 5\nsubmit = 60%\nrank = 30%\n", "bad.ini:3: the mix adds up to 90%"},
        {"players = 5", "bad.ini: no mix"},
        {"rank = 100", "bad.ini: 'players' is missing"},
        {"players = 1M\nboards = 1M\nrank = 100", "on all boards together"},
        {"players = 5\nlife = season\nrank = 100", "a season needs submits"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(scenario_load(scratch_file("bad.ini", cases[i][0]), &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static cell_status status_of_top_n_heap(const char *name_or_path)
{
    g_autoptr(scenario) game = load(name_or_path);
    game->players = 1000;
    g_autoptr(trace) played = scenario_trace(game, test_seed());
    g_autoptr(GPtrArray) heap = contestants_parse("heap", NULL);
    g_autoptr(results) measured = results_new();
    measure_options options = {.top_only = scenario_top_only(game)};
    assert_int_equal(options.top_only, 100);
    assert_true(measure_trace(played, heap, &options, measured));
    return ((const cell *)measured->cells->pdata[0])->status;
}

static void a_top_n_heap_is_lossy_once_leaders_fall_or_leave(void **state)
{
    (void)state;
    assert_int_equal(status_of_top_n_heap("front-page"), CELL_OK);
    assert_int_equal(status_of_top_n_heap("season"), CELL_LOSSY);
    const char *falling = scratch_file("falling.ini", "players = 9\nsubmit = 90\ntop = 10");
    assert_int_equal(status_of_top_n_heap(falling), CELL_LOSSY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_scenarios_are_their_files),
        cmocka_unit_test(each_tells_its_story),
        cmocka_unit_test(a_rare_action_keeps_its_share),
        cmocka_unit_test(spelling_does_not_matter),
        cmocka_unit_test(errors_name_the_line_and_the_cause),
        cmocka_unit_test(a_top_n_heap_is_lossy_once_leaders_fall_or_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
