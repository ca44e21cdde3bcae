/* Checks the invariants that tree.c numbers, in one walk from left to right. */
#include "classic/tree.h"

typedef struct {
    const lb_tree *tree;
    lb_node_id previous;
    size_t visited;
    const char *broken;
} inspection;

static bool holds(inspection *walk, bool condition, const char *otherwise)
{
    if (!condition && !walk->broken)
        walk->broken = otherwise;
    return !walk->broken;
}

static void visit(inspection *walk, lb_node_id id)
{
    const lb_tree *tree = walk->tree;
    holds(walk,
          walk->previous ? lb_tree_precedes(tree, walk->previous, lb_tree_standing(tree, id))
                         : id == tree->first,
          "tree 2: the nodes are out of order");
    const lb_slot *slot = lb_map_find(&tree->map, tree->players[id]);
    holds(walk, slot && slot->number == id, "tree 1: the map does not lead to a player's node");
    walk->previous = id;
    walk->visited++;
}

/* Returns the number of black nodes on each path down from `id`. */
static size_t check_subtree(inspection *walk, lb_node_id id, lb_node_id parent, lb_side side,
                            size_t depth)
{
    const lb_tree *tree = walk->tree;
    if (!id || !holds(walk, depth <= LB_TREE_MAX_DEPTH, "tree 5: the tree is too deep") ||
        !holds(walk,
               id <= tree->map.count && tree->up[id].parent == parent &&
                   (!parent || tree->up[id].side == side),
               "tree 3: a child names another parent or side"))
        return 0;
    const lb_tree_up *node = &tree->up[id];
    holds(walk, !node->is_red || (parent && !tree->up[parent].is_red),
          "tree 4: a red node is the root or has a red parent");

    size_t visited_before = walk->visited;
    size_t left_blacks = check_subtree(walk, tree->down[id].child[LB_LEFT], id, LB_LEFT, depth + 1);
    holds(walk, !tree->is_counted || node->left_count == walk->visited - visited_before,
          "tree 6: a count is wrong");
    visit(walk, id);
    size_t right_blacks =
        check_subtree(walk, tree->down[id].child[LB_RIGHT], id, LB_RIGHT, depth + 1);
    holds(walk, left_blacks == right_blacks, "tree 5: two paths differ in black nodes");
    return left_blacks + !node->is_red;
}

const char *lb_tree_check(void *self)
{
    const lb_tree *tree = self;
    inspection walk = {.tree = tree, .broken = lb_map_check(&tree->map)};
    check_subtree(&walk, tree->root, LB_NIL, LB_LEFT, 1);
    holds(&walk, walk.visited == tree->map.count, "tree 1: the map holds a player who has no node");
    return walk.broken;
}
