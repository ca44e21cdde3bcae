/* The keys that one run may touch on a server: a fresh prefix, then a number for each board.
 * Processes forked after it is opened share the numbering, so any of them can clean up. */
#ifndef HARNESS_CONTESTANTS_REDIS_KEYSPACE_H
#define HARNESS_CONTESTANTS_REDIS_KEYSPACE_H

#include "harness/contestants/redis/connection.h"

typedef struct redis_keyspace redis_keyspace;

typedef struct {
    char text[80];
} redis_key;

/* Fails unless the server lets it write sorted sets. `address` must outlive it. */
redis_keyspace *redis_keyspace_open(const redis_address *address, GError **error);
/* Leaves the server alone: sweep first. */
void redis_keyspace_free(redis_keyspace *self);

/* This process's connection. */
redisContext *redis_keyspace_link(redis_keyspace *self, GError **error);
redis_key redis_keyspace_take(redis_keyspace *self);
void redis_keyspace_drop(redis_keyspace *self, const redis_key *key);
/* Removes every key that was taken and not dropped, by whichever process. */
bool redis_keyspace_sweep(redis_keyspace *self, GError **error);

/* Called as the boards grow. False when they near the server's memory limit, past which it could
 * evict other people's keys. */
bool redis_keyspace_has_room(redis_keyspace *self, size_t more_players);
/* MEMORY USAGE of the keys that this process took, or NAN. */
double redis_keyspace_bytes(redis_keyspace *self);

#endif
