#include "workloads/import/timed_trace.h"

#include "workloads/random.h"

size_t timed_events(const imported *source, timing_plan plan)
{
    size_t room = (size_t)((double)plan.most_operations * (100 - plan.added_reads) / 100);
    return MIN(MAX(room, 1), source->events->ops->len);
}

/* Whoever plays more also looks more, so a read is modelled on one of the operations so far. */
static trace_op added_read(const GArray *events, size_t so_far, random_stream *random)
{
    trace_op model = g_array_index(events, trace_op, random_below(random, so_far));
    if (random_below(random, ADDED_RANKS_PER_TOP + 1) == 0)
        return (trace_op){.kind = OP_RANGE, .board = model.board, .value = 1, .count = ADDED_TOP};
    return (trace_op){.kind = OP_RANK, .board = model.board, .player = model.player};
}

bool is_worth_replaying_whole(const trace *timed)
{
    return timed->fill->len <= timed->ops->len;
}

/* Only a whole replay takes every contestant to the fullest point. */
static void choose_weighing(trace *timed, imported source)
{
    source.events = timed;
    timed->weighed_players = timed->fill->len;
    if (is_worth_replaying_whole(timed)) {
        g_autoptr(trace_outcome) course = trace_outcome_new(&source, timed->ops->len);
        timed->weighed_at = course->fullest_at;
        timed->weighed_players = course->fullest;
    }
    timed->players = MAX((timed->weighed_players + timed->boards - 1) / timed->boards, 1);
}

trace *timed_trace(const imported *source, timing_plan plan)
{
    const trace *events = source->events;
    trace *self = trace_new(events->name, events->rules);
    self->boards = events->boards;
    self->double_scores = events->double_scores;

    size_t first = events->ops->len - timed_events(source, plan);
    g_autoptr(trace_outcome) before = trace_outcome_new(source, first);
    g_array_append_vals(self->fill, before->standings->data, before->standings->len);

    random_stream random = random_start(1, "added reads");
    double owed = 0;
    for (size_t i = first; i < events->ops->len; i++) {
        trace_append(self->ops, g_array_index(events->ops, trace_op, i));
        owed += plan.added_reads / (100 - plan.added_reads);
        for (size_t reads = (size_t)owed; reads > 0; reads--, owed--)
            trace_append(self->ops, added_read(events->ops, i + 1, &random));
    }
    choose_weighing(self, *source);
    return self;
}
