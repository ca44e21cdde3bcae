/* The redis contestant. It starts a private server when first needed, unless it was given a URL,
 * and cleans up however the program ends. */
#ifndef HARNESS_CONTESTANTS_REDIS_REDIS_H
#define HARNESS_CONTESTANTS_REDIS_REDIS_H

#include "harness/contestants/contestant.h"

const contestant *redis_contestant(void);

/* Uses the server at `url`, and fails now if it cannot. Call it at most once, before measuring. */
bool redis_use_url(const char *url, GError **error);

#endif
