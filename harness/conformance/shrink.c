#include "harness/conformance/shrink.h"

#include "harness/conformance/watchdog.h"

#include <stdio.h>

/* A hang has been seen at length once; waiting as long for every candidate would take minutes. */
static const double hang_patience = 0.1;
static const double patience = 2;

enum { MOST_AUDITED = 100, MOST_RENUMBERED = 2000 };

typedef struct {
    trial *best;
    verdict *result;
    gint64 deadline;
} shrinker;

/* Whatever the structure prints as it fails, it has printed once already. */
static bool run_muted(verdict *result, const void *candidate)
{
    if (freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
        trial_run(candidate, result);
    return false;
}

static bool has_time(const shrinker *self)
{
    return g_get_monotonic_time() < self->deadline;
}

static trial copy_of_best(const shrinker *self)
{
    trial copy = *self->best;
    copy.calls = g_array_copy(copy.calls);
    return copy;
}

static bool differ(const trial *one, const trial *other)
{
    size_t size = one->calls->len * sizeof(call);
    return one->memory != other->memory || one->options.sharing != other->options.sharing ||
           one->options.capacity != other->options.capacity ||
           one->options.lowest_first != other->options.lowest_first ||
           one->options.ties != other->options.ties || one->calls->len != other->calls->len ||
           (size && memcmp(one->calls->data, other->calls->data, size) != 0);
}

/* Takes the candidate's calls, whether or not it becomes the best. */
static bool adopt_if_failing(shrinker *self, trial candidate)
{
    verdict result = {0};
    if (has_time(self) && differ(&candidate, self->best))
        result = watchdog_run(&(watched_job){
            .step = run_muted,
            .context = &candidate,
            .patience = self->result->fault == FAULT_HANG ? hang_patience : patience});
    if (result.fault != self->result->fault) {
        g_array_unref(candidate.calls);
        return false;
    }
    g_array_unref(self->best->calls);
    g_array_set_size(candidate.calls, (guint)result.calls_started);
    *self->best = candidate;
    self->result->is_destroying = result.is_destroying;
    if (result.fault != FAULT_HANG) {
        memcpy(self->result->expected, result.expected, sizeof result.expected);
        memcpy(self->result->actual, result.actual, sizeof result.actual);
    }
    return true;
}

static void simplify_options(shrinker *self)
{
    enum { SHARING, MEMORY, CAPACITY, DIRECTION, TIES, OPTIONS };
    for (int option = 0; option < OPTIONS; option++) {
        trial simpler = copy_of_best(self);
        if (option == SHARING)
            simpler.options.sharing = LB_UNSHARED;
        else if (option == MEMORY)
            simpler.memory = MEMORY_SYSTEM;
        else if (option == CAPACITY)
            simpler.options.capacity = 0;
        else if (option == DIRECTION)
            simpler.options.lowest_first = false;
        else
            simpler.options.ties = LB_TIES_EARLIEST;
        adopt_if_failing(self, simpler);
    }
}

/* Plain reads after every write show a wrong answer as early, and as simply, as it can be shown. */
static void add_reads(shrinker *self)
{
    const GArray *calls = self->best->calls;
    trial audited = copy_of_best(self);
    g_array_set_size(audited.calls, 0);
    for (size_t first = 0; first < calls->len;) {
        question asked = question_at(calls, first);
        first += asked.count;
        const call reads[] = {{.kind = CALL_SIZE},
                              {.kind = CALL_RANK, .player = asked.calls->player},
                              {.kind = CALL_RANGE, .first_rank = 1, .count = MOST_AUDITED}};
        g_array_append_vals(audited.calls, asked.calls, (guint)asked.count);
        g_array_append_vals(audited.calls, reads, G_N_ELEMENTS(reads));
    }
    adopt_if_failing(self, audited);
}

/* Keeps the writes and the last question. */
static void drop_reads(shrinker *self)
{
    trial shorter = copy_of_best(self);
    call *calls = (call *)shorter.calls->data;
    guint kept = 0;
    for (guint i = 0, last = shorter.calls->len - 1; i < shorter.calls->len; i++)
        if (calls[i].kind <= CALL_CLEAR || i == last ||
            (calls[i].batch && calls[i].batch == calls[last].batch))
            calls[kept++] = calls[i];
    g_array_set_size(shorter.calls, kept);
    adopt_if_failing(self, shorter);
}

/* Tries without each half of the calls, then without each quarter, and so on. */
static void drop_runs(shrinker *self)
{
    for (guint run = self->best->calls->len; run > 1;) {
        run = (run + 1) / 2;
        for (guint first = 0; first < self->best->calls->len && has_time(self);) {
            trial shorter = copy_of_best(self);
            g_array_remove_range(shorter.calls, first, MIN(run, shorter.calls->len - first));
            if (!adopt_if_failing(self, shorter))
                first += run;
        }
    }
}

static void leave_transaction(call *changed, const GArray *original)
{
    (void)original;
    changed->in_transaction = false;
}

static void leave_batch(call *changed, const GArray *original)
{
    (void)original;
    changed->batch = 0;
}

static void use_set(call *changed, const GArray *original)
{
    (void)original;
    changed->mode = LB_SET;
}

static bool has_score(const call *made)
{
    return made->kind == CALL_SUBMIT || made->kind == CALL_COUNT_BETTER;
}

/* Counting the smaller values gives small numbers in the same order. */
static void renumber_player(call *changed, const GArray *original)
{
    uint64_t smaller = 0;
    for (guint i = 0; i < original->len; i++)
        smaller += g_array_index(original, call, i).player < changed->player;
    changed->player = smaller + 1;
}

static void renumber_score(call *changed, const GArray *original)
{
    if (!has_score(changed))
        return;
    int64_t smaller = 0;
    for (guint i = 0; i < original->len; i++) {
        const call *other = &g_array_index(original, call, i);
        smaller += has_score(other) && other->score < changed->score;
    }
    changed->score = 10 * (smaller + 1);
}

static void rewrite_calls(shrinker *self, void (*rewrite)(call *changed, const GArray *original))
{
    trial simpler = copy_of_best(self);
    for (guint i = 0; i < simpler.calls->len; i++)
        rewrite(&g_array_index(simpler.calls, call, i), self->best->calls);
    adopt_if_failing(self, simpler);
}

void shrink_trial(trial *failing, verdict *result, double seconds)
{
    gint64 duration = (gint64)(seconds * G_USEC_PER_SEC);
    shrinker self = {failing, result, g_get_monotonic_time() + duration};
    for (guint before = G_MAXUINT; failing->calls->len < before && has_time(&self);) {
        before = failing->calls->len;
        drop_reads(&self);
        drop_runs(&self);
        rewrite_calls(&self, leave_batch);
        rewrite_calls(&self, use_set);
        if (result->fault == FAULT_WRONG && failing->calls->len <= MOST_AUDITED) {
            add_reads(&self);
            drop_reads(&self);
        }
        simplify_options(&self);
    }

    /* What is left is quick, and worth having even when the search ran out of time. */
    self.deadline = g_get_monotonic_time() + duration;
    rewrite_calls(&self, leave_transaction);
    if (failing->calls->len <= MOST_RENUMBERED) {
        rewrite_calls(&self, renumber_player);
        rewrite_calls(&self, renumber_score);
    }
}
