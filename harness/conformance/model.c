#include "harness/conformance/model.h"

typedef struct {
    uint64_t player; /* first, so that a player's address finds a row in the table */
    int64_t score;
    uint64_t arrival;
} row;

struct model {
    lb_options options;
    GHashTable *rows;
    GArray *standings; /* the same rows in rank order, unless is_stale */
    bool is_stale;
    uint64_t arrivals;
    lb_eviction_listener listener;
    void *listener_context;
};

static bool is_better(const model *self, int64_t score, int64_t other)
{
    return self->options.lowest_first ? score < other : score > other;
}

static bool is_ahead(const model *self, const row *one, const row *other)
{
    if (one->score != other->score)
        return is_better(self, one->score, other->score);
    if (self->options.ties == LB_TIES_PLAYER)
        return one->player < other->player;
    return one->arrival < other->arrival;
}

static int compare_rows(const void *one, const void *other, void *self)
{
    return is_ahead(self, one, other) ? -1 : is_ahead(self, other, one);
}

static void append_row(void *added, void *same, void *standings)
{
    (void)same;
    g_array_append_vals(standings, added, 1);
}

static const row *standings(model *self)
{
    if (self->is_stale) {
        g_array_set_size(self->standings, 0);
        g_hash_table_foreach(self->rows, append_row, self->standings);
        g_array_sort_with_data(self->standings, compare_rows, self);
        self->is_stale = false;
    }
    return (const row *)self->standings->data;
}

static guint count_ahead(model *self, const row *wanted)
{
    const row *sorted = standings(self);
    guint low = 0;
    for (guint high = self->standings->len; low < high;) {
        guint middle = (low + high) / 2;
        if (is_ahead(self, &sorted[middle], wanted))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A board with a capacity needs its last entry at every write, whatever its size. */
static bool keeps_sorted(model *self)
{
    if (model_size(self) > MODEL_ALWAYS_SORTED && !self->options.capacity)
        self->is_stale = true;
    return !self->is_stale;
}

static void put(model *self, const row *added)
{
    if (keeps_sorted(self))
        g_array_insert_vals(self->standings, count_ahead(self, added), added, 1);
    g_hash_table_add(self->rows, g_memdup2(added, sizeof *added));
}

/* GLib's own hash of 64 bits ignores the upper half. */
static guint hash_player(const void *player)
{
    return (guint)(*(const uint64_t *)player % 4294967291U);
}

model *model_new(const lb_options *options)
{
    model *self = g_new0(model, 1);
    self->options = *options;
    self->rows = g_hash_table_new_full(hash_player, g_int64_equal, g_free, NULL);
    self->standings = g_array_new(false, false, sizeof(row));
    return self;
}

model *model_copy(model *self)
{
    model *copy = model_new(&self->options);
    copy->arrivals = self->arrivals;
    for (size_t i = 0; i < model_size(self); i++)
        put(copy, &standings(self)[i]);
    return copy;
}

void model_free(model *self)
{
    g_hash_table_unref(self->rows);
    g_array_unref(self->standings);
    g_free(self);
}

void model_on_eviction(model *self, lb_eviction_listener listener, void *context)
{
    self->listener = listener;
    self->listener_context = context;
}

void model_clear(model *self)
{
    g_hash_table_remove_all(self->rows);
    g_array_set_size(self->standings, 0);
}

lb_status model_remove(model *self, uint64_t player)
{
    const row *present = g_hash_table_lookup(self->rows, &player);
    if (!present)
        return LB_NOT_FOUND;
    if (keeps_sorted(self))
        g_array_remove_index(self->standings, count_ahead(self, present));
    g_hash_table_remove(self->rows, &player);
    return LB_OK;
}

static lb_change admit(model *self, const row *newcomer)
{
    size_t capacity = self->options.capacity;
    if (capacity && model_size(self) == capacity) {
        row last = standings(self)[capacity - 1];
        if (!is_ahead(self, newcomer, &last))
            return LB_TURNED_AWAY;
        model_remove(self, last.player);
        if (self->listener)
            self->listener((lb_entry){last.player, last.score}, self->listener_context);
    }
    put(self, newcomer);
    return LB_INSERTED;
}

lb_status model_submit(model *self, uint64_t player, int64_t value, lb_mode mode, lb_change *change)
{
    row wanted = {player, value, self->arrivals++};
    int64_t current;
    if (model_score(self, player, &current) == LB_NOT_FOUND) {
        *change = admit(self, &wanted);
        return LB_OK;
    }
    if (mode == LB_ADD) {
        if (value > 0 ? current > INT64_MAX - value : current < INT64_MIN - value)
            return LB_OVERFLOW;
        wanted.score = current + value;
    }
    if (wanted.score == current || (mode == LB_BEST && is_better(self, current, value))) {
        *change = LB_UNCHANGED;
        return LB_OK;
    }
    model_remove(self, player);
    put(self, &wanted);
    *change = LB_UPDATED;
    return LB_OK;
}

size_t model_size(const model *self)
{
    return g_hash_table_size(self->rows);
}

lb_status model_score(const model *self, uint64_t player, int64_t *score)
{
    const row *present = g_hash_table_lookup(self->rows, &player);
    if (!present)
        return LB_NOT_FOUND;
    *score = present->score;
    return LB_OK;
}

size_t model_rank(model *self, uint64_t player)
{
    const row *present = g_hash_table_lookup(self->rows, &player);
    return present ? count_ahead(self, present) + 1 : 0;
}

size_t model_count_better(model *self, int64_t score)
{
    /* Under either tie rule, nobody with this score stands ahead of player 0 and arrival 0. */
    return count_ahead(self, &(row){.score = score});
}

lb_entry model_at(model *self, size_t rank)
{
    const row *found = &standings(self)[rank - 1];
    return (lb_entry){found->player, found->score};
}
