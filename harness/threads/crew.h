/* Threads that start their work at the same moment. */
#ifndef HARNESS_THREADS_CREW_H
#define HARNESS_THREADS_CREW_H

#include <stddef.h>

typedef struct crew crew;
typedef void (*crew_job)(unsigned member, void *context);

/* Returns once every member is under way. Ends the process if it cannot have the threads. */
crew *crew_start(unsigned members, crew_job job, void *context);
/* Waits for them all, and frees the crew. */
void crew_finish(crew *self);

#endif
