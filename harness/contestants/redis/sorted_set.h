/* A Redis sorted set behind the vtable. */
#ifndef HARNESS_CONTESTANTS_REDIS_SORTED_SET_H
#define HARNESS_CONTESTANTS_REDIS_SORTED_SET_H

#include "harness/contestants/redis/keyspace.h"

#include <leaderboard_structure.h>

/* The structure's context. Its boards share one connection, so one thread may call at a time. */
typedef struct {
    redis_keyspace *keys;
    bool double_scores; /* scores come from lb_score_from_double(), and Redis gets the doubles */
} sorted_set_context;

extern const struct lb_structure redis_sorted_set;

#endif
