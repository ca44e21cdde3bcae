/* A contestant in a session, as the parent sees it: its worker, what it has done, and its cell. */
#ifndef HARNESS_MEASURE_ENTRANT_H
#define HARNESS_MEASURE_ENTRANT_H

#include "harness/measure/worker.h"

typedef struct {
    step what;
    tally actual, expected;
    cell *about; /* the cell that a wrong answer marks */
} logged_step;

typedef struct {
    worker plan; /* what its child starts from */
    double budget_ns;
    child *link;    /* NULL: it has no boards, or none that can be trusted */
    cell *stranded; /* why it cannot have boards at all, or NULL */
    reply filled;

    referee *judge;     /* its boards as they should be, before `log` */
    referee *full_view; /* with top_only: the same boards without a capacity */
    GArray *log;        /* logged_step: not yet checked */
    GArray *ranked_fill;
} entrant;

/* `workload` gives the boards, the rules and the fill. */
entrant *entrant_new(const contestant *who, const trace *workload, size_t top_only,
                     double budget_seconds);
void entrant_free(entrant *self);

/* Gives filled boards to each of `entrants` that has none, side by side. */
void entrants_fill(const GPtrArray *entrants);
/* Starts each over in a new process, before anything that it did has been checked. */
void entrants_refill(const GPtrArray *entrants);
/* Ends its child, and forgets the steps that are not yet checked. */
void entrant_dismiss(entrant *self);

/* Returns false, with `about` marked, if the entrant has no boards or loses them. */
bool entrant_ask(entrant *self, request asked, cell *about, reply *answer);
/* Also logs the step, as far as it got. */
bool entrant_take_step(entrant *self, request asked, cell *about, reply *answer);

/* Has the referee follow every logged step, once for all the entrants that took the same ones,
 * and marks the cells that are wrong or lossy. */
void entrants_check(const GPtrArray *entrants);
/* Compares the boards with the referee's, once every step before what.end has been checked. */
void entrant_audit(entrant *self, step what, cell *about);

#endif
