/* What the three sharing modes promise besides linearizability. */
#include "harness/conformance/ledger.h"
#include "harness/threads/crew.h"
#include "tests/support/testing.h"

#include <leaderboard_structure.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

enum { THREADS = 8, CHANNEL_SLOTS = 1000, PATIENCE_MS = 120 * 1000 };

static lb_board *shared_board(lb_sharing sharing)
{
    lb_board *board;
    assert_int_equal(lb_create(&(lb_options){.sharing = sharing}, &board), LB_OK);
    return board;
}

static int64_t score_of(lb_board *board, uint64_t player)
{
    int64_t score = 0;
    lb_score(board, player, &score);
    return score;
}

static bool wait_until_reached(atomic_uint *count, unsigned wanted)
{
    for (int waited = 0; *count < wanted && waited < PATIENCE_MS; waited++)
        g_usleep(1000);
    return *count >= wanted;
}

typedef struct {
    lb_board *board;
    unsigned repeats;
    atomic_uint started;
    atomic_uint finished;
} job;

/* Atomic writes */

static void add_ones(unsigned thread, void *context)
{
    (void)thread;
    job *self = context;
    self->started++;
    for (unsigned i = 0; i < self->repeats; i++)
        lb_submit(self->board, 7, 1, LB_ADD, NULL);
    self->finished++;
}

static void test_no_increment_is_lost(void **state)
{
    (void)state;
    const char *chosen = g_getenv("TEST_INCREMENTS");
    unsigned repeats = chosen ? (unsigned)g_ascii_strtoull(chosen, NULL, 10) : 10000;
    for (lb_sharing sharing = LB_MUTEX; sharing <= LB_CONCURRENT; sharing++) {
        job adding = {.board = shared_board(sharing), .repeats = repeats};
        crew_finish(crew_start(THREADS, add_ones, &adding));
        assert_int_equal(score_of(adding.board, 7), (int64_t)THREADS * repeats);
        lb_destroy(adding.board);
    }
}

static lb_status overtake_the_leader(lb_board *view, void *player)
{
    lb_entry leader = {0};
    size_t written;
    lb_range(view, 1, 1, &leader, &written);
    return lb_submit(view, *(unsigned *)player, leader.score + 1, LB_SET, NULL);
}

static void keep_overtaking(unsigned thread, void *context)
{
    job *self = context;
    for (unsigned i = 0; i < self->repeats; i++)
        lb_transact(self->board, overtake_the_leader, &thread);
}

static void test_a_transaction_reads_and_writes_as_one(void **state)
{
    (void)state;
    for (lb_sharing sharing = LB_MUTEX; sharing <= LB_CONCURRENT; sharing++) {
        job racing = {.board = shared_board(sharing), .repeats = 3000};
        crew_finish(crew_start(THREADS, keep_overtaking, &racing));
        int64_t best = 0;
        for (unsigned player = 0; player < THREADS; player++)
            best = MAX(best, score_of(racing.board, player));
        assert_int_equal(best, THREADS * racing.repeats);
        lb_destroy(racing.board);
    }
}

/* Who runs beside whom, seen from inside a structure's rank method */

static atomic_uint readers_inside, overlaps;

static lb_status meet_other_readers(void *self, uint64_t readers, size_t *rank)
{
    (void)self;
    *rank = ++readers_inside;
    return wait_until_reached(&readers_inside, (unsigned)readers) ? LB_OK : LB_IO;
}

static lb_status read_slowly(void *self, uint64_t player, size_t *rank)
{
    (void)self, (void)player;
    *rank = ++readers_inside;
    overlaps += *rank > 1;
    g_usleep(200);
    readers_inside--;
    return LB_OK;
}

static lb_board *board_over(struct lb_structure *probe)
{
    readers_inside = overlaps = 0;
    lb_board *board;
    lb_options options = {.sharing = LB_CONCURRENT};
    assert_int_equal(lb_create_with(probe, NULL, &options, &board), LB_OK);
    return board;
}

