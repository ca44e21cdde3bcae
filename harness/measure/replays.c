/* Measurements that perform the same operations several times, on new boards each time. */
#include "harness/measure/lane.h"

#include "harness/measure/latency.h"
#include "workloads/quantity.h"

/* A lane's first replay, which the referee checks and the others must repeat. */
typedef struct {
    step what;
    reply first;
    bool begun;
} replayed;

static bool replay_once(lane *self, replayed *state, request_kind kind, double limit_ns,
                        reply *answer)
{
    request asked = {kind, state->what, state->begun ? INFINITY : limit_ns, self->least_ns};
    asked.what.whole_ranges = kind == ASK_PERFORM;
    if (!state->begun) {
        state->begun = entrant_take_step(self->runner, asked, self->result, answer);
        if (state->begun) {
            state->first = *answer;
            self->cursor = state->what.end = answer->end;
        }
        return state->begun;
    }
    if (!entrant_ask(self->runner, asked, self->result, answer))
        return false;
    answer->sums.entries = state->first.sums.entries;
    if (tally_matches(&answer->sums, &state->first.sums, self->runner->plan.who))
        return true;
    cell_fail(self->result, CELL_WRONG, "it answered the same calls differently a second time");
    entrant_dismiss(self->runner);
    return false;
}

static void finish_replays(const lane *self, const replayed *state)
{
    if (self->least_ns && self->result->status == CELL_OK && self->runner->link) {
        size_t calls = 0; /* a batch has a time only at its first operation */
        for (size_t i = 0; i < state->what.end; i++)
            if (self->least_ns[i] > 0)
                self->least_ns[calls++] = self->least_ns[i];
        if (calls)
            cell_set_percentiles(self->result, percentiles_of(self->least_ns, calls));
    }
}

/* Those that have lost their boards drop out: new ones would lack the earlier lanes' writes. */
static GPtrArray *still_running(const GPtrArray *lanes)
{
    GPtrArray *running = g_ptr_array_new();
    for (guint i = 0; i < lanes->len; i++) {
        const lane *each = lanes->pdata[i];
        if (each->runner->link && !g_ptr_array_find(running, each->runner, NULL))
            g_ptr_array_add(running, each->runner);
    }
    return running;
}

static replayed *replays_new(const GPtrArray *lanes, double share)
{
    replayed *states = g_new0(replayed, lanes->len);
    for (guint i = 0; i < lanes->len; i++) {
        const trace *workload = ((lane *)lanes->pdata[i])->workload;
        size_t period = MAX(workload->period, 1);
        size_t end = (size_t)(share * workload->ops->len) / period * period;
        states[i].what = (step){workload, .end = share < 1 ? end : workload->ops->len};
    }
    return states;
}

void time_calls(const GPtrArray *lanes, const GPtrArray *entrants, double share)
{
    g_autofree replayed *states = replays_new(lanes, share);
    for (unsigned pass = 0; pass < LATENCY_REPLAYS && !interrupted(); pass++) {
        g_autoptr(GPtrArray) running = still_running(lanes);
        if (pass)
            entrants_refill(running);
        for (guint i = 0; i < lanes->len; i++) {
            lane *each = lanes->pdata[i];
            double limit = each->runner->budget_ns / 16;
            reply answer;
            if (!each->runner->plan.who->server)
                entrant_ask(each->runner, (request){ASK_REWARM, .limit_ns = limit / 8},
                            each->result, &answer);
            replay_once(each, &states[i], ASK_LATENCY, limit, &answer);
        }
    }
    entrants_check(entrants);
    for (guint i = 0; i < lanes->len; i++) {
        lane *each = lanes->pdata[i];
        finish_replays(each, &states[i]);
        if (!each->runner->link)
            each->cursor = 0;
    }
}

static void record_memory(const lane *self, const reply *answer)
{
    const reply *filled = &self->runner->filled;
    record_bytes(self->result, self->workload, fmax(filled->full_bytes, answer->full_bytes));
    if (!self->workload->drains || !(answer->full_bytes > 0) || isnan(answer->drained_bytes))
        return;
    json_object_set_new(self->result->details, "empty_board_bytes",
                        json_real(filled->empty_bytes / (double)self->workload->boards));
    json_object_set_new(self->result->details, "memory_returned_percent",
                        json_real(100 * (1 - answer->drained_bytes / answer->full_bytes)));
}

static void first_whole_replay(lane *self, replayed *state, request_kind kind)
{
    reply answer;
    double budget = self->runner->budget_ns;
    if (!replay_once(self, state, kind, budget / 2, &answer))
        return;
    if (answer.end == self->workload->ops->len) {
        record_memory(self, &answer);
        return;
    }
    cell_fail(self->result, CELL_OVER_BUDGET, "it replayed %s of %s operations in %s",
              format_count((double)answer.end).text, format_count(self->workload->ops->len).text,
              format_duration(answer.ns).text);
    entrant_dismiss(self->runner);
}

static void timed_whole_replay(lane *self, replayed *state, unsigned repetition)
{
    if (repetition && (repetition + 2) * state->first.ns > self->runner->budget_ns)
        return;
    reply answer;
    if (entrant_ask(self->runner, (request){ASK_FILL, .limit_ns = INFINITY}, self->result,
                    &answer) &&
        replay_once(self, state, ASK_TIME, 0, &answer))
        lane_add_sample(self, &state->what, &answer);
}

void time_whole_replays(const GPtrArray *lanes, const GPtrArray *entrants, bool latency,
                        unsigned repetitions)
{
    g_autofree replayed *states = replays_new(lanes, 1);
    const trace *workload = states[0].what.workload;
    /* A pass that checks whole ranges cannot also time its calls. */
    bool checks_apart = !latency || trace_kinds(workload) & (1U << OP_RANGE | 1U << OP_AROUND);
    for (guint i = 0; i < lanes->len; i++)
        first_whole_replay(lanes->pdata[i], &states[i], checks_apart ? ASK_PERFORM : ASK_LATENCY);
    entrants_check(entrants);
    for (guint i = 0; i < lanes->len; i++) {
        lane *each = lanes->pdata[i];
        entrant_audit(each->runner, states[i].what, each->result);
        if (each->result->status != CELL_OK)
            entrant_dismiss(each->runner);
    }

    for (unsigned pass = !checks_apart; latency && pass < LATENCY_REPLAYS; pass++) {
        g_autoptr(GPtrArray) running = still_running(lanes);
        entrants_refill(running);
        reply answer;
        for (guint i = 0; i < lanes->len; i++)
            replay_once(lanes->pdata[i], &states[i], ASK_LATENCY, 0, &answer);
    }
    for (unsigned repetition = 0; repetition < repetitions; repetition++)
        for (guint i = 0; i < lanes->len; i++)
            timed_whole_replay(lanes->pdata[i], &states[i], repetition);
    for (guint i = 0; i < lanes->len; i++)
        finish_replays(lanes->pdata[i], &states[i]);
}
