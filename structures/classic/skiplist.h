/* The skiplist's layout, for its checker and its tests. skiplist.c explains it. */
#ifndef LB_CLASSIC_SKIPLIST_H
#define LB_CLASSIC_SKIPLIST_H

#include "classic/player_map.h"
#include "classic/standing.h"

enum { LB_SKIPLIST_LEVELS = 20 };

typedef struct lb_skip_node lb_skip_node;

typedef struct {
    lb_skip_node *next;
    int64_t next_key; /* a copy, so that a search touches only the nodes that it moves to */
    size_t span;
} lb_skip_link;

/* A node's height is not stored: it is the number of links that lead to it. */
struct lb_skip_node {
    uint64_t player;
    lb_standing standing;
    lb_skip_link links[];
};
_Static_assert(sizeof(lb_skip_node) + sizeof(lb_skip_link) <= 48, "most nodes have one link");

typedef struct {
    const lb_setup *setup;
    lb_player_map map;
    lb_skip_node *head; /* holds no player, and has a link on every level */
    size_t height;      /* the levels in use, at least 1 */
    uint64_t arrivals;
    uint64_t random;
    size_t forced_height; /* for tests: every new node's height, or 0 to draw it */
} lb_skip_list;

const char *lb_skiplist_check(void *self);

#endif
