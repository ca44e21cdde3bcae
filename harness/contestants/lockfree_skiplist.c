/* A lock-free skiplist in rank order, and liburcu's lock-free hash table from player to node.
 *
 * A node never changes its score. A write inserts a new node, swaps it into the map, and removes
 * the old one. The swap decides between writers, so LB_ADD and LB_BEST are atomic. Reads of the
 * order are only weakly consistent, as in Java: a walk may meet a moving player twice or not at
 * all.
 *
 * Costs: a write is O(log N). There are no spans, so a rank or a page walks: O(N).
 *
 * There is no background thread, which a fork would lose. Writers grow the map, and free removed
 * nodes in batches, where Java has its collector. */
#include "harness/contestants/lockfree_skiplist.h"

#include <urcu/urcu-memb.h>

#include "harness/contestants/lockfree_list.h"
#include "structures/platform.h"

enum { RETIRED_BATCH = 4096, FIRST_BUCKETS = 64, CACHE_LINE = 64 };

typedef struct {
    const lb_setup *setup;
    struct cds_lfht *map;
    _Atomic size_t count;
    _Atomic size_t buckets;
    lockfree_list list;
    _Alignas(CACHE_LINE) _Atomic uint64_t arrivals;
    _Atomic(lockfree_node *) retired;
    _Atomic size_t retirements;
} skiplist;

static void unregister_thread(void *unused)
{
    (void)unused;
    urcu_memb_unregister_thread();
}

static void register_thread(void)
{
    static GPrivate at_exit = G_PRIVATE_INIT(unregister_thread);
    static _Thread_local bool is_registered;
    if (is_registered)
        return;
    urcu_memb_register_thread();
    is_registered = true;
    g_private_set(&at_exit, &is_registered);
}

/* Nodes seen between these two calls stay allocated. */
static void begin_access(void)
{
    register_thread();
    urcu_memb_read_lock();
}

static lb_status end_access(lb_status status)
{
    urcu_memb_read_unlock();
    return status;
}

static size_t node_size(unsigned height)
{
    return sizeof(lockfree_node) + height * sizeof(lockfree_link);
}

static uint64_t hash_of(const skiplist *self, uint64_t player)
{
    return lb_mix(player ^ self->setup->seed);
}

static int is_player(struct cds_lfht_node *node, const void *player)
{
    return ((lockfree_node *)node)->player == *(const uint64_t *)player;
}

static lockfree_node *look_up(skiplist *self, uint64_t player, struct cds_lfht_iter *found)
{
    cds_lfht_lookup(self->map, hash_of(self, player), is_player, &player, found);
    return (lockfree_node *)cds_lfht_iter_get_node(found);
}

static lockfree_node *make_node(skiplist *self, uint64_t player, int64_t score)
{
    /* A quarter of each level reaches the next, as in Java. */
    uint64_t coins = lb_mix(hash_of(self, player)) | 1U << (2 * LOCKFREE_LEVELS - 2);
    unsigned height = 1 + (unsigned)__builtin_ctzll(coins) / 2;
    lockfree_node *node = lb_allocate(self->setup, node_size(height), _Alignof(lockfree_node));
    if (node)
        *node = (lockfree_node){
            .player = player,
            .key = lb_sort_key(self->setup, score),
            .tie = self->setup->ties == LB_TIES_PLAYER ? player : self->arrivals++,
            .height = height,
        };
    return node;
}

static void free_nodes(skiplist *self, lockfree_node *retired)
{
    while (retired) {
        lockfree_node *next = retired->next_retired;
        lb_release(self->setup, retired, node_size(retired->height));
        retired = next;
    }
}

static void retire(skiplist *self, lockfree_node *node)
{
    lockfree_remove(&self->list, node);
    node->next_retired = self->retired;
    while (!atomic_compare_exchange_weak(&self->retired, &node->next_retired, node))
        continue;
    self->retirements++;
}

