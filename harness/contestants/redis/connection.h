/* A hiredis connection that is logged in, and that times out rather than hangs. */
#ifndef HARNESS_CONTESTANTS_REDIS_CONNECTION_H
#define HARNESS_CONTESTANTS_REDIS_CONNECTION_H

#include "harness/contestants/redis/address.h"

#include <hiredis.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisContext, redisFree)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisReply, freeReplyObject)

redisContext *redis_connect(const redis_address *address, GError **error);

/* The next reply to the commands appended so far. NULL for an error reply or a lost connection. */
redisReply *redis_receive(redisContext *link, GError **error);
/* One command in hiredis's format, and its reply as above. */
redisReply *redis_ask(redisContext *link, GError **error, const char *format, ...);

/* The sum of what `pattern` captures, line by line, in a section of INFO. NAN without a match. */
double redis_info_sum(redisContext *link, const char *section, const char *pattern);

#endif
