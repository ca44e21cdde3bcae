/* The server's keys while a log's steps are carried out. A renamed board keeps its identity, so
 * that RENAME costs a structure no more than it costs Redis. */
#ifndef WORKLOADS_IMPORT_LOG_SERVER_H
#define WORKLOADS_IMPORT_LOG_SERVER_H

#include "workloads/import/zset.h"

typedef struct {
    zset set;
    bool is_replayed; /* a sorted-set command reached it, so `set.number` is its own */
    bool is_wanted;   /* it has been under a wanted key */
    bool was_stored;  /* it holds what the log does not show */
} keyed_board;

typedef struct {
    keyed_board *board; /* NULL: none yet */
    bool is_wanted;
    bool is_other_type;
    bool is_listed; /* in its database's list */
} key_state;

/* A command that was not replayed, and may have changed a board. */
typedef struct {
    const keyed_board *board; /* NULL: any */
    const redis_step *step;
} missed_change;

typedef struct {
    redis_script *script;
    set_context context;
    key_state *keys;
    GPtrArray *boards;   /* keyed_board, owned */
    GPtrArray *replayed; /* those that are, by their numbers */
    GArray *missed;      /* missed_change */
    GArray *databases;
} log_server;

/* Numbers the script's members by Redis's rule for ties. No key is wanted at first. */
log_server *log_server_new(redis_script *script, bool lowest_first);
void log_server_free(log_server *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(log_server, log_server_free)

keyed_board *log_server_board(log_server *self, uint32_t key);
/* Appends the operations to `ops`, and counts refused commands in the script. `steps` must outlive
 * the log_server. */
void log_server_apply(log_server *self, const GArray *steps, GArray *ops);

#endif
