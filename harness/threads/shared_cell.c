/* Trace x contestant x sharing mode x threads -> cell. */
#include "harness/threads/threads.h"

#include "harness/contestants/lockfree_skiplist.h"
#include "harness/measure/child.h"
#include "harness/measure/memory.h"
#include "harness/measure/progress.h"
#include "harness/measure/session.h"
#include "harness/threads/audit.h"
#include "harness/threads/distance.h"
#include "harness/threads/heat.h"
#include "workloads/quantity.h"

#include <gsl/gsl_statistics_double.h>

enum {
    SAMPLES = 5,
    TURNS = SAMPLES + 2, /* with the fill before them, and the latency and the check after */
    DEALT_OP_BYTES = 64,
    FEWEST_SCHEDULED_CALLS = 200,
    MOST_CHANNELS = 1000,
    PATIENCE_SECONDS = 30,
    FILL_SECONDS = 10 /* and as much again for each million players */
};

const char *const sharing_names[SHARING_MODES] = {
    [LB_UNSHARED] = "unshared",
    [LB_MUTEX] = "mutex",
    [LB_CHANNEL] = "channel",
    [LB_CONCURRENT] = "concurrent",
};

typedef struct {
    const trace *workload;
    const contestant *who;
    shared_options options;
} assignment;

/* What the child sends back. */
typedef struct {
    cell_status status;
    char reason[96];
    double samples[SAMPLES];
    double round_trips[SAMPLES];
    size_t sample_count;
    percentiles latency;
} findings;

bool shares_itself(const contestant *who)
{
    return who->structure == lockfree_skiplist_contestant.structure;
}

static bool give_up(findings *found, cell_status status, const char *reason)
{
    found->status = status;
    g_strlcpy(found->reason, reason, sizeof found->reason);
    return false;
}

/* A missing player and an overflow are answers, which the audit judges. */
static bool accept_statuses(unsigned statuses, findings *found)
{
    statuses &= ~(1U << LB_OK | 1U << LB_NOT_FOUND | 1U << LB_OVERFLOW);
    if (!statuses)
        return true;
    lb_status first = (lb_status)__builtin_ctz(statuses);
    return give_up(found, first == LB_UNSUPPORTED ? CELL_UNSUPPORTED : CELL_CRASHED,
                   lb_status_text(first));
}

static bool set_up_boards(const assignment *task, board_set *boards, findings *found)
{
    const trace *workload = task->workload;
    lb_sharing sharing = shares_itself(task->who) ? LB_UNSHARED : task->options.sharing;
    lb_status opened =
        board_set_open(boards, task->who, workload->boards, workload->rules, sharing);
    if (!accept_statuses(1U << opened, found))
        return false;
    unsigned statuses = 0;
    double budget = FILL_SECONDS * (1 + workload->fill->len / 1e6);
    if (!board_set_fill(boards, workload->fill, budget, &statuses))
        return give_up(found, CELL_OVER_BUDGET, "filling the board takes too long");
    return accept_statuses(statuses, found);
}

static void take_sample(const heat_rules *rules, percentiles *latency, findings *found)
{
    found->samples[found->sample_count] = run_heat(rules, latency);
    found->round_trips[found->sample_count++] = core_round_trip_ns();
}

/* A warm-up, since the others have had the caches; then a sample, or with `latency` the last heat.
 * A fixed rate has only that. */
static void run_turn(hand *hands, const shared_options *options, percentiles *latency,
                     findings *found)
{
    if (options->rate > 0 && !latency)
        return;
    double turn_seconds = options->seconds / (SAMPLES + 1);
    heat_rules rules = {hands, options->threads, turn_seconds / 4, 0};
    run_heat(&rules, NULL);
    if (options->rate > 0) {
        rules.rate = options->rate;
        rules.seconds = MAX(options->seconds - rules.seconds, FEWEST_SCHEDULED_CALLS / rules.rate);
        take_sample(&rules, latency, found);
        return;
    }
    rules.seconds = turn_seconds - rules.seconds;
    if (latency)
        run_heat(&rules, latency);
    else
        take_sample(&rules, NULL, found);
}

static void check_hands(const assignment *task, const hand *hands, findings *found)
{
    unsigned threads = task->options.threads, statuses = 0;
    for (unsigned i = 0; i < threads; i++)
        statuses |= hands[i].calls->sums.statuses;
    if (!accept_statuses(statuses, found) || task->who->kind == CONTESTANT_BASELINE)
        return;
    const char *fault = audit_hands(task->workload, hands, threads);
    if (fault)
        give_up(found, CELL_WRONG, fault);
}

