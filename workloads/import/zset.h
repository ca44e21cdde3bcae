/* One Redis sorted set, which turns the steps that it carries out into plain operations. */
#ifndef WORKLOADS_IMPORT_ZSET_H
#define WORKLOADS_IMPORT_ZSET_H

#include "workloads/import/redis_script.h"

/* What all the sets of a log share. */
typedef struct {
    bool lowest_first;
    const uint32_t
        *players; /* by a member's ticket: its id, in the order in which the board breaks ties */
    bool *was_written; /* by player, to any set */
    redis_step limit;  /* the last STEP_LIMIT */
    GArray *ops;       /* trace_op: where the operations go */
    bool is_full;      /* `ops` has reached the limit, and some were dropped */
} set_context;

typedef struct {
    lb_board *board; /* NULL until the first member comes */
    unsigned number; /* of its board in the operations */
    size_t peak;     /* the most members that it held */
    size_t blocked_writes;

    /* Signs of members from before the capture, counted unless its past is known. */
    bool past_is_known;
    size_t strangers;       /* lookups and removals of members that nobody had written */
    size_t ranges_past_end; /* ranges that start beyond all that it ever held */
} zset;

typedef enum {
    STEP_DONE,
    STEP_ENDS_COMMAND, /* a pop was served */
    STEP_REFUSED
} step_outcome;

/* For the steps up to STEP_POP. */
step_outcome zset_apply(zset *self, set_context *context, const redis_step *step);
/* Empties it, which also makes its past irrelevant. */
void zset_clear(zset *self, set_context *context);

#endif
