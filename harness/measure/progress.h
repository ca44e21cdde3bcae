/* Progress on standard error: one line with the time left on a terminal, plain lines in a log. */
#ifndef HARNESS_MEASURE_PROGRESS_H
#define HARNESS_MEASURE_PROGRESS_H

#include <glib.h>

/* `work` is the estimated seconds of all that follows. Only the outermost begin and end count, so
 * a command that measures several things announces their total first. */
void progress_begin(double work);
void progress_end(void);

/* The last step is over, and one of `work` estimated seconds starts. */
void progress_step(double work, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Brings the terminal's line up to date during a long step. */
void progress_refresh(void);
/* A line that stays. */
void progress_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
