/* Random commands go to a real server, and replay must agree with it about what they did. */
#include "harness/contestants/redis/server.h"
#include "harness/report/csv_field.h"
#include "tests/import/replaying.h"
#include "workloads/import/decimal.h"
#include "workloads/import/outcome.h"

#include <hiredis/hiredis.h>

enum { COMMANDS = 100000, CHECKPOINTS = 5, PIPELINE = 500, MEMBERS = 600, KEYS = 3 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisReply, freeReplyObject)

typedef struct {
    redis_server *server;
    redisContext *client;
    redisContext *monitor;
    GString *log;
    GRand *random;
    size_t refused;
} capture;

/* A word in small letters stands for a random one of its kind. */
static const struct {
    const char *shape;
    int weight;
} shapes[] = {
    {"ZADD key score member", 2500},
    {"ZADD key score member score member score member", 1000},
    {"ZADD key flag score member", 1200},
    {"ZADD key flag flag score member", 800},
    {"ZADD key flag flag flag score member score member", 200},
    {"ZINCRBY key score member", 2000},
    {"ZREM key member member", 200},
    {"ZSCORE key member", 200},
    {"ZRANK key member", 100},
    {"ZREVRANK key member", 200},
    {"ZREVRANGE key index index WITHSCORES", 100},
    {"ZRANGE key bound bound BYSCORE REV LIMIT count count", 50},
    {"ZCOUNT key bound bound", 100},
    {"ZCARD key", 50},
    {"ZPOPMIN key", 100},
    {"ZPOPMAX key count", 100},
    {"ZREMRANGEBYRANK key index index", 20},
    {"ZREMRANGEBYSCORE key bound bound", 10},
    {"DEL key missing", 2},
    {"RENAME key key", 3},
    {"RENAMENX key key", 3},
    {"SELECT database", 100},
    {"SET text score", 10},
    {"ZADD text score member", 10},
};

static const char *pick(GRand *random, const char *const *words)
{
    return words[g_rand_int_range(random, 0, (int)g_strv_length((char **)words))];
}

#define PICK(random, ...) g_strdup(pick(random, (const char *[]){__VA_ARGS__, NULL}))

static char *random_score(GRand *random)
{
    int kind = g_rand_int_range(random, 0, 100);
    if (kind < 3)
        return PICK(random, "nan", "inf", "-inf", "+Infinity", "1e999", " 1", "1 ", "-0", "0x10",
                    "1e300", "4e-320", "9007199254740993", "one");
    return kind < 60 ? g_strdup_printf("%d", g_rand_int_range(random, -5, 20))
                     : g_strdup_printf("%.1f", g_rand_double_range(random, -5, 20));
}

static char *random_member(GRand *random)
{
    static const char *const starts[] = {"", "p", "P", "Zoë \"\\", "\n\x1b,", "\xff", "="};
    int number = g_rand_int_range(random, 0, MEMBERS);
    return g_strdup_printf("%s%.0d", starts[(size_t)number % G_N_ELEMENTS(starts)], number);
}

static char *random_word(GRand *random, const char *kind)
{
    if (g_str_equal(kind, "key"))
        return g_strdup_printf("board:%d", g_rand_int_range(random, 0, KEYS));
    if (g_str_equal(kind, "score"))
        return random_score(random);
    if (g_str_equal(kind, "member"))
        return random_member(random);
    if (g_str_equal(kind, "flag"))
        return PICK(random, "NX", "XX", "GT", "lt", "CH", "INCR");
    if (g_str_equal(kind, "index"))
        return g_strdup_printf("%d", g_rand_int_range(random, -MEMBERS, MEMBERS));
    if (g_str_equal(kind, "count"))
        return PICK(random, "0", "1", "2", "7", "-1", "+1", "01");
    if (g_str_equal(kind, "database"))
        return PICK(random, "0", "5");
    bool is_name = g_str_equal(kind, "name");
    if (!is_name && !g_str_equal(kind, "bound"))
        return g_strdup(kind);
    if (is_name && g_rand_int_range(random, 0, 5) == 0)
        return PICK(random, "-", "+", "p");
    g_autofree char *bound = is_name ? random_member(random) : random_score(random);
    return g_strconcat(g_rand_boolean(random) ? "(" : is_name ? "[" : "", bound, NULL);
}

