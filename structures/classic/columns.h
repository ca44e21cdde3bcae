/* Entries in parallel arrays, so that a scan reads only keys and ties, a vector at a time. */
#ifndef LB_CLASSIC_COLUMNS_H
#define LB_CLASSIC_COLUMNS_H

#include "classic/standing.h"

typedef struct {
    lb_standing standing;
    uint64_t player;
} lb_row;

typedef struct {
    int64_t *keys; /* the start of the one allocation */
    uint64_t *ties;
    uint64_t *players; /* the same array as `ties` when ties go by player */
    size_t count;
    size_t room;
    bool use_avx2;
} lb_columns;

static inline lb_standing lb_standing_at(const lb_columns *columns, size_t index)
{
    return (lb_standing){columns->keys[index], columns->ties[index]};
}

static inline lb_row lb_row_at(const lb_columns *columns, size_t index)
{
    return (lb_row){lb_standing_at(columns, index), columns->players[index]};
}

static inline void lb_put_row(const lb_columns *columns, size_t index, lb_row row)
{
    columns->keys[index] = row.standing.key;
    columns->ties[index] = row.standing.tie;
    columns->players[index] = row.player;
}

static inline void lb_swap_rows(const lb_columns *columns, size_t a, size_t b)
{
    lb_row row = lb_row_at(columns, a);
    lb_put_row(columns, a, lb_row_at(columns, b));
    lb_put_row(columns, b, row);
}

/* Makes room for one more row. False: out of memory. */
bool lb_columns_reserve(lb_columns *columns, const lb_setup *setup);
/* Drops the final row, and gives memory back when it can. */
void lb_columns_pop(lb_columns *columns, const lb_setup *setup);
/* Releases all their memory. */
void lb_columns_clear(lb_columns *columns, const lb_setup *setup);

/* Moves `count` rows, which may overlap their destination. */
void lb_move_rows(const lb_columns *columns, size_t to, size_t from, size_t count);
/* How many of the `count` rows from `first` on precede `standing`. */
size_t lb_count_preceding(const lb_columns *columns, size_t first, size_t count,
                          lb_standing standing);
/* Best first, in place, in O(N log N) expected time for anyone who does not know `seed`. */
void lb_sort_rows(const lb_columns *columns, uint64_t seed);
bool lb_rows_are_sorted(const lb_columns *columns);

#endif
