/* Changes to the tree's shape. None changes the board's contents, and each leaves a valid tree even
 * when an allocation fails. They are rare, and so compiled once, for the portable path. */
#ifndef LB_BTREE_SHAPE_H
#define LB_BTREE_SHAPE_H

#include "layout.h"

/* A leaf with fewer entries is dissolved, if its neighbours have the room. */
enum { LEAF_SPARSE = 32 };

/* btree.c */

lb_status lb_btree_create(const lb_setup *setup, void **self);
void lb_btree_destroy(void *self);
lb_status lb_btree_clear(void *self);
/* Gives an empty tree its map and a leaf, which the caller fills at once. */
lb_status lb_btree_plant(btree *tree);

/* check.c */

const char *lb_btree_check(void *self);

/* leaf_table.c */

lb_status lb_btree_new_leaf(btree *tree, uint32_t *number);
/* May renumber other leaves. */
void lb_btree_free_leaf(btree *tree, uint32_t number);
void lb_btree_release_leaves(btree *tree);

/* leaves.c */

/* Frees slots in a full leaf, into which an entry with `key` wants to go. */
lb_status lb_btree_make_room(btree *tree, place at, int64_t key);
void lb_btree_dissolve(btree *tree, place sparse);

/* inner.c */

/* Makes sure that the node whose place is `*at` can be given a sibling. That may move it. */
lb_status lb_btree_reserve_sibling(btree *tree, const place *at);
/* Hangs the empty leaf `number` before or after the one at `at`. */
void lb_btree_attach_leaf(btree *tree, place at, uint32_t number, bool after);
/* Unhooks the empty node at `at`, and merges the inner nodes that this leaves sparse. */
void lb_btree_detach(btree *tree, place at);
/* Records that `count` entries (negative: the other way) went from `left` to the next child. */
void lb_btree_move_boundary(btree *tree, place left, int count, bound last_on_left);
void lb_btree_release_inner(btree *tree, inner *node);

#endif
