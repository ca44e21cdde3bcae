/* A thread that meets a writer waits in three stages:
 *   1. It stands back while another thread writes in a tight run. That thread keeps the board's hot
 *      lines in its own cache, which is far quicker than taking turns call by call.
 *   2. It spins for about as long as a sleep would cost.
 *   3. It joins the queue, whose first member reserves the lock. So nobody starves, and threads
 *      beyond the number of cores sleep. */
#include "sharing/slot_lock.h"

#include <unistd.h>

enum {
    FEWEST_SLOTS = 16, /* a reader that loses its core keeps its slot meanwhile */
    MOST_SLOTS = 64,
    TIGHT_RUN_NS = 2000, /* between writes, with some reads between, on lines from a distant core */
    LONGEST_PAUSE_NS = 32 * TIGHT_RUN_NS
};

/* Only a hint, shared by all boards: threads that collide move on until each has its own slot. */
static _Thread_local unsigned usual_slot;

static size_t lock_size(unsigned slot_count)
{
    return sizeof(lb_slot_lock) + slot_count * sizeof(lb_reader_slot);
}

lb_slot_lock *lb_slot_lock_create(const lb_setup *setup)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    unsigned slot_count = FEWEST_SLOTS;
    while (slot_count < 2 * cores && slot_count < MOST_SLOTS)
        slot_count *= 2;
    lb_slot_lock *lock = lb_allocate(setup, lock_size(slot_count), _Alignof(lb_slot_lock));
    if (!lock)
        return NULL;
    *lock = (lb_slot_lock){.slot_count = slot_count, .queue.mutex = PTHREAD_MUTEX_INITIALIZER};
    for (unsigned i = 0; i < slot_count; i++)
        atomic_init(&lock->slots[i].readers, 0);
    return lock;
}

void lb_slot_lock_destroy(lb_slot_lock *lock, const lb_setup *setup)
{
    pthread_mutex_destroy(&lock->queue.mutex);
    lb_release(setup, lock, lock_size(lock->slot_count));
}

static inline lb_reader_slot *take_slot(lb_slot_lock *lock)
{
    for (unsigned tried = 0; tried < lock->slot_count; tried++, usual_slot++) {
        lb_reader_slot *slot = &lock->slots[usual_slot & (lock->slot_count - 1)];
        unsigned empty = 0;
        if (atomic_compare_exchange_strong(&slot->readers, &empty, 1))
            return slot;
    }
    atomic_fetch_add(&lock->overflow.readers, 1);
    return &lock->overflow;
}

static inline bool try_to_read(lb_slot_lock *lock, lb_reader_slot **slot)
{
    if (atomic_load_explicit(&lock->has_writer, memory_order_relaxed))
        return false;
    *slot = take_slot(lock);
    if (!atomic_load(&lock->has_writer))
        return true;
    lb_end_read(lock, *slot);
    return false;
}

static inline bool try_to_write(lb_slot_lock *lock, bool is_first_in_queue)
{
    if (!is_first_in_queue && atomic_load_explicit(&lock->is_reserved, memory_order_relaxed))
        return false;
    return !atomic_load_explicit(&lock->has_writer, memory_order_relaxed) &&
           !atomic_exchange(&lock->has_writer, true);
}

static void stand_back(lb_slot_lock *lock)
{
    for (unsigned pause = TIGHT_RUN_NS; pause <= LONGEST_PAUSE_NS; pause *= 2) {
        unsigned before = atomic_load_explicit(&lock->writes, memory_order_relaxed);
        lb_spin_for(pause);
        unsigned writes = atomic_load_explicit(&lock->writes, memory_order_relaxed) - before;
        if (writes < pause / TIGHT_RUN_NS)
            return;
    }
}

/* Enters as a reader, setting *slot, or as the writer when `slot` is NULL. */
__attribute__((noinline)) static void wait_to_enter(lb_slot_lock *lock, lb_reader_slot **slot)
{
    stand_back(lock);
    for (int64_t end = lb_now_ns() + LB_SLEEP_COST_NS; lb_now_ns() < end; lb_relax())
        if (slot ? try_to_read(lock, slot) : try_to_write(lock, false))
            return;

    lb_place place;
    lb_queue_join(&lock->queue, &place);
    atomic_store(&lock->is_reserved, true);
    for (lb_poll poll = {0}; !(slot ? try_to_read(lock, slot) : try_to_write(lock, true));)
        lb_poll_again(&poll);
    atomic_store(&lock->is_reserved, false);
    lb_queue_leave(&lock->queue, &place);
}

lb_reader_slot *lb_begin_read(lb_slot_lock *lock)
{
    lb_reader_slot *slot;
    if (!try_to_read(lock, &slot))
        wait_to_enter(lock, &slot);
    return slot;
}

static inline void wait_until_empty(lb_reader_slot *slot)
{
    for (lb_poll poll = {0}; atomic_load(&slot->readers);)
        lb_poll_again(&poll);
}

void lb_begin_write(lb_slot_lock *lock)
{
    if (!try_to_write(lock, false))
        wait_to_enter(lock, NULL);
    for (unsigned i = 0; i < lock->slot_count; i++)
        wait_until_empty(&lock->slots[i]);
    wait_until_empty(&lock->overflow);
}
