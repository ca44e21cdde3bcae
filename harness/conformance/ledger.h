/* An allocator that keeps accounts, and runs out of memory on request. Any thread may use it.
 * A block is aligned no better than was asked, and holds junk when new and once released. */
#ifndef HARNESS_CONFORMANCE_LEDGER_H
#define HARNESS_CONFORMANCE_LEDGER_H

#include <glib.h>
#include <leaderboard.h>

typedef struct {
    lb_allocator allocator; /* for lb_options */
    size_t allowance;       /* allocations until it refuses; SIZE_MAX at first */
    size_t refusals;
    size_t bytes;       /* held now */
    const char *misuse; /* a wrong size, address or alignment that it was given, or NULL */
    GHashTable *blocks;
    GMutex lock;
} ledger;

ledger *ledger_new(void);
/* Also frees what was never released. */
void ledger_free(ledger *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ledger, ledger_free)

#endif
