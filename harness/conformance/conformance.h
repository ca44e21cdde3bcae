/* The conformance suite: every call and option of a structure, compared with the model. */
#ifndef HARNESS_CONFORMANCE_CONFORMANCE_H
#define HARNESS_CONFORMANCE_CONFORMANCE_H

#include "harness/conformance/trial.h"

typedef struct {
    const struct lb_structure *structure;
    void *context; /* for lb_create_with() */
    uint64_t seed;
    size_t players;      /* on the largest board */
    uint64_t operations; /* goes on for at least this many, after one round of every option */
    double patience;     /* seconds; a call that takes longer has hung */
    double shrink_seconds;
    /* Optional; called after each board. */
    void (*on_progress)(uint64_t operations, void *listener);
    void *listener;
} conformance_plan;

typedef struct {
    verdict verdict;
    char *failure; /* NULL, or several lines: a few calls, the expected and the actual answer */
} conformance_report;

/* The structure runs in child processes, so that it cannot harm the caller. */
conformance_report conformance_run(const conformance_plan *plan);
void conformance_report_clear(conformance_report *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(conformance_report, conformance_report_clear)

#endif
