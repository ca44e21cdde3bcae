/* The red-black tree behind rbtree and treemap. tree.c explains it. */
#ifndef LB_CLASSIC_TREE_H
#define LB_CLASSIC_TREE_H

#include "classic/player_map.h"
#include "classic/standing.h"

/* A node's index in the pool. Node 0 is black, and stands for every missing child or parent. */
typedef uint32_t lb_node_id;
enum { LB_NIL };

/* A red-black tree is at most twice as deep as a perfect one. */
enum { LB_TREE_MAX_PLAYERS = INT32_MAX, LB_TREE_MAX_DEPTH = 2 * 31 };

/* Better entries lie to the left. */
typedef enum { LB_LEFT, LB_RIGHT } lb_side;

typedef struct {
    lb_standing standing;
    lb_node_id child[2];
    lb_node_id parent;
    uint32_t is_red : 1;
    uint32_t left_count : 31; /* the nodes in the left subtree; treemap does not keep it */
} lb_tree_node;
_Static_assert(sizeof(lb_tree_node) == 32, "two nodes fill a cache line");

typedef struct {
    const lb_setup *setup;
    lb_player_map map;   /* a slot's number is its node */
    lb_tree_node *nodes; /* the pool: nil, then one node for each player, without gaps */
    uint64_t *players;   /* each node's player; NULL when its tie is the player */
    size_t room;
    uint64_t arrivals;
    lb_node_id root;
    lb_node_id first; /* the leader, so that the top of the board needs no descent */
    bool is_counted;
} lb_tree;

static inline uint64_t lb_tree_player(const lb_tree *tree, lb_node_id id)
{
    return tree->players ? tree->players[id] : tree->nodes[id].standing.tie;
}

/* Which child of its parent a node is. */
static inline lb_side lb_tree_side(const lb_tree_node *nodes, lb_node_id id)
{
    return nodes[nodes[id].parent].child[LB_RIGHT] == id;
}

/* The node furthest to `side` in a subtree. */
static inline lb_node_id lb_tree_extreme(const lb_tree_node *nodes, lb_node_id id, lb_side side)
{
    for (; nodes[id].child[side]; id = nodes[id].child[side])
        __builtin_prefetch(&nodes[nodes[id].child[!side]]); /* a walk comes there soon */
    return id;
}

/* The next node in rank order towards `side`, or nil. */
static inline lb_node_id lb_tree_step(const lb_tree_node *nodes, lb_node_id id, lb_side side)
{
    if (nodes[id].child[side])
        return lb_tree_extreme(nodes, nodes[id].child[side], !side);
    while (nodes[nodes[id].parent].child[side] == id)
        id = nodes[id].parent;
    return nodes[id].parent;
}

/* These change the tree's shape, and leave the pool and the map to their caller. */
void lb_tree_insert(lb_tree *tree, lb_node_id id, lb_standing standing);
void lb_tree_move(lb_tree *tree, lb_node_id id, lb_standing standing);
void lb_tree_erase(lb_tree *tree, lb_node_id id);
/* Copies a node to an unused place in the pool, and repoints its neighbours. */
void lb_tree_relocate(lb_tree *tree, lb_node_id from, lb_node_id to);

const char *lb_tree_check(void *self);

#endif
