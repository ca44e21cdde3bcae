/* Checks the invariants that skiplist.c numbers, in one walk along level 1. */
#include "classic/skiplist.h"

/* The link on one level that the walk has yet to arrive over, and the rank that it starts from. */
typedef struct {
    const lb_skip_link *link;
    size_t rank;
} open_link;

static const char *check_link(open_link open, lb_skip_link expected, size_t end_rank)
{
    if (open.link->next != expected.next)
        return "skiplist 2: a level skips a node of its height, or holds a lower one";
    if (open.link->span != end_rank - open.rank)
        return "skiplist 3: a span is wrong";
    if (open.link->next_key != expected.next_key || open.link->next_height != expected.next_height)
        return "skiplist 4: a link holds the wrong key or height";
    return NULL;
}

static const char *check_node(const lb_skip_list *list, open_link *open, lb_skip_node *node,
                              size_t rank)
{
    const lb_slot *slot = lb_map_find(&list->map, node->player);
    if (!slot || slot->node != node)
        return "skiplist 1: the map does not lead to a player's node";
    const lb_skip_node *next = node->links[0].next;
    if (next && !lb_precedes(node->standing, next->standing))
        return "skiplist 2: the nodes are out of order";
    if (lb_skip_height(node) < 1 || lb_skip_height(node) > list->height)
        return "skiplist 2: a node's height is not that of a level";
    const char *broken = NULL;
    for (size_t level = 0; !broken && level < lb_skip_height(node); level++) {
        broken = check_link(open[level], lb_skip_link_to(node), rank);
        open[level] = (open_link){&node->links[level], rank};
    }
    return broken;
}

const char *lb_skiplist_check(void *self)
{
    const lb_skip_list *list = self;
    if (list->height < 1 || list->height > LB_SKIPLIST_LEVELS ||
        (list->height > 1 && !list->head->links[list->height - 1].next))
        return "skiplist 5: the height is wrong";
    open_link open[LB_SKIPLIST_LEVELS];
    for (size_t level = 0; level < list->height; level++)
        open[level] = (open_link){&list->head->links[level], 0};

    const char *broken = lb_map_check(&list->map);
    size_t rank = 0;
    while (!broken && open[0].link->next)
        broken = check_node(list, open, open[0].link->next, ++rank);
    if (!broken && rank != list->map.count)
        return "skiplist 1: the map holds a player who has no node";
    for (size_t level = 0; !broken && level < list->height; level++)
        broken = check_link(open[level], LB_SKIPLIST_END, rank);
    return broken;
}
