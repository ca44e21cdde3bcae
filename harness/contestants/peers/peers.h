/* The outside C++ containers, each paired with Abseil's flat_hash_map. They allocate with `new`,
 * not from the board's allocator. One whose package was absent at build time is `unavailable`. */
#ifndef HARNESS_CONTESTANTS_PEERS_PEERS_H
#define HARNESS_CONTESTANTS_PEERS_PEERS_H

#include "harness/contestants/contestant.h"

extern const contestant pbds_contestant;
extern const contestant boost_ranked_contestant;
/* Cannot rank or count, and reads a range only from the top. */
extern const contestant abseil_btree_contestant;

/* OP_FIND on an unshared abseil-btree board: looks up the player's score, searches the tree for
 * it as lb_count_better() would, and gives the score that the search arrived at. */
lb_status abseil_btree_find(lb_board *board, uint64_t player, int64_t *score);

#endif
