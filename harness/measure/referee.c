#include "harness/measure/referee.h"

#include "workloads/random.h"

#include <stdlib.h>

enum { BLOCK_ENTRIES = 512 };

/* Entries stand in the order of (key, tie). */
typedef struct {
    int64_t key;  /* the score, inverted when the highest is first */
    uint64_t tie; /* the player, or the moment of arrival */
    uint64_t player;
} standing;

typedef enum { SLOT_FREE, SLOT_TAKEN, SLOT_LEFT } slot_state;

typedef struct {
    standing last; /* a copy, which keeps searches out of the entries */
    GArray *entries;
} block;

typedef struct {
    standing *slots; /* open addressing; a player who leaves keeps the slot */
    guint8 *states;  /* slot_state */
    size_t slot_count, slots_used, size;
    GArray *blocks; /* none of them empty; NULL until something needs the order */
    GArray *sizes;  /* guint: each block's length */
} table;

struct referee {
    unsigned holders;
    board_rules rules;
    uint64_t clock;
    size_t boards;
    table *tables;
    GArray *page; /* lb_entry */
};

/* Players */

static size_t slot_of(const table *board, uint64_t player)
{
    size_t slot = lb_mix(player) & (board->slot_count - 1);
    while (board->states[slot] != SLOT_FREE && board->slots[slot].player != player)
        slot = (slot + 1) & (board->slot_count - 1);
    return slot;
}

static const standing *standing_of(const table *board, uint64_t player)
{
    size_t slot = slot_of(board, player);
    return board->states[slot] == SLOT_TAKEN ? &board->slots[slot] : NULL;
}

static void store(table *board, standing entry)
{
    size_t slot = slot_of(board, entry.player);
    board->slots_used += board->states[slot] == SLOT_FREE;
    board->states[slot] = SLOT_TAKEN;
    board->slots[slot] = entry;
}

static void rehash(table *board)
{
    table old = *board;
    board->slot_count = (size_t)1 << g_bit_storage(old.size * 3 / 2 + 2);
    board->slots = g_new(standing, board->slot_count);
    board->states = g_new0(guint8, board->slot_count);
    board->slots_used = 0;
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.states[i] == SLOT_TAKEN)
            store(board, old.slots[i]);
    g_free(old.slots);
    g_free(old.states);
}

/* The order */

static int compare_standings(const void *left, const void *right)
{
    const standing *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->tie > b->tie) - (a->tie < b->tie);
}

