/* libleaderboard: ranked boards of players and scores.
 *
 * Every uint64_t is a valid player and every int64_t a valid score. Ranks start at 1 and are
 * unique. A call that fails leaves the board as it was, except that a batch keeps what it applied.
 * The library never prints, exits or aborts. Enums only grow at the end. */
#ifndef LEADERBOARD_H
#define LEADERBOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define LB_API __attribute__((visibility("default")))
#else
#define LB_API
#endif

typedef struct lb_board lb_board;
struct lb_structure; /* in leaderboard_structure.h */

typedef struct {
    uint64_t player;
    int64_t score;
} lb_entry;

typedef enum {
    LB_OK,
    LB_NOT_FOUND,
    LB_OVERFLOW,
    LB_NO_MEMORY,
    LB_UNSUPPORTED,
    LB_INVALID,
    LB_IO /* only from a structure behind a connection */
} lb_status;

typedef enum {
    LB_SET,  /* replace the score */
    LB_BEST, /* keep the better score, by the board's direction */
    LB_ADD   /* add to the score; a newcomer starts at 0; LB_OVERFLOW rather than wrap */
} lb_mode;

typedef enum { LB_INSERTED, LB_UPDATED, LB_UNCHANGED, LB_TURNED_AWAY } lb_change;

/* Who stands first among equal scores, in either direction. */
typedef enum {
    LB_TIES_EARLIEST, /* whoever reached the score first */
    LB_TIES_PLAYER    /* the lower player id */
} lb_ties;

/* On a shared board every call, a batch included, is atomic. */
typedef enum {
    LB_UNSHARED,  /* one thread at a time, for reads too */
    LB_MUTEX,     /* one lock */
    LB_CHANNEL,   /* one thread owns the board and serves a queue of calls */
    LB_CONCURRENT /* readers run side by side; the recommended way to share */
} lb_sharing;

typedef struct {
    void *(*allocate)(void *context, size_t size, size_t alignment); /* NULL: out of memory */
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} lb_allocator;

/* All zero, or a NULL pointer, is the recommended board. Copied at creation, allocator included. */
typedef struct {
    const char *structure; /* NULL: "btree" */
    bool lowest_first;
    lb_ties ties;
    size_t capacity; /* 0: keeps everyone */
    lb_sharing sharing;
    const lb_allocator *allocator; /* NULL: the C library's; otherwise every byte comes from it */
    uint64_t seed;        /* hashing and skiplist levels, never the order; 0: the library picks */
    uint64_t reserved[8]; /* anything but zero is LB_INVALID */
} lb_options;

/* Boards */

LB_API lb_status lb_create(const lb_options *options, lb_board **board);
/* As lb_create, over your own structure, which must outlive the board and is handed `context`. */
LB_API lb_status lb_create_with(const struct lb_structure *structure, void *context,
                                const lb_options *options, lb_board **board);
LB_API void lb_destroy(lb_board *board);
LB_API lb_status lb_clear(lb_board *board);
LB_API size_t lb_size(lb_board *board);

/* Writes. Removing and clearing never run out of memory. */

/* A submit that leaves the score as it was keeps the player's place. A full board admits a
 * newcomer only ahead of its last entry, which it evicts and forgets. `change` may be NULL. */
LB_API lb_status lb_submit(lb_board *board, uint64_t player, int64_t value, lb_mode mode,
                           lb_change *change);
LB_API lb_status lb_remove(lb_board *board, uint64_t player);

/* `listener` hears of each eviction, inside the submit that caused it, and must not call the
 * board. NULL stops it. */
typedef void (*lb_eviction_listener)(lb_entry evicted, void *context);
LB_API lb_status lb_on_eviction(lb_board *board, lb_eviction_listener listener, void *context);

/* Reads */

LB_API lb_status lb_score(lb_board *board, uint64_t player, int64_t *score);
LB_API lb_status lb_rank(lb_board *board, uint64_t player, size_t *rank);
/* Players with a strictly better score. The shared rank (1, 2, 2, 4) is one more than this. */
LB_API lb_status lb_count_better(lb_board *board, int64_t score, size_t *count);
/* Up to `count` entries from `first_rank` on: none past the end, LB_INVALID for rank 0. */
LB_API lb_status lb_range(lb_board *board, size_t first_rank, size_t count, lb_entry *out,
                          size_t *written);
