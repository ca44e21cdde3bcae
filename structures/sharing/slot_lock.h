/* The reader-writer lock of LB_CONCURRENT.
 *
 * A reader marks a slot, a cache line of its own, and then looks for a writer. A writer raises its
 * flag, and then waits for the slots to empty. All four steps are sequentially consistent, so at
 * least one sees the other, and it is the reader that steps back. Readers therefore write no shared
 * line, and cannot keep a writer out. Leaving is a plain store: nobody is owed a wake-up. */
#ifndef LB_SHARING_SLOT_LOCK_H
#define LB_SHARING_SLOT_LOCK_H

#include "leaderboard_structure.h"
#include "sharing/waiting.h"

typedef struct {
    _Alignas(LB_CACHE_LINE) atomic_uint readers;
} lb_reader_slot;

typedef struct {
    _Alignas(LB_CACHE_LINE) atomic_bool has_writer;
    atomic_bool is_reserved; /* for the first in the queue: other writers keep out */
    atomic_uint writes;      /* counts round */
    unsigned slot_count;     /* a power of two */
    _Alignas(LB_CACHE_LINE) lb_queue queue;
    lb_reader_slot overflow; /* counts the readers that found every slot taken */
    lb_reader_slot slots[];  /* one reader each */
} lb_slot_lock;

/* NULL when out of memory. */
lb_slot_lock *lb_slot_lock_create(const lb_setup *setup);
void lb_slot_lock_destroy(lb_slot_lock *lock, const lb_setup *setup);

lb_reader_slot *lb_begin_read(lb_slot_lock *lock);
void lb_begin_write(lb_slot_lock *lock);

static inline void lb_end_read(lb_slot_lock *lock, lb_reader_slot *slot)
{
    if (slot == &lock->overflow)
        atomic_fetch_sub_explicit(&slot->readers, 1, memory_order_release);
    else
        atomic_store_explicit(&slot->readers, 0, memory_order_release);
}

static inline void lb_end_write(lb_slot_lock *lock)
{
    unsigned writes = atomic_load_explicit(&lock->writes, memory_order_relaxed);
    atomic_store_explicit(&lock->writes, writes + 1, memory_order_relaxed);
    atomic_store_explicit(&lock->has_writer, false, memory_order_release);
}

#endif
