/* A lock-free skiplist, after Fraser and Harris. Call it inside an RCU read-side section.
 *
 * Invariants:
 *   1. Every level is in the order of lockfree_precedes(), in which no two nodes are equal.
 *   2. A node leaves by marking its own links, top down. A marked link never changes again, and
 *      whoever passes one unlinks its node.
 *   3. A node is removed once, and only after its insertion has returned. So when the removal
 *      returns, no level leads to it, and it can be freed after a grace period. */
#ifndef HARNESS_CONTESTANTS_LOCKFREE_LIST_H
#define HARNESS_CONTESTANTS_LOCKFREE_LIST_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <urcu/rculfhash.h>

enum { LOCKFREE_LEVELS = 16 };

typedef _Atomic uintptr_t lockfree_link; /* the next node, with the mark in the lowest bit */

typedef struct lockfree_node {
    struct cds_lfht_node in_map; /* first, so that a map node is a list node */
    struct lockfree_node *next_retired;
    uint64_t player;
    uint64_t tie; /* the player, or the order of arrival */
    unsigned height;
    int64_t key;
    lockfree_link links[];
} lockfree_node;

typedef struct {
    lockfree_link links[LOCKFREE_LEVELS];
} lockfree_list;

void lockfree_insert(lockfree_list *list, lockfree_node *node);
void lockfree_remove(lockfree_list *list, lockfree_node *node);

/* Two threads may be inserting the same score for one player: the address tells those apart. */
static inline bool lockfree_precedes(const lockfree_node *a, const lockfree_node *b)
{
    if (a->key != b->key)
        return a->key < b->key;
    return a->tie != b->tie ? a->tie < b->tie : (uintptr_t)a < (uintptr_t)b;
}

static inline bool lockfree_is_marked(uintptr_t link)
{
    return link & 1;
}

static inline lockfree_node *lockfree_target(uintptr_t link)
{
    return (lockfree_node *)(link & ~(uintptr_t)1);
}

/* The first node after `link` on the lowest level that is not leaving, or NULL. */
static inline lockfree_node *lockfree_next(lockfree_link *link)
{
    lockfree_node *node = lockfree_target(*link);
    while (node && lockfree_is_marked(node->links[0]))
        node = lockfree_target(node->links[0]);
    return node;
}

#endif