/* The child: takes each turn that it is given, and answers with its findings so far. */
static void carry_out(child *self, void *context)
{
    const assignment *task = context;
    findings found = {0};
    board_set boards;
    hand *hands = NULL;
    for (unsigned turn; child_receive(self, &turn, sizeof turn, 0);) {
        bool is_last = turn == TURNS - 1;
        if (hands)
            run_turn(hands, &task->options, is_last ? &found.latency : NULL, &found);
        else if (set_up_boards(task, &boards, &found))
            hands = hands_deal(task->workload, &boards, task->options.threads);
        if (hands && is_last)
            check_hands(task, hands, &found);
        child_send(self, &found, sizeof found);
    }
}

static const char *obstacle(const assignment *task)
{
    const trace *workload = task->workload;
    if (task->who->unavailable)
        return task->who->unavailable;
    if (!task->who->structure->range)
        return "it cannot list its entries, so its final state cannot be checked";
    if (!workload->ops->len || workload->window)
        return "threads cannot repeat this workload";
    if (shares_itself(task->who))
        return workload->rules.capacity ? "evicting would need a lock" : NULL;
    if (task->options.sharing == LB_UNSHARED && task->options.threads > 1)
        return "an unshared board takes one thread";
    if (task->options.sharing == LB_CHANNEL && workload->boards > MOST_CHANNELS)
        return "each of so many boards would need a thread";
    return NULL;
}

/* An entry, as the parent sees it. */
typedef struct {
    assignment task;
    child *worker;
    findings found;
} racer;

static void give_turn(racer *self, unsigned turn)
{
    if (turn == 0 && obstacle(&self->task))
        give_up(&self->found, CELL_UNSUPPORTED, obstacle(&self->task));
    if (self->found.status != CELL_OK)
        return;
    if (turn == 0)
        self->worker = child_start(carry_out, &self->task);
    child_send(self->worker, &turn, sizeof turn);
    if (!child_receive(self->worker, &self->found, sizeof self->found,
                       PATIENCE_SECONDS + self->task.options.seconds))
        give_up(&self->found, CELL_CRASHED, child_failure(self->worker));
    if (turn == TURNS - 1 || self->found.status != CELL_OK)
        g_clear_pointer(&self->worker, child_free);
}

cell *shared_cell_new(const trace *workload, const contestant *who, const shared_options *options)
{
    cell *made = row_cell_new(&(session_row){.workload = workload}, who);
    made->threads = options->threads;
    g_free(made->sharing);
    made->sharing = g_strdup(shares_itself(who) ? "lock-free" : sharing_names[options->sharing]);
    if (options->rate > 0)
        json_object_set_new(made->parameters, "rate", json_integer((json_int_t)options->rate));
    return made;
}

static void record_figures(cell *into, findings *found)
{
    for (size_t i = 0; i < found->sample_count; i++)
        cell_add_sample(into, found->samples[i]);
    cell_set_percentiles(into, found->latency);
    double round_trip = gsl_stats_median(found->round_trips, 1, found->sample_count);
    if (isfinite(round_trip))
        json_object_set_new(into->details, "core_round_trip_ns", json_integer(lround(round_trip)));
}

static cell *cell_of(racer *self)
{
    cell *made = shared_cell_new(self->task.workload, self->task.who, &self->task.options);
    if (self->found.status == CELL_OK)
        record_figures(made, &self->found);
    else
        cell_fail(made, self->found.status, "%s", self->found.reason);
    return made;
}

/* A host that moves the cores apart in mid-run then slows every entry alike. */
static void take_turns(const trace *workload, const shared_entry *entries, size_t count,
                       results *into)
{
    g_autofree racer *racers = g_new(racer, count);
    double work = 0;
    for (size_t i = 0; i < count; i++) {
        racers[i] = (racer){.task = {workload, entries[i].who, entries[i].options}};
        work += shared_cell_seconds(workload->fill->len, entries[i].options.seconds);
    }
    progress_begin(work);
    progress_step(work, "threads %s %s", workload->name,
                  format_count((double)workload->players).text);
    for (unsigned turn = 0; turn < TURNS; turn++)
        for (size_t i = 0; i < count && !interrupted(); i++)
            give_turn(&racers[i], turn);
    progress_end();
    bool finished = !interrupted();
    for (size_t i = 0; i < count; i++) {
        g_clear_pointer(&racers[i].worker, child_free);
        if (finished)
            g_ptr_array_add(into->cells, cell_of(&racers[i]));
    }
}

bool measure_shared(const trace *workload, const shared_entry *entries, size_t count, results *into)
{
    size_t together = memory_wave_size(workload->players * workload->boards, workload->boards,
                                       (double)workload->ops->len * DEALT_OP_BYTES, count);
    for (size_t first = 0; first < count && !interrupted(); first += together)
        take_turns(workload, entries + first, MIN(together, count - first), into);
    return !interrupted();
}

double shared_cell_seconds(size_t players, double seconds)
{
    return 1.3 * seconds + 0.05 + (double)players * 0.7e-6;
}
