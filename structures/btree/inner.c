/* Changing the inner nodes. A node's layout suits searching and not editing, so an edit reads its
 * children into a plain list, changes that, and writes it back. */
#include "search.h"
#include "shape.h"

enum { INNER_SPARSE = FANOUT / 2, MERGED_MOST = FANOUT - GROUP_WIDTH };

typedef struct {
    void *node;
    bound last;
    uint32_t entries;
    uint32_t leaf_number;
} child;

typedef struct {
    unsigned count;
    child items[FANOUT];
} child_list;

static size_t inner_size(unsigned group_count)
{
    return sizeof(inner) + group_count * sizeof(group);
}

static inner *new_inner(const btree *tree, unsigned group_count, unsigned height)
{
    inner *made = lb_allocate(&tree->setup, inner_size(group_count), alignof(inner));
    if (made)
        *made = (inner){.group_count = (uint8_t)group_count, .height = (uint8_t)height};
    return made;
}

static void free_inner(const btree *tree, inner *node)
{
    lb_release(&tree->setup, node, inner_size(node->group_count));
}

static child read_child(const btree *tree, place at)
{
    const group *within = group_at(at);
    unsigned lane = at % GROUP_WIDTH;
    return (child){within->children[lane],
                   {within->keys[lane], within->players[lane]},
                   entries_at(tree, at),
                   parent_at(at)->leaf_numbers[index_at(at)]};
}

static void append_children(const btree *tree, const inner *node, child_list *list)
{
    for (unsigned i = 0; i < node->child_count; i++)
        list->items[list->count++] = read_child(tree, place_in(node, i));
}

static void set_bound(place at, bound last)
{
    unsigned lane = at % GROUP_WIDTH;
    group_at(at)->keys[lane] = last.key;
    group_at(at)->players[lane] = last.player;
    if (lane == GROUP_WIDTH - 1) {
        parent_at(at)->group_keys[index_at(at) / GROUP_WIDTH] = last.key;
        parent_at(at)->group_players[index_at(at) / GROUP_WIDTH] = last.player;
    }
}

static void set_place(const btree *tree, const child *moved, unsigned parent_height, place at)
{
    if (parent_height == 1)
        record_of(tree, moved->leaf_number)->place = at;
    else
        ((inner *)moved->node)->place = at;
}

/* Makes `items` the children of `node`, where the first `settled` of them already were. Returns
 * the entries under it. */
static uint32_t write_children(btree *tree, inner *node, const child *items, unsigned count,
                               unsigned settled)
{
    static const child unused;
    uint32_t entries = 0;
    for (unsigned g = 0; g < GROUP_WIDTH; g++) {
        node->before_group[g] = entries;
        node->group_keys[g] = GREATEST_BOUND.key;
        node->group_players[g] = GREATEST_BOUND.player;
        for (unsigned lane = 0; g * GROUP_WIDTH < count && lane < GROUP_WIDTH; lane++) {
            unsigned i = g * GROUP_WIDTH + lane;
            const child *item = i < count ? &items[i] : &unused;
            node->groups[g].children[lane] = item->node;
            node->leaf_numbers[i] = item->leaf_number;
            node->before[i] = entries - node->before_group[g];
            set_bound(place_in(node, i), i + 1 < count ? item->last : GREATEST_BOUND);
            entries += item->entries;
        }
    }
    for (unsigned i = settled; i < count; i++)
        set_place(tree, &items[i], node->height, place_in(node, i));
    node->child_count = (uint8_t)count;
    tree->shape_version++;
    return entries;
}

/* Replaces the child at `at` with two. */
static void replace_with_pair(btree *tree, place at, child first, child second)
{
    child_list list;
    list.count = 0;
    append_children(tree, parent_at(at), &list);
    unsigned index = (unsigned)index_at(at);
    memmove(&list.items[index + 1], &list.items[index], (list.count - index) * sizeof(child));
    list.items[index] = first;
    list.items[index + 1] = second;
    write_children(tree, parent_at(at), list.items, list.count + 1, index);
}

static lb_status add_root(btree *tree)
{
    inner *root = new_inner(tree, tree->height ? MAX_GROUPS : 1, tree->height + 1);
    if (!root)
        return LB_NO_MEMORY;
    child only = {tree->root, GREATEST_BOUND, (uint32_t)tree->players, tree->root_leaf_number};
    write_children(tree, root, &only, 1, 0);
    tree->root = root;
    tree->height++;
    return LB_OK;
}

