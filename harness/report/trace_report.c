#include "harness/report/trace_report.h"

#include "workloads/plural.h"

static double percent(size_t part, size_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void describe_players(document *page, const imported *source, const trace_outcome *outcome)
{
    size_t boards = source->events->boards, left = outcome->standings->len;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%zu", outcome->players);
    if (boards > 1)
        g_string_append_printf(text, " on %zu boards, the largest with %zu", boards,
                               outcome->largest_board);
    if (source->events->fill->len)
        g_string_append_printf(text, "; %u came from --initial", source->events->fill->len);
    if (left != outcome->players)
        g_string_append_printf(text, "; %zu at the end", left);
    document_item(page, "Players:", "%s.", text->str);
}

static void describe_direction(document *page, const imported *source, const trace_outcome *outcome)
{
    const char *order = source->events->rules.lowest_first ? "lowest" : "highest";
    size_t moves = outcome->rises + outcome->falls;
    if (moves == 0)
        document_item(page, "Direction:", "%s first. No player's score changes.", order);
    else
        document_item(page, "Direction:",
                      "%s first. Of the changes to a score, %.3g%% raise it "
                      "and %.3g%% lower it.",
                      order, percent(outcome->rises, moves), percent(outcome->falls, moves));
}

static void describe_mix(document *page, const imported *source, const trace_outcome *outcome)
{
    static const char *const labels[OP_KINDS] = {
        [OP_SET] = "set",       [OP_BEST] = "keep-best",
        [OP_ADD] = "add",       [OP_RANK] = "rank",
        [OP_REMOVE] = "remove", [OP_CLEAR] = "clear",
        [OP_SIZE] = "size",     [OP_SCORE] = "score lookup",
        [OP_RANGE] = "range",   [OP_COUNT_BETTER] = "count by score"};
    size_t total = source->events->ops->len;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t kind = 0; kind < OP_KINDS; kind++)
        if (outcome->kinds[kind])
            g_string_append_printf(text, "%s %.3g%% %s", text->len ? "," : ":",
                                   percent(outcome->kinds[kind], total), labels[kind]);
    document_item(page, "Mix:", "%zu operation%s%s.", total, plural(total), text->str);
}

static void describe_ties(document *page, const imported *source, const trace_outcome *outcome)
{
    const trace_op *entries = (const trace_op *)outcome->standings->data;
    size_t count = outcome->standings->len, tied = 0, longest = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && entries[end].board == entries[start].board &&
               entries[end].value == entries[start].value)
            end++;
        tied += end - start > 1 ? end - start : 0;
        longest = MAX(longest, end - start);
    }
    const char *rule = source->events->rules.ties == LB_TIES_EARLIEST ? "whoever came first"
                       : source->events->double_scores                ? "member name, as in Redis"
                                                                      : "player name";
    if (tied == 0)
        document_item(page, "Ties:", "broken by %s. There are none at the end.", rule);
    else
        document_item(page, "Ties:",
                      "broken by %s. At the end %.3g%% of the players share a score, "
                      "up to %zu the same one.",
                      rule, percent(tied, count), longest);
}

static void describe_rejections(document *page, const imported *source,
                                const trace_outcome *outcome)
{
    size_t rejected = outcome->unchanged + source->blocked_writes;
    size_t writes = rejected + outcome->newcomers + outcome->rises + outcome->falls;
    document_item(page, "Rejected writes:", "%zu of %zu (%.3g%%) leave the board as it was.",
                  rejected, writes, percent(rejected, writes));
}

static void describe_plan(document *page, const imported *source, timing_plan plan)
{
    if (plan.added_reads > 0)
        document_item(page, "Added reads:",
                      "%g%% of the timed operations are synthetic, not from "
                      "the file: %d rank reads for each top %d. On writes alone, a structure that "
                      "never sorts would win. --reads changes the share.",
                      plan.added_reads, ADDED_RANKS_PER_TOP, ADDED_TOP);
    size_t timed = timed_events(source, plan);
    if (timed < source->events->ops->len)
        document_item(page, "Timed:",
                      "the file's last %zu operations, starting from the standings "
                      "that the earlier ones leave. --operations times more.",
                      timed);
}

void describe_trace(document *page, const imported *source, const trace_outcome *outcome,
                    timing_plan plan)
{
    document_paragraph(page, "%s is %s.", source->events->name, source->source);
    describe_players(page, source, outcome);
    describe_direction(page, source, outcome);
    describe_mix(page, source, outcome);
    describe_ties(page, source, outcome);
    describe_rejections(page, source, outcome);
    describe_plan(page, source, plan);
    for (size_t i = 0; i < source->notes->len; i++)
        document_item(page, NULL, "%s", (const char *)source->notes->pdata[i]);
}
