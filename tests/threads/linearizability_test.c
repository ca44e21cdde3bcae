/* Records what several threads asked and were told, then searches for one order of those calls that
 * respects real time and in which the model gives the same answers (Wing and Gong's check). */
#include "harness/conformance/call.h"
#include "harness/threads/crew.h"
#include "structures/sharing/waiting.h"
#include "tests/support/testing.h"

#include <leaderboard_structure.h>

enum { THREADS = 4, EVENTS = 100, PLAYERS = 6, SCORES = 5, BATCH = 3, ROUNDS = 8 };

typedef struct {
    call calls[BATCH];
    question asked;
    answer reply;
    int64_t began, ended;
} event;

typedef void (*asker)(lb_board *board, size_t size, question asked, answer *reply);

typedef struct {
    lb_board *board;
    asker ask;
    event events[THREADS][EVENTS];
} history;

/* Recording */

static void draw_event(event *self, GRand *random)
{
    static const call_kind kinds[] = {CALL_SUBMIT, CALL_SUBMIT,       CALL_SUBMIT, CALL_SUBMIT,
                                      CALL_REMOVE, CALL_SIZE,         CALL_SCORE,  CALL_RANK,
                                      CALL_RANK,   CALL_COUNT_BETTER, CALL_RANGE,  CALL_AROUND};
    call_kind kind = kinds[g_rand_int(random) % G_N_ELEMENTS(kinds)];
    if (g_rand_int(random) % 100 == 0)
        kind = CALL_CLEAR;
    bool is_batch = (kind == CALL_SUBMIT || kind == CALL_RANK) && g_rand_int(random) % 4 == 0;
    call shape = {.kind = kind, .batch = is_batch, .count = PLAYERS};
    shape.mode = g_rand_int(random) % 3 & 3;
    shape.in_transaction = g_rand_int(random) % 10 == 0;
    for (size_t i = 0; i < BATCH; i++) {
        self->calls[i] = shape;
        self->calls[i].player = g_rand_int(random) % PLAYERS;
        self->calls[i].score = g_rand_int_range(random, 1, SCORES);
    }
    self->asked = (question){self->calls, is_batch ? BATCH : 1};
    self->reply = answer_new();
}

/* The racy wrapper, with the usual mistake: each call is atomic, but an addition is made of two. */
static void ask_racily(lb_board *board, size_t size, question asked, answer *reply)
{
    call set = *asked.calls;
    if (set.kind == CALL_SUBMIT && set.mode == LB_ADD && !set.batch) {
        int64_t current = 0;
        lb_score(board, set.player, &current);
        g_usleep(1);
        set.score += current;
        set.mode = LB_SET;
        asked.calls = &set;
    }
    ask_board(board, size, asked, reply);
}

static void play(unsigned thread, void *context)
{
    history *self = context;
    for (event *next = self->events[thread]; next < self->events[thread] + EVENTS; next++) {
        next->began = lb_now_ns();
        self->ask(self->board, PLAYERS, next->asked, &next->reply);
        next->ended = lb_now_ns();
    }
}

static history *record(lb_board *board, asker ask, GRand *random)
{
    history *self = g_new0(history, 1);
    self->board = board;
    self->ask = ask;
    for (size_t i = 0; i < (size_t)THREADS * EVENTS; i++)
        draw_event(&self->events[i / EVENTS][i % EVENTS], random);
    crew_finish(crew_start(THREADS, play, self));
    return self;
}

static void history_free(history *self)
{
    for (size_t i = 0; i < (size_t)THREADS * EVENTS; i++)
        answer_clear(&self->events[i / EVENTS][i % EVENTS].reply);
    g_free(self);
}

/* Checking */

typedef struct {
    const history *past;
    size_t placed[THREADS]; /* how many of each thread's events the order holds so far */
    GHashTable *visited;
} search;

static const event *next_event(const search *self, size_t thread)
{
    size_t placed = self->placed[thread];
    return placed < EVENTS ? &self->past->events[thread][placed] : NULL;
}