static void read_once(unsigned thread, void *context)
{
    (void)thread;
    job *self = context;
    size_t rank;
    self->finished += lb_rank(self->board, self->repeats, &rank) == LB_OK;
}

static void test_readers_never_block_one_another(void **state)
{
    (void)state;
    enum { MORE_THAN_THE_SLOTS = 70 };
    struct lb_structure probe = *lb_find_structure(NULL);
    probe.rank = meet_other_readers;
    job meeting = {.board = board_over(&probe), .repeats = MORE_THAN_THE_SLOTS};
    crew_finish(crew_start(MORE_THAN_THE_SLOTS, read_once, &meeting));
    assert_int_equal(meeting.finished, MORE_THAN_THE_SLOTS);
    assert_int_equal(lb_submit(meeting.board, 1, 1, LB_SET, NULL), LB_OK);
    lb_destroy(meeting.board);
}

static void test_reads_that_may_write_run_alone(void **state)
{
    (void)state;
    struct lb_structure probe = *lb_find_structure(NULL);
    probe.rank = read_slowly;
    probe.features &= ~(uint32_t)LB_READS_IN_PARALLEL;
    job reading = {.board = board_over(&probe)};
    crew_finish(crew_start(4 * THREADS, read_once, &reading));
    assert_int_equal(reading.finished, 4 * THREADS);
    assert_int_equal(overlaps, 0);
    lb_destroy(reading.board);
}

static void read_until_told(unsigned thread, void *context)
{
    job *self = context;
    self->started++;
    for (size_t rank; !self->finished;)
        lb_rank(self->board, thread, &rank);
}

static lb_status write_slowly(lb_board *view, void *context)
{
    (void)view, (void)context;
    g_usleep(200);
    return LB_OK;
}

static void write_until_told(unsigned thread, void *context)
{
    (void)thread;
    job *self = context;
    self->started++;
    while (!self->finished)
        lb_transact(self->board, write_slowly, NULL);
}

static void write_and_read(unsigned thread, void *context)
{
    job *self = context;
    for (size_t i = 0, rank; i < 20; i++) {
        lb_submit(self->board, thread, 1, LB_ADD, NULL);
        lb_rank(self->board, thread, &rank);
    }
    self->finished++;
}

/* The crowd's calls overlap or follow on at once, so the lock is never free by chance. */
static void test_nobody_starves(void **state)
{
    (void)state;
    struct lb_structure probe = *lb_find_structure(NULL);
    probe.rank = read_slowly;
    const crew_job crowds[] = {read_until_told, write_until_told};
    for (size_t i = 0; i < G_N_ELEMENTS(crowds); i++) {
        job shared = {.board = board_over(&probe)};
        crew *crowd = crew_start(THREADS, crowds[i], &shared);
        wait_until_reached(&shared.started, THREADS);
        crew *latecomer = crew_start(1, write_and_read, &shared);
        bool got_through = wait_until_reached(&shared.finished, 1);
        shared.finished++;
        crew_finish(crowd);
        crew_finish(latecomer);
        lb_destroy(shared.board);
        assert_true(got_through);
    }
}

/* The channel */

typedef struct {
    job adding;
    crew *callers;
    unsigned finished_early;
} jam;

static lb_status hold_up_the_owner(lb_board *view, void *context)
{
    (void)view;
    jam *self = context;
    self->callers = crew_start(CHANNEL_SLOTS + 50, add_ones, &self->adding);
    wait_until_reached(&self->adding.started, CHANNEL_SLOTS + 50);
    g_usleep(50000);
    self->finished_early = self->adding.finished;
    return LB_OK;
}

static void test_a_full_channel_drops_nothing(void **state)
{
    (void)state;
    jam full = {.adding = {.board = shared_board(LB_CHANNEL), .repeats = 3}};
    lb_transact(full.adding.board, hold_up_the_owner, &full);
    crew_finish(full.callers);
    assert_int_equal(full.finished_early, 0);
    assert_int_equal(score_of(full.adding.board, 7), 3 * (CHANNEL_SLOTS + 50));
    lb_destroy(full.adding.board);
}

