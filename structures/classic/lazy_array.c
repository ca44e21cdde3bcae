/* lazy-array: a player map beside an array that is sorted only when somebody reads a range.
 *
 * A write changes one row and marks the array unsorted. A rank counts the rows ahead of the
 * player's, sorted or not.
 *
 * Invariants:
 *   1. The map leads to each player's row, and holds nobody else.
 *   2. While `is_sorted` is set, the rows are in rank order.
 *
 * Costs: a write O(1); rank O(N); a range of K entries O(N log N) after a write, then O(K). An
 * eviction scans for the new last entry, O(N). A range writes, so reads cannot run in parallel. */
#include "classic/array.h"
#include "registry.h"

static lb_status submit(void *self, uint64_t player, int64_t value, lb_mode mode, lb_change *change)
{
    size_t index;
    return lb_indexed_submit(self, player, value, mode, change, &index);
}

static lb_status remove_player(void *self, uint64_t player)
{
    size_t index;
    return lb_indexed_remove(self, player, &index);
}

static lb_status range(void *self, size_t first_rank, size_t count, lb_entry *out, size_t *written)
{
    lb_array *array = self;
    if (!array->is_sorted) {
        lb_sort_rows(&array->rows, array->setup->seed);
        lb_indexed_reindex(array);
        array->is_sorted = true;
    }
    return lb_array_range(array, first_rank, count, out, written);
}

static lb_status last(void *self, lb_entry *entry)
{
    const lb_array *array = self;
    const lb_columns *rows = &array->rows;
    size_t worst = rows->count - 1;
    lb_standing standing = lb_standing_at(rows, worst);
    for (size_t i = array->is_sorted ? 0 : worst; i-- > 0;) {
        if (rows->keys[i] >= standing.key && lb_precedes(standing, lb_standing_at(rows, i))) {
            worst = i;
            standing = lb_standing_at(rows, i);
        }
    }
    *entry = lb_array_entry(array, worst);
    return LB_OK;
}

static const char *check(void *self)
{
    const lb_array *array = self;
    if (array->is_sorted && !lb_rows_are_sorted(&array->rows))
        return "lazy-array 2: rows marked sorted are out of order";
    return lb_indexed_check(array);
}

const struct lb_structure lb_lazy_array = {
    .size = sizeof lb_lazy_array,
    .name = "lazy-array",
    .summary = "Hash plus an array that is sorted only when a range is read",
    .features = LB_HAS_EVERY_ORDER,
    .create = lb_indexed_create,
    .destroy = lb_array_destroy,
    .clear = lb_array_clear,
    .count = lb_array_count,
    .submit = submit,
    .remove = remove_player,
    .score = lb_indexed_score,
    .rank = lb_indexed_rank,
    .count_better = lb_indexed_count_better,
    .range = range,
    .last = last,
    .check = check,
};
