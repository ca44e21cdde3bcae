/* scripts/regress.sh in a user's repository, with the example plug-in and a real valgrind. */
#include "harness/measure/counting.h"
#include "tests/gate/fixtures.h"

#define BUILD_PLUGIN                                                                               \
    "cc -O1 -shared -fPIC -I'" SOURCE_DIR "/structures/include' board.c -o board.so"
/* The slowdown is out of reach, because no test depends on a clock. */
#define regress(base, build)                                                                       \
    run_program("env", "-C", scratch_path("game"), SOURCE_DIR "/scripts/regress.sh", base,         \
                "--plugin", "board.so", "--build", build, "--workload", "rank", "--players", "50", \
                "--slowdown", "1000000")

static char *in_repository(const char *script)
{
    g_auto(outcome) result = run_program("env", "-C", scratch_path("game"), "sh", "-ec", script);
    assert_int_equal(result.status, 0);
    return g_steal_pointer(&result.out);
}

static int make_repository(void **state)
{
    (void)state;
    g_autofree char *path = g_strconcat(BUILD_DIR "/bin:", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, true);
    g_setenv("GIT_CONFIG_GLOBAL", "/dev/null", true);
    g_unsetenv("GITHUB_STEP_SUMMARY");
    g_mkdir_with_parents(scratch_path("game"), 0700);
    g_free(in_repository("cp '" SOURCE_DIR "/examples/plugin.c' board.c; git init -q; git add .\n"
                         "git -c user.name=test -c user.email=test@example.org commit -qm Base"));
    return 0;
}

static void an_uncommitted_loop_is_named_and_the_checkout_is_untouched(void **state)
{
    (void)state;
    if (counting_unavailable())
        skip();
    g_free(in_repository(
        "echo '__attribute__((noinline)) static void dawdle(void)"
        "      { for (volatile int i = 0; i < 3; i++); }' >new.h\n"
        "sed -i -e '1i #include \"new.h\"' -e '/^static lb_status rank(/a dawdle();' board.c"));
    const char *fingerprint = "find . -type f -exec cksum {} + | sort";
    g_autofree char *before = in_repository(fingerprint);
    assert_prints(regress("HEAD", BUILD_PLUGIN), 1, "1 cell regressed",
                  "my-list rank 50 instructions", "dawdle +", "Times: passed");
    g_autofree char *after = in_repository(fingerprint);
    assert_string_equal(before, after);
}

static void it_never_passes_without_two_builds(void **state)
{
    (void)state;
    if (counting_unavailable())
        skip();
    assert_refused(regress("", "true"), "BASE=");
    assert_refused(regress("no-such-branch", "true"), "not a commit");
    assert_prints(regress("HEAD", "false"), 2, "");
    assert_prints(regress("HEAD", "true"), 2, "");
    assert_prints(regress("HEAD", "echo text >board.so"), 2, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_uncommitted_loop_is_named_and_the_checkout_is_untouched),
        cmocka_unit_test(it_never_passes_without_two_builds),
    };
    return cmocka_run_group_tests(tests, make_repository, NULL);
}