typedef struct {
    pthread_t thread;
    sigset_t blocked;
    pthread_key_t farewell;
    bool has_ended;
} owner;

static void note_the_end(void *context)
{
    g_usleep(20000); /* long enough that only a join would wait for it */
    ((owner *)context)->has_ended = true;
}

static lb_status meet_the_owner(lb_board *view, void *context)
{
    (void)view;
    owner *self = context;
    self->thread = pthread_self();
    pthread_sigmask(SIG_BLOCK, NULL, &self->blocked);
    pthread_key_create(&self->farewell, note_the_end);
    pthread_setspecific(self->farewell, self);
    return LB_OK;
}

static int64_t cpu_time_ns(pthread_t thread)
{
    clockid_t clock;
    struct timespec used;
    assert_int_equal(pthread_getcpuclockid(thread, &clock), 0);
    assert_int_equal(clock_gettime(clock, &used), 0);
    return used.tv_sec * 1000000000 + used.tv_nsec;
}

static bool comes_to_rest(pthread_t thread)
{
    for (int tries = 0; tries < 50; tries++) {
        int64_t before = cpu_time_ns(thread);
        g_usleep(100000);
        if (cpu_time_ns(thread) == before)
            return true;
    }
    return false;
}

static void test_the_owner_blocks_signals_rests_and_is_joined(void **state)
{
    (void)state;
    lb_board *board = shared_board(LB_CHANNEL);
    owner met = {0};
    lb_transact(board, meet_the_owner, &met);
    assert_false(pthread_equal(met.thread, pthread_self()));

    sigset_t ours;
    pthread_sigmask(SIG_BLOCK, NULL, &ours);
    assert_true(sigismember(&met.blocked, SIGINT) && sigismember(&met.blocked, SIGTERM));
    assert_false(sigismember(&ours, SIGINT));

    assert_true(comes_to_rest(met.thread));
    assert_int_equal(lb_submit(board, 1, 1, LB_SET, NULL), LB_OK);
    lb_destroy(board);
    assert_true(met.has_ended);
    pthread_key_delete(met.farewell);
}

/* Many boards, and threads that come and go */

enum { BOARDS = 200, WAVES = 5 };

static void visit_every_board(unsigned thread, void *boards)
{
    for (size_t i = 0; i < BOARDS; i++) {
        lb_board *board = ((lb_board **)boards)[(i + thread) % BOARDS];
        lb_submit(board, lb_size(board) > 1, 1, LB_ADD, NULL);
    }
}

static void test_boards_outlive_their_callers_and_return_their_memory(void **state)
{
    (void)state;
    for (lb_sharing sharing = LB_MUTEX; sharing <= LB_CONCURRENT; sharing++) {
        ledger *accounts[BOARDS];
        lb_board *boards[BOARDS];
        for (size_t i = 0; i < BOARDS; i++) {
            accounts[i] = ledger_new();
            lb_options options = {.sharing = sharing, .allocator = &accounts[i]->allocator};
            assert_int_equal(lb_create(&options, &boards[i]), LB_OK);
        }
        for (int wave = 0; wave < WAVES; wave++)
            crew_finish(crew_start(THREADS, visit_every_board, boards));
        for (size_t i = 0; i < BOARDS; i++) {
            assert_int_equal(score_of(boards[i], 0), WAVES * THREADS);
            lb_destroy(boards[i]);
            assert_int_equal(accounts[i]->bytes, 0);
            assert_null(accounts[i]->misuse);
            ledger_free(accounts[i]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_increment_is_lost),
        cmocka_unit_test(test_a_transaction_reads_and_writes_as_one),
        cmocka_unit_test(test_readers_never_block_one_another),
        cmocka_unit_test(test_reads_that_may_write_run_alone),
        cmocka_unit_test(test_nobody_starves),
        cmocka_unit_test(test_a_full_channel_drops_nothing),
        cmocka_unit_test(test_the_owner_blocks_signals_rests_and_is_joined),
        cmocka_unit_test(test_boards_outlive_their_callers_and_return_their_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
