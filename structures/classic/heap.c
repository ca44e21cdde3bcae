/* heap: a binary heap with the last entry at the root, indexed by a player map.
 *
 * A board with a capacity must find and evict its last entry, so that is the one on top. The map
 * finds any other player's row, so that an update or a removal needs no scan.
 *
 *           10              rows:  10 40 20 70 50 30
 *        40    20           the children of row i are rows 2i + 1 and 2i + 2
 *      70 50  30
 *
 * A range sorts the rows from last to first. That order is a heap too, so it needs no copy, and it
 * serves further ranges until the next write.
 *
 * Invariants:
 *   1. The map leads to each player's row, and holds nobody else.
 *   2. Every row ranks ahead of its parent.
 *   3. While `is_sorted` is set, every row ranks ahead of the one before it.
 *
 * Costs, with N the entries kept: a write O(log N); the last entry O(1); rank O(N); a range of K
 * entries O(N log N) after a write, then O(K). A range writes, so reads cannot run in parallel. */
#include "classic/array.h"
#include "registry.h"

static size_t parent_of(size_t index)
{
    return (index - 1) / 2;
}

static bool is_ahead(const lb_columns *rows, size_t index, size_t other)
{
    return lb_precedes(lb_standing_at(rows, index), lb_standing_at(rows, other));
}

/* Both sifts move a hole to where `standing` belongs, and return its place. */
static size_t sift_up(lb_array *heap, size_t hole, lb_standing standing)
{
    const lb_columns *rows = &heap->rows;
    for (; hole && lb_precedes(lb_standing_at(rows, parent_of(hole)), standing);
         hole = parent_of(hole))
        lb_indexed_put(heap, hole, lb_row_at(rows, parent_of(hole)));
    return hole;
}

static size_t sift_down(lb_array *heap, size_t hole, lb_standing standing)
{
    const lb_columns *rows = &heap->rows;
    for (size_t child; (child = 2 * hole + 1) < rows->count; hole = child) {
        if (child + 1 < rows->count)
            child += is_ahead(rows, child, child + 1);
        if (!lb_precedes(standing, lb_standing_at(rows, child)))
            break;
        lb_indexed_put(heap, hole, lb_row_at(rows, child));
    }
    return hole;
}

/* Restores (2) after one row has changed. */
static void sift(lb_array *heap, size_t index)
{
    lb_row row = lb_row_at(&heap->rows, index);
    size_t place = sift_up(heap, index, row.standing);
    if (place == index)
        place = sift_down(heap, index, row.standing);
    if (place != index)
        lb_indexed_put(heap, place, row);
}

static lb_status submit(void *self, uint64_t player, int64_t value, lb_mode mode, lb_change *change)
{
    size_t index;
    lb_status status = lb_indexed_submit(self, player, value, mode, change, &index);
    if (status == LB_OK && *change != LB_UNCHANGED)
        sift(self, index);
    return status;
}

static lb_status remove_player(void *self, uint64_t player)
{
    lb_array *heap = self;
    size_t index;
    lb_status status = lb_indexed_remove(heap, player, &index);
    if (status == LB_OK && index < heap->rows.count)
        sift(heap, index);
    return status;
}

static void reverse(const lb_columns *rows)
{
    for (size_t i = 0; i < rows->count / 2; i++)
        lb_swap_rows(rows, i, rows->count - 1 - i);
}

static void sort_last_first(lb_array *heap)
{
    reverse(&heap->rows); /* so that what is left of the previous order helps the sort */
    lb_sort_rows(&heap->rows, heap->setup->seed);
    reverse(&heap->rows);
    lb_indexed_reindex(heap);
    heap->is_sorted = true;
}

static lb_status range(void *self, size_t first_rank, size_t count, lb_entry *restrict out,
                       size_t *written)
{
    lb_array *heap = self;
    if (!heap->is_sorted)
        sort_last_first(heap);
    count = lb_clip(heap->rows.count, first_rank, count);
    for (size_t i = 0; i < count; i++)
        out[i] = lb_array_entry(heap, heap->rows.count - first_rank - i);
    *written = count;
    return LB_OK;
}

static lb_status last(void *self, lb_entry *entry)
{
    *entry = lb_array_entry(self, 0);
    return LB_OK;
}

static const char *check(void *self)
{
    const lb_array *heap = self;
    for (size_t i = 1; i < heap->rows.count; i++) {
        if (!is_ahead(&heap->rows, i, parent_of(i)))
            return "heap 2: a row ranks behind its parent";
        if (heap->is_sorted && !is_ahead(&heap->rows, i, i - 1))
            return "heap 3: rows marked sorted are out of order";
    }
    return lb_indexed_check(heap);
}

const struct lb_structure lb_heap = {
    .size = sizeof lb_heap,
    .name = "heap",
    .summary = "Top-N heap with the last entry at the root, indexed by player",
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
