/* Runs for the gate's tests, written as JSON with ' in place of ". */
#ifndef TESTS_GATE_FIXTURES_H
#define TESTS_GATE_FIXTURES_H

#include "tests/support/testing.h"

/* Written by format 1 and never edited: every later version must open them. */
#define FORMAT_1_RESULTS SOURCE_DIR "/tests/gate/format-1/results.json"
#define FORMAT_1_HISTORY SOURCE_DIR "/tests/gate/format-1/history.jsonl"

#define CELL(structure, fields)                                                                    \
    "{'structure':'" structure "','workload':'rank','players':1000,'threads':1,"                   \
    "'sharing':'unshared','parameters':{'ties':'player'}," fields "}"
#define OK(structure, figures) CELL(structure, "'status':'ok'," figures)
#define COUNT(instructions) "'instructions_per_op':" #instructions
#define BYTES(bytes) ",'bytes_per_player':" #bytes
#define TIMES(...) ",'ns_per_op':{'samples':[" #__VA_ARGS__ "]}"
#define RUN_ON(machine, cells)                                                                     \
    "{'format':1,'complete':true,'machine':{" machine "},'cells':[" cells "]}"
#define RUN(cells) RUN_ON("'cpu':'A','compiler':'gcc 12','commit':'abc'", cells)

static inline const char *json_file(const char *name, const char *json)
{
    g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
    return scratch_file(name, text);
}

/* Checks the status, and that standard output holds each of the texts in this order. Runs of
 * spaces count as one. Clears the outcome. */
#define assert_prints(result, status, ...)                                                         \
    check_prints(result, status, (const char *[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)

static inline void check_prints(outcome result, int status, const char *const *parts,
                                const char *file, int line)
{
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(spaces, result.out, -1, 0, " ", 0, NULL);
    if (result.status != status)
        print_error("%s%s", result.out, result.err);
    _assert_int_equal((uintmax_t)result.status, (uintmax_t)status, file, line);
    for (const char *rest = text; *parts; parts++) {
        check_contains(rest, *parts, file, line);
        rest = strstr(rest, *parts) + strlen(*parts);
    }
    outcome_clear(&result);
}

#endif
