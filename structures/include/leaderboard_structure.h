/* What a ranking structure implements to stand behind leaderboard.h.
 *
 * A structure holds each player once, in this order:
 *   1. by lb_sort_key() of the score, lowest key first;
 *   2. among equal scores, by setup->ties: the lower player id, or the earlier arrival at that
 *      score. A submit that leaves the score unchanged is no arrival.
 * Ranks start at 1. Methods mean what the lb_ calls of the same name mean. The board has checked
 * their arguments, and it handles capacity and threads: pointers are never NULL, and calls never
 * overlap unless LB_READS_IN_PARALLEL allows it. A method that fails must change nothing. */
#ifndef LEADERBOARD_STRUCTURE_H
#define LEADERBOARD_STRUCTURE_H

#include "leaderboard.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A board that needs a feature its structure lacks is LB_UNSUPPORTED. */
enum {
    LB_HAS_LOWEST_FIRST = 1 << 0,
    LB_HAS_TIES_EARLIEST = 1 << 1,
    LB_HAS_TIES_PLAYER = 1 << 2,
    LB_HAS_EVERY_ORDER = LB_HAS_LOWEST_FIRST | LB_HAS_TIES_EARLIEST | LB_HAS_TIES_PLAYER,
    LB_READS_IN_PARALLEL = 1 << 3 /* several threads may read at once */
};

/* Given to create(), and valid until destroy() returns: keep the pointer. */
typedef struct {
    lb_allocator allocator; /* through lb_allocate() and lb_release() */
    void *context;          /* from lb_create_with(), or NULL */
    uint64_t seed;          /* well mixed */
    int64_t key_mask;       /* through lb_sort_key() */
    size_t capacity;        /* a hint: the board inserts first and evicts afterwards */
    lb_ties ties;
    bool lowest_first;
} lb_setup;

struct lb_structure {
    size_t size; /* sizeof(struct lb_structure) */
    const char *name;
    const char *summary; /* one line */
    uint32_t features;

    /* Required. clear and remove must not fail for lack of memory. */
    lb_status (*create)(const lb_setup *setup, void **self);
    void (*destroy)(void *self);
    lb_status (*clear)(void *self);
    size_t (*count)(void *self);
    /* Find the player, then let lb_resolve() apply the mode. */
    lb_status (*submit)(void *self, uint64_t player, int64_t value, lb_mode mode,
                        lb_change *change);
    lb_status (*remove)(void *self, uint64_t player);
    lb_status (*score)(void *self, uint64_t player, int64_t *score);

    /* Optional: NULL makes the call LB_UNSUPPORTED. */
    lb_status (*rank)(void *self, uint64_t player, size_t *rank);
    lb_status (*count_better)(void *self, int64_t score, size_t *count);
    /* first_rank and count are at least 1; lb_clip() says how many entries to write. */
    lb_status (*range)(void *self, size_t first_rank, size_t count, lb_entry *out, size_t *written);

    /* Optional shortcuts: for NULL the board uses the methods above. */
    lb_status (*last)(void *self, lb_entry *entry); /* never called on an empty board */
    lb_status (*around)(void *self, uint64_t player, size_t above, size_t below, lb_entry *out,
                        size_t *written, size_t *first_rank);
    lb_status (*submit_many)(void *self, const lb_entry *entries, size_t count, lb_mode mode,
                             size_t *applied);
    lb_status (*rank_many)(void *self, const uint64_t *players, size_t count, size_t *ranks);

    /* Optional, for tests: the first broken invariant as a static string, or NULL. */
    const char *(*check)(void *self);
};

/* What a plug-in exports. */
LB_API const struct lb_structure *lb_plugin(void);

/* A built-in structure, or NULL. */
LB_API const struct lb_structure *lb_find_structure(const char *name);

/* The first invariant that the board's structure finds broken, or NULL. Takes O(N) or more. */
LB_API const char *lb_check(lb_board *board);

/* Better scores have lower keys, in either direction. Applied to a key, it gives the score back. */
static inline int64_t lb_sort_key(const lb_setup *setup, int64_t score)
{
    return score ^ setup->key_mask;
}

/* Decides a submit. `current` is the player's score, or NULL for a newcomer. On LB_OK, *change says
 * whether to insert, to move or to do nothing, and *score is the score to store. */
static inline lb_status lb_resolve(const lb_setup *setup, const int64_t *current, int64_t value,
                                   lb_mode mode, int64_t *score, lb_change *change)
{
    *score = value;
    if (!current) {
        *change = LB_INSERTED;
        return LB_OK;
    }
    if (mode == LB_ADD && __builtin_add_overflow(*current, value, score))
        return LB_OVERFLOW;
    if (mode == LB_BEST && lb_sort_key(setup, value) > lb_sort_key(setup, *current))
        *score = *current;
    *change = *score == *current ? LB_UNCHANGED : LB_UPDATED;
    return LB_OK;
}

/* How many of `count` entries from `first_rank` on exist among `players`. */
static inline size_t lb_clip(size_t players, size_t first_rank, size_t count)
{
    size_t available = first_rank > players ? 0 : players - first_rank + 1;
    return count < available ? count : available;
}

/* The range that around() wants for a player at `rank`: its length, not yet clipped at the end. */
static inline size_t lb_window(size_t rank, size_t above, size_t below, size_t *first_rank)
{
    *first_rank = rank > above ? rank - above : 1;
    size_t through_player = rank - *first_rank + 1;
    return below > SIZE_MAX - through_player ? SIZE_MAX : through_player + below;
}

static inline void *lb_allocate(const lb_setup *setup, size_t size, size_t alignment)
{
    return setup->allocator.allocate(setup->allocator.context, size, alignment);
}

/* `size` is the one given to lb_allocate(). NULL is ignored. */
static inline void lb_release(const lb_setup *setup, void *memory, size_t size)
{
    if (memory)
        setup->allocator.release(setup->allocator.context, memory, size);
}

#ifdef __cplusplus
}
#endif

#endif
