/* The redis contestant, against a real server that this test starts on a unix socket. */
#include "harness/contestants/redis/server.h"
#include "harness/contestants/redis/sorted_set.h"
#include "harness/results/results.h"
#include "tests/support/conforming.h"
#include "tests/support/testing.h"

#include <gio/gio.h>
#include <signal.h>

static const int64_t two_to_53 = INT64_C(1) << 53;

typedef struct {
    redis_server *server;
    char *url;
    redis_address *address;
    redisContext *link; /* the test's own */
    sorted_set_context context;
} fixture;

static long long ask(fixture *self, const char *command)
{
    g_autoptr(redisReply) reply = redis_ask(self->link, NULL, command);
    assert_non_null(reply);
    return reply->integer;
}

static int start(void **state)
{
    fixture *self = *state = g_new0(fixture, 1);
    g_autoptr(GError) error = NULL;
    self->server = redis_server_start(&error);
    if (!self->server) {
        print_error("%s\n", error->message);
        return -1;
    }
    self->url = g_strconcat("unix://", self->server->socket, NULL);
    self->address = redis_address_parse(self->url, NULL);
    self->link = redis_connect(self->address, NULL);
    self->context.keys = redis_keyspace_open(self->address, NULL);
    assert_non_null(self->context.keys);
    ask(self, "ZADD rankbench:theirs 1 alice");
    return 0;
}

static int stop(void **state)
{
    fixture *self = *state;
    redis_keyspace_free(self->context.keys);
    redisFree(self->link);
    redis_address_free(self->address);
    redis_server_stop(self->server);
    g_free(self->url);
    g_free(self);
    return 0;
}

static lb_board *open_board(fixture *self)
{
    lb_board *board = NULL;
    lb_options options = {.ties = LB_TIES_PLAYER};
    assert_int_equal(lb_create_with(&redis_sorted_set, &self->context, &options, &board), LB_OK);
    return board;
}

static void assert_only_their_key_is_left(fixture *self)
{
    assert_int_equal(ask(self, "DBSIZE"), 1);
    assert_int_equal(ask(self, "ZCARD rankbench:theirs"), 1);
}

static void it_conforms(void **state)
{
    fixture *self = *state;
    conformance_plan plan = quick_plan(&redis_sorted_set, 200);
    plan.context = &self->context;
    assert_true(assert_conforms(plan).unsupported_boards > 0);
    assert_only_their_key_is_left(self);
}

static void what_a_double_cannot_hold_is_unsupported(void **state)
{
    lb_board *board = open_board(*state);
    assert_int_equal(lb_submit(board, 1, two_to_53, LB_SET, NULL), LB_OK);
    assert_int_equal(lb_submit(board, 1, 1, LB_ADD, NULL), LB_UNSUPPORTED);
    assert_int_equal(lb_submit(board, 2, -two_to_53 - 1, LB_SET, NULL), LB_UNSUPPORTED);
    assert_int_equal(lb_submit(board, 1, INT64_MAX, LB_ADD, NULL), LB_OVERFLOW);

    const lb_entry batch[] = {{1, -1}, {1, 1}, {1, 1}, {3, 5}};
    size_t applied = 0;
    assert_int_equal(lb_submit_many(board, batch, 4, LB_ADD, &applied), LB_UNSUPPORTED);
    assert_int_equal(applied, 2);
    int64_t score = 0;
    assert_int_equal(lb_score(board, 1, &score), LB_OK);
    assert_int_equal(score, two_to_53);
    assert_int_equal(lb_size(board), 1);
    lb_destroy(board);
}

static void a_replay_sends_the_original_doubles(void **state)
{
    fixture *self = *state;
    self->context.double_scores = true;
    lb_board *board = open_board(self);
    const double values[] = {INFINITY, 1e300, 0.1 + 0.2, 0.3, 0, -5e-324, -INFINITY};
    lb_entry entries[G_N_ELEMENTS(values)], read[G_N_ELEMENTS(values)];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        entries[i].player = 100 - i;
        lb_score_from_double(values[i], &entries[i].score);
    }
    size_t count = G_N_ELEMENTS(values);
    assert_int_equal(lb_submit_many(board, entries, count, LB_SET, NULL), LB_OK);
    assert_int_equal(lb_range(board, 1, count, read, &count), LB_OK);
    assert_memory_equal(read, entries, sizeof entries);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        assert_int_equal(lb_count_better(board, entries[i].score, &count), LB_OK);
        assert_int_equal(count, i);
    }

    g_autoptr(redisReply) keys = redis_ask(self->link, NULL, "KEYS rankbench:{*");
    assert_int_equal(keys->elements, 1);
    g_autofree char *near = g_strdup_printf("ZCOUNT %s 0.29 0.31", keys->element[0]->str);
    assert_int_equal(ask(self, near), 2);
    lb_destroy(board);
}

