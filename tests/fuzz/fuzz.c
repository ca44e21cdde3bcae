#include "tests/fuzz/fuzz.h"

#include "workloads/import/timed_trace.h"

static void check_message(const char *message)
{
    g_assert_true(g_utf8_validate(message, -1, NULL));
    for (const char *next = message; *next; next++)
        g_assert_false(g_ascii_iscntrl(*next));
}

static void play(lb_board *board, size_t number, const GArray *ops)
{
    for (size_t i = 0; i < ops->len; i++) {
        const trace_op *op = &g_array_index(ops, trace_op, i);
        if (op->board != number)
            continue;
        if (op->kind <= OP_ADD)
            must_succeed(lb_submit(board, op->player, op->value, (lb_mode)op->kind, NULL));
        else if (op->kind == OP_REMOVE)
            lb_remove(board, op->player);
        else if (op->kind == OP_CLEAR)
            lb_clear(board);
    }
}

static void check_standings(const imported *source)
{
    g_autoptr(trace_outcome) outcome = trace_outcome_new(source, source->events->ops->len);
    g_autoptr(trace) timed = timed_trace(source, (timing_plan){50, 8});
    g_autoptr(GString) scores = g_string_new(NULL);
    lb_board *board;
    must_succeed(lb_create(
        &(lb_options){.lowest_first = timed->rules.lowest_first, .ties = timed->rules.ties},
        &board));
    play(board, source->main_board, timed->fill);
    play(board, source->main_board, timed->ops);

    size_t rank = 0;
    for (size_t i = 0; i < outcome->standings->len; i++) {
        const trace_op *expected = &g_array_index(outcome->standings, trace_op, i);
        if (expected->board != source->main_board)
            continue;
        lb_entry actual;
        size_t written;
        must_succeed(lb_range(board, ++rank, 1, &actual, &written));
        g_assert_true(written == 1 && actual.player == expected->player &&
                      actual.score == expected->value);
        roster_name(source->players, expected->player);
        imported_append_score(source, scores, expected->value);
    }
    g_assert_true(rank == lb_size(board));
    lb_destroy(board);
}

void fuzz_import(span file, const import_options *options)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autoptr(GError) error = NULL;
    g_autoptr(text_input) input = text_input_from_memory("input", file.text, file.length);
    g_autoptr(imported) source = import_trace(input, options, &error);
    g_assert_true(!source != !error);
    check_message(source ? source->source : error->message);
    if (!source)
        return;
    for (size_t i = 0; i < source->notes->len; i++)
        check_message(source->notes->pdata[i]);
    check_standings(source);
}