/* The player and its neighbours, clipped at the ends. `out` has room for above + 1 + below.
 * `first_rank`, which may be NULL, is the rank of out[0]. */
LB_API lb_status lb_around(lb_board *board, uint64_t player, size_t above, size_t below,
                           lb_entry *out, size_t *written, size_t *first_rank);

/* Batches give the result of their calls made one by one, and are faster on large boards. */

/* Stops at the first error. `applied`, which may be NULL, says how far it got. */
LB_API lb_status lb_submit_many(lb_board *board, const lb_entry *entries, size_t count,
                                lb_mode mode, size_t *applied);
/* An absent player has rank 0. */
LB_API lb_status lb_rank_many(lb_board *board, const uint64_t *players, size_t count,
                              size_t *ranks);

/* Runs `body` alone on the board, which it must reach only through `view`, and returns its status.
 * Nothing is rolled back. */
LB_API lb_status lb_transact(lb_board *board, lb_status (*body)(lb_board *view, void *context),
                             void *context);

/* Scores that are not integers. Both kinds keep their order, but their sums mean nothing: use
 * LB_SET or LB_BEST. */

/* NaN is LB_INVALID, and -0.0 becomes 0. Every other double comes back exactly. */
LB_API lb_status lb_score_from_double(double value, int64_t *score);
LB_API double lb_score_to_double(int64_t score);

/* One of several sort keys. Its values run from 0 to 2^bits - 1. */
typedef struct {
    unsigned bits;     /* at least 1, and at most 64 over all keys */
    bool lowest_first; /* on a highest-first board; a lowest-first board reverses every key */
} lb_key;

/* The first key decides, and each later one breaks the ties left. A value too large for its key
 * is LB_OVERFLOW. Keys of 53 bits or fewer in all give a score that a double holds exactly. */
LB_API lb_status lb_pack(const lb_key *keys, size_t count, const uint64_t *values, int64_t *score);
/* A score that these keys cannot give is LB_OVERFLOW. */
LB_API lb_status lb_unpack(const lb_key *keys, size_t count, int64_t score, uint64_t *values);

/* String ids: a two-way table between names, such as UUIDs, and players. One table can serve many
 * boards. A name is any bytes, up to LB_LONGEST_NAME of them; a longer one is LB_OVERFLOW.
 *
 * Players are numbered 1, 2, 3 and so on until a name is removed. A removed name's player is never
 * given out again, so one left on a board cannot pass for somebody else.
 *
 * Calls that take a const table may overlap one another; any other call needs the table alone. */

typedef struct lb_names lb_names;
enum { LB_LONGEST_NAME = 65535 };

typedef struct {
    const void *bytes;
    size_t length;
} lb_name;

/* `allocator` and `seed` are as in lb_options. */
LB_API lb_status lb_names_create(const lb_allocator *allocator, uint64_t seed, lb_names **names);
LB_API void lb_names_destroy(lb_names *names);
LB_API size_t lb_names_size(const lb_names *names);
/* The name's player, who is new if the name is. At most 2^32 - 1 names, then LB_OVERFLOW. */
LB_API lb_status lb_names_add(lb_names *names, const void *name, size_t length, uint64_t *player);
/* The same for each name in turn, and faster on a large table. After an error some may be added. */
LB_API lb_status lb_names_add_many(lb_names *names, const lb_name *batch, size_t count,
                                   uint64_t *players);
LB_API lb_status lb_names_find(const lb_names *names, const void *name, size_t length,
                               uint64_t *player);
/* The name is followed by a NUL, and stays where it is until removed. `length` may be NULL. */
LB_API lb_status lb_names_get(const lb_names *names, uint64_t player, const char **name,
                              size_t *length);
/* Never runs out of memory. */
LB_API lb_status lb_names_remove(lb_names *names, uint64_t player);

/* About the library */

LB_API const char *lb_status_text(lb_status status);
/* The built-in structures' names, the default first; NULL past the last. */
LB_API const char *lb_structure_name(size_t index);
/* "avx2" or "portable". LEADERBOARD_PORTABLE=1 in the environment forces the second. */
LB_API const char *lb_code_path(void);

#ifdef __cplusplus
}
#endif

#endif
