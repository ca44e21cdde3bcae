#include "harness/measure/worker.h"

#include "harness/measure/latency.h"
#include "harness/measure/memory.h"
#include "harness/measure/stopwatch.h"

#include <malloc.h>

/* Operations between two signs of life: whole batches, and too many for the sign to cost. */
enum { SLICE = 1000 };

static driver *driver_for(const worker *self, const GArray *ops, step what)
{
    const trace *workload = what.workload;
    return driver_new(&self->set, (const trace_op *)ops->data + what.begin, what.end - what.begin,
                      ops == workload->ops ? workload->batch : 1,
                      (size_t)workload->fill->len + workload->ops->len);
}

performance performance_begin(worker *owner, step what)
{
    const trace *workload = what.workload;
    performance self = {.owner = owner, .what = what};
    self.doing = driver_for(owner, workload->ops, what);
    if (workload->window)
        self.undoing = driver_for(owner, workload->undo, what);
    return self;
}

void performance_undo(performance *self, size_t from, size_t to)
{
    if (!self->undoing)
        return;
    self->undoing->sums = self->doing->sums;
    driver_run(self->undoing, from, to, false);
    self->doing->sums = self->undoing->sums;
}

tally performance_end(performance *self)
{
    tally sums = self->doing->sums;
    driver_free(self->doing);
    if (self->undoing)
        driver_free(self->undoing);
    return sums;
}

/* `since` is memory_live_bytes() from when self->bytes was last right. */
static double board_bytes(const worker *self, int64_t since)
{
    const contestant_server *server = self->who->server;
    if (self->who->kind == CONTESTANT_BASELINE)
        return NAN;
    return server ? server->bytes(self->who->context)
                  : (double)(self->bytes + memory_live_bytes() - since);
}

static void fill(worker *self, const request *asked, reply *answer)
{
    board_set_close(&self->set);
    size_t boards = self->workload->boards;
    int64_t start = memory_live_bytes();
    lb_status status = board_set_open(&self->set, self->who, boards, self->rules, LB_UNSHARED);
    if (!fold_status(&answer->sums, &answer->sums.writes, status))
        return;
    self->bytes = -(int64_t)malloc_usable_size(self->set.boards); /* the harness's own */
    answer->empty_bytes = board_bytes(self, start);
    answer->gave_up =
        !board_set_fill(&self->set, self->fill, asked->limit_ns / 1e9, &answer->sums.statuses);
    answer->full_bytes = board_bytes(self, start);
    self->bytes += memory_live_bytes() - start;
}

/* Reads change nothing, so each contestant can have as many as fit in the time. It reads
 * both rank and score, since a structure may keep the two apart. */
static void rewarm(worker *self, double limit_ns)
{
    const contestant *who = self->who;
    const GArray *players = self->workload->fill;
    bool ranks = who->structure->rank && !(who->linear_ops & 1U << OP_RANK);
    int64_t start = now_ns();
    for (size_t i = 0; i < 3 * (size_t)players->len; i++) {
        self->rewarmed = self->rewarmed + 1 < players->len ? self->rewarmed + 1 : 0;
        const trace_op *op = &g_array_index(players, trace_op, self->rewarmed);
        size_t rank;
        int64_t score;
        if (ranks)
            lb_rank(self->set.boards[op->board], op->player, &rank);
        (who->search ? who->search : lb_score)(self->set.boards[op->board], op->player, &score);
        if ((i < 64 || i % 64 == 0) && (double)(now_ns() - start) > limit_ns)
            return;
    }
}

static double time_part(void *context, size_t part)
{
    performance *self = context;
    size_t window = self->what.workload->window;
    size_t from = part * (window ? window : SLICE);
    size_t to = MIN(from + (window ? window : SLICE), self->what.end - self->what.begin);
    child_heartbeat();
    if (!window) {
        driver_run(self->doing, from, to, false);
        return 0;
    }
    int64_t start = now_ns();
    driver_run(self->doing, from, to, false);
    double ns = (double)(now_ns() - start) - clock_cost_ns();
    performance_undo(self, from, to);
    return MAX(ns, 1);
}

static void time_step(performance *self, reply *answer)
{
    const contestant_server *server = self->owner->who->server;
    size_t window = self->what.workload->window;
    size_t part = window ? window : SLICE;
    bool asks_server = server && !window;
    double server_start = asks_server ? server->busy_ns(self->owner->who->context) : NAN;
    answer->ns = stopwatch_time(&(timed_work){
        .parts = (self->what.end - self->what.begin + part - 1) / part,
        .run = time_part,
        .context = self,
        .times_itself = window > 0,
    });
    if (asks_server)
        answer->server_ns = server->busy_ns(self->owner->who->context) - server_start;
}

