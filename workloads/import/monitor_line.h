/* One line of redis-cli MONITOR: 1700000000.123456 [0 127.0.0.1:5106] "ZADD" "lb" "1" "Zo\xc3\xab"
 */
#ifndef WORKLOADS_IMPORT_MONITOR_LINE_H
#define WORKLOADS_IMPORT_MONITOR_LINE_H

#include "workloads/span.h"

enum { REDIS_MAX_DATABASE = 65535 };

typedef struct {
    unsigned database;
    size_t count;
    const span *words; /* the command's name and its arguments, each followed by a NUL */

    GArray *storage;
    GString *text;
    GString *unwrapped;
} monitor_line;

monitor_line *monitor_line_new(void);
void monitor_line_free(monitor_line *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(monitor_line, monitor_line_free)

/* Also reads the forms of a raw socket and of redis-cli --csv. */
bool monitor_line_parse(monitor_line *self, span line);

/* Takes a string in Redis's quotes from the start of `rest`, and appends its bytes to `into`. */
bool take_redis_string(span *rest, GString *into);

#endif
