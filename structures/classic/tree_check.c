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
          walk->previous
              ? lb_precedes(tree->nodes[walk->previous].standing, tree->nodes[id].standing)
              : id == tree->first,
          "tree 2: the nodes are out of order");
    const lb_slot *slot = lb_map_find(&tree->map, lb_tree_player(tree, id));
    holds(walk, slot && slot->number == id, "tree 1: the map does not lead to a player's node");
    walk->previous = id;
    walk->visited++;
}

/* Returns the number of black nodes on each path down from `id`. */
static size_t check_subtree(inspection *walk, lb_node_id id, lb_node_id parent, size_t depth)
{
    const lb_tree *tree = walk->tree;
    if (!id || !holds(walk, depth <= LB_TREE_MAX_DEPTH, "tree 5: the tree is too deep") ||
        !holds(walk, id <= tree->map.count && tree->nodes[id].parent == parent,
               "tree 3: a child names another parent"))
        return 0;
    const lb_tree_node *node = &tree->nodes[id];
    holds(walk, !node->is_red || (parent && !tree->nodes[parent].is_red),
          "tree 4: a red node is the root or has a red parent");

    size_t visited_before = walk->visited;
    size_t left_blacks = check_subtree(walk, node->child[LB_LEFT], id, depth + 1);
    holds(walk, !tree->is_counted || node->left_count == walk->visited - visited_before,
          "tree 6: a count is wrong");
    visit(walk, id);
    size_t right_blacks = check_subtree(walk, node->child[LB_RIGHT], id, depth + 1);
    holds(walk, left_blacks == right_blacks, "tree 5: two paths differ in black nodes");
    return left_blacks + !node->is_red;
}

const char *lb_tree_check(void *self)
{
    const lb_tree *tree = self;
    inspection walk = {.tree = tree, .broken = lb_map_check(&tree->map)};
    check_subtree(&walk, tree->root, LB_NIL, 1);
    holds(&walk, walk.visited == tree->map.count, "tree 1: the map holds a player who has no node");
    return walk.broken;
}
