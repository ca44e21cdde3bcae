/* The skiplist's layout, for its checker and its tests. skiplist.c explains it. */
#ifndef LB_CLASSIC_SKIPLIST_H
#define LB_CLASSIC_SKIPLIST_H

#include "classic/player_map.h"
#include "classic/standing.h"

enum { LB_SKIPLIST_LEVELS = 32 };

typedef struct lb_skip_node lb_skip_node;

/* A link describes the node that it leads to, so a search touches only the nodes it moves to. */
typedef struct {
    lb_skip_node *next;
    int64_t next_key;
    uint32_t span;
    uint16_t next_height;
    uint16_t own_height; /* of the node that holds the link; here it fills what would be padding */
} lb_skip_link;

struct lb_skip_node {
    uint64_t player;
    lb_standing standing;
    lb_skip_link links[];
};
_Static_assert(sizeof(lb_skip_node) + sizeof(lb_skip_link) <= 48, "half the nodes are this small");

typedef struct {
    const lb_setup *setup;
    lb_player_map map;
    lb_skip_node *head; /* holds no player, and has a link on every level */
    size_t height;      /* the levels in use, at least 1 */
    uint64_t arrivals;
    uint64_t random;
    size_t forced_height; /* for tests: every new node's height, or 0 to draw it */
} lb_skip_list;

/* A level ends as if at a node that ranks behind, and stands taller than, any other. */
#define LB_SKIPLIST_END ((lb_skip_link){.next_key = INT64_MAX, .next_height = UINT16_MAX})

static inline size_t lb_skip_height(const lb_skip_node *node)
{
    return node->links[0].own_height;
}

static inline lb_skip_link lb_skip_link_to(lb_skip_node *node)
{
    return (lb_skip_link){
        .next = node, .next_key = node->standing.key, .next_height = node->links[0].own_height};
}

/* These follow and change the links, and leave the nodes' memory and the map to their caller. */
void lb_skiplist_insert(lb_skip_list *list, lb_skip_node *node, size_t height);
void lb_skiplist_move(lb_skip_list *list, lb_skip_node *node, lb_standing standing);
void lb_skiplist_erase(lb_skip_list *list, const lb_skip_node *node);
size_t lb_skiplist_count_preceding(const lb_skip_list *list, lb_standing standing);
size_t lb_skiplist_rank(const lb_skip_list *list, lb_skip_node *node);
/* Rank 0 gives the head. */
const lb_skip_node *lb_skiplist_node_at(const lb_skip_list *list, size_t rank);

const char *lb_skiplist_check(void *self);

#endif
