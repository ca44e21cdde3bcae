/* The player map of the classic structures: a hash table with open addressing and linear probing.
 *
 * Invariants:
 *   1. No vacant slot lies between a player's home slot and its actual one. Removal closes the gap
 *      instead of leaving a tombstone, so churn never slows the table.
 *   2. `count` slots are in use, and at most three quarters of all.
 *
 * Costs: O(1) expected, amortised over resizing. The hash is seeded, so that players cannot pick
 * ids that collide. */
#ifndef LB_CLASSIC_PLAYER_MAP_H
#define LB_CLASSIC_PLAYER_MAP_H

#include "leaderboard_structure.h"
#include "platform.h"

/* A structure that keeps more for each player starts a wider slot with this. Adding or removing
 * a player may move every slot. */
typedef struct {
    uint64_t player;
    union { /* zero marks a vacant slot, which leaves every player id usable */
        uint64_t number;
        void *node;
    };
} lb_slot;

typedef struct {
    const lb_setup *setup;
    char *slots;
    size_t slot_size;
    size_t room; /* a power of two, or 0 */
    size_t count;
} lb_player_map;

static inline lb_player_map lb_map_empty(const lb_setup *setup, size_t slot_size)
{
    return (lb_player_map){.setup = setup, .slot_size = slot_size};
}

static inline lb_slot *lb_map_slot(const lb_player_map *map, size_t index)
{
    return (lb_slot *)(map->slots + (index & (map->room - 1)) * map->slot_size);
}

static inline size_t lb_map_home(const lb_player_map *map, uint64_t player)
{
    return (size_t)lb_mix(player ^ map->setup->seed);
}

/* The player's slot, or the vacant one that it would take. The map must have room. */
static inline lb_slot *lb_map_probe(const lb_player_map *map, uint64_t player)
{
    for (size_t index = lb_map_home(map, player);; index++) {
        lb_slot *slot = lb_map_slot(map, index);
        if (slot->player == player || !slot->number)
            return slot;
    }
}

/* NULL for an absent player. */
static inline lb_slot *lb_map_find(const lb_player_map *map, uint64_t player)
{
    if (!map->count)
        return NULL;
    lb_slot *slot = lb_map_probe(map, player);
    return slot->number ? slot : NULL;
}

/* Makes room for one more player. False: out of memory. */
bool lb_map_reserve(lb_player_map *map);

/* Follows lb_map_reserve(). The caller stores a number or a node in the slot at once. */
static inline lb_slot *lb_map_add(lb_player_map *map, uint64_t player)
{
    lb_slot *slot = lb_map_probe(map, player);
    slot->player = player;
    map->count++;
    return slot;
}

void lb_map_remove(lb_player_map *map, lb_slot *slot);
/* Releases all its memory. */
void lb_map_clear(lb_player_map *map);
/* The first broken invariant, or NULL. */
const char *lb_map_check(const lb_player_map *map);

#endif
