/* On pthreads rather than GLib's threads, whose locks ThreadSanitizer cannot see. */
#include "harness/threads/crew.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

struct crew {
    crew_job job;
    void *context;
    unsigned members;
    atomic_uint arrived;
    pthread_barrier_t start;
    pthread_t threads[];
};

static void *work(void *state)
{
    crew *self = state;
    unsigned member = self->arrived++;
    pthread_barrier_wait(&self->start);
    self->job(member, self->context);
    return NULL;
}

crew *crew_start(unsigned members, crew_job job, void *context)
{
    crew *self = g_malloc(sizeof *self + members * sizeof *self->threads);
    *self = (crew){.job = job, .context = context, .members = members};
    pthread_barrier_init(&self->start, NULL, members + 1);
    for (unsigned i = 0; i < members; i++) {
        int failure = pthread_create(&self->threads[i], NULL, work, self);
        if (failure)
            g_error("cannot start thread %u of %u: %s", i + 1, members, g_strerror(failure));
    }
    pthread_barrier_wait(&self->start);
    return self;
}

void crew_finish(crew *self)
{
    for (unsigned i = 0; i < self->members; i++)
        pthread_join(self->threads[i], NULL);
    pthread_barrier_destroy(&self->start);
    g_free(self);
}
