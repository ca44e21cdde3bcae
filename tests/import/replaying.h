/* Runs `rankbench replay` on a text. */
#ifndef TESTS_IMPORT_REPLAYING_H
#define TESTS_IMPORT_REPLAYING_H

#include "tests/support/testing.h"

/* `options` are split as a shell would. */
static inline outcome replay_file(const char *path, const char *options)
{
    g_autofree char *program = g_shell_quote(RANKBENCH), *file = g_shell_quote(path);
    g_autofree char *line = g_strdup_printf("%s replay %s %s", program, file, options);
    g_auto(GStrv) argv = NULL;
    assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
    return run_argv((const char *const *)argv);
}

static inline outcome replay(const char *text, const char *options)
{
    return replay_file(scratch_file("input", text), options);
}

static inline outcome standings_of(const char *text, const char *options)
{
    g_autofree char *all = g_strconcat("--standings ", options, NULL);
    return replay(text, all);
}

/* A MONITOR log of "ZADD lb 1 a; 3:DEL lb", where 3 is a database. Free it. */
static inline char *monitor_log(const char *commands)
{
    GString *log = g_string_new("OK\n");
    g_auto(GStrv) lines = g_strsplit(commands, "; ", -1);
    for (char **line = lines; *line; line++) {
        bool has_database = (*line)[1] == ':';
        g_auto(GStrv) words = g_strsplit(*line + (has_database ? 2 : 0), " ", -1);
        g_autofree char *quoted = g_strjoinv("\" \"", words);
        g_string_append_printf(log, "1700000000.000001 [%c 127.0.0.1:5000] \"%s\"\n",
                               has_database ? **line : '0', quoted);
    }
    return g_string_free(log, FALSE);
}

/* The standings below their header, and a part of what standard error says. Clears the outcome. */
static inline void check_standings(outcome result, const char *rows, const char *note,
                                   const char *file, int line)
{
    g_autofree char *expected = g_strconcat("rank,player,score\n", rows, NULL);
    if (result.status != 0)
        print_error("%s", result.err);
    _assert_string_equal(result.out, expected, file, line);
    _assert_int_equal((uintmax_t)result.status, 0, file, line);
    check_contains(result.err, note, file, line);
    outcome_clear(&result);
}

#define assert_standings(result, rows) check_standings(result, rows, "", __FILE__, __LINE__)
#define assert_standings_noting(result, rows, note)                                                \
    check_standings(result, rows, note, __FILE__, __LINE__)

#endif
