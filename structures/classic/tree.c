/* A red-black tree beside a player map: the shape that rbtree and treemap share.
 *
 * In rbtree each node also counts its left subtree, so a rank is a climb from the player's node
 * that adds up whatever lies to the left. treemap keeps no counts, as Java's TreeMap keeps none,
 * and must walk from the leader. Nodes lie in one array and name each other by 32-bit indices.
 *
 * Invariants:
 *   1. The map leads to each player's node, and holds nobody else.
 *   2. From left to right, the nodes are in rank order, starting with `first`.
 *   3. A node is the parent of its children.
 *   4. The root is black, and a red node has no red child.
 *   5. Every path from a node down to nil passes equally many black nodes.
 *   6. In rbtree, `left_count` is the number of nodes in the left subtree.
 *
 * Costs: a write O(log N). In rbtree, rank O(log N), and a range of K entries O(log N + K). In
 * treemap, both add a walk of O(rank). From the top, a range is O(K) in either.
 *
 * The drawings show one side; the code takes the side as a value. Capitals are black nodes, small
 * letters red ones, and brackets mean either. */
#include "classic/tree.h"

/* Where a node can be attached: next to `neighbour` in rank order, on its `side`. */
typedef struct {
    lb_node_id neighbour;
    lb_side side;
} place;

/* Puts `to`, which may be nil, where `from` hangs. */
static void replace_child(lb_tree *tree, lb_node_id from, lb_node_id to)
{
    lb_tree_node *nodes = tree->nodes;
    lb_node_id parent = nodes[from].parent;
    if (parent)
        nodes[parent].child[lb_tree_side(nodes, from)] = to;
    else
        tree->root = to;
    nodes[to].parent = parent;
}

static void set_child(lb_tree_node *nodes, lb_node_id parent, lb_side side, lb_node_id child)
{
    nodes[parent].child[side] = child;
    nodes[child].parent = parent;
}

static void add_to_count(lb_tree_node *node, int change)
{
    node->left_count = (uint32_t)(node->left_count + change) & LB_TREE_MAX_PLAYERS;
}

/* Lowers `top` to `side`. Only the node whose left subtree changes needs a new count (6).
 *
 *       (top)                      (riser)
 *       /   \          left        /     \
 *     (a)  (riser)     --->     (top)    (c)
 *           /   \               /   \
 *         (b)   (c)           (a)   (b)
 */
static void rotate(lb_tree *tree, lb_node_id top, lb_side side)
{
    lb_tree_node *nodes = tree->nodes;
    lb_node_id riser = nodes[top].child[!side];
    replace_child(tree, top, riser);
    set_child(nodes, top, !side, nodes[riser].child[side]);
    set_child(nodes, riser, side, top);
    if (!tree->is_counted)
        return;
    if (side == LB_LEFT)
        add_to_count(&nodes[riser], nodes[top].left_count + 1);
    else
        add_to_count(&nodes[top], -nodes[riser].left_count - 1);
}

/* Restores (4) above the new red node n.
 *
 *   A red uncle: recolour, and       A black uncle: turn n to the outside if need be,
 *   go on from g.                    then rotate at G.
 *
 *       G            g                   G            G            N
 *      / \          / \                 / \          / \          / \
 *     p   u   ->   P   U               p   U   ->   n   U   ->   p   g
 *    /            /                     \          /                  \
 *   n            n                       n        p                    U
 */
static void repair_red(lb_tree *tree, lb_node_id id)
{
    lb_tree_node *nodes = tree->nodes;
    for (lb_node_id parent; nodes[parent = nodes[id].parent].is_red;) {
        lb_node_id grandparent = nodes[parent].parent;
        lb_side side = lb_tree_side(nodes, parent);
        lb_node_id uncle = nodes[grandparent].child[!side];
        nodes[grandparent].is_red = true;
        if (nodes[uncle].is_red) {
            nodes[parent].is_red = nodes[uncle].is_red = false;
            id = grandparent;
            continue;
        }
        if (lb_tree_side(nodes, id) != side) {
            rotate(tree, parent, side);
            parent = id;
        }
        nodes[parent].is_red = false;
        rotate(tree, grandparent, !side);
        break;
    }
    nodes[tree->root].is_red = false;
}

/* Gives the short side of `parent` a black node, given a black sibling with a red child: turn that
 * child to the outside if need be, then rotate at the parent.
 *
 *     (p)            (p)                (r)
 *     / \            / \                / \
 *    N   S    ->    N   r      ->      P   S
 *       /                \            /
 *      r                  S          N
 */
static void borrow_black(lb_tree *tree, lb_node_id parent, lb_side side)
{
    lb_tree_node *nodes = tree->nodes;
    lb_node_id sibling = nodes[parent].child[!side];
    if (!nodes[nodes[sibling].child[!side]].is_red) {
        rotate(tree, sibling, !side);
        sibling = nodes[parent].child[!side];
    }
    nodes[sibling].is_red = nodes[parent].is_red;
    nodes[parent].is_red = nodes[nodes[sibling].child[!side]].is_red = false;
    rotate(tree, parent, side);
}

/* Restores (5) when the subtree N, on `side` of `parent`, is one black node short.
 *
 *   A red sibling: rotate, so that      A black sibling with black children: make it
 *   the sibling is black.               red, and go on from the parent.
 *
 *       P              S                    (p)          (p)
 *      / \            / \                   / \          / \
 *     N   s    ->    p   B                 N   S   ->   N   s
 *        / \        / \
 *       A   B      N   A
 */