static void a_lost_or_silent_server_is_an_error(void **state)
{
    fixture *self = *state;
    const int signals[] = {SIGSTOP, SIGKILL};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        redis_keyspace_free(self->context.keys);
        self->address->timeout_ns = 0.5e9;
        self->context.keys = redis_keyspace_open(self->address, NULL);
        lb_board *board = open_board(self);
        kill(self->server->pid, signals[i]);
        lb_status status = LB_OK;
        for (int64_t score = 0; score < 100000 && status == LB_OK; score++)
            status = lb_submit(board, 1, score, LB_SET, NULL);
        assert_int_equal(status, LB_IO);
        size_t rank;
        assert_int_equal(lb_rank(board, 1, &rank), LB_IO);
        lb_destroy(board);
        kill(self->server->pid, SIGCONT);
    }
}

static void it_stops_short_of_evicting_other_keys(void **state)
{
    fixture *self = *state;
    ask(self, "CONFIG SET maxmemory 4mb");
    ask(self, "CONFIG SET maxmemory-policy allkeys-lru");
    redis_keyspace_free(self->context.keys);
    self->context.keys = redis_keyspace_open(self->address, NULL);
    lb_board *board = open_board(self);
    enum { TOO_MANY = 100000 };
    g_autofree lb_entry *entries = g_new(lb_entry, TOO_MANY);
    for (int i = 0; i < TOO_MANY; i++)
        entries[i] = (lb_entry){(uint64_t)i, i};
    size_t applied = 0;
    assert_int_equal(lb_submit_many(board, entries, TOO_MANY, LB_SET, &applied), LB_NO_MEMORY);
    assert_true(applied > 0);
    assert_int_equal(lb_size(board), applied);
    lb_destroy(board);
    assert_only_their_key_is_left(self);
}

static void a_run_labels_its_cells_and_keeps_the_password(void **state)
{
    fixture *self = *state;
    ask(self, "CONFIG SET requirepass s3cret@word");
    g_autofree char *url = g_strconcat("unix://:s3cret%40word@", self->server->socket, NULL);
    g_auto(outcome) run = run_rankbench("run", "--redis", url, "--structure", "redis", "--workload",
                                        "rank", "--players", "200", "--out", scratch_path("out"));
    assert_int_equal(run.status, 0);
    g_autoptr(results) measured = results_load(scratch_path("out/results.json"), NULL);
    const cell *only = measured->cells->pdata[0];
    assert_true(only->metrics[METRIC_SERVER_TIME] > 0);
    assert_true(only->metrics[METRIC_BYTES] > sizeof(lb_entry));
    assert_contains(json_string_value(json_object_get(only->details, "note")), "round trip");
    g_auto(outcome) found = run_program("grep", "-r", "s3cret", scratch_path("out"));
    assert_int_equal(found.status, 1);
    assert_true(!strstr(run.out, "s3cret") && !strstr(run.err, "s3cret"));
    assert_only_their_key_is_left(self);

    g_autofree char *wrong = g_strconcat("unix://:guess@", self->server->socket, NULL);
    assert_refused(run_rankbench("run", "--redis", wrong), "refused the user or the password");
    assert_refused(run_rankbench("run", "--redis", self->url), "NOAUTH");
}

