/* Runs code that may crash or hang in a child process, and makes either one a verdict. */
#ifndef HARNESS_CONFORMANCE_WATCHDOG_H
#define HARNESS_CONFORMANCE_WATCHDOG_H

#include "harness/conformance/trial.h"

typedef struct {
    void (*body)(verdict *result, const void *context);
    const void *context;
    unsigned patience_ms; /* for one call, at any stage but STAGE_IDLE */
    bool is_muted;        /* drops what the child prints */
    /* Optional; called many times a second. */
    void (*on_progress)(uint64_t operations, const void *context);
} watched_job;

verdict watchdog_run(const watched_job *job);

#endif
