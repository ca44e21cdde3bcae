/* The tree's vtable. avx2.c and portable.c each compile it over their own primitives. */
#ifndef LB_BTREE_METHODS_H
#define LB_BTREE_METHODS_H

#include "reads.h"
#include "registry.h"
#include "writes.h"

#define BTREE_METHODS                                                                              \
    {                                                                                              \
        .size = sizeof(struct lb_structure), .name = "btree",                                      \
        .summary = "Counted B+tree whose player map points at its entries; the default",           \
        .features = LB_HAS_EVERY_ORDER | LB_READS_IN_PARALLEL, .create = lb_btree_create,          \
        .destroy = lb_btree_destroy, .clear = lb_btree_clear, .count = btree_count,                \
        .submit = btree_submit, .remove = btree_remove, .score = btree_score, .rank = btree_rank,  \
        .count_better = btree_count_better, .range = btree_range, .around = btree_around,          \
        .submit_many = btree_submit_many, .rank_many = btree_rank_many, .check = lb_btree_check,   \
    }

#endif
