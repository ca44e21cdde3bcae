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

/* A node is split by use, so that a descent and a climb each read a small array of their own. */
typedef struct {
    int64_t key;
    lb_node_id child[2];
} lb_tree_down;

typedef struct {
    uint32_t side : 1; /* which child of its parent it is */
    uint32_t parent : 31;
    uint32_t is_red : 1;
    uint32_t left_count : 31; /* the nodes in the left subtree; treemap does not keep it */
} lb_tree_up;
_Static_assert(sizeof(lb_tree_down) == 16 && sizeof(lb_tree_up) == 8, "they fill cache lines");

typedef struct {
    const lb_setup *setup;
    lb_player_map map; /* a slot's number is its node */

    /* The pool, in one allocation: nil, then one node for each player, without gaps. */
    lb_tree_down *down;
    lb_tree_up *up;
    uint64_t *ties;
    uint64_t *players; /* the same array as `ties` when ties go by player */
    size_t room;

    uint64_t arrivals;
    lb_node_id root;
    lb_node_id first; /* the leader, so that the top of the board needs no descent */
    bool is_counted;
} lb_tree;

static inline lb_standing lb_tree_standing(const lb_tree *tree, lb_node_id id)
{
    return (lb_standing){tree->down[id].key, tree->ties[id]};
}

/* Reads the node's tie only if it must. */
static inline bool lb_tree_precedes(const lb_tree *tree, lb_node_id id, lb_standing standing)
{
    if (__builtin_expect(tree->down[id].key == standing.key, 0))
        return tree->ties[id] < standing.tie;
    return tree->down[id].key < standing.key;
}

/* The node furthest to `side` in a subtree. */
static inline lb_node_id lb_tree_extreme(const lb_tree *tree, lb_node_id id, lb_side side)
{
    const lb_tree_down *down = tree->down;
    for (; down[id].child[side]; id = down[id].child[side])
        __builtin_prefetch(&down[down[id].child[!side]]); /* a walk comes there soon */
    return id;
}

/* The next node in rank order towards `side`, or nil. */
static inline lb_node_id lb_tree_step(const lb_tree *tree, lb_node_id id, lb_side side)
{
    if (tree->down[id].child[side])
        return lb_tree_extreme(tree, tree->down[id].child[side], !side);
    while (id != tree->root && tree->up[id].side == side)
        id = tree->up[id].parent;
    return tree->up[id].parent;
}

/* These change the tree's shape, and leave the pool and the map to their caller. */
void lb_tree_insert(lb_tree *tree, lb_node_id id, lb_standing standing);
void lb_tree_move(lb_tree *tree, lb_node_id id, lb_standing standing);
void lb_tree_erase(lb_tree *tree, lb_node_id id);
/* Copies a node to an unused place in the pool, and repoints its neighbours. */
void lb_tree_relocate(lb_tree *tree, lb_node_id from, lb_node_id to);

const char *lb_tree_check(void *self);

#endif
