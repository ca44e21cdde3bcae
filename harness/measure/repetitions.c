/* Timing on one set of boards: a pilot sets each entrant's pace, and then they take turns, so that
 * a machine whose speed drifts slows them all alike. */
#include "harness/measure/lane.h"

#include "workloads/quantity.h"

enum { SLOW_TURNS = 5, LEAST_TURNS = 3, REPETITIONS_A_TURN = 2 };

static const double rewarm_ns = 15e6;

/* In repetitions: the pilot's length, and that of the untimed start of a turn. */
static const double pilot_length = 1.5, lead_in_length = 0.5;

typedef struct {
    unsigned turns, repetitions;
    size_t lead_in, length; /* in operations */
    double spent_ns;
} pace;

/* The shortest run of operations that stands for the whole. Without an exact period, that is one
 * in which the rarest kind that matters is expected four times. */
static size_t grain_of(const trace *workload, size_t most)
{
    if (workload->period)
        return MIN(workload->period, most);
    size_t counts[OP_KINDS] = {0};
    for (guint i = 0; i < workload->ops->len; i++)
        counts[g_array_index(workload->ops, trace_op, i).kind]++;
    size_t rarest = workload->ops->len;
    for (size_t kind = 0; kind < OP_KINDS; kind++)
        if (counts[kind] >= (size_t)SLOW_TURNS * REPETITIONS_A_TURN)
            rarest = MIN(rarest, counts[kind]);
    size_t grain = rarest == workload->ops->len ? 1 : 4 * (size_t)workload->ops->len / rarest;
    return MIN(MAX(grain, workload->batch), most);
}

static size_t whole_grains(double operations, size_t grain)
{
    return (size_t)(operations / (double)grain) * grain;
}

static double length_of(pace plan)
{
    return pilot_length + plan.turns * (lead_in_length + plan.repetitions);
}

static bool advance(lane *self, request_kind kind, size_t count, double limit_ns, reply *answer)
{
    step what = {self->workload, self->cursor, MIN(self->cursor + count, self->workload->ops->len),
                 .whole_ranges = kind == ASK_PERFORM};
    request asked = {kind, what, .limit_ns = limit_ns};
    if (what.begin == what.end || !entrant_take_step(self->runner, asked, self->result, answer))
        return false;
    self->cursor = answer->end;
    if (kind == ASK_TIME)
        lane_add_sample(self, &what, answer);
    return true;
}

static void mark_over_budget(const lane *self, size_t operations)
{
    cell_fail(self->result, CELL_OVER_BUDGET,
              "the shortest fair sample, %zu operations, takes over %s", operations,
              format_duration(self->runner->budget_ns).text);
}

/* One grain, untimed, which may pay once for something like a first sort. Then as much of the pilot
 * as fits the pace of a full replay. Returns the time an operation, or 0 for that pace or better.
 */
static double run_pilot(lane *self, pace full, size_t grain)
{
    double budget = self->runner->budget_ns;
    size_t start = self->cursor;
    reply first, rest;
    if (!advance(self, ASK_PERFORM, grain, budget / 2, &first))
        return 0;
    if (self->cursor < start + grain) {
        mark_over_budget(self, LEAST_TURNS * grain);
        return 0;
    }
    size_t wanted = whole_grains(pilot_length * (double)full.length, grain) - grain;
    if (!advance(self, ASK_PERFORM, wanted, budget / 3 * pilot_length / length_of(full), &rest))
        return 0;
    size_t done = self->cursor - start - grain;
    if (done == wanted && rest.ns < budget / 3)
        return 0;
    return done >= grain ? rest.ns / (double)done : (first.ns + rest.ns) / (double)(grain + done);
}

/* A slow structure replays a prefix, in a tenth of its budget if it can. */
static pace choose_pace(lane *self, pace full, size_t grain)
{
    double ns_per_op = run_pilot(self, full, grain);
    if (ns_per_op == 0)
        return full;
    double budget = self->runner->budget_ns;
    pace slow = full;
    if (ns_per_op * (double)full.length * length_of(full) > 10 * budget)
        slow.turns = MIN(full.turns, SLOW_TURNS);
    slow.length = MIN(whole_grains(budget / 10 / ns_per_op / length_of(slow), grain), full.length);
    slow.lead_in = whole_grains(lead_in_length * (double)slow.length, grain);
    if (slow.length)
        return slow;
    double grains = budget / ns_per_op / (double)grain;
    if (grains < LEAST_TURNS && self->result->status == CELL_OK)
        mark_over_budget(self, LEAST_TURNS * grain);
    return (pace){.turns = (unsigned)CLAMP(grains / 4, LEAST_TURNS, MIN(full.turns, SLOW_TURNS)),
                  .repetitions = 1,
                  .length = grain};
}

static void take_turn(lane *self, pace *plan)
{
    reply answer;
    double budget = self->runner->budget_ns;
    if (plan->lead_in && !self->runner->plan.who->server)
        entrant_ask(self->runner, (request){ASK_REWARM, .limit_ns = MIN(rewarm_ns, budget / 100)},
                    self->result, &answer);
    advance(self, ASK_PERFORM, plan->lead_in, budget, &answer);
    for (unsigned i = 0; i < plan->repetitions; i++)
        if (advance(self, ASK_TIME, plan->length, 0, &answer))
            plan->spent_ns += answer.ns;
    if (plan->spent_ns <= 2 * budget || self->result->status != CELL_OK)
        return;
    plan->turns = 0; /* the pilot was too hopeful */
    if (self->result->samples->len < LEAST_TURNS)
        mark_over_budget(self, LEAST_TURNS * plan->length);
}

void time_repetitions(const GPtrArray *lanes, const GPtrArray *entrants, unsigned turns)
{
    const trace *workload = ((lane *)lanes->pdata[0])->workload;
    size_t latest = 0;
    for (guint i = 0; i < lanes->len; i++)
        latest = MAX(latest, ((lane *)lanes->pdata[i])->cursor);
    pace full = {.turns = turns, .repetitions = REPETITIONS_A_TURN};
    double share = (double)(workload->ops->len - latest) / length_of(full);
    size_t grain = grain_of(workload, MAX((size_t)(share * lead_in_length), 1));
    full.length = MAX(whole_grains(share, grain), grain);
    full.lead_in = whole_grains(lead_in_length * share, grain);

    g_autofree pace *paces = g_new(pace, lanes->len);
    for (guint i = 0; i < lanes->len; i++)
        paces[i] = choose_pace(lanes->pdata[i], full, grain);
    /* The slow go afterwards, so that the close rivals' turns lie close together. */
    for (int slow = 0; slow <= 1; slow++)
        for (unsigned turn = 0; turn < full.turns; turn++)
            for (guint i = 0; i < lanes->len; i++)
                if (turn < paces[i].turns && (paces[i].length < full.length / 10) == slow)
                    take_turn(lanes->pdata[i], &paces[i]);

    entrants_check(entrants);
    for (guint i = 0; kinds_write(trace_kinds(workload)) && i < lanes->len; i++) {
        lane *each = lanes->pdata[i];
        entrant_audit(each->runner, (step){workload, .end = each->cursor}, each->result);
    }
}

void lane_add_sample(const lane *self, const step *what, const reply *answer)
{
    double operations = step_operations(what);
    cell_add_sample(self->result, answer->ns / operations);
    /* A running mean. Where there is no server, it stays NAN. */
    double *server = &self->result->metrics[METRIC_SERVER_TIME];
    double before = isnan(*server) ? 0 : *server;
    *server = before + (answer->server_ns / operations - before) / self->result->samples->len;
}