static void a_monitor_log_replays_on_it(void **state)
{
    fixture *self = *state;
    g_autoptr(GString) log = g_string_new("OK\n");
    for (int i = 0; i < 100; i++)
        g_string_append_printf(log,
                               "1.5 [0 lua] \"ZINCRBY\" \"ladder\" \"0.%d\" \"p%d\"\n"
                               "1.5 [0 lua] \"ZREVRANGE\" \"ladder\" \"0\" \"4\"\n",
                               i, i % 30);
    g_auto(outcome) run =
        run_rankbench("replay", scratch_file("monitor.log", log->str), "--redis", self->url,
                      "--structure", "redis,btree", "--out", scratch_path("replayed"));
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "persistence");
    g_autoptr(results) measured = results_load(scratch_path("replayed/results.json"), NULL);
    assert_int_equal(measured->cells->len, 2);
    for (guint i = 0; i < measured->cells->len; i++)
        assert_int_equal(((const cell *)measured->cells->pdata[i])->status, CELL_OK);
    assert_only_their_key_is_left(self);
}

static bool comes_to_hold(fixture *self, long long keys)
{
    for (int i = 0; i < 6000; i++, g_usleep(5000))
        if (ask(self, "DBSIZE") == keys)
            return true;
    return false;
}

static void keys_go_however_the_run_ends(void **state)
{
    fixture *self = *state;
    const int signals[] = {SIGINT, SIGKILL};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        g_autoptr(GSubprocess) run = g_subprocess_new(
            G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, RANKBENCH,
            "run", "--redis", self->url, "--structure", "redis", "--workload", "set", "--players",
            "20k", "--out", scratch_path("ended"), NULL);
        assert_true(comes_to_hold(self, 2));
        g_subprocess_send_signal(run, signals[i]);
        assert_true(g_subprocess_wait(run, NULL, NULL));
        assert_true(signals[i] == SIGINT || comes_to_hold(self, 1));
        assert_only_their_key_is_left(self);
    }
}

static void the_private_server_leaves_nothing(void **state)
{
    (void)state;
    const char *folder = scratch_path("tmp");
    g_mkdir_with_parents(folder, 0700);
    g_autofree char *setting = g_strconcat("TMPDIR=", folder, NULL);
    const char *program = RANKBENCH;
    g_auto(outcome) run =
        run_program("env", setting, program, "run", "--structure", "redis", "--workload", "set",
                    "--players", "10", "--ties", "earliest", "--out", scratch_path("private"));
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "unsupported");
    assert_int_equal(rmdir(folder), 0);
}

/* These are only parsed: nothing connects to them. */
static void urls_are_read_and_never_quoted(void **state)
{
    (void)state;
    g_autoptr(redis_address) full = redis_address_parse("redis://me:p%2Fw@[::1]:7000/3", NULL);
    assert_string_equal(full->host, "::1");
    assert_int_equal(full->port, 7000);
    assert_string_equal(full->user, "me");
    assert_string_equal(full->password, "p/w");
    assert_string_equal(full->database, "3");
    g_autoptr(redis_address) brief = redis_address_parse("redis://pw@localhost?timeout=2s", NULL);
    assert_int_equal(brief->port, 6379);
    assert_string_equal(brief->password, "pw");
    assert_true(!brief->user && brief->timeout_ns == 2e9);

    const char *bad[] = {"rediss://:s3cret@localhost", "redis://:s3cret@",   "redis://:s3cret/x@a",
                         "http://:s3cret@localhost",   "redis://a/s3cret",   "redis://a?s3cret=1",
                         "redis://a?timeout=s3cret",   "unix://s3cret/sock", "s3cret"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(redis_address_parse(bad[i], &error));
        assert_null(strstr(error->message, "s3cret"));
    }
}

int main(void)
{
    g_unsetenv("REDISCLI_AUTH");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(it_conforms, start, stop),
        cmocka_unit_test_setup_teardown(what_a_double_cannot_hold_is_unsupported, start, stop),
        cmocka_unit_test_setup_teardown(a_replay_sends_the_original_doubles, start, stop),
        cmocka_unit_test_setup_teardown(a_lost_or_silent_server_is_an_error, start, stop),
        cmocka_unit_test_setup_teardown(it_stops_short_of_evicting_other_keys, start, stop),
        cmocka_unit_test_setup_teardown(a_run_labels_its_cells_and_keeps_the_password, start, stop),
        cmocka_unit_test_setup_teardown(a_monitor_log_replays_on_it, start, stop),
        cmocka_unit_test_setup_teardown(keys_go_however_the_run_ends, start, stop),
        cmocka_unit_test(the_private_server_leaves_nothing),
        cmocka_unit_test(urls_are_read_and_never_quoted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
