#include "harness/contestants/lockfree_list.h"

/* On each level, the link at which a node belongs, and what that link held. */
typedef struct {
    lockfree_link *link[LOCKFREE_LEVELS];
    uintptr_t held[LOCKFREE_LEVELS];
} position;

/* Unlinks the leaving nodes on its way. False when another thread got in between. */
static bool try_to_find(lockfree_list *list, const lockfree_node *wanted, position *found)
{
    lockfree_link *links = list->links;
    for (unsigned level = LOCKFREE_LEVELS; level--;) {
        lockfree_node *node = lockfree_target(links[level]);
        while (node) {
            uintptr_t after = node->links[level];
            if (lockfree_is_marked(after)) {
                uintptr_t expected = (uintptr_t)node;
                if (!atomic_compare_exchange_strong(&links[level], &expected,
                                                    (uintptr_t)lockfree_target(after)))
                    return false;
            } else if (lockfree_precedes(node, wanted)) {
                links = node->links;
            } else {
                break;
            }
            node = lockfree_target(after);
        }
        found->link[level] = &links[level];
        found->held[level] = (uintptr_t)node;
    }
    return true;
}

static void find(lockfree_list *list, const lockfree_node *wanted, position *found)
{
    while (!try_to_find(list, wanted, found))
        continue;
}

void lockfree_insert(lockfree_list *list, lockfree_node *node)
{
    position at;
    find(list, node, &at);
    for (unsigned level = 0; level < node->height;) {
        atomic_store_explicit(&node->links[level], at.held[level], memory_order_relaxed);
        if (atomic_compare_exchange_strong(at.link[level], &at.held[level], (uintptr_t)node))
            level++;
        else
            find(list, node, &at);
    }
}

void lockfree_remove(lockfree_list *list, lockfree_node *node)
{
    for (unsigned level = node->height; level--;)
        atomic_fetch_or(&node->links[level], 1);
    position at;
    find(list, node, &at);
}
