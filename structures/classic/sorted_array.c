/* sorted-array: a player map beside an array that every write keeps in rank order.
 *
 * A write slides only the rows between the player's old place and its new one:
 *
 *     a P b c d e   ->   a b c d P e
 *
 * Invariants:
 *   1. The map holds the score and the arrival of each row's player, and nobody else.
 *   2. The rows are in rank order.
 *
 * Costs: a write O(N), at the speed of memmove; rank O(log N); a range of K entries O(K). */
#include "classic/array.h"
#include "registry.h"

/* Bisection stops at this many rows, which a few vector comparisons count faster. */
enum { WINDOW = 16 };

static lb_scored_slot *find(const lb_array *array, uint64_t player)
{
    return (lb_scored_slot *)lb_map_find(&array->map, player);
}

static lb_standing standing_in(const lb_array *array, const lb_scored_slot *found)
{
    return lb_standing_of(array->setup, found->slot.player, found->score, found->slot.number);
}

/* How many rows precede `standing`. */
static size_t search(const lb_columns *rows, lb_standing standing)
{
    if (rows->count <= WINDOW)
        return lb_count_preceding(rows, 0, rows->count, standing);
    size_t first = 0;
    for (size_t count = rows->count; count > WINDOW; count -= count / 2) {
        size_t half = count / 2;
        __builtin_prefetch(&rows->keys[first + half / 2]);
        __builtin_prefetch(&rows->keys[first + half + half / 2]);
        int64_t key = rows->keys[first + half];
        bool precedes = key < standing.key;
        if (__builtin_expect(key == standing.key, 0))
            precedes = rows->ties[first + half] < standing.tie;
        first += half & -(size_t)precedes;
    }
    if (first > rows->count - WINDOW)
        first = rows->count - WINDOW;
    return first + lb_count_preceding(rows, first, WINDOW, standing);
}

static lb_status create(const lb_setup *setup, void **self)
{
    return lb_array_create(setup, sizeof(lb_scored_slot), self);
}

static lb_status submit(void *self, uint64_t player, int64_t value, lb_mode mode, lb_change *change)
{
    lb_array *array = self;
    lb_columns *rows = &array->rows;
    lb_scored_slot *found = find(array, player);
    int64_t score;
    lb_status status =
        lb_resolve(array->setup, found ? &found->score : NULL, value, mode, &score, change);
    if (status != LB_OK || *change == LB_UNCHANGED)
        return status;
    if (!found && !lb_array_reserve(array))
        return LB_NO_MEMORY;

    lb_standing standing = lb_standing_of(array->setup, player, score, ++array->arrivals);
    size_t to = search(rows, standing);
    size_t from = found ? search(rows, standing_in(array, found)) : rows->count++;
    if (to > from) {
        to--;
        lb_move_rows(rows, from, from + 1, to - from);
    } else {
        lb_move_rows(rows, to + 1, to, from - to);
    }
    lb_put_row(rows, to, (lb_row){standing, player});

    if (!found)
        found = (lb_scored_slot *)lb_map_add(&array->map, player);
    found->slot.number = array->arrivals;
    found->score = score;
    return LB_OK;
}

static lb_status remove_player(void *self, uint64_t player)
{
    lb_array *array = self;
    lb_scored_slot *found = find(array, player);
    if (!found)
        return LB_NOT_FOUND;
    size_t index = search(&array->rows, standing_in(array, found));
    lb_move_rows(&array->rows, index, index + 1, array->rows.count - index - 1);
    lb_columns_pop(&array->rows, array->setup);
    lb_map_remove(&array->map, &found->slot);
    return LB_OK;
}

static lb_status score_of(void *self, uint64_t player, int64_t *score)
{
    const lb_scored_slot *found = find(self, player);
    if (!found)
        return LB_NOT_FOUND;
    *score = found->score;
    return LB_OK;
}

static lb_status rank_of(void *self, uint64_t player, size_t *rank)
{
    const lb_array *array = self;
    const lb_scored_slot *found = find(array, player);
    if (!found)
        return LB_NOT_FOUND;
    *rank = 1 + search(&array->rows, standing_in(array, found));
    return LB_OK;
}

static lb_status count_better(void *self, int64_t score, size_t *count)
{
    const lb_array *array = self;
    *count = search(&array->rows, lb_first_standing_at(array->setup, score));
    return LB_OK;
}

static const char *check(void *self)
{
    const lb_array *array = self;
    const lb_columns *rows = &array->rows;
    const char *broken = lb_array_check(array);
    if (broken)
        return broken;
    if (!lb_rows_are_sorted(rows))
        return "sorted-array 2: the rows are out of order";
    for (size_t i = 0; i < rows->count; i++) {
        const lb_scored_slot *found = find(array, rows->players[i]);
        if (!found || standing_in(array, found).key != rows->keys[i] ||
            standing_in(array, found).tie != rows->ties[i])
            return "sorted-array 1: the map disagrees with a row";
    }
    return NULL;
}

const struct lb_structure lb_sorted_array = {
    .size = sizeof lb_sorted_array,
    .name = "sorted-array",
    .summary = "Hash plus an array kept sorted on every write",
    .features = LB_HAS_EVERY_ORDER | LB_READS_IN_PARALLEL,
    .create = create,
    .destroy = lb_array_destroy,
    .clear = lb_array_clear,
    .count = lb_array_count,
    .submit = submit,
    .remove = remove_player,
    .score = score_of,
    .rank = rank_of,
    .count_better = count_better,
    .range = lb_array_range,
    .check = check,
};
