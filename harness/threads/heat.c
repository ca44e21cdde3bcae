#include "harness/threads/heat.h"

#include "harness/measure/child.h"
#include "harness/threads/crew.h"

#include <sched.h>

enum {
    MOST_TIMED_CALLS = 1 << 22,
    HEAD_START_NS = 1000 * 1000, /* for every thread to wake before the first call is due */
    OVERSLEEP_NS = 200 * 1000,
    TICK_US = 10 * 1000
};

typedef struct {
    _Alignas(128) int64_t ended;
    float *times; /* ns */
    size_t calls;
} runner;

typedef struct {
    _Alignas(128) atomic_bool stop;
    _Atomic int64_t began;
    const heat_rules *rules;
    runner *runners;
    float *times; /* NULL, or `room` for each runner */
    size_t room;
    double clock_cost;
} heat;

/* A sleep ends too late for a schedule, so the last stretch only yields. False once stopped. */
static bool wait_until(heat *self, int64_t due)
{
    for (int64_t early; !self->stop && (early = due - now_ns()) > 0;) {
        if (early > OVERSLEEP_NS)
            g_usleep((gulong)MIN(TICK_US, (early - OVERSLEEP_NS) / 1000));
        else
            sched_yield();
    }
    return !self->stop;
}

static void time_each_call(heat *self, unsigned thread)
{
    const heat_rules *rules = self->rules;
    runner *own = &self->runners[thread];
    do {
        int64_t start = now_ns();
        if (rules->rate > 0) {
            double turn = (double)(own->calls * rules->threads + thread);
            start = self->began + (int64_t)(turn * 1e9 / rules->rate);
            /* The very first call is always made, so that no heat is empty. */
            if (!wait_until(self, start) && turn > 0)
                break;
        }
        hand_call_once(&rules->hands[thread]);
        own->times[own->calls++] = (float)MAX(1, (double)(now_ns() - start) - self->clock_cost);
    } while (own->calls < self->room && !self->stop);
    self->stop = true;
}

static void run_hand(unsigned thread, void *context)
{
    heat *self = context;
    int64_t start = now_ns() + (self->rules->rate > 0 ? HEAD_START_NS : 0);
    atomic_compare_exchange_strong(&self->began, &(int64_t){0}, start);
    hand *own = &self->rules->hands[thread];
    if (!own->ops->len)
        return;
    if (self->times)
        time_each_call(self, thread);
    else
        hand_call_until(own, &self->stop);
    self->runners[thread].ended = now_ns();
}

static uint64_t operations_done(const heat_rules *rules)
{
    uint64_t done = 0;
    for (unsigned i = 0; i < rules->threads; i++)
        done += rules->hands[i].done;
    return done;
}

static percentiles pool_times(heat *self)
{
    size_t count = 0;
    for (const runner *own = self->runners; own < self->runners + self->rules->threads; own++) {
        /* Threads may start on one core, and a schedule would charge that to the board. */
        size_t settling = self->rules->rate > 0 ? own->calls / 10 : 0;
        size_t kept = own->calls - settling;
        memmove(self->times + count, own->times + settling, kept * sizeof *own->times);
        count += kept;
    }
    return percentiles_of(self->times, count);
}

double run_heat(const heat_rules *rules, percentiles *latency)
{
    heat self = {.rules = rules, .room = MOST_TIMED_CALLS / rules->threads};
    self.runners = g_aligned_alloc0(rules->threads, sizeof(runner), _Alignof(runner));
    if (latency) {
        self.times = g_new(float, MOST_TIMED_CALLS);
        self.clock_cost = clock_cost_ns();
        for (unsigned i = 0; i < rules->threads; i++)
            self.runners[i].times = self.times + i * self.room;
    }

    uint64_t done_before = operations_done(rules);
    crew *threads = crew_start(rules->threads, run_hand, &self);
    g_usleep((gulong)(rules->seconds * G_USEC_PER_SEC));
    self.stop = true;
    crew_finish(threads);
    child_heartbeat();

    int64_t ended = 0;
    for (unsigned i = 0; i < rules->threads; i++)
        ended = MAX(ended, self.runners[i].ended);
    if (latency)
        *latency = pool_times(&self);
    g_free(self.times);
    g_aligned_free(self.runners);
    return (double)(ended - self.began) / (double)(operations_done(rules) - done_before);
}
