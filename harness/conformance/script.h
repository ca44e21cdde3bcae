/* Seeded sequences of calls that make a board grow, churn, shrink, refill and clear. */
#ifndef HARNESS_CONFORMANCE_SCRIPT_H
#define HARNESS_CONFORMANCE_SCRIPT_H

#include "harness/conformance/call.h"

typedef struct {
    lb_options options; /* its seed decides the calls too */
    size_t players;     /* at the board's largest */
    size_t reads;       /* after each burst of writes on a board too large to read after each one */
} script_shape;

/* An array of calls. */
GArray *script_generate(const script_shape *shape);

#endif
