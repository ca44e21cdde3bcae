/* Checks boards against the model once their threads have finished. */
#ifndef HARNESS_THREADS_AUDIT_H
#define HARNESS_THREADS_AUDIT_H

#include "harness/threads/hand.h"

/* What is wrong with the hands' boards, as a static string, or NULL. */
const char *audit_hands(const trace *workload, const hand *hands, unsigned count);

#endif
