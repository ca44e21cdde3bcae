/* What sorted-array, lazy-array and heap share: columns of entries beside a player map. */
#ifndef LB_CLASSIC_ARRAY_H
#define LB_CLASSIC_ARRAY_H

#include "classic/columns.h"
#include "classic/player_map.h"

typedef struct {
    const lb_setup *setup;
    lb_player_map map;
    lb_columns rows;
    uint64_t arrivals;
    bool is_sorted; /* lazy-array and heap: a range has sorted the rows, and no write followed */
} lb_array;

/* A slot of sorted-array, whose rows move too often to be indexed. */
typedef struct {
    lb_slot slot; /* its number is the player's arrival */
    int64_t score;
} lb_scored_slot;

lb_status lb_array_create(const lb_setup *setup, size_t slot_size, void **self);
void lb_array_destroy(void *self);
lb_status lb_array_clear(void *self);
size_t lb_array_count(void *self);
/* The range of rows that are in rank order. */
lb_status lb_array_range(void *self, size_t first_rank, size_t count, lb_entry *out,
                         size_t *written);
/* Makes room for one more player. False: out of memory. */
bool lb_array_reserve(lb_array *array);
const char *lb_array_check(const lb_array *array);

static inline lb_entry lb_array_entry(const lb_array *array, size_t index)
{
    return (lb_entry){array->rows.players[index],
                      lb_sort_key(array->setup, array->rows.keys[index])};
}

/* The rest is for indexed arrays, lazy-array and heap, where a slot holds its row's index plus 1.
 */

static inline size_t lb_indexed_row(const lb_slot *slot)
{
    return (size_t)slot->number - 1;
}

/* Stores the row of a player who is in the map, and points its slot there. */
static inline void lb_indexed_put(lb_array *array, size_t index, lb_row row)
{
    lb_put_row(&array->rows, index, row);
    lb_map_probe(&array->map, row.player)->number = index + 1;
}

lb_status lb_indexed_create(const lb_setup *setup, void **self);
/* Writes the player's row where it is, or at the end, and says which that is. */
lb_status lb_indexed_submit(lb_array *array, uint64_t player, int64_t value, lb_mode mode,
                            lb_change *change, size_t *index);
/* Fills the player's row with the final one, and says which that is. */
lb_status lb_indexed_remove(lb_array *array, uint64_t player, size_t *index);
lb_status lb_indexed_score(void *self, uint64_t player, int64_t *score);
lb_status lb_indexed_rank(void *self, uint64_t player, size_t *rank);
lb_status lb_indexed_count_better(void *self, int64_t score, size_t *count);
/* Points every slot at its row again, after a sort. */
void lb_indexed_reindex(lb_array *array);
const char *lb_indexed_check(const lb_array *array);

#endif
