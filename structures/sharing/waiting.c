#include "sharing/waiting.h"

#include <time.h>

enum { TURNS_BETWEEN_CLOCKS = 16, LONGEST_NAP_NS = 1000 * 1000 };

int64_t lb_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void lb_spin_for(int64_t nanoseconds)
{
    for (int64_t end = lb_now_ns() + nanoseconds; lb_now_ns() < end;)
        lb_relax();
}

static void nap(int64_t nanoseconds)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    nanosleep(&(struct timespec){.tv_nsec = (long)nanoseconds}, NULL);
    pthread_setcancelstate(cancel_state, &cancel_state);
}

void lb_poll_again(lb_poll *poll)
{
    lb_relax();
    if (poll->turns < TURNS_BETWEEN_CLOCKS) {
        if (++poll->turns == TURNS_BETWEEN_CLOCKS)
            poll->since = lb_now_ns();
        return;
    }
    /* A nap adds at most an eighth to the wait so far. */
    int64_t waited = lb_now_ns() - poll->since;
    if (waited > LB_SLEEP_COST_NS)
        nap(waited / 8 < LONGEST_NAP_NS ? waited / 8 : LONGEST_NAP_NS);
}

struct lb_sleeper {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool is_woken;
};

void lb_event_sleep(lb_event *event)
{
    lb_sleeper self = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false};
    lb_sleeper *nobody = NULL;
    if (!atomic_compare_exchange_strong(&event->state, &nobody, &self))
        return;

    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&self.mutex);
    while (!self.is_woken)
        pthread_cond_wait(&self.changed, &self.mutex);
    pthread_mutex_unlock(&self.mutex);
    pthread_setcancelstate(cancel_state, &cancel_state);
    pthread_cond_destroy(&self.changed);
    pthread_mutex_destroy(&self.mutex);
}

void lb_event_announce(lb_event *event)
{
    /* Any pointer but NULL says that it has happened; this one is never followed. */
    lb_sleeper *sleeper = atomic_exchange(&event->state, (lb_sleeper *)event);
    if (!sleeper)
        return;
    pthread_mutex_lock(&sleeper->mutex);
    sleeper->is_woken = true;
    pthread_cond_signal(&sleeper->changed);
    pthread_mutex_unlock(&sleeper->mutex);
}

void lb_queue_join(lb_queue *queue, lb_place *place)
{
    *place = (lb_place){0};
    pthread_mutex_lock(&queue->mutex);
    lb_place *ahead = atomic_exchange(&queue->last, place);
    if (ahead)
        ahead->next = place;
    pthread_mutex_unlock(&queue->mutex);
    if (ahead)
        lb_event_sleep(&place->is_first);
}

void lb_queue_leave(lb_queue *queue, lb_place *place)
{
    pthread_mutex_lock(&queue->mutex);
    lb_place *next = place->next;
    if (!next)
        atomic_store(&queue->last, NULL);
    pthread_mutex_unlock(&queue->mutex);
    if (next)
        lb_event_announce(&next->is_first);
}
