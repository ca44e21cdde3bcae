/* skiplist: a span skiplist beside a player map, the design of Redis's sorted set.
 *
 * Every node is on level 1, and half of each level's nodes are on the next too. (Redis takes a
 * quarter, which saves links but visits more nodes.) A link's span is the number of ranks that it
 * advances, so the spans on the way to a node add up to its rank. Here 68 has rank 3 + 1 + 1:
 *
 *     head ------------3-----------> 20 ------------3-----------> 99
 *     head ------------3-----------> 20 -1-> 30 -------2--------> 99
 *     head --1--> 5 --1--> 11 --1--> 20 -1-> 30 --1--> 68 --1---> 99
 *
 * Invariants:
 *   1. The map leads to each player's node, and holds nobody else.
 *   2. Level 1 holds every node in rank order, and a node is on every level up to its height.
 *   3. A link's span is the difference between its nodes' ranks. A level's final link spans the
 *      nodes that remain.
 *   4. A link holds the key and the height of the node that it leads to.
 *   5. The top level in use has a node, unless it is level 1.
 *
 * Costs, expected: a write and a rank O(log N); a range of K entries O(log N + K), and O(K) from
 * the top. An update relinks the node that the player has, so it allocates nothing.
 *
 * The code counts levels from 0. */
#include "classic/skiplist.h"

/* In a large list, the nodes that reach no higher than this are too many to stay in the cache. */
enum { COLD_LEVELS = 6 };

/* On each level, the last node that precedes a standing, and its rank. The head's rank is 0. */
typedef struct {
    lb_skip_node *nodes[LB_SKIPLIST_LEVELS];
    uint32_t ranks[LB_SKIPLIST_LEVELS];
} path;

/* A search under way. */
typedef struct {
    lb_standing target;
    lb_skip_node *node;
    uint32_t rank;
    size_t levels_left;
} cursor;

static cursor start_search(const lb_skip_list *list, lb_standing target)
{
    return (cursor){.target = target, .node = list->head, .levels_left = list->height};
}

static bool leads_before(const lb_skip_link *link, lb_standing target)
{
    if (__builtin_expect(link->next_key == target.key, 0))
        return link->next && link->next->standing.tie < target.tie;
    return link->next_key < target.key;
}

/* Moves to the search's next node and starts loading it, or returns false once it is through
 * `lowest_level`. Records the levels that it leaves in `trail`, unless that is NULL. */
static inline bool advance(cursor *at, size_t lowest_level, path *trail)
{
    for (; at->levels_left > lowest_level; at->levels_left--) {
        size_t level = at->levels_left - 1;
        const lb_skip_link *link = &at->node->links[level];
        if (leads_before(link, at->target)) {
            at->rank += link->span;
            at->node = link->next;
            __builtin_prefetch(&at->node->links[level].span);
            __builtin_prefetch(&at->node->links[level] - 2);
            return true;
        }
        if (trail) {
            trail->nodes[level] = at->node;
            trail->ranks[level] = at->rank;
        }
    }
    return false;
}

/* How many nodes precede `target`. */
static inline size_t search(const lb_skip_list *list, lb_standing target, path *trail)
{
    cursor at = start_search(list, target);
    while (advance(&at, 0, trail))
        continue;
    return at.rank;
}

/* Two searches in turns, so that their cache misses overlap. */
static void search_both(const lb_skip_list *list, lb_standing a, path *to_a, lb_standing b,
                        path *to_b)
{
    cursor at_a = start_search(list, a);
    cursor at_b = start_search(list, b);
    while (at_a.levels_left || at_b.levels_left) {
        advance(&at_a, 0, to_a);
        advance(&at_b, 0, to_b);
    }
}

/* Makes `link` lead where `like` does. */
static void redirect(lb_skip_link *link, lb_skip_link like, uint32_t span)
{
    like.span = span;
    like.own_height = link->own_height;
    *link = like;
}

/* Links up to the node's height split in two, and higher ones span one more:
 *
 *     a ---------5--------> c          a ---------6--------> c
 *     a ----3----> b            ->     a --2--> N --2--> b
 */
