#include "harness/conformance/trial.h"

#include "harness/conformance/describe.h"
#include "harness/conformance/ledger.h"
#include "harness/measure/child.h"

/* Ends the refusals for a call that leaks on each failure, and so never gets further. */
enum { MOST_ATTEMPTS = 200 };

typedef struct {
    const trial *plan;
    verdict *result;
    ledger *memory;
    lb_board *board;
    model *truth;
    answer expected;
    answer actual;
} hearing;

static bool convict(hearing *self, const char *expected, const char *actual)
{
    self->result->fault = FAULT_WRONG;
    g_strlcpy(self->result->expected, expected, sizeof self->result->expected);
    g_strlcpy(self->result->actual, actual, sizeof self->result->actual);
    return false;
}

static bool uses_allocator_properly(hearing *self)
{
    const char *misuse = self->memory->misuse;
    return !misuse || convict(self, "proper use of the allocator", misuse);
}

static bool compare_answers(hearing *self, question asked, bool is_after_refusal)
{
    if (!uses_allocator_properly(self))
        return false;
    if (answers_are_equal(&self->expected, &self->actual))
        return true;
    g_autoptr(GString) expected = g_string_new(NULL);
    g_autoptr(GString) actual = g_string_new(NULL);
    if (is_after_refusal) {
        g_string_append(expected, "once it has failed for lack of memory, ");
        describe_question(expected, asked);
        g_string_append(expected, " to give ");
    }
    describe_answer(expected, asked, &self->expected, &self->actual);
    describe_answer(actual, asked, &self->actual, &self->expected);
    return convict(self, expected->str, actual->str);
}

static bool is_unfailing(call_kind kind)
{
    return kind == CALL_REMOVE || kind == CALL_CLEAR;
}

/* A call that is excused must have done nothing, or the first part of its batch. Returns how many
 * calls that part has. */
static size_t expect_excuse(hearing *self, question asked)
{
    bool is_partial = asked.calls->kind == CALL_SUBMIT && asked.calls->batch;
    size_t done = is_partial ? MIN((size_t)self->actual.value, asked.count - 1) : 0;
    ask_model(self->truth, (question){&(call){.kind = CALL_CHECK}, 1}, &self->expected);
    if (done)
        ask_model(self->truth, (question){asked.calls, done}, &self->expected);
    if (self->expected.status == LB_OK)
        self->expected.status = self->actual.status;
    return done;
}

/* Puts the question to both. Of a call that ran out of memory, `asked` keeps what is left to do. */
static void consult(hearing *self, question *asked, size_t allowance)
{
    size_t refusals = self->memory->refusals;
    if (self->plan->memory == MEMORY_SCARCE)
        self->memory->allowance = allowance;
    ask_board(self->board, model_size(self->truth), *asked, &self->actual);

    call_kind kind = asked->calls->kind;
    bool is_unsupported = self->actual.status == LB_UNSUPPORTED && !is_unfailing(kind);
    bool ran_out = self->actual.status == LB_NO_MEMORY && self->memory->refusals > refusals &&
                   !is_unfailing(kind);
    size_t done = asked->count;
    if (is_unsupported || ran_out)
        done = expect_excuse(self, *asked);
    else
        ask_model(self->truth, *asked, &self->expected);
    self->result->unsupported_calls[kind] += is_unsupported;
    *asked = ran_out ? (question){asked->calls + done, asked->count - done} : (question){0};
}

static bool audit_after_refusal(hearing *self)
{
    static const call audit[] = {{.kind = CALL_SIZE},
                                 {.kind = CALL_CHECK},
                                 {.kind = CALL_RANGE, .first_rank = 1, .count = SIZE_MAX}};
    for (size_t i = 0; i < G_N_ELEMENTS(audit); i++) {
        consult(self, &(question){&audit[i], 1}, SIZE_MAX);
        if (!compare_answers(self, (question){&audit[i], 1}, true))
            return false;
    }
    return true;
}

static bool hear_question(hearing *self, question left)
{
    /* Removals never fail, so they get no second attempt in which to refuse a later allocation. */
    size_t allowance = is_unfailing(left.calls->kind) ? left.calls->player % 3 : 0;
    if (left.calls->kind == CALL_CHECK)
        allowance = SIZE_MAX;
    for (size_t attempt = 1;; attempt++) {
        question asked = left;
        size_t held = self->plan->memory == MEMORY_SCARCE ? self->memory->bytes : 0;
        consult(self, &left, attempt < MOST_ATTEMPTS ? allowance : SIZE_MAX);
        if (!compare_answers(self, asked, false))
            return false;
        if (!left.count)
            return true;
        if (attempt >= MOST_ATTEMPTS)
            return convict(self, "a modest request", "it asked for more memory than there is");
        /* If it kept some of what it got, the allocation just refused will now come first. */
        allowance = self->memory->bytes == held ? allowance + 1 : 0;
        if (!audit_after_refusal(self))
            return false;
    }
}

static bool hear_calls(hearing *self)
{
    verdict *result = self->result;
    model_on_eviction(self->truth, answer_add_entry, &self->expected);
    lb_on_eviction(self->board, answer_add_entry, &self->actual);
    while (result->calls_started < self->plan->calls->len) {
        question asked = question_at(self->plan->calls, result->calls_started);
        result->calls_started += asked.count;
        result->operations += asked.count;
        child_heartbeat();
        if (!hear_question(self, asked))
            return false;
        result->largest_board = MAX(result->largest_board, model_size(self->truth));
    }
    return true;
}

static bool memory_balances(hearing *self)
{
    if (!uses_allocator_properly(self))
        return false;
    g_autofree char *leak = g_strdup_printf("%zu bytes were never released", self->memory->bytes);
    return !self->memory->bytes || convict(self, "no leak", leak);
}

static lb_status create_board(hearing *self)
{
    const trial *plan = self->plan;
    lb_options options = plan->options;
    options.allocator = plan->memory == MEMORY_SYSTEM ? NULL : &self->memory->allocator;
    for (size_t attempt = plan->memory == MEMORY_SCARCE ? 0 : MOST_ATTEMPTS;; attempt++) {
        self->memory->allowance = attempt < MOST_ATTEMPTS ? attempt : SIZE_MAX;
        lb_status status = lb_create_with(plan->structure, plan->context, &options, &self->board);
        if (status != LB_NO_MEMORY || self->memory->allowance || self->memory->bytes)
            return status;
    }
}

static bool hear_trial(hearing *self)
{
    lb_status status = create_board(self);
    if (status != LB_OK) {
        self->result->unsupported_boards += status == LB_UNSUPPORTED;
        return memory_balances(self) &&
               (status == LB_UNSUPPORTED || convict(self, "a board", lb_status_text(status)));
    }
    self->result->boards++;
    /* A board that went wrong is left alone: destroying it might only hide the first fault. */
    if (!hear_calls(self))
        return false;
    self->result->is_destroying = true;
    lb_destroy(self->board);
    return memory_balances(self);
}

bool trial_run(const trial *self, verdict *result)
{
    hearing state = {.plan = self,
                     .result = result,
                     .memory = ledger_new(),
                     .truth = model_new(&self->options),
                     .expected = answer_new(),
                     .actual = answer_new()};
    result->trials++;
    result->calls_started = 0;
    result->is_destroying = false;
    bool passed = hear_trial(&state);
    result->refused_allocations += state.memory->refusals;
    if (passed)
        ledger_free(state.memory);
    model_free(state.truth);
    answer_clear(&state.expected);
    answer_clear(&state.actual);
    return passed;
}
