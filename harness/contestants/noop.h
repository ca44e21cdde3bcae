/* A structure that stores nothing, so that its cells show the harness's own cost. */
#ifndef HARNESS_CONTESTANTS_NOOP_H
#define HARNESS_CONTESTANTS_NOOP_H

#include <leaderboard_structure.h>

extern const struct lb_structure noop_structure;

#endif