static void link_node(lb_skip_list *list, const path *trail, lb_skip_node *node)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.*): a search records every level, and there is one */
    uint32_t rank = trail->ranks[0] + 1;
    size_t height = lb_skip_height(node);
    lb_skip_link to_node = lb_skip_link_to(node);
    for (size_t level = 0; level < height; level++) {
        lb_skip_link *before = &trail->nodes[level]->links[level];
        uint32_t span = rank - trail->ranks[level];
        redirect(&node->links[level], *before, before->span + 1 - span);
        redirect(before, to_node, span);
    }
    for (size_t level = height; level < list->height; level++)
        trail->nodes[level]->links[level].span++;
}

static void unlink_node(lb_skip_list *list, const path *trail, const lb_skip_node *node)
{
    size_t height = lb_skip_height(node);
    for (size_t level = 0; level < height; level++) {
        lb_skip_link *before = &trail->nodes[level]->links[level];
        redirect(before, node->links[level], before->span + node->links[level].span - 1);
    }
    for (size_t level = height; level < list->height; level++)
        trail->nodes[level]->links[level].span--;
}

void lb_skiplist_insert(lb_skip_list *list, lb_skip_node *node, size_t height)
{
    for (size_t level = 0; level < height; level++)
        node->links[level].own_height = (uint16_t)height;
    for (; list->height < height; list->height++) {
        list->head->links[list->height] = LB_SKIPLIST_END;
        list->head->links[list->height].span = (uint32_t)list->map.count;
    }
    path trail;
    search(list, node->standing, &trail);
    link_node(list, &trail, node);
}

void lb_skiplist_move(lb_skip_list *list, lb_skip_node *node, lb_standing standing)
{
    path from, to;
    search_both(list, node->standing, &from, standing, &to);
    unlink_node(list, &from, node);
    /* The second path was found with the node still in its old place. */
    for (size_t level = 0; level < list->height; level++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.*): a search records every level */
        if (to.nodes[level] == node) {
            to.nodes[level] = from.nodes[level];
            to.ranks[level] = from.ranks[level];
        } else {
            to.ranks[level] -= to.ranks[level] > from.ranks[0];
        }
    }
    node->standing = standing;
    link_node(list, &to, node);
}

void lb_skiplist_erase(lb_skip_list *list, const lb_skip_node *node)
{
    path trail;
    search(list, node->standing, &trail);
    unlink_node(list, &trail, node);
    while (list->height > 1 && !list->head->links[list->height - 1].next)
        list->height--;
}

size_t lb_skiplist_count_preceding(const lb_skip_list *list, lb_standing standing)
{
    return search(list, standing, NULL);
}

/* A search's last steps miss the cache one after another. So while it comes down from the head, a
 * walk goes up from the node N along highest links, and each takes half of those misses. They stop
 * at the same node M:
 *
 *     head ----> a -----------------------> M          rank of N = rank of M - spans walked
 *                          N -> b --------> M
 */
size_t lb_skiplist_rank(const lb_skip_list *list, lb_skip_node *node)
{
    cursor at = start_search(list, node->standing);
    lb_skip_link to_node = lb_skip_link_to(node);
    const lb_skip_link *link = &to_node;
    size_t walked = 0;
    size_t meeting = 0; /* the search ends on this level; the walk stays below it */
    for (bool moved = true; moved;) {
        if (at.levels_left > meeting)
            meeting = link->next_height < at.levels_left ? link->next_height : at.levels_left - 1;
        moved = link->next_height <= meeting;
        if (moved) {
            walked += link->span;
            link = &link->next->links[link->next_height - 1];
            __builtin_prefetch(link);
            __builtin_prefetch(&link->span);
        }
        while (advance(&at, meeting, NULL)) {
            moved = true;
            if (at.levels_left <= COLD_LEVELS)
                break;
        }
    }
    return at.rank + at.node->links[meeting].span - (walked + link->span);
}

const lb_skip_node *lb_skiplist_node_at(const lb_skip_list *list, size_t rank)
{
    const lb_skip_node *node = list->head;
    for (size_t level = list->height - 1; rank;) {
        const lb_skip_link *link = &node->links[level];
        if (link->next && link->span <= rank) {
            rank -= link->span;
            node = link->next;
        } else {
            level--;
        }
    }
    return node;
}
