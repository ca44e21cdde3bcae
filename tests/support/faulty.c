#include "tests/support/faulty.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGE_BOARD = 5000 };

static const struct lb_structure *sound;
static const char *chosen_fault;
static const lb_setup *latest_setup;

static bool has(const char *fault)
{
    return strcmp(chosen_fault, fault) == 0;
}

static lb_status create(const lb_setup *setup, void **self)
{
    static lb_setup changed;
    latest_setup = setup;
    if (has("ignores-tie-rule")) {
        changed = *setup;
        changed.ties = LB_TIES_PLAYER;
        setup = &changed;
    }
    return sound->create(setup, self);
}

static lb_status clear(void *self)
{
    if (has("leaks"))
        lb_allocate(latest_setup, 24, 8);
    if (has("releases-wrong-size"))
        lb_release(latest_setup, lb_allocate(latest_setup, 24, 8), 16);
    return has("clear-keeps-players") ? LB_OK : sound->clear(self);
}

static bool has_memory(void)
{
    void *scratch = lb_allocate(latest_setup, 8, 8);
    lb_release(latest_setup, scratch, 8);
    return scratch;
}

static lb_status submit(void *self, uint64_t player, int64_t value, lb_mode mode, lb_change *change)
{
    if (has("shortens-scores"))
        value = (int32_t)value;
    if (has("shortens-ids"))
        player = (uint32_t)player;
    lb_status status = sound->submit(self, player, value, mode, change);
    if (has("requeues-unchanged") && status == LB_OK && *change == LB_UNCHANGED && mode == LB_SET) {
        sound->submit(self, player, ~value, mode, &(lb_change){0});
        return sound->submit(self, player, value, mode, &(lb_change){0});
    }
    return has("changes-then-fails") && !has_memory() ? LB_NO_MEMORY : status;
}

static lb_status submit_past_errors(void *self, const lb_entry *entries, size_t count, lb_mode mode,
                                    size_t *applied)
{
    for (*applied = 0; *applied < count; ++*applied) {
        lb_entry next = entries[*applied];
        if (sound->submit(self, next.player, next.score, mode, &(lb_change){0}) == LB_NO_MEMORY)
            return LB_NO_MEMORY;
    }
    return LB_OK;
}

static lb_status remove_player(void *self, uint64_t player)
{
    if (has("remove-needs-memory") && !has_memory())
        return LB_NO_MEMORY;
    if (has("crashes") && sound->count(self) == 2)
        raise(SIGSEGV);
    if (has("exits"))
        _exit(0);
    if (has("hangs"))
        pause();
    return sound->remove(self, player);
}

static lb_status rank(void *self, uint64_t player, size_t *result)
{
    lb_status status = sound->rank(self, player, result);
    bool is_off =
        has("off-by-one") || (has("wrong-when-large") && sound->count(self) > LARGE_BOARD);
    if (status == LB_OK && is_off)
        --*result;
    return status;
}

static lb_status range(void *self, size_t first_rank, size_t count, lb_entry *out, size_t *written)
{
    lb_status status = sound->range(self, first_rank, count, out, written);
    if (has("writes-past-end") && *written < count)
        out[*written] = (lb_entry){0};
    return status;
}

static const char *check(void *self)
{
    return has("breaks-invariant") && sound->count(self) > 1 ? "two is a crowd" : NULL;
}

const struct lb_structure *faulty_structure(const char *fault)
{
    static struct lb_structure faulty;
    chosen_fault = fault;
    sound = lb_find_structure("rbtree");
    faulty = *sound;
    faulty.name = has("taken-name") ? "rbtree" : "faulty";
    faulty.size = has("small-vtable") ? 16 : sizeof faulty;
    faulty.create = create;
    faulty.clear = clear;
    faulty.submit = submit;
    faulty.remove = has("no-remove") ? NULL : remove_player;
    faulty.rank = rank;
    faulty.range = range;
    faulty.check = check;
    faulty.around = NULL;
    faulty.rank_many = NULL;
    faulty.submit_many = has("batch-skips-errors") ? submit_past_errors : NULL;
    if (has("crashes-at-load"))
        raise(SIGSEGV);
    return &faulty;
}
