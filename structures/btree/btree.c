/* A tree's life: created empty, planted by its first player, cleared, destroyed. */
#include "map.h"
#include "shape.h"

static void start_empty(btree *tree, lb_setup setup)
{
    *tree = (btree){
        .setup = setup,
        .map = {.segments = &tree->first_segment, .room = 1},
        .leaves = {.pages = &tree->first_page, .page_room = 1, .room = FIRST_RECORDS},
        .head.last_key = INT64_MIN,
        .first_page = tree->first_records,
    };
}

lb_status lb_btree_create(const lb_setup *setup, void **self)
{
    btree *tree = lb_allocate(setup, sizeof *tree, alignof(btree));
    if (!tree)
        return LB_NO_MEMORY;
    start_empty(tree, *setup);
    *self = tree;
    return LB_OK;
}

lb_status lb_btree_plant(btree *tree)
{
    if (lb_btree_create_map(tree) != LB_OK ||
        lb_btree_new_leaf(tree, &tree->root_leaf_number) != LB_OK) {
        lb_btree_clear(tree);
        return LB_NO_MEMORY;
    }
    tree->root = record_of(tree, tree->root_leaf_number)->leaf;
    return LB_OK;
}

lb_status lb_btree_clear(void *self)
{
    btree *tree = self;
    if (tree->height)
        lb_btree_release_inner(tree, tree->root);
    lb_btree_release_leaves(tree);
    lb_btree_release_map(tree);
    lb_release(&tree->setup, tree->head.entries, HEAD_ENTRIES * sizeof(lb_entry));
    start_empty(tree, tree->setup);
    return LB_OK;
}

void lb_btree_destroy(void *self)
{
    btree *tree = self;
    lb_btree_clear(tree);
    lb_release(&tree->setup, tree, sizeof *tree);
}
