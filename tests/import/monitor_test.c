#include "tests/import/replaying.h"

static outcome standings_after(const char *commands, const char *options)
{
    g_autofree char *log = monitor_log(commands);
    return standings_of(log, options);
}

static void every_form_of_line_is_read(void **state)
{
    (void)state;
    assert_standings_noting(
        standings_of("$ redis-cli monitor\n+OK\r\n"
                     "1.5 [0 [::1]:5] \"zAdd\" \"lb\" \"5\" \"a] \\\"b\\\\\"\n"
                     "+1.6 [0 unix:/run/a]b.sock] \"ZADD\" \"lb\" \"4\" \"Zo\\xc3\\xab\"\r\n"
                     "\"1.7 [0 lua] \\\"zadd\\\" \\\"lb\\\" \\\"3\\\" \\\"x\\\\ty\\\"\"\n\n"
                     "1.8 [0 lua] \"ZADD\" \"lb\" \"0x2\" \"\" \"-inf\" \"\\xff\"\n"
                     "1.9 [0 lua] \"ZADD\" \"lb\" \"9\" \"cu",
                     ""),
        "1,\"a] \"\"b\\\",5\n2,Zoë,4\n3,\"x\ty\",3\n4,,2\n5,\xff,-inf\n",
        "Skipped 1 cut line at the end of the capture, on line 8.");
}

static void a_broken_line_in_the_middle_is_named(void **state)
{
    (void)state;
    const char *log = "1.1 [0 lua] \"ZADD\" \"k\" \"1\" \"a\"\nnoise\n1.2 [0 lua] \"PING\"\n";
    assert_refused(standings_of(log, ""), "input:2: 'noise' is not a line of MONITOR; --skip-bad");
    assert_standings_noting(standings_of(log, "--skip-bad"), "1,a,1\n", "Skipped 1 bad line");
    assert_refused(standings_of(log, "--mode add"), "--mode does not apply");
}

static void ties_and_sums_are_those_of_redis(void **state)
{
    (void)state;
    const char *ties = "ZADD k 1 9 1 a 1 10 1 B";
    assert_standings(standings_after(ties, ""), "1,a,1\n2,B,1\n3,9,1\n4,10,1\n");
    assert_standings(standings_after(ties, "--lowest-first"), "1,10,1\n2,9,1\n3,B,1\n4,a,1\n");
    assert_standings(standings_after(ties, "--ties earliest"), "1,9,1\n2,a,1\n3,10,1\n4,B,1\n");
    assert_standings(
        standings_after("ZINCRBY k 0.1 a; ZINCRBY k 0.2 a; ZADD k 9007199254740993 b", ""),
        "1,b,9007199254740992\n2,a,0.30000000000000004\n");
    assert_standings(
        standings_after("ZADD k 2 a\\x00b 1 a\\x00c; ZREM k a\\x00b a\\x00c; ZADD k 1 a", ""),
        "1,a,1\n");
}

static void refused_commands_are_counted(void **state)
{
    (void)state;
    assert_standings_noting(
        standings_after("ZADD k inf a; ZADD k 1 b nan c; ZINCRBY k -inf a; ZADD k NX XX 1 d", ""),
        "1,a,inf\n", "Skipped 3 commands that the server refused, the first on line 3.");
}

static void keys_and_databases_are_chosen(void **state)
{
    (void)state;
    const char *log =
        "ZADD a 1 x; 3:ZADD a 2 y; 3:ZADD b 3 z; 4:ZADD b 4 z; ZADD gone 1 x; DEL gone";
    assert_standings_noting(standings_after(log, "--key a"), "1,x,1\n", "--db picks another");
    assert_standings(standings_after(log, "--key a --db 3"), "1,y,2\n");
    assert_standings(standings_after(log, "--db 4"), "1,z,4\n");
    assert_standings(standings_after(log, "--key gone"), "");
    assert_refused(standings_after(log, "--key b"), "'b' in db 3, 'b' in db 4; pick one with --db");
    assert_refused(standings_after(log, ""), "pick one with --key");
    assert_refused(standings_after(log, "--key c"), "no sorted set 'c', but 'a' in db 0");
    assert_refused(standings_after("GET a", ""), "no usable command on a sorted set");
    assert_standings(standings_after("ZADD lb 1 a; ZADD next 2 b; RENAME next lb", "--key lb"),
                     "1,b,2\n");
}

