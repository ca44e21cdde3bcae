#include "tests/support/testing.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void skip_under_a_sanitizer(void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip();
#endif
}

uint32_t test_seed(void)
{
    static uint32_t seed;
    if (!seed) {
        const char *chosen = g_getenv("TEST_SEED");
        seed = chosen ? (uint32_t)g_ascii_strtoull(chosen, NULL, 10) : 20270102;
        print_message("TEST_SEED=%u\n", seed);
    }
    return seed;
}

static char *scratch_folder;
static pid_t scratch_owner;

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    if (getpid() == scratch_owner)
        nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder) {
        scratch_folder = g_dir_make_tmp("rankbench-test-XXXXXX", NULL);
        assert_non_null(scratch_folder);
        scratch_owner = getpid();
        atexit(remove_scratch_folder);
    }
    g_autofree char *path = g_build_filename(scratch_folder, name, NULL);
    return g_intern_string(path);
}

const char *scratch_file(const char *name, const char *contents)
{
    const char *path = scratch_path(name);
    assert_true(
        g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
    return path;
}

char *read_file(const char *path)
{
    char *contents = NULL;
    if (!g_file_get_contents(path, &contents, NULL, NULL))
        fail_msg("cannot read %s", path);
    return contents;
}

void outcome_clear(outcome *self)
{
    g_clear_pointer(&self->out, g_free);
    g_clear_pointer(&self->err, g_free);
}

outcome run_argv(const char *const *argv)
{
    outcome result = {0};
    int status = 0;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &result.out,
                      &result.err, &status, &error))
        fail_msg("%s", error->message);
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return result;
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part)) {
        print_error("'%s' is not in:\n%s\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}

void check_refused(outcome result, const char *cause, const char *file, int line)
{
    check_contains(result.err, cause, file, line);
    _assert_int_equal((uintmax_t)result.status, 2, file, line);
    _assert_string_equal(result.err + strcspn(result.err, "\n"), "\n", file, line);
    outcome_clear(&result);
}
