/* The timed half of replay: describes the trace, measures it, and recommends a structure. */
#ifndef HARNESS_COMMANDS_REPLAY_CONTEST_H
#define HARNESS_COMMANDS_REPLAY_CONTEST_H

#include "harness/commands/command.h"
#include "workloads/import/timed_trace.h"

typedef struct {
    GPtrArray *contestants;
    bool adds_redis;    /* to those, for a log */
    timing_plan plan;   /* 0 operations: the usual number */
    bool reads_given;   /* so they are added even to a log that has its own */
    const char *folder; /* for the results, or NULL */
} replay_request;

exit_status replay_contest(const imported *source, const trace_outcome *outcome,
                           replay_request request, GError **error);

#endif
