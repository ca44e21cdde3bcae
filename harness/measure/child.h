/* Work in a child process, so that a crash or a hang costs a cell and not the run. */
#ifndef HARNESS_MEASURE_CHILD_H
#define HARNESS_MEASURE_CHILD_H

#include <glib.h>
#include <stdbool.h>

/* From now on Ctrl-C, SIGTERM and SIGHUP only make interrupted() true. Children ignore them, and
 * die with their parent. */
void catch_interrupts(void);
bool interrupted(void);

typedef struct child child;

/* Forks. The child runs `body` and ends; it reads what the parent had in memory. */
child *child_start(void (*body)(child *self, void *context), void *context);
/* In a child: becomes the program at argv[0], whose standard input leads to the parent. */
void child_exec(child *self, const char *const *argv);
/* Kills the child if it still runs, and waits for it. */
void child_free(child *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(child, child_free)

/* Either side sends; a failure shows in the next receive. */
void child_send(child *self, const void *message, size_t size);
/* Waits for `size` bytes from the other side. In the parent it fails on Ctrl-C, when the child
 * ends, and when the child gives no sign of life for `patience` seconds. */
bool child_receive(child *self, void *message, size_t size, double patience);
/* Why the last receive failed: "Segmentation fault", "no answer in 20 s". */
const char *child_failure(const child *self);
bool child_has_hung(const child *self);
/* In a child: a sign of life during long work. It costs one store. */
void child_heartbeat(void);

/* Zeroed memory that later children share with their parent. */
void *shared_memory_new(size_t size);
void shared_memory_free(void *memory, size_t size);

#endif
