#include "harness/measure/entrant.h"

#include "harness/measure/progress.h"

entrant *entrant_new(const contestant *who, const trace *workload, size_t top_only,
                     double budget_seconds)
{
    entrant *self = g_new(entrant, 1);
    *self = (entrant){
        .plan = {.who = who,
                 .workload = workload,
                 .fill = workload->fill,
                 .rules = workload->rules},
        .budget_ns = budget_seconds * 1e9,
        .log = g_array_new(FALSE, FALSE, sizeof(logged_step)),
    };
    size_t capacity = workload->rules.capacity;
    if (who->top_n && top_only && (!capacity || top_only < capacity))
        self->plan.top_only = self->plan.rules.capacity = top_only;
    return self;
}

static void end_child(entrant *self)
{
    if (!self->link)
        return;
    g_clear_pointer(&self->link, child_free);
    const contestant *who = self->plan.who;
    if (who->server)
        who->server->sweep(who->context);
}

void entrant_dismiss(entrant *self)
{
    end_child(self);
    g_clear_pointer(&self->judge, referee_unref);
    g_clear_pointer(&self->full_view, referee_unref);
    g_array_set_size(self->log, 0);
}

void entrant_free(entrant *self)
{
    entrant_dismiss(self);
    g_clear_pointer(&self->stranded, cell_free);
    g_clear_pointer(&self->ranked_fill, g_array_unref);
    g_array_unref(self->log);
    g_free(self);
}

/* One call may sort the whole board, and a busy machine may make it wait. */
static double patience(const entrant *self)
{
    const trace *workload = self->plan.workload;
    return 10 * MIN(self->budget_ns / 1e9, 6) + 3e-6 * (double)workload->players;
}

static bool await_reply(entrant *self, cell *about, reply *answer)
{
    if (!child_receive(self->link, answer, sizeof *answer, patience(self))) {
        cell_fail(about, CELL_CRASHED, "%s", child_failure(self->link));
        return false;
    }
    return check_statuses(about, answer->sums.statuses);
}

static void start_fill(entrant *self, bool in_rank_order)
{
    const contestant *who = self->plan.who;
    if (in_rank_order) {
        if (!self->ranked_fill)
            self->ranked_fill = referee_standings(self->judge);
        self->plan.fill = self->ranked_fill;
    }
    g_autoptr(GError) error = NULL;
    if (who->server && !who->server->start(who->context, &error)) {
        self->stranded = cell_new(who->name, "", 0);
        cell_fail(self->stranded, CELL_CRASHED, "%s", error->message);
        return;
    }
    self->link = child_start(worker_serve, &self->plan);
    request asked = {ASK_FILL, .limit_ns = self->budget_ns + 20e3 * self->plan.fill->len};
    child_send(self->link, &asked, sizeof asked);
}

static void finish_fill(entrant *self)
{
    g_autoptr(cell) outcome = cell_new(self->plan.who->name, "", 0);
    bool answered = await_reply(self, outcome, &self->filled);
    if (answered && self->filled.gave_up && !self->ranked_fill) {
        end_child(self);
        g_autoptr(referee) as_filled = referee_after_fill(self->plan.workload, self->plan.rules);
        self->ranked_fill = referee_standings(as_filled);
        start_fill(self, true);
        answered = self->link && await_reply(self, outcome, &self->filled);
    }
    if (answered && self->filled.gave_up)
        cell_fail(outcome, CELL_OVER_BUDGET,
                  "filling the board takes too long, even in rank order");
    if (outcome->status != CELL_OK) {
        entrant_dismiss(self);
        self->stranded = g_steal_pointer(&outcome);
    }
}

static bool has_linear_writes(const entrant *self)
{
    return self->plan.who->linear_ops & 1U << OP_SET;
}

/* Entrants with the same rules share one referee until their steps differ. */
static void appoint_judge(entrant *self, const GPtrArray *starting)
{
    for (guint i = 0; i < starting->len && !self->judge; i++) {
        const entrant *other = starting->pdata[i];
        if (other->judge && other->plan.top_only == self->plan.top_only)
            self->judge = referee_ref(other->judge);
    }
    if (!self->judge)
        self->judge = referee_after_fill(self->plan.workload, self->plan.rules);
}

void entrants_fill(const GPtrArray *entrants)
{
    g_autoptr(GPtrArray) starting = g_ptr_array_new();
    for (guint i = 0; i < entrants->len; i++) {
        entrant *each = entrants->pdata[i];
        if (!each->link && !each->stranded && !interrupted())
            g_ptr_array_add(starting, each);
    }
    for (guint i = 0; i < starting->len; i++)
        if (!has_linear_writes(starting->pdata[i]))
            start_fill(starting->pdata[i], false);
    for (guint i = 0; i < starting->len; i++) {
        appoint_judge(starting->pdata[i], starting);
        if (has_linear_writes(starting->pdata[i]))
            start_fill(starting->pdata[i], true);
    }
    for (guint i = 0; i < starting->len; i++)
        if (((entrant *)starting->pdata[i])->link)
            finish_fill(starting->pdata[i]);
}

