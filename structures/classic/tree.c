/* A red-black tree beside a player map: the shape that rbtree and treemap share.
 *
 * In rbtree each node also counts its left subtree, so a rank is a climb from the player's node
 * that adds up whatever lies to the left. treemap keeps no counts, as Java's TreeMap keeps none,
 * and must walk from the leader. Nodes lie in arrays and name each other by 32-bit indices.
 *
 * Invariants:
 *   1. The map leads to each player's node, and holds nobody else.
 *   2. From left to right, the nodes are in rank order, starting with `first`.
 *   3. A node knows its parent, and which child of it it is.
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

/* The child may be nil. A nil parent makes it the root. */
static void set_child(lb_tree *tree, lb_node_id parent, lb_side side, lb_node_id child)
{
    if (parent)
        tree->down[parent].child[side] = child;
    else
        tree->root = child;
    tree->up[child].parent = parent & LB_TREE_MAX_PLAYERS;
    tree->up[child].side = side == LB_RIGHT;
}

/* Puts `to` where `from` hangs. */
static void replace_child(lb_tree *tree, lb_node_id from, lb_node_id to)
{
    set_child(tree, tree->up[from].parent, tree->up[from].side, to);
}

static void add_to_count(lb_tree_up *node, int change)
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
    lb_tree_up *up = tree->up;
    lb_node_id riser = tree->down[top].child[!side];
    replace_child(tree, top, riser);
    set_child(tree, top, !side, tree->down[riser].child[side]);
    set_child(tree, riser, side, top);
    if (!tree->is_counted)
        return;
    if (side == LB_LEFT)
        add_to_count(&up[riser], up[top].left_count + 1);
    else
        add_to_count(&up[top], -up[riser].left_count - 1);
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
    lb_tree_up *up = tree->up;
    for (lb_node_id parent; up[parent = up[id].parent].is_red;) {
        lb_node_id grandparent = up[parent].parent;
        lb_side side = up[parent].side;
        lb_node_id uncle = tree->down[grandparent].child[!side];
        up[grandparent].is_red = true;
        if (up[uncle].is_red) {
            up[parent].is_red = up[uncle].is_red = false;
            id = grandparent;
            continue;
        }
        if (up[id].side != side) {
            rotate(tree, parent, side);
            parent = id;
        }
        up[parent].is_red = false;
        rotate(tree, grandparent, !side);
        break;
    }
    up[tree->root].is_red = false;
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
    lb_tree_up *up = tree->up;
    lb_node_id sibling = tree->down[parent].child[!side];
    if (!up[tree->down[sibling].child[!side]].is_red) {
        rotate(tree, sibling, !side);
        sibling = tree->down[parent].child[!side];
    }
    up[sibling].is_red = up[parent].is_red;
    up[parent].is_red = up[tree->down[sibling].child[!side]].is_red = false;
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
    lb_tree_up *up = tree->up;
    for (; parent && !up[id].is_red; id = parent, parent = up[id].parent) {
        lb_side side = tree->down[parent].child[LB_RIGHT] == id;
        lb_node_id sibling = tree->down[parent].child[!side];
        if (up[sibling].is_red) {
            up[sibling].is_red = false;
            up[parent].is_red = true;
            rotate(tree, parent, side);
            sibling = tree->down[parent].child[!side];
        }
        const lb_node_id *nephews = tree->down[sibling].child;
        if (up[nephews[LB_LEFT]].is_red | up[nephews[LB_RIGHT]].is_red) {
            borrow_black(tree, parent, side);
            return;
        }
        up[sibling].is_red = true;
    }
    up[id].is_red = false;
}

/* One step of a climb that tells a node's ancestors of a change in its subtree's size. */
static inline lb_node_id recount_parent(lb_tree_up *up, lb_node_id id, int change)
{
    lb_tree_up child = up[id];
    add_to_count(&up[child.parent], change * (child.side == LB_LEFT));
    return child.parent;
}

static void recount(lb_tree *tree, lb_node_id id, lb_node_id top, int change)
{
    while (tree->is_counted && id != top)
        id = recount_parent(tree->up, id, change);
}

/* Finds the place for `standing`. In the same loop, so that the cache misses of the two overlap,
 * takes the node `leaving`, unless it is nil, off its ancestors' counts. */
static place search(lb_tree *tree, lb_standing standing, lb_node_id leaving)
{
    lb_node_id root = tree->root;
    lb_node_id climber = leaving && tree->is_counted ? leaving : root;
    place found = {LB_NIL, LB_LEFT};
    for (lb_node_id id = root; id; id = tree->down[id].child[found.side]) {
        __builtin_prefetch(&tree->up[id]); /* attach() climbs back this way */
        found = (place){id, lb_tree_precedes(tree, id, standing)};
        if (climber != root)
            climber = recount_parent(tree->up, climber, -1);
    }
    recount(tree, climber, root, -1);
    return found;
}

static void set_standing(lb_tree *tree, lb_node_id id, lb_standing standing)
{
    tree->down[id].key = standing.key;
    tree->ties[id] = standing.tie;
}

static void attach(lb_tree *tree, lb_node_id id, lb_standing standing, place at)
{
    tree->down[id] = (lb_tree_down){0};
    tree->up[id] = (lb_tree_up){.is_red = true};
    set_standing(tree, id, standing);
    /* Rebalancing since the search may have given the neighbour a subtree on that side. */
    lb_node_id subtree = tree->down[at.neighbour].child[at.side];
    if (subtree)
        at = (place){lb_tree_extreme(tree, subtree, !at.side), !at.side};
    set_child(tree, at.neighbour, at.side, id);
    if (at.neighbour == tree->first && at.side == LB_LEFT)
        tree->first = id;
    recount(tree, id, tree->root, +1);
    repair_red(tree, id);
}

/* Gives the node `to` the position, colour and count of `from`. */
static void take_over(lb_tree *tree, lb_node_id from, lb_node_id to)
{
    lb_tree_up *up = tree->up;
    replace_child(tree, from, to);
    set_child(tree, to, LB_LEFT, tree->down[from].child[LB_LEFT]);
    set_child(tree, to, LB_RIGHT, tree->down[from].child[LB_RIGHT]);
    up[to].is_red = up[from].is_red;
    up[to].left_count = up[from].left_count;
}

/* Takes out a node that its ancestors no longer count. One with two children is replaced by its
 * successor, which has at most one. Nodes are relinked, not copied, since the map names them. */
static void detach(lb_tree *tree, lb_node_id id)
{
    lb_tree_up *up = tree->up;
    if (id == tree->first)
        tree->first = lb_tree_step(tree, id, LB_RIGHT);
    lb_node_id spliced = id;
    if (tree->down[id].child[LB_LEFT] && tree->down[id].child[LB_RIGHT]) {
        spliced = lb_tree_step(tree, id, LB_RIGHT);
        recount(tree, spliced, id, -1);
    }
    lb_node_id orphan = tree->down[spliced].child[LB_LEFT] | tree->down[spliced].child[LB_RIGHT];
    lb_node_id parent = up[spliced].parent;
    bool was_red = up[spliced].is_red;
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
        set_standing(tree, id, standing);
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
    set_standing(tree, to, lb_tree_standing(tree, from));
    take_over(tree, from, to);
    if (tree->first == from)
        tree->first = to;
}
