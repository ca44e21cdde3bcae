/* The ways in which one thread waits for another. None is a cancellation point. */
#ifndef LB_SHARING_WAITING_H
#define LB_SHARING_WAITING_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    LB_CACHE_LINE = 64,
    LB_SLEEP_COST_NS = 20 * 1000 /* about what a sleep and a wake-up take */
};

int64_t lb_now_ns(void);

/* One turn of a spinning loop. */
static inline void lb_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* Spins without touching memory that other threads use. */
void lb_spin_for(int64_t nanoseconds);

/* Polling, for a condition that nobody announces. Start from zero. */
typedef struct {
    unsigned turns;
    int64_t since;
} lb_poll;

/* Passes the time between two looks: spinning at first, then in ever longer naps. */
void lb_poll_again(lb_poll *poll);

/* Happens once, and one thread waits for it. That thread may free it as soon as it has happened. */
typedef struct lb_sleeper lb_sleeper;
typedef struct {
    _Atomic(lb_sleeper *) state; /* starts as NULL */
} lb_event;

static inline bool lb_event_has_happened(lb_event *event)
{
    return atomic_load_explicit(&event->state, memory_order_acquire) != NULL;
}

void lb_event_sleep(lb_event *event);
void lb_event_announce(lb_event *event);

/* A first-come, first-served queue of sleeping threads, of which only the first is awake. */
typedef struct lb_place {
    struct lb_place *next;
    lb_event is_first;
} lb_place;

typedef struct {
    pthread_mutex_t mutex; /* starts as PTHREAD_MUTEX_INITIALIZER */
    _Atomic(lb_place *) last;
} lb_queue;

static inline bool lb_queue_is_empty(lb_queue *queue)
{
    return atomic_load_explicit(&queue->last, memory_order_relaxed) == NULL;
}

/* Returns when `place` is first. It stays first until lb_queue_leave(). */
void lb_queue_join(lb_queue *queue, lb_place *place);
void lb_queue_leave(lb_queue *queue, lb_place *place);

#endif
