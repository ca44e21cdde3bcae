/* Every built-in structure, under every option, against the model. */
#include "tests/support/conforming.h"
#include "tests/support/testing.h"

#include <leaderboard_structure.h>

static void conforms(void **state)
{
    const struct lb_structure *structure = lb_find_structure(*state);
    /* Only the B+tree changes shape with size: it needs boards three levels deep. */
    conformance_plan plan =
        quick_plan(structure, g_str_equal(structure->name, "btree") ? 30000 : 1200);
    verdict result = assert_conforms(plan);
    assert_int_equal(result.unsupported_boards, 0);
    for (call_kind kind = 0; kind < CALL_KINDS; kind++)
        assert_int_equal(result.unsupported_calls[kind], 0);
    assert_true(result.largest_board >= plan.players / 2);
    assert_true(result.refused_allocations > 0);
    assert_non_null(structure->check);
}

int main(void)
{
    int failed = 0;
    for (size_t i = 0; lb_structure_name(i); i++) {
        const char *name = lb_structure_name(i);
        const struct CMUnitTest tests[] = {
            {.name = name, .test_func = conforms, .initial_state = (void *)name}};
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failed;
}