static void reclaim(skiplist *self)
{
    lockfree_node *retired = atomic_exchange(&self->retired, NULL);
    if (retired)
        urcu_memb_synchronize_rcu();
    free_nodes(self, retired);
}

/* Both chores wait for readers, so they come after the access has ended. */
static lb_status end_write(skiplist *self, lb_status status)
{
    end_access(status);
    size_t retirements = self->retirements;
    if (retirements >= RETIRED_BATCH &&
        atomic_compare_exchange_strong(&self->retirements, &retirements, 0))
        reclaim(self);
    size_t buckets = self->buckets;
    if (self->count > buckets &&
        atomic_compare_exchange_strong(&self->buckets, &buckets, 2 * buckets))
        cds_lfht_resize(self->map, 2 * buckets);
    return status;
}

/* Puts `node` where the lookup found `old`. False when another writer was first. */
static bool publish(skiplist *self, struct cds_lfht_iter *old, lockfree_node *node)
{
    uint64_t hash = hash_of(self, node->player);
    if (cds_lfht_iter_get_node(old))
        return cds_lfht_replace(self->map, old, hash, is_player, &node->player, &node->in_map) == 0;
    /* Counted first, so that a quick removal cannot take the count below zero. */
    self->count++;
    if (cds_lfht_add_unique(self->map, hash, is_player, &node->player, &node->in_map) ==
        &node->in_map)
        return true;
    self->count--;
    return false;
}

static lb_status skiplist_submit(void *state, uint64_t player, int64_t value, lb_mode mode,
                                 lb_change *change)
{
    skiplist *self = state;
    begin_access();
    for (;;) {
        struct cds_lfht_iter found;
        lockfree_node *old = look_up(self, player, &found);
        int64_t current = old ? lb_sort_key(self->setup, old->key) : 0, score;
        lb_status status =
            lb_resolve(self->setup, old ? &current : NULL, value, mode, &score, change);
        if (status != LB_OK || *change == LB_UNCHANGED)
            return end_write(self, status);
        lockfree_node *node = make_node(self, player, score);
        if (!node)
            return end_write(self, LB_NO_MEMORY);
        lockfree_insert(&self->list, node);
        if (publish(self, &found, node)) {
            if (old)
                retire(self, old);
            return end_write(self, LB_OK);
        }
        retire(self, node);
    }
}

static bool try_to_remove(skiplist *self, lockfree_node *node)
{
    if (cds_lfht_del(self->map, &node->in_map) != 0)
        return false;
    self->count--;
    retire(self, node);
    return true;
}

static lb_status skiplist_remove(void *self, uint64_t player)
{
    begin_access();
    struct cds_lfht_iter found;
    lockfree_node *node;
    do
        node = look_up(self, player, &found);
    while (node && !try_to_remove(self, node));
    return end_write(self, node ? LB_OK : LB_NOT_FOUND);
}

static lb_status skiplist_clear(void *state)
{
    skiplist *self = state;
    begin_access();
    struct cds_lfht_iter at;
    for (cds_lfht_first(self->map, &at); cds_lfht_iter_get_node(&at); cds_lfht_next(self->map, &at))
        try_to_remove(self, (lockfree_node *)cds_lfht_iter_get_node(&at));
    end_access(LB_OK);
    reclaim(self);
    return LB_OK;
}

static size_t skiplist_count(void *self)
{
    return ((skiplist *)self)->count;
}

static lb_status skiplist_score(void *state, uint64_t player, int64_t *score)
{
    skiplist *self = state;
    begin_access();
    struct cds_lfht_iter found;
    const lockfree_node *node = look_up(self, player, &found);
    if (node)
        *score = lb_sort_key(self->setup, node->key);
    return end_access(node ? LB_OK : LB_NOT_FOUND);
}