/* One call, timed, or else a few that grow in number, so that a slow structure can stop soon. A
 * step's first batch goes in pieces for the same reason. */
static size_t advance(performance *self, const request *asked, size_t from, size_t most)
{
    size_t call = driver_call_length(self->doing, from);
    bool in_first_batch = self->doing->batch > 1 && from < self->doing->batch;
    if (asked->kind != ASK_LATENCY || in_first_batch) {
        size_t count = in_first_batch ? 1 : MAX(call, MIN(from / 4, SLICE) / call * call);
        size_t to = MIN(from + count, most);
        driver_run(self->doing, from, to, self->what.whole_ranges);
        return to;
    }
    size_t to = MIN(from + call, most);
    int64_t start = now_ns();
    driver_run(self->doing, from, to, false);
    float ns = (float)MAX(now_ns() - start, 1);
    if (asked->least_ns[from] == 0 || ns < asked->least_ns[from])
        asked->least_ns[from] = ns;
    return to;
}

/* The operations after which a trace's memory is read: when it is full, and, if it drains, when 1%
 * of its players remain. 0: it has no such point. */
typedef struct {
    size_t full, drained;
} weighings;

static weighings weighings_of(const trace *workload)
{
    if (!workload->drains)
        return (weighings){.full = workload->weighed_at};
    size_t players = workload->players * workload->boards;
    return (weighings){workload->ops->len - players, workload->ops->len - players / 100};
}

static size_t next_weighing(const trace *workload, size_t done)
{
    weighings at = weighings_of(workload);
    if (done < at.full)
        return at.full;
    return done < at.drained ? at.drained : workload->ops->len;
}

/* Other traces are watched for their peak, except on a server, where looking is slow. */
static void watch_memory(const worker *self, size_t done, int64_t since, reply *answer)
{
    const trace *workload = self->workload;
    weighings at = weighings_of(workload);
    bool is_watched = !workload->drains && !workload->weighed_players;
    if (done == at.drained)
        answer->drained_bytes = board_bytes(self, since);
    else if (is_watched ? !self->who->server || done == workload->ops->len : done == at.full)
        answer->full_bytes = fmax(answer->full_bytes, board_bytes(self, since));
}

static void perform_step(performance *self, const request *asked, reply *answer)
{
    const step *what = &self->what;
    int64_t start = now_ns();
    int64_t start_bytes = memory_live_bytes();
    size_t done = 0;
    while (what->begin + done < what->end && answer->ns <= asked->limit_ns) {
        size_t opened = done;
        size_t closes = step_window_end(what, what->begin + done) - what->begin;
        while (done < closes && answer->ns <= asked->limit_ns) {
            size_t weighed = next_weighing(what->workload, what->begin + done) - what->begin;
            done = advance(self, asked, done, MIN(closes, weighed));
            watch_memory(self->owner, what->begin + done, start_bytes, answer);
            answer->ns = (double)(now_ns() - start);
            child_heartbeat();
        }
        performance_undo(self, opened, done);
    }
    answer->ns = (double)(now_ns() - start);
    answer->end = what->begin + done;
}

static tally audit(worker *self, const step *what)
{
    g_autoptr(GArray) reads = audit_new(what->workload, what->end, self->who, self->top_only);
    g_autoptr(driver) reader = driver_for(self, reads, (step){what->workload, .end = reads->len});
    for (size_t i = 0; i < reads->len; i++) {
        driver_run(reader, i, i + 1, true);
        child_heartbeat();
    }
    return reader->sums;
}

reply worker_answer(worker *self, const request *asked)
{
    reply answer = {.end = asked->what.end,
                    .server_ns = NAN,
                    .empty_bytes = NAN,
                    .full_bytes = NAN,
                    .drained_bytes = NAN};
    if (asked->kind == ASK_FILL) {
        fill(self, asked, &answer);
    } else if (asked->kind == ASK_REWARM) {
        rewarm(self, asked->limit_ns);
    } else if (asked->kind == ASK_AUDIT) {
        answer.sums = audit(self, &asked->what);
    } else {
        performance work = performance_begin(self, asked->what);
        if (asked->kind == ASK_TIME)
            time_step(&work, &answer);
        else
            perform_step(&work, asked, &answer);
        answer.sums = performance_end(&work);
    }
    return answer;
}

void worker_serve(child *link, void *context)
{
    worker *self = context;
    if (self->who->server)
        self->who->server->prepare(self->who->context, self->workload->double_scores);
    clock_cost_ns();
    memory_use_fresh_heap();
    for (request asked; child_receive(link, &asked, sizeof asked, 0);) {
        reply answer = worker_answer(self, &asked);
        child_send(link, &answer, sizeof answer);
    }
}
