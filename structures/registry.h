/* The built-in structures. */
#ifndef LB_REGISTRY_H
#define LB_REGISTRY_H

#include "leaderboard_structure.h"

extern const struct lb_structure lb_btree;
extern const struct lb_structure lb_btree_avx2; /* stands in for lb_btree where it can run */
extern const struct lb_structure lb_skiplist;
extern const struct lb_structure lb_rbtree;
extern const struct lb_structure lb_treemap;
extern const struct lb_structure lb_heap;
extern const struct lb_structure lb_lazy_array;
extern const struct lb_structure lb_sorted_array;

#endif