static lb_status skiplist_rank(void *state, uint64_t player, size_t *rank)
{
    skiplist *self = state;
    begin_access();
    struct cds_lfht_iter found;
    const lockfree_node *wanted = look_up(self, player, &found);
    if (!wanted)
        return end_access(LB_NOT_FOUND);
    size_t ahead = 0;
    for (lockfree_node *node = lockfree_next(self->list.links);
         node && lockfree_precedes(node, wanted); node = lockfree_next(node->links))
        ahead++;
    *rank = ahead + 1;
    return end_access(LB_OK);
}

static lb_status skiplist_count_better(void *state, int64_t score, size_t *count)
{
    skiplist *self = state;
    begin_access();
    int64_t key = lb_sort_key(self->setup, score);
    size_t better = 0;
    for (lockfree_node *node = lockfree_next(self->list.links); node && node->key < key;
         node = lockfree_next(node->links))
        better++;
    *count = better;
    return end_access(LB_OK);
}

static lb_status skiplist_range(void *state, size_t first_rank, size_t count, lb_entry *out,
                                size_t *written)
{
    skiplist *self = state;
    begin_access();
    lockfree_node *node = lockfree_next(self->list.links);
    for (size_t rank = 1; node && rank < first_rank; rank++)
        node = lockfree_next(node->links);
    for (*written = 0; node && *written < count; node = lockfree_next(node->links))
        out[(*written)++] = (lb_entry){node->player, lb_sort_key(self->setup, node->key)};
    return end_access(LB_OK);
}

static const char *check_level(skiplist *self, unsigned level)
{
    size_t count = 0;
    struct cds_lfht_iter found;
    for (lockfree_node *node = lockfree_target(self->list.links[level]), *next; node; node = next) {
        next = lockfree_target(node->links[level]);
        if (lockfree_is_marked(node->links[level]))
            return "a removed node is still linked";
        if (next && !lockfree_precedes(node, next))
            return "a level is out of order";
        if (look_up(self, node->player, &found) != node)
            return "a node is not the one in the player map";
        count++;
    }
    return level == 0 && count != self->count ? "the count is wrong" : NULL;
}

/* Holds only while no write is under way. */
static const char *skiplist_check(void *self)
{
    begin_access();
    const char *broken = NULL;
    for (unsigned level = 0; level < LOCKFREE_LEVELS && !broken; level++)
        broken = check_level(self, level);
    end_access(LB_OK);
    return broken;
}

static lb_status skiplist_create(const lb_setup *setup, void **state)
{
    skiplist *self = lb_allocate(setup, sizeof *self, _Alignof(skiplist));
    if (!self)
        return LB_NO_MEMORY;
    *self = (skiplist){.setup = setup, .buckets = FIRST_BUCKETS};
    register_thread();
    self->map = cds_lfht_new_flavor(FIRST_BUCKETS, FIRST_BUCKETS, 0, 0, &urcu_memb_flavor, NULL);
    if (!self->map) {
        lb_release(setup, self, sizeof *self);
        return LB_NO_MEMORY;
    }
    *state = self;
    return LB_OK;
}

static void skiplist_destroy(void *state)
{
    skiplist *self = state;
    skiplist_clear(self);
    cds_lfht_destroy(self->map, NULL);
    lb_release(self->setup, self, sizeof *self);
}

static const struct lb_structure structure = {
    .size = sizeof structure,
    .name = "lockfree-skiplist",
    .summary = "Lock-free skiplist plus concurrent map, as in Java; rank walks",
    .features = LB_HAS_EVERY_ORDER | LB_READS_IN_PARALLEL,
    .create = skiplist_create,
    .destroy = skiplist_destroy,
    .clear = skiplist_clear,
    .count = skiplist_count,
    .submit = skiplist_submit,
    .remove = skiplist_remove,
    .score = skiplist_score,
    .rank = skiplist_rank,
    .count_better = skiplist_count_better,
    .range = skiplist_range,
    .check = skiplist_check,
};

const contestant lockfree_skiplist_contestant = {
    .name = "lockfree-skiplist", .kind = CONTESTANT_STUDY, .structure = &structure};
