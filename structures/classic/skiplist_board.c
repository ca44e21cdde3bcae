/* The skiplist as a structure: the nodes' memory, their heights and the player map. skiplist.c
 * keeps the links. */
#include "classic/skiplist.h"
#include "registry.h"

static size_t node_size(size_t height)
{
    return sizeof(lb_skip_node) + height * sizeof(lb_skip_link);
}

static size_t draw_height(lb_skip_list *list)
{
    if (list->forced_height)
        return list->forced_height;
    uint64_t coin_tosses = lb_mix(list->random += 0x9e3779b97f4a7c15U);
    return 1 + (size_t)__builtin_ctzll(coin_tosses | (uint64_t)1 << (LB_SKIPLIST_LEVELS - 1));
}

static lb_status insert(lb_skip_list *list, uint64_t player, lb_standing standing)
{
    if (list->map.count == UINT32_MAX || !lb_map_reserve(&list->map))
        return LB_NO_MEMORY;
    size_t height = draw_height(list);
    lb_skip_node *node = lb_allocate(list->setup, node_size(height), _Alignof(lb_skip_node));
    if (!node)
        return LB_NO_MEMORY;
    node->player = player;
    node->standing = standing;
    lb_skiplist_insert(list, node, height);
    lb_map_add(&list->map, player)->node = node;
    return LB_OK;
}

static void release(const lb_skip_list *list, lb_skip_node *node)
{
    lb_release(list->setup, node, node_size(lb_skip_height(node)));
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
    lb_skiplist_move(list, node, standing);
    return LB_OK;
}

static lb_status remove_player(void *self, uint64_t player)
{
    lb_skip_list *list = self;
    lb_slot *slot = lb_map_find(&list->map, player);
    if (!slot)
        return LB_NOT_FOUND;
    lb_skiplist_erase(list, slot->node);
    release(list, slot->node);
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

static size_t count_players(void *self)
{
    const lb_skip_list *list = self;
    return list->map.count;
}

static lb_status rank_of(void *self, uint64_t player, size_t *rank)
{
    lb_skip_node *node = find(self, player);
    if (!node)
        return LB_NOT_FOUND;
    *rank = lb_skiplist_rank(self, node);
    return LB_OK;
}

static lb_status count_better(void *self, int64_t score, size_t *count)
{
    const lb_skip_list *list = self;
    *count = lb_skiplist_count_preceding(list, lb_first_standing_at(list->setup, score));
    return LB_OK;
}

static lb_status range(void *self, size_t first_rank, size_t count, lb_entry *restrict out,
                       size_t *written)
{
    const lb_skip_list *list = self;
    count = lb_clip(list->map.count, first_rank, count);
    const lb_skip_node *node = count ? lb_skiplist_node_at(list, first_rank - 1) : NULL;
    for (size_t i = 0; i < count; i++) {
        node = node->links[0].next;
        __builtin_prefetch(node->links[lb_skip_height(node) - 1].next); /* a later entry */
        out[i] = (lb_entry){node->player, lb_sort_key(list->setup, node->standing.key)};
    }
    *written = count;
    return LB_OK;
}

static lb_status clear(void *self)
{
    lb_skip_list *list = self;
    for (size_t i = 0; i < list->map.room; i++) /* unlike a walk, this overlaps its cache misses */
        if (lb_map_slot(&list->map, i)->number)
            release(list, lb_map_slot(&list->map, i)->node);
    list->head->links[0] = LB_SKIPLIST_END;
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
    list->head->links[0] = LB_SKIPLIST_END;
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
