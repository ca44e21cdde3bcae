#include "harness/contestants/peers/peers.h"

#include "harness/contestants/peers/structures.h"
#include "structures/board.h"

const contestant pbds_contestant = {
    .name = "pbds",
    .kind = CONTESTANT_PEER,
#if HAVE_ABSEIL && HAVE_PBDS
    .structure = &pbds_structure,
#else
    .unavailable = "needs libstdc++ and Abseil (libabsl-dev) when rankbench is built",
#endif
};

const contestant boost_ranked_contestant = {
    .name = "boost-ranked",
    .kind = CONTESTANT_PEER,
#if HAVE_ABSEIL && HAVE_BOOST
    .structure = &boost_ranked_structure,
#else
    .unavailable = "needs Boost (libboost-dev) and Abseil (libabsl-dev) when rankbench is built",
#endif
};

const contestant abseil_btree_contestant = {
    .name = "abseil-btree",
    .kind = CONTESTANT_PEER,
#if HAVE_ABSEIL
    .structure = &abseil_btree_structure,
#else
    .unavailable = "needs Abseil (libabsl-dev) when rankbench is built",
#endif
};

lb_status abseil_btree_find(lb_board *board, uint64_t player, int64_t *score)
{
#if HAVE_ABSEIL
    if (board->structure == &abseil_btree_structure)
        return abseil_btree_search(board->self, player, score);
#endif
    (void)board, (void)player, (void)score;
    return LB_UNSUPPORTED;
}