/* How many of the array's elements, each of which starts with a standing, are ahead of `entry`. */
static guint count_ahead(const GArray *array, size_t element_size, const standing *entry)
{
    guint low = 0;
    for (guint high = array->len; low < high;) {
        guint middle = (low + high) / 2;
        if (compare_standings(array->data + middle * element_size, entry) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static GArray *entries_of(const table *board, guint index)
{
    return g_array_index(board->blocks, block, index).entries;
}

static void note_change(table *board, guint index)
{
    block *changed = &g_array_index(board->blocks, block, index);
    guint length = changed->entries->len;
    if (length) {
        changed->last = g_array_index(changed->entries, standing, length - 1);
        g_array_index(board->sizes, guint, index) = length;
    } else {
        g_array_unref(changed->entries);
        g_array_remove_index(board->blocks, index);
        g_array_remove_index(board->sizes, index);
    }
}

static void add_block(table *board, guint index, const standing *entries, guint length)
{
    block added = {.entries = g_array_new(FALSE, FALSE, sizeof(standing))};
    g_array_append_vals(added.entries, entries, length);
    g_array_insert_val(board->blocks, index, added);
    g_array_insert_val(board->sizes, index, length);
    note_change(board, index);
}

static void start_order(table *board)
{
    board->blocks = g_array_new(FALSE, FALSE, sizeof(block));
    board->sizes = g_array_new(FALSE, FALSE, sizeof(guint));
}

static table *in_order(table *board)
{
    if (board->blocks)
        return board;
    g_autofree standing *all = g_new(standing, board->size + 1);
    for (size_t i = 0, found = 0; i < board->slot_count; i++)
        if (board->states[i] == SLOT_TAKEN)
            all[found++] = board->slots[i];
    qsort(all, board->size, sizeof *all, compare_standings);
    start_order(board);
    for (size_t i = 0; i < board->size; i += BLOCK_ENTRIES / 2)
        add_block(board, board->blocks->len, all + i,
                  (guint)MIN(BLOCK_ENTRIES / 2, board->size - i));
    return board;
}

static void enter(table *board, standing entry)
{
    if (board->slots_used >= board->slot_count * 3 / 4)
        rehash(board);
    store(board, entry);
    board->size++;
    if (!board->blocks)
        return;
    if (!board->blocks->len) {
        add_block(board, 0, &entry, 1);
        return;
    }
    guint index = count_ahead(board->blocks, sizeof(block), &entry);
    index = MIN(index, board->blocks->len - 1);
    GArray *entries = entries_of(board, index);
    g_array_insert_val(entries, count_ahead(entries, sizeof entry, &entry), entry);
    if (entries->len == BLOCK_ENTRIES) {
        const guint half = BLOCK_ENTRIES / 2;
        add_block(board, index + 1, &g_array_index(entries, standing, half), half);
        g_array_set_size(entries, half);
    }
    note_change(board, index);
}

static void leave(table *board, standing entry)
{
    board->states[slot_of(board, entry.player)] = SLOT_LEFT;
    board->size--;
    if (!board->blocks)
        return;
    guint index = count_ahead(board->blocks, sizeof(block), &entry);
    GArray *entries = entries_of(board, index);
    g_array_remove_index(entries, count_ahead(entries, sizeof entry, &entry));
    note_change(board, index);
}

static size_t players_ahead(table *board, const standing *entry)
{
    guint index = count_ahead(in_order(board)->blocks, sizeof(block), entry);
    if (index == board->blocks->len)
        return board->size;
    guint ahead = count_ahead(entries_of(board, index), sizeof *entry, entry);
    for (size_t i = 0; i < index; i++)
        ahead += g_array_index(board->sizes, guint, i);
    return ahead;
}

/* Boards */

static void empty_table(table *board)
{
    *board = (table){0};
    rehash(board);
}

static void release_table(table *board)
{
    g_free(board->slots);
    g_free(board->states);
    if (!board->blocks)
        return;
    for (guint i = 0; i < board->blocks->len; i++)
        g_array_unref(entries_of(board, i));
    g_array_unref(board->blocks);
    g_array_unref(board->sizes);
}

static table copy_table(const table *board)
{
    table copy = *board;
    copy.slots = g_memdup2(board->slots, board->slot_count * sizeof *board->slots);
    copy.states = g_memdup2(board->states, board->slot_count);
    if (board->blocks)
        start_order(&copy);
    for (guint i = 0; board->blocks && i < board->blocks->len; i++)
        add_block(&copy, i, &g_array_index(entries_of(board, i), standing, 0),
                  entries_of(board, i)->len);
    return copy;
}

/* Turns a score into a key, and a key back into its score. */
static int64_t flip(const referee *self, int64_t value)
{
    return self->rules.lowest_first ? value : ~value;
}

static lb_change admit(referee *self, table *board, standing entry)
{
    if (self->rules.capacity && board->size == self->rules.capacity) {
        const GArray *blocks = in_order(board)->blocks;
        standing last = g_array_index(blocks, block, blocks->len - 1).last;
        if (compare_standings(&last, &entry) < 0)
            return LB_TURNED_AWAY;
        leave(board, last);
    }
    enter(board, entry);
    return LB_INSERTED;
}

static lb_status submit(referee *self, table *board, const trace_op *op, lb_change *change)
{
    const standing *old = standing_of(board, op->player);
    int64_t score = op->value;
    if (old && op->kind == OP_ADD && __builtin_add_overflow(flip(self, old->key), score, &score))
        return LB_OVERFLOW;
    uint64_t tie = self->rules.ties == LB_TIES_PLAYER ? op->player : self->clock++;
    standing entry = {.key = flip(self, score), .tie = tie, .player = op->player};
    if (!old) {
        *change = admit(self, board, entry);
    } else if (entry.key == old->key || (op->kind == OP_BEST && entry.key > old->key)) {
        *change = LB_UNCHANGED;
    } else {
        leave(board, *old);
        enter(board, entry);
        *change = LB_UPDATED;
    }
    return LB_OK;
}

/* Leaves up to `count` entries, after the first `skipped`, in self->page. */
static lb_entry *read_page(referee *self, table *board, size_t skipped, size_t count)
{
    const GArray *sizes = in_order(board)->sizes;
    count = skipped < board->size ? MIN(count, board->size - skipped) : 0;
    g_array_set_size(self->page, (guint)count);
    lb_entry *page = &g_array_index(self->page, lb_entry, 0);
    guint index = 0;
    for (size_t i = 0; i < count; i++, skipped++) {
        while (skipped >= g_array_index(sizes, guint, index))
            skipped -= g_array_index(sizes, guint, index++);
        standing entry = g_array_index(entries_of(board, index), standing, skipped);
        page[i] = (lb_entry){entry.player, flip(self, entry.key)};
    }
    return page;
}

static void apply_write(referee *self, table *board, const trace_op *op, tally *sums)
{
    lb_status status = LB_OK;
    lb_change change = 0;
    if (op->kind == OP_CLEAR) {
        release_table(board);
        empty_table(board);
    } else if (op->kind != OP_REMOVE) {
        status = submit(self, board, op, &change);
    } else if (standing_of(board, op->player)) {
        leave(board, *standing_of(board, op->player));
    } else {
        status = LB_NOT_FOUND;
    }
    if (fold_status(sums, &sums->writes, status))
        fold(&sums->writes, change);
}

static void apply_player_read(referee *self, table *board, const trace_op *op, bool whole_ranges,
                              tally *sums)
{
    const standing *entry = standing_of(board, op->player);
    if (!entry) {
        fold_status(sums, &sums->reads, LB_NOT_FOUND);
    } else if (op->kind == OP_RANK) {
        fold(&sums->reads, players_ahead(board, entry) + 1);
    } else if (op->kind == OP_AROUND) {
        size_t ahead = players_ahead(board, entry);
        size_t above = MIN(ahead, op->count);
        const lb_entry *page = read_page(self, board, ahead - above, above + 1 + op->count);
        fold(&sums->reads, ahead - above + 1);
        fold_entries(sums, page, self->page->len, whole_ranges);
    } else {
        fold(&sums->reads, (uint64_t)flip(self, entry->key));
        if (op->kind == OP_FIND)
            fold(&sums->counts, players_ahead(board, &(standing){.key = entry->key}));
    }
}

void referee_apply(referee *self, const trace_op *op, bool whole_ranges, tally *sums)
{
    table *board = &self->tables[op->board];
    if (op_is_write(op->kind)) {
        apply_write(self, board, op, sums);
    } else if (op->kind == OP_SIZE) {
        fold(&sums->reads, board->size);
    } else if (op->kind == OP_COUNT_BETTER) {
        fold(&sums->reads, players_ahead(board, &(standing){.key = flip(self, op->value)}));
    } else if (op->kind != OP_RANGE) {
        apply_player_read(self, board, op, whole_ranges, sums);
    } else if (fold_status(sums, &sums->reads, op->value ? LB_OK : LB_INVALID)) {
        const lb_entry *page = read_page(self, board, (size_t)op->value - 1, op->count);
        fold_entries(sums, page, self->page->len, whole_ranges);
    }
}

void referee_fill(referee *self, const GArray *ops)
{
    tally ignored = {0};
    for (guint i = 0; i < ops->len; i++)
        referee_apply(self, &g_array_index(ops, trace_op, i), false, &ignored);
    for (size_t i = 0; ops->len && i < self->boards; i++)
        in_order(&self->tables[i]);
}

GArray *referee_standings(referee *self)
{
    GArray *ops = g_array_new(FALSE, FALSE, sizeof(trace_op));
    for (size_t board = 0; board < self->boards; board++) {
        const lb_entry *page = read_page(self, &self->tables[board], 0, SIZE_MAX);
        for (guint i = 0; i < self->page->len; i++)
            trace_append(ops, (trace_op){.player = page[i].player,
                                         .value = page[i].score,
                                         .board = board & (TRACE_MAX_BOARDS - 1),
                                         .kind = OP_SET});
    }
    return ops;
}

static referee *allocate_referee(referee like)
{
    like.holders = 1;
    like.tables = g_new(table, like.boards);
    like.page = g_array_sized_new(FALSE, FALSE, sizeof(lb_entry), 1);
    return g_memdup2(&like, sizeof like);
}

referee *referee_new(board_rules rules, size_t boards)
{
    referee *self = allocate_referee((referee){.rules = rules, .boards = boards});
    for (size_t i = 0; i < boards; i++)
        empty_table(&self->tables[i]);
    return self;
}

referee *referee_copy(const referee *self)
{
    referee *copy = allocate_referee(*self);
    for (size_t i = 0; i < self->boards; i++)
        copy->tables[i] = copy_table(&self->tables[i]);
    return copy;
}

referee *referee_ref(referee *self)
{
    self->holders++;
    return self;
}

void referee_unref(referee *self)
{
    if (--self->holders)
        return;
    for (size_t i = 0; i < self->boards; i++)
        release_table(&self->tables[i]);
    g_free(self->tables);
    g_array_unref(self->page);
    g_free(self);
}

unsigned referee_holders(const referee *self)
{
    return self->holders;
}
