/* A structure of your own: an array in rank order. It has one tie rule, and no count_better.
 *   cc -O2 -shared -fPIC $(pkg-config --cflags leaderboard) plugin.c -o my.so */
#include <leaderboard_structure.h>
#include <string.h>

typedef struct {
    const lb_setup *setup;
    lb_entry *entries;
    size_t count, room;
} list;

// clang-format off
static size_t find(const list *self, uint64_t player) {
    size_t at = 0;
    while (at < self->count && self->entries[at].player != player) at++;
    return at;
}

static lb_status create(const lb_setup *setup, void **self) {
    *self = lb_allocate(setup, sizeof(list), _Alignof(list));
    if (*self) *(list *)*self = (list){.setup = setup};
    return *self ? LB_OK : LB_NO_MEMORY;
}

static void destroy(void *state) {
    list *self = state;
    lb_release(self->setup, self->entries, self->room * sizeof(lb_entry));
    lb_release(self->setup, self, sizeof *self);
}

static lb_status clear(void *self) { ((list *)self)->count = 0; return LB_OK; }
static size_t count(void *self) { return ((list *)self)->count; }

static lb_status remove_player(void *state, uint64_t player) {
    list *self = state;
    size_t at = find(self, player);
    if (at == self->count) return LB_NOT_FOUND;
    memmove(&self->entries[at], &self->entries[at + 1], (--self->count - at) * sizeof(lb_entry));
    return LB_OK;
}

static lb_status score(void *state, uint64_t player, int64_t *result) {
    const list *self = state;
    size_t at = find(self, player);
    if (at == self->count) return LB_NOT_FOUND;
    *result = self->entries[at].score;
    return LB_OK;
}

static bool is_ahead(const lb_setup *setup, lb_entry one, lb_entry other) {
    if (one.score == other.score) return one.player < other.player;
    return lb_sort_key(setup, one.score) < lb_sort_key(setup, other.score);
}

static lb_status submit(void *state, uint64_t id, int64_t value, lb_mode mode, lb_change *change) {
    list *self = state;
    lb_entry entry = {.player = id};
    const int64_t *old = score(self, id, &entry.score) == LB_OK ? &(int64_t){entry.score} : NULL;
    lb_status status = lb_resolve(self->setup, old, value, mode, &entry.score, change);
    if (status != LB_OK || *change == LB_UNCHANGED) return status;
    if (old) remove_player(self, id);
    if (self->count == self->room) {
        lb_entry *grown = lb_allocate(self->setup, (2 * self->room + 1) * sizeof entry, 8);
        if (!grown) return LB_NO_MEMORY; /* only for a newcomer, so nothing has changed */
        if (self->room) memcpy(grown, self->entries, self->room * sizeof entry);
        lb_release(self->setup, self->entries, self->room * sizeof entry);
        *self = (list){self->setup, grown, self->count, 2 * self->room + 1};
    }
    lb_entry *at = &self->entries[self->count++];
    for (; at > self->entries && is_ahead(self->setup, entry, at[-1]); at--) *at = at[-1];
    *at = entry;
    return LB_OK;
}

static lb_status rank(void *self, uint64_t player, size_t *result) {
    *result = find(self, player) + 1;
    return *result <= count(self) ? LB_OK : LB_NOT_FOUND;
}

static lb_status range(void *state, size_t first, size_t most, lb_entry *out, size_t *written) {
    const list *self = state;
    *written = lb_clip(self->count, first, most);
    for (size_t i = 0; i < *written; i++) out[i] = self->entries[first - 1 + i];
    return LB_OK;
}

const struct lb_structure *lb_plugin(void) {
    static const struct lb_structure structure = {
        .size = sizeof structure, .name = "my-list", .summary = "An array searched from the top",
        .features = LB_HAS_LOWEST_FIRST | LB_HAS_TIES_PLAYER,
        .create = create, .destroy = destroy, .clear = clear, .count = count, .submit = submit,
        .remove = remove_player, .score = score, .rank = rank, .range = range,
    };
    return &structure;
}
