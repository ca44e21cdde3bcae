/* The published claims, each judged from a run's cells by a stated rule. */
#ifndef HARNESS_ANALYSIS_CLAIMS_H
#define HARNESS_ANALYSIS_CLAIMS_H

#include "harness/results/results.h"

/* Puts each claim's verdict into the results' "claims". Call it before saving them. */
void claims_record(results *run);

#endif
