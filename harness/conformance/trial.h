/* One sequence of calls, put to one new board and to the model. */
#ifndef HARNESS_CONFORMANCE_TRIAL_H
#define HARNESS_CONFORMANCE_TRIAL_H

#include "harness/conformance/call.h"

typedef enum {
    MEMORY_SYSTEM,
    MEMORY_COUNTED, /* from a ledger, which must balance at the end */
    MEMORY_SCARCE,  /* and each allocation is refused in turn, the call being tried again */
    MEMORY_KINDS
} memory_kind;

typedef struct {
    const struct lb_structure *structure;
    void *context;
    lb_options options;
    memory_kind memory;
    GArray *calls;
} trial;

typedef enum { FAULT_NONE, FAULT_WRONG, FAULT_CRASH, FAULT_HANG } fault_kind;

/* Holds no pointer, and is up to date before each call, so that it can outlive a crash. */
typedef struct {
    /* Totals over every trial given this verdict. */
    uint64_t operations;
    size_t trials;
    size_t boards;
    size_t unsupported_boards;
    size_t refused_allocations;
    size_t unsupported_calls[CALL_KINDS];
    size_t largest_board;

    /* The latest trial. */
    bool is_destroying;
    size_t calls_started;
    fault_kind fault;
    char expected[400];
    char actual[400];
} verdict;

/* False on a fault. */
bool trial_run(const trial *self, verdict *result);

#endif
