/* Cuts a failing trial down to one that a person can follow. */
#ifndef HARNESS_CONFORMANCE_SHRINK_H
#define HARNESS_CONFORMANCE_SHRINK_H

#include "harness/conformance/trial.h"

/* Replaces `failing` and its verdict with the simplest trial found in `seconds` that has the same
 * kind of fault. */
void shrink_trial(trial *failing, verdict *result, double seconds);

#endif
