#include "tests/support/conforming.h"

#include "tests/support/testing.h"

#include <leaderboard_structure.h>
#include <stdio.h>

conformance_plan quick_plan(const struct lb_structure *structure, size_t players)
{
    return (conformance_plan){.structure = structure,
                              .seed = test_seed(),
                              .players = players,
                              .patience = 20,
                              .shrink_seconds = 10};
}

verdict assert_conforms(conformance_plan plan)
{
    g_auto(conformance_report) report = conformance_run(&plan);
    if (report.failure) {
        fputs(report.failure, stderr); /* longer than cmocka's messages may be */
        fail_msg("%s does not conform", plan.structure->name);
    }
    assert_true(report.verdict.boards > 0);
    return report.verdict;
}
