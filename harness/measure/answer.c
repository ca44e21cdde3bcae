#include "harness/measure/answer.h"

/* Out of line, so that the timed loop runs straight through on success. */
void fold_failure(tally *sums, uint64_t *sum, lb_status status)
{
    sums->statuses |= 1U << (status & 31);
    fold(sum, ~(uint64_t)status);
}
