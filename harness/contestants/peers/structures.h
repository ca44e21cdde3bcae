/* What the C++ adapters export. */
#ifndef HARNESS_CONTESTANTS_PEERS_STRUCTURES_H
#define HARNESS_CONTESTANTS_PEERS_STRUCTURES_H

#include <leaderboard_structure.h>

#ifdef __cplusplus
extern "C" {
#endif

extern const struct lb_structure pbds_structure;
extern const struct lb_structure boost_ranked_structure;
extern const struct lb_structure abseil_btree_structure;

lb_status abseil_btree_search(void *self, uint64_t player, int64_t *score);

#ifdef __cplusplus
}
#endif

#endif
