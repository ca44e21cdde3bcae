/* Names, numbered from 0 in the order that they first appear. */
#ifndef WORKLOADS_IMPORT_ROSTER_H
#define WORKLOADS_IMPORT_ROSTER_H

#include "workloads/span.h"

#include <leaderboard.h>

typedef struct roster roster;

typedef enum {
    ROSTER_BYTES,
    ROSTER_BYTES_REVERSED,
    ROSTER_NUMBERS_THEN_BYTES /* 9, 10, B, a */
} roster_order;

roster *roster_new(void);
void roster_free(roster *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(roster, roster_free)

/* Adds the name if it is new. One that is too long is cut, and roster_check() then fails. */
uint32_t roster_id(roster *self, span name);
/* The same, several times faster on many names, because they are looked up in batches. Tickets
 * count from 0. */
uint32_t roster_ticket(roster *self, span name);
/* The id for each ticket so far. Valid until the next ticket or sort. */
const uint32_t *roster_redeem(roster *self);
bool roster_check(const roster *self, const char *file, size_t line, GError **error);
/* A NUL follows it. */
span roster_name(const roster *self, size_t id);
size_t roster_size(const roster *self);

/* Numbers the names again, so that ties by player follow `order`; tickets then redeem for the new
 * ids. No name may be added afterwards. */
void roster_sort(roster *self, roster_order order);

/* For library calls that only a lack of memory can fail, which ends the program as it does in GLib.
 */
static inline void must_succeed(lb_status status)
{
    if (status != LB_OK)
        g_error("%s", lb_status_text(status));
}

#endif
