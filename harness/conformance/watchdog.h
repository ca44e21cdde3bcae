/* Runs trials in a child process, and makes a crash or a hang their verdict. */
#ifndef HARNESS_CONFORMANCE_WATCHDOG_H
#define HARNESS_CONFORMANCE_WATCHDOG_H

#include "harness/conformance/trial.h"

typedef struct {
    /* Runs one trial, and says whether another should follow. */
    bool (*step)(verdict *result, const void *context);
    const void *context;
    double patience; /* seconds, for one call */
    /* Optional; called in the parent after each step. */
    void (*on_progress)(uint64_t operations, void *listener);
    void *listener;
} watched_job;

verdict watchdog_run(const watched_job *job);

#endif
