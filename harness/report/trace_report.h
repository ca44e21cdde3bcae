/* What an imported trace holds, in words. */
#ifndef HARNESS_REPORT_TRACE_REPORT_H
#define HARNESS_REPORT_TRACE_REPORT_H

#include "harness/report/document.h"
#include "workloads/import/timed_trace.h"

/* Players, direction, mix, ties and rejected writes; what was skipped; and what will be timed. */
void describe_trace(document *page, const imported *source, const trace_outcome *outcome,
                    timing_plan plan);

#endif
