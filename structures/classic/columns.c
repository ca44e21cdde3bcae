#include "classic/columns.h"

#include "classic/growth.h"
#include "platform.h"

#include <string.h>

enum { VECTOR_BYTES = 32 };

static size_t column_count(const lb_setup *setup)
{
    return setup->ties == LB_TIES_PLAYER ? 2 : 3;
}

static size_t bytes_for(const lb_setup *setup, size_t room)
{
    return room * column_count(setup) * sizeof(uint64_t);
}

static void copy_rows(const lb_columns *to, size_t to_index, const lb_columns *from,
                      size_t from_index, size_t count)
{
    size_t bytes = count * sizeof(uint64_t);
    memmove(to->keys + to_index, from->keys + from_index, bytes);
    memmove(to->ties + to_index, from->ties + from_index, bytes);
    if (to->players != to->ties)
        memmove(to->players + to_index, from->players + from_index, bytes);
}

static bool resize(lb_columns *columns, const lb_setup *setup)
{
    size_t room = lb_room_for(columns->count);
    uint64_t *words = lb_allocate(setup, bytes_for(setup, room), VECTOR_BYTES);
    if (!words)
        return false;
    lb_columns resized = {
        .keys = (int64_t *)words,
        .ties = words + room,
        .players = words + room * (column_count(setup) - 1),
        .count = columns->count,
        .room = room,
        .use_avx2 = lb_use_avx2(),
    };
    if (columns->count)
        copy_rows(&resized, 0, columns, 0, columns->count);
    lb_columns_clear(columns, setup);
    *columns = resized;
    return true;
}

bool lb_columns_reserve(lb_columns *columns, const lb_setup *setup)
{
    return columns->count < columns->room || resize(columns, setup);
}

void lb_columns_pop(lb_columns *columns, const lb_setup *setup)
{
    if (lb_is_too_empty(--columns->count, columns->room))
        resize(columns, setup);
}

void lb_columns_clear(lb_columns *columns, const lb_setup *setup)
{
    lb_release(setup, columns->keys, bytes_for(setup, columns->room));
    *columns = (lb_columns){0};
}

void lb_move_rows(const lb_columns *columns, size_t to, size_t from, size_t count)
{
    if (count)
        copy_rows(columns, to, columns, from, count);
}

/* Written for the compiler to vectorise, once for each instruction set. */
__attribute__((always_inline)) static inline size_t
count_rows(const lb_columns *columns, size_t first, size_t count, lb_standing standing)
{
    size_t preceding = 0;
    for (size_t i = 0; i < count; i++)
        preceding += lb_precedes(lb_standing_at(columns, first + i), standing);
    return preceding;
}

#if LB_HAVE_AVX2
__attribute__((target(LB_AVX2_TARGET))) static size_t
count_rows_avx2(const lb_columns *columns, size_t first, size_t count, lb_standing standing)
{
    return count_rows(columns, first, count, standing);
}
#endif

size_t lb_count_preceding(const lb_columns *columns, size_t first, size_t count,
                          lb_standing standing)
{
#if LB_HAVE_AVX2
    if (columns->use_avx2)
        return count_rows_avx2(columns, first, count, standing);
#endif
    return count_rows(columns, first, count, standing);
}

bool lb_rows_are_sorted(const lb_columns *columns)
{
    for (size_t i = 1; i < columns->count; i++)
        if (!lb_precedes(lb_standing_at(columns, i - 1), lb_standing_at(columns, i)))
            return false;
    return true;
}