static void send_command(capture *self, const char *shape)
{
    g_auto(GStrv) words = g_strsplit(shape, " ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *kind = *word;
        *word = random_word(self->random, kind);
    }
    redisAppendCommandArgv(self->client, (int)g_strv_length(words), (const char **)words, NULL);
}

static const char *random_shape(GRand *random)
{
    int total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        total += shapes[i].weight;
    size_t chosen = 0;
    for (int draw = g_rand_int_range(random, 0, total); draw >= shapes[chosen].weight; chosen++)
        draw -= shapes[chosen].weight;
    return shapes[chosen].shape;
}

static redisReply *receive(redisContext *connection)
{
    void *reply = NULL;
    assert_int_equal(redisGetReply(connection, &reply), REDIS_OK);
    return reply;
}

/* The reply to the oldest command sent, whose line goes into the log. */
static redisReply *finish_command(capture *self)
{
    redisReply *reply = receive(self->client);
    g_autoptr(redisReply) line = receive(self->monitor);
    g_string_append_c(g_string_append(self->log, line->str), '\n');
    self->refused += reply->type == REDIS_REPLY_ERROR;
    return reply;
}

static redisReply *call(capture *self, const char *shape)
{
    send_command(self, shape);
    return finish_command(self);
}

static int start_capture(void **state)
{
    g_autofree char *program = redis_server_program();
    if (!program)
        return 0;
    capture *self = *state = g_new0(capture, 1);
    self->server = redis_server_start(NULL);
    assert_non_null(self->server);
    self->client = redisConnectUnix(self->server->socket);
    self->monitor = redisConnectUnix(self->server->socket);
    redisSetTimeout(self->monitor, (struct timeval){.tv_sec = 120});
    freeReplyObject(redisCommand(self->monitor, "MONITOR"));
    self->log = g_string_new("OK\n");
    self->random = g_rand_new_with_seed(test_seed());
    return 0;
}

static int stop_capture(void **state)
{
    capture *self = *state;
    if (!self)
        return 0;
    redisFree(self->client);
    redisFree(self->monitor);
    redis_server_stop(self->server);
    g_string_free(self->log, TRUE);
    g_rand_free(self->random);
    g_free(self);
    return 0;
}

/* Returns how many players stand on the board. */
static size_t check_board(capture *self, int database, int key, bool lowest_first)
{
    g_autofree char *select = g_strdup_printf("SELECT %d", database);
    g_autofree char *range =
        g_strdup_printf("%s board:%d 0 -1 WITHSCORES", lowest_first ? "ZRANGE" : "ZREVRANGE", key);
    freeReplyObject(call(self, select));
    g_autoptr(redisReply) board = call(self, range);
    g_autoptr(GString) rows = g_string_new(NULL);
    for (size_t i = 0; i < board->elements; i += 2) {
        g_string_append_printf(rows, "%zu,", i / 2 + 1);
        csv_append_exactly(rows, board->element[i]->str, board->element[i]->len);
        append_double(g_string_append_c(rows, ','),
                      g_ascii_strtod(board->element[i + 1]->str, NULL));
        g_string_append_c(rows, '\n');
    }
    g_autofree char *options = g_strdup_printf("--exact-names --db %d --key board:%d %s", database,
                                               key, lowest_first ? "--lowest-first" : "");
    g_autofree char *refusals =
        g_strdup_printf("Skipped %zu commands that the server refused", self->refused);
    assert_standings_noting(standings_of(self->log->str, options), rows->str, refusals);
    return board->elements / 2;
}

