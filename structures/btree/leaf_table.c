/* Leaves and their numbers. The table is paged, so that growing copies at most a page. */
#include "map.h"
#include "shape.h"

enum { PREVIOUS, NEXT, COMPACTION_STEPS = 3 };

static bool move_to_larger(const btree *tree, void **memory, size_t size, size_t new_size)
{
    void *larger = lb_allocate(&tree->setup, new_size, alignof(max_align_t));
    if (!larger)
        return false;
    if (size)
        memcpy(larger, *memory, size);
    release_table(tree, *memory, size);
    *memory = larger;
    return true;
}

/* The first page starts small and doubles; the others come whole. */
static bool grow_table(btree *tree)
{
    leaf_table *table = &tree->leaves;
    uint32_t page = table->room / RECORDS_PER_PAGE;
    if (page == table->page_room) {
        uint32_t page_room = 2 * page;
        void *pages = table->pages;
        if (!move_to_larger(tree, &pages, page * sizeof(void *), page_room * sizeof(void *)))
            return false;
        table->pages = pages;
        table->page_room = page_room;
    }
    uint32_t held = table->room % RECORDS_PER_PAGE;
    uint32_t wanted = page ? RECORDS_PER_PAGE : 2 * held;
    void *records = held ? table->pages[page] : NULL;
    if (!move_to_larger(tree, &records, held * sizeof(leaf_record), wanted * sizeof(leaf_record)))
        return false;
    table->pages[page] = records;
    table->room += wanted - held;
    return true;
}

static void release_last_page(btree *tree)
{
    leaf_table *table = &tree->leaves;
    uint32_t held = table->room < RECORDS_PER_PAGE ? table->room : RECORDS_PER_PAGE;
    table->room -= held;
    release_table(tree, table->pages[table->room / RECORDS_PER_PAGE], held * sizeof(leaf_record));
}

static uint32_t *links_of(const btree *tree, uint32_t number)
{
    return record_of(tree, number)->free_links;
}

static void link_free(btree *tree, uint32_t number)
{
    leaf_table *table = &tree->leaves;
    bool is_only = table->used == table->end;
    uint32_t next = is_only ? number : table->first_free;
    uint32_t previous = is_only ? number : links_of(tree, next)[PREVIOUS];
    *record_of(tree, number) = (leaf_record){.free_links = {previous, next}};
    links_of(tree, next)[PREVIOUS] = links_of(tree, previous)[NEXT] = number;
    table->first_free = number;
    table->used--;
}

static uint32_t unlink_free(btree *tree, uint32_t number)
{
    uint32_t previous = links_of(tree, number)[PREVIOUS], next = links_of(tree, number)[NEXT];
    links_of(tree, previous)[NEXT] = next;
    links_of(tree, next)[PREVIOUS] = previous;
    tree->leaves.first_free = next;
    return number;
}

lb_status lb_btree_new_leaf(btree *tree, uint32_t *number)
{
    leaf_table *table = &tree->leaves;
    if (table->used == MAX_LEAVES || (table->used == table->room && !grow_table(tree)))
        return LB_NO_MEMORY;
    leaf *made = lb_allocate(&tree->setup, sizeof *made, alignof(leaf));
    if (!made)
        return LB_NO_MEMORY;
    memset(made->positions, FREE_SLOT, sizeof made->positions);
    for (size_t slot = 0; slot < LEAF_SLOTS; slot++) {
        made->keys[slot] = GREATEST_BOUND.key;
        made->players[slot] = GREATEST_BOUND.player;
    }
    *number = table->used < table->end ? unlink_free(tree, table->first_free) : table->end++;
    table->used++;
    *record_of(tree, *number) = (leaf_record){.leaf = made};
    return LB_OK;
}

static void renumber(btree *tree, uint32_t from, uint32_t to)
{
    leaf_record record = *record_of(tree, from);
    *record_of(tree, to) = record;
    if (record.place)
        parent_at(record.place)->leaf_numbers[index_at(record.place)] = to;
    else
        tree->root_leaf_number = to;

    relocation moves[LEAF_SLOTS];
    unsigned count = 0;
    for (uint64_t slots = ~free_slots(record.leaf); slots; slots &= slots - 1) {
        size_t slot = lowest_bit(slots);
        moves[count++] =
            (relocation){record.leaf->players[slot], address_of(from, slot), address_of(to, slot)};
    }
    lb_btree_relocate(tree, moves, count);
}

static void retire_last_number(btree *tree)
{
    leaf_table *table = &tree->leaves;
    uint32_t last = --table->end;
    if (record_of(tree, last)->leaf)
        renumber(tree, last, unlink_free(tree, table->first_free));
    else
        unlink_free(tree, last);
    /* Half a page to spare keeps a board at the boundary from allocating it again and again. */
    if (table->end + RECORDS_PER_PAGE * 3 / 2 <= table->room)
        release_last_page(tree);
}

void lb_btree_free_leaf(btree *tree, uint32_t number)
{
    lb_release(&tree->setup, record_of(tree, number)->leaf, sizeof(leaf));
    link_free(tree, number);
    /* Renumbering rewrites map words, so it waits until the board has really shrunk. */
    for (int step = 0; step < COMPACTION_STEPS && tree->leaves.end > 2 * tree->leaves.used; step++)
        retire_last_number(tree);
}

void lb_btree_release_leaves(btree *tree)
{
    leaf_table *table = &tree->leaves;
    for (uint32_t number = 0; number < table->end; number++)
        lb_release(&tree->setup, record_of(tree, number)->leaf, sizeof(leaf));
    while (table->room)
        release_last_page(tree);
    release_table(tree, table->pages, table->page_room * sizeof(void *));
}
