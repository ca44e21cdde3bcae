/* skiplist: a span skiplist beside a player map, the design of Redis's sorted set.
 *
 * Every node is on level 1, and a quarter of each level's nodes are on the next too. A link's span
 * is the number of ranks that it advances, so the spans on the way to a node add up to its rank.
 * Here 68 has rank 3 + 1 + 1:
 *
 *     head ------------3-----------> 20 ------------3-----------> 99
 *     head ------------3-----------> 20 -1-> 30 -------2--------> 99
 *     head --1--> 5 --1--> 11 --1--> 20 -1-> 30 --1--> 68 --1---> 99
 *
 * Invariants:
 *   1. The map leads to each player's node, and holds nobody else.
 *   2. Level 1 holds every node in rank order, and each level's nodes are on the level below.
 *   3. A link's span is the difference between its nodes' ranks. A level's final link spans the
 *      nodes that remain.
 *   4. A link holds the key of the node that it leads to; a final link holds the highest key.
 *   5. The top level in use has a node, unless it is level 1.
 *
 * Costs, expected: a write and a rank O(log N); a range of K entries O(log N + K), and O(K) from
 * the top. An update relinks the node that the player has, so it allocates nothing. */
#include "classic/skiplist.h"
#include "registry.h"

static const lb_skip_link final_link = {.next_key = INT64_MAX};

/* On each level, the last node that precedes a standing, and its rank. The head's rank is 0. */
typedef struct {
    lb_skip_node *nodes[LB_SKIPLIST_LEVELS];
    size_t ranks[LB_SKIPLIST_LEVELS];
} path;

/* A search under way. */
typedef struct {
    lb_standing target;
    lb_skip_node *node;
    size_t rank;
    size_t levels_left;
} cursor;

static size_t node_size(size_t height)
{
    return sizeof(lb_skip_node) + height * sizeof(lb_skip_link);
}

static size_t draw_height(lb_skip_list *list)
{
    if (list->forced_height)
        return list->forced_height;
    uint64_t bits = lb_mix(list->random += 0x9e3779b97f4a7c15U);
    uint64_t limit = (uint64_t)1 << 2 * (LB_SKIPLIST_LEVELS - 1);
    return 1 + (size_t)__builtin_ctzll(bits | limit) / 2;
}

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

/* Moves to the search's next node and starts loading it, or returns false at the end. Records the
 * levels that it leaves in `trail`, unless that is NULL. */