static void random_commands_give_the_servers_standings(void **state)
{
    capture *self = *state;
    if (!self) {
        skip();
        return;
    }
    size_t players = 0;
    for (int sent = PIPELINE; sent <= COMMANDS; sent += PIPELINE) {
        for (int i = 0; i < PIPELINE; i++)
            send_command(self, random_shape(self->random));
        for (int i = 0; i < PIPELINE; i++)
            freeReplyObject(finish_command(self));
        if (sent % (COMMANDS / CHECKPOINTS) == 0)
            players += check_board(self, 5, sent % KEYS, sent / (COMMANDS / CHECKPOINTS) % 2);
    }
    for (int key = 0; key < KEYS; key++)
        players += check_board(self, 0, key, key == 1);
    assert_true(players > MEMBERS);
}

/* Each reply must be the entries of the next OP_RANGE, read from either end. */
static void check_ranges(const capture *self, const GPtrArray *replies, bool lowest_first)
{
    g_autoptr(text_input) input = text_input_from_memory("log", self->log->str, self->log->len);
    g_autoptr(imported) source =
        import_trace(input, &(import_options){.lowest_first = lowest_first}, NULL);
    const GArray *ops = source->events->ops;
    g_autoptr(trace_outcome) board = trace_outcome_new(source, ops->len);
    size_t answered = 0;
    for (size_t i = 0; i < ops->len; i++) {
        trace_op read = g_array_index(ops, trace_op, i);
        if (read.kind != OP_RANGE)
            continue;
        assert_true(answered < replies->len);
        const redisReply *reply = replies->pdata[answered++];
        assert_int_equal(reply->elements, read.value > board->standings->len ? 0 : read.count);
        if (reply->elements == 0)
            continue;
        const trace_op *first = &g_array_index(board->standings, trace_op, read.value - 1);
        const char *name = roster_name(source->players, first->player).text;
        assert_true(g_str_equal(name, reply->element[0]->str) ||
                    g_str_equal(name, reply->element[reply->elements - 1]->str));
    }
    assert_int_equal(answered, replies->len);
}

static void ask_for_ranges(capture *self, const char *write, const char *const *reads)
{
    if (!self) {
        skip();
        return;
    }
    for (int i = 0; i < MEMBERS; i++)
        freeReplyObject(call(self, write));
    g_autoptr(GPtrArray) replies = g_ptr_array_new_with_free_func(freeReplyObject);
    for (int i = 0; i < 1000; i++) {
        g_autoptr(redisReply) reply = call(self, pick(self->random, reads));
        if (reply->type == REDIS_REPLY_ARRAY)
            g_ptr_array_add(replies, g_steal_pointer(&reply));
    }
    check_ranges(self, replies, false);
    check_ranges(self, replies, true);
}

static void ranges_by_rank_and_score_are_the_servers(void **state)
{
    ask_for_ranges(*state, "ZADD lb score member",
                   (const char *[]){"ZRANGE lb index index", "ZRANGE lb index index REV",
                                    "ZREVRANGE lb index index", "ZRANGE lb 0 5 LIMIT 1 count",
                                    "ZRANGEBYSCORE lb bound bound", "ZRANGEBYSCORE lb 0 5 REV",
                                    "ZREVRANGEBYSCORE lb bound bound LIMIT count count",
                                    "ZRANGE lb bound bound BYSCORE LIMIT count count", NULL});
}

static void ranges_by_name_are_the_servers(void **state)
{
    ask_for_ranges(*state, "ZADD lb 0 member",
                   (const char *[]){"ZRANGE lb name name BYLEX", "ZREVRANGEBYLEX lb name name",
                                    "ZRANGE lb name name BYLEX REV LIMIT count count", NULL});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(random_commands_give_the_servers_standings, start_capture,
                                        stop_capture),
        cmocka_unit_test_setup_teardown(ranges_by_rank_and_score_are_the_servers, start_capture,
                                        stop_capture),
        cmocka_unit_test_setup_teardown(ranges_by_name_are_the_servers, start_capture,
                                        stop_capture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
