/* A user's own file -> a trace. The file is a table of scores, or a log of redis-cli MONITOR. */
#ifndef WORKLOADS_IMPORT_IMPORT_H
#define WORKLOADS_IMPORT_IMPORT_H

#include "workloads/import/roster.h"
#include "workloads/text_input.h"
#include "workloads/trace.h"

enum { IMPORT_MAX_OPERATIONS = 100 * 1000 * 1000 };

/* All zero leaves everything to the file. */
typedef struct {
    bool lowest_first;
    bool skip_bad;
    bool has_ties;
    lb_ties ties;

    /* For a table. */
    const char *player_column; /* a name, or a number from 1 */
    const char *score_column;
    bool no_header;
    bool has_mode;
    lb_mode mode;
    bool rounds;
    int decimals;
    char decimal_mark;

    /* For a log. */
    const char *key;
    bool has_database;
    unsigned database;
    text_input *initial; /* what the key held before the log began */
} import_options;

typedef struct {
    trace *events;   /* its players count from 0 */
    roster *players; /* their names */
    int decimals;    /* a table's score is its cell x 10^decimals */
    char *source;    /* what was read, in a sentence */

    GPtrArray *notes;      /* char *: what was skipped or assumed, a sentence each */
    size_t blocked_writes; /* stopped by a flag of ZADD; each is a score lookup in the trace */
    char *unseen;          /* how the log shows that a board held more than it saw, or NULL */

    size_t main_board;   /* whose standings to show; SIZE_MAX: its key ends up empty */
    char *no_main_board; /* why the user has to name it, or NULL */
} imported;

imported *import_trace(text_input *input, const import_options *options, GError **error);
void imported_free(imported *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(imported, imported_free)

void imported_append_score(const imported *self, GString *text, int64_t score);

#endif
