/* A private Redis or Valkey server: a unix socket in a folder of its own, no port, nothing saved.
 */
#ifndef HARNESS_CONTESTANTS_REDIS_SERVER_H
#define HARNESS_CONTESTANTS_REDIS_SERVER_H

#include <glib.h>

typedef struct {
    char *folder;
    char *socket;
    GPid pid;
} redis_server;

/* The path of a program that can be the server, or NULL. Free it. */
char *redis_server_program(void);
extern const char redis_server_missing[];

/* Returns once it accepts connections. It is killed if the calling thread ends first. */
redis_server *redis_server_start(GError **error);
void redis_server_stop(redis_server *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(redis_server, redis_server_stop)

#endif