/* Widens a small root, or splits a node of full size. */
static lb_status make_room_in(btree *tree, inner *full)
{
    /* A board that outgrows its small root can afford a head. */
    if (!tree->head.entries)
        tree->head.entries = lb_allocate(&tree->setup, HEAD_ENTRIES * sizeof(lb_entry), CACHE_LINE);
    if (!tree->head.entries)
        return LB_NO_MEMORY;
    inner *added = new_inner(tree, MAX_GROUPS, full->height);
    if (!added)
        return LB_NO_MEMORY;
    child_list list;
    list.count = 0;
    append_children(tree, full, &list);
    if (full->group_count < MAX_GROUPS) {
        write_children(tree, added, list.items, list.count, 0);
        free_inner(tree, full);
        tree->root = added;
        return LB_OK;
    }

    if (lb_btree_reserve_sibling(tree, &full->place) != LB_OK) {
        free_inner(tree, added);
        return LB_NO_MEMORY;
    }
    unsigned kept = list.count / 2;
    child first = {.node = full, .last = list.items[kept - 1].last};
    child second = {.node = added, .last = read_child(tree, full->place).last};
    first.entries = write_children(tree, full, list.items, kept, kept);
    second.entries = write_children(tree, added, list.items + kept, list.count - kept, 0);
    replace_with_pair(tree, full->place, first, second);
    return LB_OK;
}

lb_status lb_btree_reserve_sibling(btree *tree, const place *at)
{
    if (!*at)
        return add_root(tree);
    inner *parent = parent_at(*at);
    bool is_full = parent->child_count == parent->group_count * GROUP_WIDTH;
    return is_full ? make_room_in(tree, parent) : LB_OK;
}

void lb_btree_attach_leaf(btree *tree, place at, uint32_t number, bool after)
{
    child old = read_child(tree, at);
    child added = {record_of(tree, number)->leaf, old.last, 0, number};
    replace_with_pair(tree, at, after ? old : added, after ? added : old);
}

void lb_btree_move_boundary(btree *tree, place left, int count, bound last_on_left)
{
    step_entries(left, -count);
    step_entries(left + 1, count);
    set_bound(left, last_on_left);
    tree->shape_version++;
}

static void drop_lone_roots(btree *tree)
{
    while (tree->height && ((inner *)tree->root)->child_count == 1) {
        inner *root = tree->root;
        child only = read_child(tree, place_in(root, 0));
        set_place(tree, &only, root->height, 0);
        tree->root = only.node;
        tree->root_leaf_number = only.leaf_number;
        tree->height--;
        free_inner(tree, root);
    }
}

/* Moves the children of the inner node after `left` into it, if they fit. */
static bool merge_with_next(btree *tree, place left)
{
    inner *kept = child_at(left), *emptied = child_at(left + 1);
    if (kept->child_count + emptied->child_count > MERGED_MOST)
        return false;
    child next = read_child(tree, left + 1);
    child_list list;
    list.count = 0;
    append_children(tree, kept, &list);
    list.items[list.count - 1].last = read_child(tree, left).last;
    append_children(tree, emptied, &list);
    write_children(tree, kept, list.items, list.count, kept->child_count);
    lb_btree_move_boundary(tree, left, -(int)next.entries, next.last);
    free_inner(tree, emptied);
    lb_btree_detach(tree, left + 1);
    return true;
}

void lb_btree_detach(btree *tree, place at)
{
    inner *parent = parent_at(at);
    place above = parent->place;
    if (parent->child_count == 1) {
        free_inner(tree, parent);
        lb_btree_detach(tree, above);
        return;
    }

    child_list list;
    list.count = 0;
    append_children(tree, parent, &list);
    unsigned index = (unsigned)index_at(at);
    list.count--;
    memmove(&list.items[index], &list.items[index + 1], (list.count - index) * sizeof(child));
    write_children(tree, parent, list.items, list.count, index);

    if (!above) {
        drop_lone_roots(tree);
    } else if (list.count < INNER_SPARSE) {
        bool has_next = index_at(above) + 1 < parent_at(above)->child_count;
        if (!(index_at(above) && merge_with_next(tree, above - 1)) && has_next)
            merge_with_next(tree, above);
    }
}

void lb_btree_release_inner(btree *tree, inner *node)
{
    for (unsigned i = 0; node->height > 1 && i < node->child_count; i++)
        lb_btree_release_inner(tree, child_at(place_in(node, i)));
    free_inner(tree, node);
}
