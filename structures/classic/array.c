#include "classic/array.h"

lb_status lb_array_create(const lb_setup *setup, size_t slot_size, void **self)
{
    lb_array *array = lb_allocate(setup, sizeof *array, _Alignof(lb_array));
    if (!array)
        return LB_NO_MEMORY;
    *array = (lb_array){.setup = setup, .map = lb_map_empty(setup, slot_size)};
    *self = array;
    return LB_OK;
}

void lb_array_destroy(void *self)
{
    lb_array *array = self;
    lb_array_clear(array);
    lb_release(array->setup, array, sizeof *array);
}

lb_status lb_array_clear(void *self)
{
    lb_array *array = self;
    lb_map_clear(&array->map);
    lb_columns_clear(&array->rows, array->setup);
    return LB_OK;
}

size_t lb_array_count(void *self)
{
    const lb_array *array = self;
    return array->rows.count;
}

lb_status lb_array_range(void *self, size_t first_rank, size_t count, lb_entry *restrict out,
                         size_t *written)
{
    const lb_array *array = self;
    count = lb_clip(array->rows.count, first_rank, count);
    for (size_t i = 0; i < count; i++)
        out[i] = lb_array_entry(array, first_rank - 1 + i);
    *written = count;
    return LB_OK;
}

bool lb_array_reserve(lb_array *array)
{
    return lb_map_reserve(&array->map) && lb_columns_reserve(&array->rows, array->setup);
}

const char *lb_array_check(const lb_array *array)
{
    if (array->map.count != array->rows.count)
        return "array: the map and the rows hold different numbers of players";
    return lb_map_check(&array->map);
}

lb_status lb_indexed_create(const lb_setup *setup, void **self)
{
    return lb_array_create(setup, sizeof(lb_slot), self);
}

lb_status lb_indexed_submit(lb_array *array, uint64_t player, int64_t value, lb_mode mode,
                            lb_change *change, size_t *index)
{
    lb_slot *slot = lb_map_find(&array->map, player);
    int64_t current = slot ? lb_array_entry(array, lb_indexed_row(slot)).score : 0;
    int64_t score;
    lb_status status =
        lb_resolve(array->setup, slot ? &current : NULL, value, mode, &score, change);
    if (status != LB_OK || *change == LB_UNCHANGED)
        return status;
    if (!slot) {
        if (!lb_array_reserve(array))
            return LB_NO_MEMORY;
        slot = lb_map_add(&array->map, player);
        slot->number = ++array->rows.count;
    }
    *index = lb_indexed_row(slot);
    lb_standing standing = lb_standing_of(array->setup, player, score, ++array->arrivals);
    lb_put_row(&array->rows, *index, (lb_row){standing, player});
    array->is_sorted = false;
    return LB_OK;
}

lb_status lb_indexed_remove(lb_array *array, uint64_t player, size_t *index)
{
    lb_slot *slot = lb_map_find(&array->map, player);
    if (!slot)
        return LB_NOT_FOUND;
    *index = lb_indexed_row(slot);
    size_t final = array->rows.count - 1;
    if (*index != final) {
        lb_indexed_put(array, *index, lb_row_at(&array->rows, final));
        array->is_sorted = false;
    }
    lb_map_remove(&array->map, slot);
    lb_columns_pop(&array->rows, array->setup);
    return LB_OK;
}

lb_status lb_indexed_score(void *self, uint64_t player, int64_t *score)
{
    const lb_array *array = self;
    const lb_slot *slot = lb_map_find(&array->map, player);
    if (!slot)
        return LB_NOT_FOUND;
    *score = lb_array_entry(array, lb_indexed_row(slot)).score;
    return LB_OK;
}

lb_status lb_indexed_rank(void *self, uint64_t player, size_t *rank)
{
    const lb_array *array = self;
    const lb_slot *slot = lb_map_find(&array->map, player);
    if (!slot)
        return LB_NOT_FOUND;
    const lb_columns *rows = &array->rows;
    *rank =
        1 + lb_count_preceding(rows, 0, rows->count, lb_standing_at(rows, lb_indexed_row(slot)));
    return LB_OK;
}

lb_status lb_indexed_count_better(void *self, int64_t score, size_t *count)
{
    const lb_array *array = self;
    *count = lb_count_preceding(&array->rows, 0, array->rows.count,
                                lb_first_standing_at(array->setup, score));
    return LB_OK;
}

void lb_indexed_reindex(lb_array *array)
{
    const lb_player_map map = array->map; /* a copy, which stores to the slots cannot alias */
    for (size_t i = 0; i < map.count; i++)
        lb_map_probe(&map, array->rows.players[i])->number = i + 1;
}

const char *lb_indexed_check(const lb_array *array)
{
    const char *broken = lb_array_check(array);
    for (size_t i = 0; !broken && i < array->rows.count; i++) {
        const lb_slot *slot = lb_map_find(&array->map, array->rows.players[i]);
        if (!slot || lb_indexed_row(slot) != i)
            broken = "array 1: the map does not lead to a player's row";
    }
    return broken;
}
