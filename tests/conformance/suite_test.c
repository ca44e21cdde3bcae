/* The suite itself: it catches each kind of fault, and explains it in a few calls. */
#include "harness/conformance/ledger.h"
#include "tests/support/conforming.h"
#include "tests/support/faulty.h"
#include "tests/support/testing.h"

typedef struct {
    const char *fault;
    fault_kind kind;
    const char *evidence;
} fault_case;

static const fault_case cases[] = {
    {"off-by-one", FAULT_WRONG, "expected: LB_OK"},
    {"ignores-tie-rule", FAULT_WRONG, "LB_TIES_EARLIEST"},
    {"requeues-unchanged", FAULT_WRONG, "LB_SET"},
    {"shortens-scores", FAULT_WRONG, "lb_submit"},
    {"shortens-ids", FAULT_WRONG, "lb_submit"},
    {"clear-keeps-players", FAULT_WRONG, "lb_clear()"},
    {"batch-skips-errors", FAULT_WRONG, "expected: LB_OVERFLOW, applied"},
    {"writes-past-end", FAULT_WRONG, "wrote past out[*written - 1]"},
    {"breaks-invariant", FAULT_WRONG, "two is a crowd"},
    {"leaks", FAULT_WRONG, "24 bytes were never released"},
    {"releases-wrong-size", FAULT_WRONG, "another size"},
    {"remove-needs-memory", FAULT_WRONG, "actual:   LB_NO_MEMORY"},
    {"changes-then-fails", FAULT_WRONG, "lack of memory"},
    {"crashes", FAULT_CRASH, "Segmentation fault"},
    {"exits", FAULT_CRASH, "exited with status 0"},
    {"hangs", FAULT_HANG, "a hang"},
};

static void catches_and_shrinks(void **state)
{
    const fault_case *tried = *state;
    conformance_plan plan = quick_plan(faulty_structure(tried->fault), 100);
    if (tried->kind == FAULT_HANG)
        plan.patience = 0.5;
    g_auto(conformance_report) report = conformance_run(&plan);
    assert_int_equal(report.verdict.fault, tried->kind);
    assert_contains(report.failure, tried->evidence);

    enum { A_FEW = 6, OTHER_LINES = 3 /* lb_create, expected and actual */ };
    g_auto(GStrv) lines = g_strsplit(g_strchomp(report.failure), "\n", -1);
    if (g_strv_length(lines) > A_FEW + OTHER_LINES)
        fail_msg("too long:\n%s", report.failure);
}

static void catches_a_fault_of_large_boards_only(void **state)
{
    (void)state;
    conformance_plan plan = quick_plan(faulty_structure("wrong-when-large"), 8000);
    plan.shrink_seconds = 0.1;
    g_auto(conformance_report) report = conformance_run(&plan);
    assert_contains(report.failure, "calls in all");
}

static void passes_the_same_structure_without_a_fault(void **state)
{
    (void)state;
    assert_conforms(quick_plan(faulty_structure("none"), 100));
}

static void the_ledger_aligns_no_better_than_asked(void **state)
{
    (void)state;
    g_autoptr(ledger) memory = ledger_new();
    for (size_t alignment = 1; alignment <= 4096; alignment *= 2)
        assert_int_equal((uintptr_t)memory->allocator.allocate(memory, 10, alignment) %
                             (2 * alignment),
                         alignment);
    assert_null(memory->misuse);
    memory->allocator.release(memory, &(char){0}, 1);
    assert_contains(memory->misuse, "did not hold");
}

int main(void)
{
    struct CMUnitTest faults[G_N_ELEMENTS(cases)];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        faults[i] = (struct CMUnitTest){.name = cases[i].fault,
                                        .test_func = catches_and_shrinks,
                                        .initial_state = (void *)&cases[i]};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(catches_a_fault_of_large_boards_only),
        cmocka_unit_test(passes_the_same_structure_without_a_fault),
        cmocka_unit_test(the_ledger_aligns_no_better_than_asked),
    };
    return cmocka_run_group_tests(faults, NULL, NULL) + cmocka_run_group_tests(tests, NULL, NULL);
}