static void other_commands_are_counted_and_called_out(void **state)
{
    (void)state;
    const char *log = "ZADD a 1 x; ZADD b 1 x; GET c; get d; EXPIRE c 1; ZUNIONSTORE b 1 a";
    g_auto(outcome) untouched = standings_after(log, "--key a");
    assert_contains(untouched.err, "not replayed: GET 2, EXPIRE 1, ZUNIONSTORE 1.");
    assert_null(strstr(untouched.err, "Warning"));
    assert_standings_noting(
        standings_after(log, "--key b"), "1,x,1\n",
        "Warning: ZUNIONSTORE on line 7 (1 in all) may have changed 'b' in db 0");
    assert_standings_noting(standings_after("ZADD a 1 x; ZUNIONSTORE t 1 a; RENAME t a", "--key a"),
                            "", "Warning: ZUNIONSTORE");
    assert_standings_noting(standings_after("BZPOPMIN a 0; ZADD a 1 x", ""), "1,x,1\n",
                            "Warning: BZPOPMIN");
    assert_standings_noting(standings_after("ZADD a 1 x; SET a 1; ZADD a 1 y", ""), "",
                            "Warning: SET");
}

static outcome standings_from(const char *dump)
{
    g_autofree char *path = g_shell_quote(scratch_file("dump", dump));
    g_autofree char *options = g_strconcat("--initial ", path, NULL);
    return standings_after("ZINCRBY lb 1 a; ZPOPMIN lb", options);
}

static void a_dump_gives_the_earlier_contents(void **state)
{
    (void)state;
    static const char *const dumps[] = {
        "c\n1\nZoë\n2.5\na\n3\n\n",
        "1) \"c\"\n2) \"1\"\n3) \"Zo\\xc3\\xab\"\n4) \"2.5\"\n5) \"a\"\n6) \"3\"\n",
        ("1) 1) \"c\"\n   2) (double) 1\n2) 1) \"Zo\\xc3\\xab\"\n   2) (double) 2.5\n"
         "3) 1) \"a\"\n   2) (double) 3\n"),
        "\"c\",\"1\",\"Zo\\xc3\\xab\",\"2.5\",\"a\",\"3\"\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(dumps); i++)
        assert_standings(standings_from(dumps[i]), "1,a,4\n2,Zoë,2.5\n");
    assert_standings(standings_from("\n"), "");
    assert_refused(standings_from("a\nb\n"), "dump:2: 'b' is not what ZRANGE");
    assert_refused(standings_from("a\n1\nb\n"), "ends before the score of 'b'");
}

static void what_came_before_the_capture_is_noticed(void **state)
{
    (void)state;
    assert_standings_noting(standings_after("ZADD k 1 a; ZREVRANGE k 0 99", ""), "1,a,1\n",
                            "saw only the 1 member that the log wrote. --initial");
    assert_standings_noting(
        standings_after("ZADD k 1 a; ZREVRANK k b; ZREVRANGE k 50 59", ""), "1,a,1\n",
        "more existed: it has 1 lookup of members that it never wrote, and 1 range");
    g_auto(outcome) known = standings_after("DEL k; ZADD k 1 a; ZREVRANK k b", "");
    assert_string_equal(known.err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_line_is_read),
        cmocka_unit_test(a_broken_line_in_the_middle_is_named),
        cmocka_unit_test(ties_and_sums_are_those_of_redis),
        cmocka_unit_test(refused_commands_are_counted),
        cmocka_unit_test(keys_and_databases_are_chosen),
        cmocka_unit_test(other_commands_are_counted_and_called_out),
        cmocka_unit_test(a_dump_gives_the_earlier_contents),
        cmocka_unit_test(what_came_before_the_capture_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
