/* What every test program includes: cmocka, a printed seed, scratch files and child processes. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define RANKBENCH BUILD_DIR "/bin/rankbench"

/* A sanitizer brings its own allocator, reserves terabytes, and cannot run under valgrind. */
void skip_under_a_sanitizer(void);

/* TEST_SEED from the environment, or a fixed one. Printed on first use. */
uint32_t test_seed(void);

/* A path in a folder that is removed when the program ends. It lives until then. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *contents);
/* Free it. */
char *read_file(const char *path);

typedef struct {
    int status; /* the exit status, or 128 plus the signal */
    char *out;
    char *err;
} outcome;

void outcome_clear(outcome *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outcome, outcome_clear)

outcome run_argv(const char *const *argv);
#define run_program(...) run_argv((const char *[]){__VA_ARGS__, NULL})
#define run_rankbench(...) run_program(RANKBENCH, __VA_ARGS__)

void check_contains(const char *text, const char *part, const char *file, int line);
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* Status 2, and one line on standard error that contains `cause`. Clears the outcome. */
void check_refused(outcome result, const char *cause, const char *file, int line);
#define assert_refused(result, cause) check_refused(result, cause, __FILE__, __LINE__)

#endif
