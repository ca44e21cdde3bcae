/* A shared board: a structure whose methods pass each call, whole, to an unshared board, under a
 * mutex, through a channel or under a reader-writer lock. */
#include "sharing.h"

#include "sharing/channel.h"
#include "sharing/slot_lock.h"

typedef struct {
    lb_board *inner;
    lb_sharing sharing;
    bool reads_in_parallel;
    lb_channel *channel;
    lb_slot_lock *lock;
    _Alignas(LB_CACHE_LINE) pthread_mutex_t mutex;
} guard;

__attribute__((always_inline)) static inline lb_status forward(guard *self, lb_call call,
                                                               lb_answer *answer)
{
    lb_status status;
    if (self->reads_in_parallel && lb_call_only_reads(&call)) {
        lb_reader_slot *slot = lb_begin_read(self->lock);
        status = lb_perform(self->inner, &call, answer);
        lb_end_read(self->lock, slot);
    } else if (self->sharing == LB_CONCURRENT) {
        lb_begin_write(self->lock);
        status = lb_perform(self->inner, &call, answer);
        lb_end_write(self->lock);
    } else if (self->sharing == LB_MUTEX) {
        pthread_mutex_lock(&self->mutex);
        status = lb_perform(self->inner, &call, answer);
        pthread_mutex_unlock(&self->mutex);
    } else {
        lb_call message = call; /* a copy, so that the other paths keep `call` in registers */
        status = lb_channel_call(self->channel, &message, answer);
    }
    return status;
}

static lb_status guard_clear(void *self)
{
    lb_answer answer;
    return forward(self, (lb_call){.kind = LB_CALL_CLEAR}, &answer);
}

static size_t guard_count(void *self)
{
    lb_answer answer;
    forward(self, (lb_call){.kind = LB_CALL_SIZE}, &answer);
    return answer.count;
}

static lb_status guard_submit(void *self, uint64_t player, int64_t value, lb_mode mode,
                              lb_change *change)
{
    lb_answer answer;
    lb_call call = {.kind = LB_CALL_SUBMIT, .player = player, .value = value, .mode = mode};
    lb_status status = forward(self, call, &answer);
    if (status == LB_OK)
        *change = answer.change;
    return status;
}

static lb_status guard_remove(void *self, uint64_t player)
{
    lb_answer answer;
    return forward(self, (lb_call){.kind = LB_CALL_REMOVE, .player = player}, &answer);
}

static lb_status guard_score(void *self, uint64_t player, int64_t *score)
{
    lb_answer answer;
    lb_status status = forward(self, (lb_call){.kind = LB_CALL_SCORE, .player = player}, &answer);
    if (status == LB_OK)
        *score = answer.score;
    return status;
}

static lb_status guard_rank(void *self, uint64_t player, size_t *rank)
{
    lb_answer answer;
    lb_status status = forward(self, (lb_call){.kind = LB_CALL_RANK, .player = player}, &answer);
    if (status == LB_OK)
        *rank = answer.rank;
    return status;
}

static lb_status guard_count_better(void *self, int64_t score, size_t *count)
{
    lb_answer answer;
    lb_status status =
        forward(self, (lb_call){.kind = LB_CALL_COUNT_BETTER, .value = score}, &answer);
    if (status == LB_OK)
        *count = answer.count;
    return status;
}

static lb_status guard_range(void *self, size_t first_rank, size_t count, lb_entry *out,
                             size_t *written)
{
    lb_answer answer;
    lb_call call = {.kind = LB_CALL_RANGE, .first_rank = first_rank, .count = count, .out = out};
    lb_status status = forward(self, call, &answer);
    *written = answer.count;
    return status;
}

static lb_status guard_around(void *self, uint64_t player, size_t above, size_t below,
                              lb_entry *out, size_t *written, size_t *first_rank)
{
    lb_answer answer;
    lb_call call = {
        .kind = LB_CALL_AROUND, .player = player, .above = above, .below = below, .out = out};
    lb_status status = forward(self, call, &answer);
    *written = answer.count;
    if (status == LB_OK)
        *first_rank = answer.rank;
    return status;
}

static lb_status guard_submit_many(void *self, const lb_entry *entries, size_t count, lb_mode mode,
                                   size_t *applied)
{
    lb_answer answer;
    lb_call call = {.kind = LB_CALL_SUBMIT_MANY, .entries = entries, .count = count, .mode = mode};
    lb_status status = forward(self, call, &answer);
    *applied = answer.count;
    return status;
}

static lb_status guard_rank_many(void *self, const uint64_t *players, size_t count, size_t *ranks)
{
    lb_answer answer;
    lb_call call = {.kind = LB_CALL_RANK_MANY, .players = players, .count = count};
    call.out = ranks;
    return forward(self, call, &answer);
}

static lb_status guard_transact(void *self, lb_transaction body, void *context)
{
    lb_answer answer;
    return forward(self, (lb_call){.kind = LB_CALL_TRANSACT, .body = body, .out = context},
                   &answer);
}

static void guard_destroy(void *state)
{
    guard *self = state;
    lb_board *inner = self->inner;
    if (self->channel)
        lb_channel_close(self->channel);
    if (self->lock)
        lb_slot_lock_destroy(self->lock, &inner->setup);
    pthread_mutex_destroy(&self->mutex);
    lb_release(&inner->setup, self, sizeof *self);
    lb_destroy(inner);
}

static const struct lb_structure guard_structure = {
    .size = sizeof guard_structure,
    .name = "guard",
    .destroy = guard_destroy,
    .clear = guard_clear,
    .count = guard_count,
    .submit = guard_submit,
    .remove = guard_remove,
    .score = guard_score,
    .rank = guard_rank,
    .count_better = guard_count_better,
    .range = guard_range,
    .around = guard_around,
    .submit_many = guard_submit_many,
    .rank_many = guard_rank_many,
};

lb_status lb_share(lb_board *shared, lb_board *inner, lb_sharing sharing)
{
    guard *self = lb_allocate(&inner->setup, sizeof *self, _Alignof(guard));
    if (!self)
        return LB_NO_MEMORY;
    *self = (guard){.inner = inner, .sharing = sharing, .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (sharing == LB_CHANNEL)
        self->channel = lb_channel_open(inner);
    if (sharing == LB_CONCURRENT) {
        self->lock = lb_slot_lock_create(&inner->setup);
        self->reads_in_parallel = inner->structure->features & LB_READS_IN_PARALLEL;
    }
    if (sharing != LB_MUTEX && !self->channel && !self->lock) {
        lb_release(&inner->setup, self, sizeof *self);
        return LB_NO_MEMORY;
    }
    shared->structure = &guard_structure;
    shared->self = self;
    shared->transact = guard_transact;
    return LB_OK;
}