static void repair_black(lb_tree *tree, lb_node_id id, lb_node_id parent)
{
    lb_tree_node *nodes = tree->nodes;
    for (; parent && !nodes[id].is_red; id = parent, parent = nodes[id].parent) {
        lb_side side = nodes[parent].child[LB_RIGHT] == id;
        lb_tree_node *sibling = &nodes[nodes[parent].child[!side]];
        if (sibling->is_red) {
            sibling->is_red = false;
            nodes[parent].is_red = true;
            rotate(tree, parent, side);
            sibling = &nodes[nodes[parent].child[!side]];
        }
        if (nodes[sibling->child[LB_LEFT]].is_red | nodes[sibling->child[LB_RIGHT]].is_red) {
            borrow_black(tree, parent, side);
            return;
        }
        sibling->is_red = true;
    }
    nodes[id].is_red = false;
}

/* One step of a climb that tells a node's ancestors of a change in its subtree's size. */
static inline lb_node_id recount_parent(lb_tree_node *nodes, lb_node_id id, int change)
{
    lb_node_id parent = nodes[id].parent;
    add_to_count(&nodes[parent], nodes[parent].child[LB_LEFT] == id ? change : 0);
    return parent;
}

static void recount(lb_tree *tree, lb_node_id id, lb_node_id top, int change)
{
    while (tree->is_counted && id != top)
        id = recount_parent(tree->nodes, id, change);
}

/* Finds the place for `standing`. In the same loop, so that the cache misses of the two overlap,
 * takes the node `leaving`, unless it is nil, off its ancestors' counts. */
static place search(lb_tree *tree, lb_standing standing, lb_node_id leaving)
{
    lb_tree_node *nodes = tree->nodes;
    lb_node_id root = tree->root;
    lb_node_id climber = leaving && tree->is_counted ? leaving : root;
    place found = {LB_NIL, LB_LEFT};
    for (lb_node_id id = root; id; id = nodes[id].child[found.side]) {
        found = (place){id, lb_precedes(nodes[id].standing, standing)};
        if (climber != root)
            climber = recount_parent(nodes, climber, -1);
    }
    recount(tree, climber, root, -1);
    return found;
}

static void attach(lb_tree *tree, lb_node_id id, lb_standing standing, place at)
{
    lb_tree_node *nodes = tree->nodes;
    nodes[id] = (lb_tree_node){.standing = standing, .is_red = true};
    /* Rebalancing since the search may have given the neighbour a subtree on that side. */
    lb_node_id subtree = nodes[at.neighbour].child[at.side];
    if (!at.neighbour)
        tree->root = id;
    else if (subtree)
        set_child(nodes, lb_tree_extreme(nodes, subtree, !at.side), !at.side, id);
    else
        set_child(nodes, at.neighbour, at.side, id);
    recount(tree, id, tree->root, +1);
    if (!tree->first || lb_precedes(standing, nodes[tree->first].standing))
        tree->first = id;
    repair_red(tree, id);
}

/* Gives the node `to` the position, colour and count of `from`. */
static void take_over(lb_tree *tree, lb_node_id from, lb_node_id to)
{
    lb_tree_node *nodes = tree->nodes;
    replace_child(tree, from, to);
    set_child(nodes, to, LB_LEFT, nodes[from].child[LB_LEFT]);
    set_child(nodes, to, LB_RIGHT, nodes[from].child[LB_RIGHT]);
    nodes[to].is_red = nodes[from].is_red;
    nodes[to].left_count = nodes[from].left_count;
}

/* Takes out a node that its ancestors no longer count. One with two children is replaced by its
 * successor, which has at most one. Nodes are relinked, not copied, since the map names them. */
static void detach(lb_tree *tree, lb_node_id id)
{
    lb_tree_node *nodes = tree->nodes;
    if (id == tree->first)
        tree->first = lb_tree_step(nodes, id, LB_RIGHT);
    lb_node_id spliced = id;
    if (nodes[id].child[LB_LEFT] && nodes[id].child[LB_RIGHT]) {
        spliced = lb_tree_step(nodes, id, LB_RIGHT);
        recount(tree, spliced, id, -1);
    }
    lb_node_id orphan = nodes[spliced].child[LB_LEFT] | nodes[spliced].child[LB_RIGHT];
    lb_node_id parent = nodes[spliced].parent;
    bool was_red = nodes[spliced].is_red;
    replace_child(tree, spliced, orphan);
    if (spliced != id)
        take_over(tree, id, spliced);
    if (!was_red)
        repair_black(tree, orphan, parent == id ? spliced : parent);
}

void lb_tree_insert(lb_tree *tree, lb_node_id id, lb_standing standing)
{
    attach(tree, id, standing, search(tree, standing, LB_NIL));
}

void lb_tree_move(lb_tree *tree, lb_node_id id, lb_standing standing)
{
    place at = search(tree, standing, id);
    if (at.neighbour == id) { /* it passes nobody */
        tree->nodes[id].standing = standing;
        recount(tree, id, tree->root, +1);
        return;
    }
    detach(tree, id);
    attach(tree, id, standing, at);
}

void lb_tree_erase(lb_tree *tree, lb_node_id id)
{
    recount(tree, id, tree->root, -1);
    detach(tree, id);
}

void lb_tree_relocate(lb_tree *tree, lb_node_id from, lb_node_id to)
{
    tree->nodes[to].standing = tree->nodes[from].standing;
    take_over(tree, from, to);
    if (tree->first == from)
        tree->first = to;
}
