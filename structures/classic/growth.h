/* When the classic structures' arrays grow and shrink. */
#ifndef LB_CLASSIC_GROWTH_H
#define LB_CLASSIC_GROWTH_H

#include <stdbool.h>
#include <stddef.h>

/* The room to give an array of `count` items, whether it is full or too empty. */
static inline size_t lb_room_for(size_t count)
{
    return (count + count / 2 + 8) & ~(size_t)3;
}

static inline bool lb_is_too_empty(size_t count, size_t room)
{
    return lb_room_for(count) <= room / 2;
}

#endif