void entrants_refill(const GPtrArray *entrants)
{
    for (guint i = 0; i < entrants->len; i++)
        end_child(entrants->pdata[i]);
    entrants_fill(entrants);
}

bool entrant_ask(entrant *self, request asked, cell *about, reply *answer)
{
    if (self->stranded)
        cell_fail(about, self->stranded->status, "%s", self->stranded->reason);
    if (about->status != CELL_OK || !self->link)
        return false;
    child_send(self->link, &asked, sizeof asked);
    if (await_reply(self, about, answer))
        return true;
    /* A refused read has left the boards as they were. */
    if (about->status != CELL_UNSUPPORTED || !asked.what.workload ||
        kinds_write(trace_kinds(asked.what.workload)))
        entrant_dismiss(self);
    return false;
}

bool entrant_take_step(entrant *self, request asked, cell *about, reply *answer)
{
    if (!entrant_ask(self, asked, about, answer))
        return false;
    logged_step taken = {.what = asked.what, .actual = answer->sums, .about = about};
    taken.what.end = answer->end;
    g_array_append_val(self->log, taken);
    return true;
}

static logged_step *logged(const entrant *self, guint index)
{
    return &g_array_index(self->log, logged_step, index);
}

static bool are_twins(const entrant *a, const entrant *b)
{
    bool same = a->judge == b->judge && a->log->len == b->log->len;
    for (guint i = 0; same && i < a->log->len; i++) {
        const step *x = &logged(a, i)->what, *y = &logged(b, i)->what;
        same = x->workload == y->workload && x->begin == y->begin && x->end == y->end &&
               x->whole_ranges == y->whole_ranges;
    }
    return same;
}

static bool log_writes(const entrant *self)
{
    for (guint i = 0; i < self->log->len; i++)
        if ((i == 0 || logged(self, i)->what.workload != logged(self, i - 1)->what.workload) &&
            kinds_write(trace_kinds(logged(self, i)->what.workload)))
            return true;
    return false;
}

static void compare_views(const entrant *self, const tally *actual, const tally *whole, cell *about)
{
    if (about->status == CELL_OK &&
        (actual->reads != whole->reads || actual->entries != whole->entries))
        cell_fail(about, CELL_LOSSY, "keeping only %zu players, it lost some of the true top",
                  self->plan.top_only);
}

static void compare(const entrant *self, const tally *actual, const tally *expected, cell *about)
{
    if (!tally_matches(actual, expected, self->plan.who))
        mark_wrong(about);
}

static void settle_log(entrant *self, bool wrote)
{
    if (self->plan.top_only && !self->full_view)
        self->full_view = referee_after_fill(self->plan.workload, self->plan.workload->rules);
    bool diverged = false;
    for (guint i = 0; i < self->log->len && !diverged; i++) {
        logged_step *taken = logged(self, i);
        compare(self, &taken->actual, &taken->expected, taken->about);
        diverged = wrote && taken->about->status == CELL_WRONG;
        if (self->full_view) {
            tally whole = step_expect(&taken->what, self->full_view);
            compare_views(self, &taken->actual, &whole, taken->about);
        }
    }
    g_array_set_size(self->log, 0);
    if (diverged)
        entrant_dismiss(self);
}

static void check_with_twins(entrant *self, const GPtrArray *entrants)
{
    g_autoptr(GPtrArray) twins = g_ptr_array_new();
    for (guint i = 0; i < entrants->len; i++)
        if (are_twins(self, entrants->pdata[i]))
            g_ptr_array_add(twins, entrants->pdata[i]);

    bool wrote = log_writes(self);
    bool others_need_it = referee_holders(self->judge) > twins->len;
    g_autoptr(referee) judge =
        wrote && others_need_it ? referee_copy(self->judge) : referee_ref(self->judge);
    for (guint i = 0; i < self->log->len && !interrupted(); i++) {
        tally expected = step_expect(&logged(self, i)->what, judge);
        for (guint j = 0; j < twins->len; j++)
            logged(twins->pdata[j], i)->expected = expected;
        progress_refresh();
    }
    for (guint i = 0; i < twins->len; i++) {
        entrant *twin = twins->pdata[i];
        referee_unref(twin->judge);
        twin->judge = referee_ref(judge);
        settle_log(twin, wrote);
    }
}

void entrants_check(const GPtrArray *entrants)
{
    for (guint i = 0; i < entrants->len; i++) {
        entrant *each = entrants->pdata[i];
        if (each->log->len)
            check_with_twins(each, entrants);
    }
}

void entrant_audit(entrant *self, step what, cell *about)
{
    reply answer;
    if (!entrant_ask(self, (request){ASK_AUDIT, .what = what}, about, &answer))
        return;
    g_autoptr(GArray) reads =
        audit_new(what.workload, what.end, self->plan.who, self->plan.top_only);
    tally expected = audit_expect(reads, self->judge);
    compare(self, &answer.sums, &expected, about);
    if (self->full_view) {
        tally whole = audit_expect(reads, self->full_view);
        compare_views(self, &answer.sums, &whole, about);
    }
    if (about->status == CELL_WRONG)
        entrant_dismiss(self);
}
