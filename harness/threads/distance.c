#include "harness/threads/distance.h"

#include "harness/measure/latency.h"
#include "harness/threads/crew.h"
#include "structures/sharing/waiting.h"

enum { TRIPS = 200, RALLY_US = 2000 };

typedef struct {
    _Alignas(128) _Atomic uint64_t strokes;
    _Alignas(128) atomic_bool stop;
    double best;
} rally;

static void play(unsigned side, void *context)
{
    rally *self = context;
    for (uint64_t own = side;;) {
        int64_t start = now_ns();
        for (int trip = 0; trip < TRIPS; trip++, own += 2) {
            for (; self->strokes != own; lb_relax())
                if (self->stop)
                    return;
            self->strokes = own + 1;
        }
        if (side == 0)
            self->best = fmin(self->best, (double)(now_ns() - start) / TRIPS);
    }
}

double core_round_trip_ns(void)
{
    rally self = {.best = INFINITY};
    crew *pair = crew_start(2, play, &self);
    g_usleep(RALLY_US);
    self.stop = true;
    crew_finish(pair);
    return self.best;
}
