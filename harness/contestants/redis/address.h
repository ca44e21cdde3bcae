/* Where a Redis server is, and how to log in. */
#ifndef HARNESS_CONTESTANTS_REDIS_ADDRESS_H
#define HARNESS_CONTESTANTS_REDIS_ADDRESS_H

#include <glib.h>

typedef struct {
    char *host; /* or the path of a unix socket */
    int port;   /* 0: a unix socket */
    char *user;
    char *password;
    char *database;
    double timeout_ns; /* for connecting, and for each reply */
} redis_address;

/* redis://[[USER]:PASSWORD@]HOST[:PORT][/DB] or unix://[[USER]:PASSWORD@]/PATH, then perhaps
 * ?db=N&timeout=TIME. No error quotes the URL, which may hold a password. */
redis_address *redis_address_parse(const char *url, GError **error);
redis_address *redis_address_of_socket(const char *path);
void redis_address_free(redis_address *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(redis_address, redis_address_free)

#endif
