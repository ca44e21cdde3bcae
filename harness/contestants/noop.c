#include "harness/contestants/noop.h"

static lb_status noop_create(const lb_setup *setup, void **self)
{
    (void)setup;
    *self = NULL;
    return LB_OK;
}

static void noop_destroy(void *self)
{
    (void)self;
}

static lb_status noop_clear(void *self)
{
    (void)self;
    return LB_OK;
}

static size_t noop_count(void *self)
{
    (void)self;
    return 0;
}

static lb_status noop_submit(void *self, uint64_t player, int64_t value, lb_mode mode,
                             lb_change *change)
{
    (void)self, (void)player, (void)value, (void)mode;
    *change = LB_UPDATED;
    return LB_OK;
}

static lb_status noop_remove(void *self, uint64_t player)
{
    (void)self, (void)player;
    return LB_OK;
}

static lb_status noop_score(void *self, uint64_t player, int64_t *score)
{
    (void)self, (void)player;
    *score = 0;
    return LB_OK;
}

static lb_status noop_rank(void *self, uint64_t player, size_t *rank)
{
    (void)self, (void)player;
    *rank = 1;
    return LB_OK;
}

static lb_status noop_count_better(void *self, int64_t score, size_t *count)
{
    (void)self, (void)score;
    *count = 0;
    return LB_OK;
}

/* One entry, so that the cost of checking a range is paid here too. */
static lb_status noop_range(void *self, size_t first_rank, size_t count, lb_entry *out,
                            size_t *written)
{
    (void)self, (void)first_rank, (void)count;
    out[0] = (lb_entry){0};
    *written = 1;
    return LB_OK;
}

static lb_status noop_around(void *self, uint64_t player, size_t above, size_t below, lb_entry *out,
                             size_t *written, size_t *first_rank)
{
    (void)player, (void)above, (void)below;
    *first_rank = 1;
    return noop_range(self, 1, 1, out, written);
}

const struct lb_structure noop_structure = {
    .size = sizeof(struct lb_structure),
    .name = "noop",
    .summary = "Stores nothing: the harness's own cost",
    .features = LB_HAS_EVERY_ORDER | LB_READS_IN_PARALLEL,
    .create = noop_create,
    .destroy = noop_destroy,
    .clear = noop_clear,
    .count = noop_count,
    .submit = noop_submit,
    .remove = noop_remove,
    .score = noop_score,
    .rank = noop_rank,
    .count_better = noop_count_better,
    .range = noop_range,
    .around = noop_around,
};