static inline bool advance(cursor *at, path *trail)
{
    for (; at->levels_left; at->levels_left--) {
        size_t level = at->levels_left - 1;
        const lb_skip_link *link = &at->node->links[level];
        if (leads_before(link, at->target)) {
            at->rank += link->span;
            at->node = link->next;
            __builtin_prefetch(&at->node->links[level].span);
            __builtin_prefetch(&at->node->links[level] - 1);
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
    while (advance(&at, trail))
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
        advance(&at_a, to_a);
        advance(&at_b, to_b);
    }
}

/* Links of the node's height split in two, and higher ones span one more:
 *
 *     a ---------5--------> c          a ---------6--------> c
 *     a ----3----> b                   a --2--> N --2--> b
 */
static void link_node(lb_skip_list *list, const path *trail, lb_skip_node *node, size_t height)
{
    size_t rank = trail->ranks[0] + 1;
    for (size_t level = 0; level < height; level++) {
        lb_skip_link *before = &trail->nodes[level]->links[level];
        size_t span = rank - trail->ranks[level];
        node->links[level] = *before;
        node->links[level].span -= span - 1;
        *before = (lb_skip_link){node, node->standing.key, span};
    }
    for (size_t level = height; level < list->height; level++)
        trail->nodes[level]->links[level].span++;
}

/* The reverse of link_node(). Returns the node's height. */
static size_t unlink_node(lb_skip_list *list, const path *trail, const lb_skip_node *node)
{
    size_t height = 0;
    for (size_t level = 0; level < list->height; level++) {
        lb_skip_link *before = &trail->nodes[level]->links[level];
        size_t span = before->span - 1;
        if (before->next == node) {
            *before = node->links[height++];
            span += before->span;
        }
        before->span = span;
    }
    return height;
}

static void move_node(lb_skip_list *list, lb_skip_node *node, lb_standing standing)
{
    path from, to;
    search_both(list, node->standing, &from, standing, &to);
    size_t height = unlink_node(list, &from, node);
    /* The second path was found with the node still in its old place. */
    for (size_t level = 0; level < list->height; level++) {
        if (to.nodes[level] == node) {
            to.nodes[level] = from.nodes[level];
            to.ranks[level] = from.ranks[level];
        } else {
            to.ranks[level] -= to.ranks[level] > from.ranks[0];
        }
    }
    node->standing = standing;
    link_node(list, &to, node, height);
}

static lb_status insert(lb_skip_list *list, uint64_t player, lb_standing standing)
{
    if (!lb_map_reserve(&list->map))
        return LB_NO_MEMORY;
    size_t height = draw_height(list);
    lb_skip_node *node = lb_allocate(list->setup, node_size(height), _Alignof(lb_skip_node));
    if (!node)
        return LB_NO_MEMORY;
    node->player = player;
    node->standing = standing;
    for (; list->height < height; list->height++) {
        list->head->links[list->height] = final_link;
        list->head->links[list->height].span = list->map.count;
    }
    path trail;
    search(list, standing, &trail);
    link_node(list, &trail, node, height);
    lb_map_add(&list->map, player)->node = node;
    return LB_OK;
}

static lb_skip_node *find(const lb_skip_list *list, uint64_t player)
{
    const lb_slot *slot = lb_map_find(&list->map, player);
    return slot ? slot->node : NULL;
}

static lb_status submit(void *self, uint64_t player, int64_t value, lb_mode mode, lb_change *change)
{
    lb_skip_list *list = self;
    lb_skip_node *node = find(list, player);
    int64_t current = node ? lb_sort_key(list->setup, node->standing.key) : 0;
    int64_t score;
    lb_status status = lb_resolve(list->setup, node ? &current : NULL, value, mode, &score, change);
    if (status != LB_OK || *change == LB_UNCHANGED)
        return status;
    lb_standing standing = lb_standing_of(list->setup, player, score, ++list->arrivals);
    if (!node)
        return insert(list, player, standing);
    move_node(list, node, standing);
    return LB_OK;
}

static lb_status remove_player(void *self, uint64_t player)
{
    lb_skip_list *list = self;
    lb_slot *slot = lb_map_find(&list->map, player);
    if (!slot)
        return LB_NOT_FOUND;
    lb_skip_node *node = slot->node;
    path trail;
    search(list, node->standing, &trail);
    lb_release(list->setup, node, node_size(unlink_node(list, &trail, node)));
    while (list->height > 1 && !list->head->links[list->height - 1].next)
        list->height--;
    lb_map_remove(&list->map, slot);
    return LB_OK;
}

static lb_status score_of(void *self, uint64_t player, int64_t *score)
{
    const lb_skip_list *list = self;
    const lb_skip_node *node = find(list, player);
    if (!node)
        return LB_NOT_FOUND;
    *score = lb_sort_key(list->setup, node->standing.key);
    return LB_OK;
}

static lb_status rank_of(void *self, uint64_t player, size_t *rank)
{
    const lb_skip_node *node = find(self, player);
    if (!node)
        return LB_NOT_FOUND;
    *rank = 1 + search(self, node->standing, NULL);
    return LB_OK;
}

static lb_status count_better(void *self, int64_t score, size_t *count)
{
    const lb_skip_list *list = self;
    *count = search(list, lb_first_standing_at(list->setup, score), NULL);
    return LB_OK;
}

/* Rank 0 gives the head. */
static const lb_skip_node *node_at(const lb_skip_list *list, size_t rank)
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

static lb_status range(void *self, size_t first_rank, size_t count, lb_entry *restrict out,
                       size_t *written)
{
    const lb_skip_list *list = self;
    count = lb_clip(list->map.count, first_rank, count);
    const lb_skip_node *node = count ? node_at(list, first_rank - 1) : NULL;
    for (size_t i = 0; i < count; i++) {
        node = node->links[0].next;
        out[i] = (lb_entry){node->player, lb_sort_key(list->setup, node->standing.key)};
    }
    *written = count;
    return LB_OK;
}

static size_t count_players(void *self)
{
    const lb_skip_list *list = self;
    return list->map.count;
}

static lb_status clear(void *self)
{
    lb_skip_list *list = self;
    lb_skip_link *first = list->head->links;
    for (lb_skip_node *node; (node = first[0].next);) {
        size_t height = 0;
        for (; height < list->height && first[height].next == node; height++)
            first[height] = node->links[height];
        lb_release(list->setup, node, node_size(height));
    }
    list->height = 1;
    lb_map_clear(&list->map);
    return LB_OK;
}

static lb_status create(const lb_setup *setup, void **self)
{
    lb_skip_list *list =
        lb_allocate(setup, sizeof *list + node_size(LB_SKIPLIST_LEVELS), _Alignof(max_align_t));
    if (!list)
        return LB_NO_MEMORY;
    *list = (lb_skip_list){
        .setup = setup,
        .map = lb_map_empty(setup, sizeof(lb_slot)),
        .head = (lb_skip_node *)(list + 1),
        .height = 1,
        .random = lb_mix(setup->seed),
    };
    list->head->links[0] = final_link;
    *self = list;
    return LB_OK;
}

static void destroy(void *self)
{
    lb_skip_list *list = self;
    clear(list);
    lb_release(list->setup, list, sizeof *list + node_size(LB_SKIPLIST_LEVELS));
}

const struct lb_structure lb_skiplist = {
    .size = sizeof lb_skiplist,
    .name = "skiplist",
    .summary = "Span skiplist plus player map, the Redis design",
    .features = LB_HAS_EVERY_ORDER | LB_READS_IN_PARALLEL,
    .create = create,
    .destroy = destroy,
    .clear = clear,
    .count = count_players,
    .submit = submit,
    .remove = remove_player,
    .score = score_of,
    .rank = rank_of,
    .count_better = count_better,
    .range = range,
    .check = lb_skiplist_check,
};
