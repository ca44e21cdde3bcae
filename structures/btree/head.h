/* The head: a copy of the first entries, in order, so that a front page is one memcpy. On a large
 * board few writes reach it. Those that do only forget it, and the next reader keeps its answer. */
#ifndef LB_BTREE_HEAD_H
#define LB_BTREE_HEAD_H

#include "layout.h"

#include <string.h>

/* Called for the old and the new key of every write. */
LB_INLINE void touch_head(btree *tree, int64_t key)
{
    if (LB_RARELY(key <= tree->head.last_key)) {
        atomic_store_explicit(&tree->head.known, 0, memory_order_relaxed);
        tree->head.last_key = INT64_MIN;
    }
}

LB_INLINE bool head_has(btree *tree, size_t count)
{
    return count <= atomic_load_explicit(&tree->head.known, memory_order_acquire);
}

/* Readers may run side by side: one at a time appends, past what the others can be reading. */
LB_INLINE void keep_head(btree *tree, const lb_entry *first, size_t count)
{
    board_head *head = &tree->head;
    if (!head->entries || count > HEAD_ENTRIES ||
        atomic_exchange_explicit(&head->is_filling, true, memory_order_acquire))
        return;
    size_t known = atomic_load_explicit(&head->known, memory_order_relaxed);
    if (known < count) {
        memcpy(head->entries + known, first + known, (count - known) * sizeof *first);
        head->last_key = lb_sort_key(&tree->setup, first[count - 1].score);
        atomic_store_explicit(&head->known, (uint32_t)count, memory_order_release);
    }
    atomic_store_explicit(&head->is_filling, false, memory_order_release);
}

#endif
