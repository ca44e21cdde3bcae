/* What the commands that measure have in common: who takes part, and where the results go. */
#ifndef HARNESS_COMMANDS_MEASURING_H
#define HARNESS_COMMANDS_MEASURING_H

#include "harness/commands/command.h"
#include "harness/results/results.h"

/* The contestants that --plugin and --redis bring in. Either may be NULL. Call it before any other
 * contestant is looked up. Free the array, not its members. */
GPtrArray *load_guests(char *const *plugins, const char *redis_url, GError **error);

/* Makes the folder and tries writing in it, so that no long run ends with nowhere to go. */
bool output_prepare(const char *folder, GError **error);
/* Writes results.json, with the claims' verdicts, and the report. Without `wants_report` it only
 * renews a report that is already there. */
bool output_write(results *run, const char *folder, bool wants_report, GError **error);

/* A wrong or crashed cell is a finding. */
exit_status status_of_results(const results *run);

#endif
