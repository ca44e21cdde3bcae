#include "harness/commands/replay_contest.h"

#include "harness/analysis/recommend.h"
#include "harness/analysis/wording.h"
#include "harness/commands/measuring.h"
#include "harness/measure/child.h"
#include "harness/measure/measure.h"
#include "harness/measure/memory.h"
#include "harness/report/report.h"
#include "harness/report/trace_report.h"

enum {
    USUAL_OPERATIONS = 200000,
    SERVER_OPERATIONS = 40000, /* each costs a round trip */
    LEAST_TO_JUDGE = 2000
};

/* Adds Redis if it is due, starts the servers, and settles what the options left open. */
static bool prepare(const imported *source, const trace_outcome *outcome, replay_request *request,
                    GError **error)
{
    const contestant *redis = contestant_find("redis", NULL);
    if (source->events->double_scores && request->adds_redis &&
        !g_ptr_array_find(request->contestants, redis, NULL))
        g_ptr_array_add(request->contestants, (void *)redis);

    size_t operations = USUAL_OPERATIONS;
    for (size_t i = 0; i < request->contestants->len; i++) {
        const contestant *who = request->contestants->pdata[i];
        if (!who->server || !who->structure)
            continue;
        if (!who->server->start(who->context, error))
            return false;
        operations = SERVER_OPERATIONS;
    }
    if (!request->plan.most_operations)
        request->plan.most_operations = operations;
    const size_t *kinds = outcome->kinds;
    if (!request->reads_given && kinds[OP_RANK] + kinds[OP_RANGE] + kinds[OP_COUNT_BETTER] > 0)
        request->plan.added_reads = 0;
    return memory_check(memory_needed(outcome->players, source->events->boards), "this trace",
                        error);
}

static void measure(const trace *timed, const replay_request *request, results *into)
{
    json_auto_t *parameters = json_object();
    if (request->plan.added_reads > 0)
        json_object_set_new(parameters, "added_reads",
                            json_sprintf("%g%%", request->plan.added_reads));
    measure_options options = {.budget_seconds =
                                   4 * MAX(1, (double)timed->ops->len / USUAL_OPERATIONS),
                               .whole_trace = is_worth_replaying_whole(timed),
                               .latency = true,
                               .turns = 3,
                               .parameters = parameters};
    catch_interrupts();
    into->complete = measure_trace(timed, request->contestants, &options, into);
}

static void print_page(const document *page)
{
    fputs(document_text(page), stdout);
    fflush(stdout);
}

static void explain_leaving_redis(document *page, const results *run, const cell *winner)
{
    for (size_t i = 0; winner && i < run->cells->len; i++) {
        const cell *redis = run->cells->pdata[i];
        if (g_str_equal(redis->structure, "redis") && cell_has(redis, METRIC_TIME))
            document_paragraph(
                page,
                "Leaving Redis would gain speed: a call takes %s on %s, against %s on Redis "
                "with its round trip (%s).",
                format_cell(winner, METRIC_TIME).text, winner->structure,
                format_cell(redis, METRIC_TIME).text,
                format_ratio(redis->metrics[METRIC_TIME] / winner->metrics[METRIC_TIME]).text);
    }
    document_paragraph(
        page, "Leaving Redis would lose persistence, replication and sharing between "
              "processes: the library's boards live in one process's memory, and your game "
              "must save and restore them itself.");
}

static void print_verdict(const imported *source, timing_plan plan, const results *run)
{
    g_autoptr(document) page = document_new(DOCUMENT_TERMINAL);
    g_autoptr(recommendation) advice = recommend(run->cells, &(game_needs){0});
    size_t events = timed_events(source, plan);
    bool can_judge = !source->unseen && events >= LEAST_TO_JUDGE;
    putchar('\n');
    if (can_judge)
        recommendation_print(advice, stdout);
    else if (source->unseen)
        document_paragraph(
            page, "No recommendation: the log shows that the board held more than "
                  "replay saw, and its size decides the winner. Load a dump with --initial.");
    else
        document_paragraph(
            page,
            "No recommendation: %zu operation%s make%s a trace too small to "
            "judge; it takes %d. rankbench choose measures a game from its description.",
            events, plural(events), events == 1 ? "s" : "", LEAST_TO_JUDGE);
    if (source->events->double_scores) {
        if (can_judge)
            putchar('\n');
        explain_leaving_redis(page, run, can_judge ? advice->winner : NULL);
    }
    print_page(page);
}

exit_status replay_contest(const imported *source, const trace_outcome *outcome,
                           replay_request request, GError **error)
{
    if (!prepare(source, outcome, &request, error))
        return EXIT_BAD_INPUT;
    g_autoptr(document) page = document_new(DOCUMENT_TERMINAL);
    describe_trace(page, source, outcome, request.plan);
    print_page(page);
    if (source->events->ops->len == 0) {
        puts("\nNo recommendation: there is nothing to time.");
        return EXIT_FINE;
    }

    g_autoptr(trace) timed = timed_trace(source, request.plan);
    g_autoptr(results) run = results_for_this_machine();
    measure(timed, &request, run);
    bool written = !request.folder || output_write(run, request.folder, true, error);
    g_autofree char *summary = report_summary(run);
    printf("\n%s", summary);
    if (run->complete)
        print_verdict(source, request.plan, run);
    return written ? status_of_results(run) : EXIT_BAD_INPUT;
}
