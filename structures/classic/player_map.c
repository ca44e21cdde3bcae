#include "classic/player_map.h"

#include <string.h>

enum { LEAST_ROOM = 8 };

static bool is_overfull(size_t count, size_t room)
{
    return count > room / 4 * 3;
}

/* A slot is a few words, too few to be worth a call of memcpy with a variable size. */
static void copy_slot(const lb_player_map *map, lb_slot *to, const lb_slot *from)
{
    *to = *from;
    if (map->slot_size > sizeof *to)
        memcpy(to + 1, from + 1, map->slot_size - sizeof *to);
}

static bool resize(lb_player_map *map, size_t room)
{
    lb_player_map resized = *map;
    resized.room = room;
    resized.slots = lb_allocate(map->setup, room * map->slot_size, _Alignof(lb_slot));
    if (!resized.slots)
        return false;
    memset(resized.slots, 0, room * map->slot_size);
    for (size_t i = 0; i < map->room; i++) {
        const lb_slot *slot = lb_map_slot(map, i);
        if (slot->number)
            copy_slot(map, lb_map_probe(&resized, slot->player), slot);
    }
    lb_map_clear(map);
    *map = resized;
    return true;
}

bool lb_map_reserve(lb_player_map *map)
{
    return !is_overfull(map->count + 1, map->room) ||
           resize(map, map->room ? 2 * map->room : LEAST_ROOM);
}

void lb_map_remove(lb_player_map *map, lb_slot *slot)
{
    /* Each later player of the run moves back into the gap, unless that passes its home (1). */
    size_t gap = (size_t)((char *)slot - map->slots) / map->slot_size;
    for (size_t index = gap + 1; (slot = lb_map_slot(map, index))->number; index++) {
        size_t from_home = (index - lb_map_home(map, slot->player)) & (map->room - 1);
        if (from_home >= index - gap) {
            copy_slot(map, lb_map_slot(map, gap), slot);
            gap = index;
        }
    }
    lb_map_slot(map, gap)->number = 0;
    map->count--;

    /* Without the memory for a smaller table, the larger one serves. */
    if (map->room > LEAST_ROOM && map->count < map->room / 8)
        resize(map, map->room / 2);
}

void lb_map_clear(lb_player_map *map)
{
    lb_release(map->setup, map->slots, map->room * map->slot_size);
    *map = lb_map_empty(map->setup, map->slot_size);
}

const char *lb_map_check(const lb_player_map *map)
{
    size_t used = 0;
    for (size_t i = 0; i < map->room; i++)
        used += lb_map_slot(map, i)->number != 0;
    if (used != map->count || is_overfull(used, map->room))
        return "player map 2: the count is wrong or too high";
    for (size_t i = 0; i < map->room; i++) {
        const lb_slot *slot = lb_map_slot(map, i);
        if (slot->number && lb_map_probe(map, slot->player) != slot)
            return "player map 1: a probe does not reach a player";
    }
    return NULL;
}