static bool is_first_visit(search *self, model *state)
{
    GString *key = g_string_new(NULL);
    for (size_t thread = 0; thread < THREADS; thread++)
        g_string_append_printf(key, "%zu ", self->placed[thread]);
    for (size_t rank = 1; rank <= model_size(state); rank++) {
        lb_entry entry = model_at(state, rank);
        g_string_append_printf(key, "%d=%d ", (int)entry.player, (int)entry.score);
    }
    return g_hash_table_add(self->visited, g_string_free(key, false));
}

static bool can_complete(search *self, model *state)
{
    int64_t first_end = INT64_MAX;
    for (size_t thread = 0; thread < THREADS; thread++)
        if (next_event(self, thread))
            first_end = MIN(first_end, next_event(self, thread)->ended);
    if (first_end == INT64_MAX)
        return true;
    if (!is_first_visit(self, state))
        return false;

    for (size_t thread = 0; thread < THREADS; thread++) {
        const event *next = next_event(self, thread);
        if (!next || next->began > first_end)
            continue;
        g_autoptr(model) after = model_copy(state);
        g_auto(answer) expected = answer_new();
        ask_model(after, next->asked, &expected);
        self->placed[thread]++;
        if (answers_are_equal(&expected, &next->reply) && can_complete(self, after))
            return true;
        self->placed[thread]--;
    }
    return false;
}

static bool is_linearizable(const history *past, const lb_options *options)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(model) empty = model_new(options);
    return can_complete(&(search){.past = past, .visited = visited}, empty);
}

static int count_violations(const struct lb_structure *structure, lb_sharing sharing, asker ask)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    int violations = 0;
    for (int round = 0; round < ROUNDS; round++) {
        lb_options options = {.sharing = sharing,
                              .ties = round & 1 ? LB_TIES_PLAYER : LB_TIES_EARLIEST,
                              .lowest_first = round & 2,
                              .capacity = round & 4 ? PLAYERS - 2 : 0};
        lb_board *board;
        assert_int_equal(lb_create_with(structure, NULL, &options, &board), LB_OK);
        history *past = record(board, ask, random);
        violations += !is_linearizable(past, &options);
        history_free(past);
        lb_destroy(board);
    }
    return violations;
}

/* A structure that sleeps inside its calls, so that they overlap however few cores there are. */

static lb_status slow_submit(void *self, uint64_t player, int64_t value, lb_mode mode,
                             lb_change *change)
{
    g_usleep(1);
    return lb_find_structure(NULL)->submit(self, player, value, mode, change);
}

static lb_status slow_rank(void *self, uint64_t player, size_t *rank)
{
    lb_status status = lb_find_structure(NULL)->rank(self, player, rank);
    g_usleep(1);
    return status;
}

static struct lb_structure slow_structure(void)
{
    struct lb_structure slow = *lb_find_structure(NULL);
    slow.submit = slow_submit;
    slow.rank = slow_rank;
    /* The board now builds these from several calls. */
    slow.around = NULL;
    slow.submit_many = NULL;
    slow.rank_many = NULL;
    return slow;
}

static void test_every_mode_is_linearizable(void **state)
{
    (void)state;
    struct lb_structure slow = slow_structure();
    for (lb_sharing sharing = LB_MUTEX; sharing <= LB_CONCURRENT; sharing++) {
        assert_int_equal(count_violations(&slow, sharing, ask_board), 0);
        for (size_t i = 0; lb_structure_name(i); i++)
            assert_int_equal(
                count_violations(lb_find_structure(lb_structure_name(i)), sharing, ask_board), 0);
    }
}

static void test_a_racy_wrapper_fails_the_check(void **state)
{
    (void)state;
    struct lb_structure slow = slow_structure();
    int violations = count_violations(&slow, LB_MUTEX, ask_racily);
    print_message("%d of %d racy histories were caught\n", violations, ROUNDS);
    assert_true(violations > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_mode_is_linearizable),
        cmocka_unit_test(test_a_racy_wrapper_fails_the_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
