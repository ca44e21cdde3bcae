/* A session: traces that start from one fill, measured one after another on the same boards. */
#ifndef HARNESS_MEASURE_SESSION_H
#define HARNESS_MEASURE_SESSION_H

#include "harness/measure/measure.h"

typedef struct {
    const trace *workload;
    const GPtrArray *contestants; /* const contestant * */
    json_t *parameters;           /* for its cells, beside those that the trace implies; or NULL */
    bool timed;
    bool latency;   /* rows with this come first */
    double seconds; /* an estimate, for the progress line */
} session_row;

/* Adds the rows' cells to `into`. A trace that is replayed whole has a session to itself. Returns
 * false after Ctrl-C, with the finished cells kept. */
bool measure_session(const session_row *rows, size_t count, const measure_options *options,
                     results *into);

/* For one contestant on one trace, unless the options say otherwise. */
double usual_budget_seconds(size_t players);
/* A rough figure for `seconds`. */
double session_row_seconds(size_t players, size_t operations, size_t contestants);

/* Adds those that `all` lacks. */
void add_contestants_of(GPtrArray *all, const session_row *rows, size_t count);
/* A cell of the row, with nothing measured. */
cell *row_cell_new(const session_row *row, const contestant *who);
/* Takes `added`, and joins it to any cell of its identity: times, percentiles and instruction
 * counts are measured apart. A failure in any of them is the cell's, except that times stand
 * though counting was over budget. */
void results_merge(results *into, cell *added);

#endif
