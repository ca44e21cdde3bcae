#include "workloads/import/log_server.h"

typedef struct {
    GArray *keys; /* uint32_t: those in use since the last flush */
    bool was_flushed;
} database;

static void keyed_board_free(void *board)
{
    lb_destroy(((keyed_board *)board)->set.board);
    g_free(board);
}

static void database_clear(void *self)
{
    g_array_unref(((database *)self)->keys);
}

static database *database_at(log_server *self, size_t number)
{
    while (self->databases->len <= number) {
        database added = {.keys = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
        g_array_append_val(self->databases, added);
    }
    return &g_array_index(self->databases, database, number);
}

log_server *log_server_new(redis_script *script, bool lowest_first)
{
    roster_sort(script->members, lowest_first ? ROSTER_BYTES : ROSTER_BYTES_REVERSED);
    size_t members = roster_size(script->members), keys = roster_size(script->keys);
    log_server *self = g_new(log_server, 1);
    *self = (log_server){.script = script,
                         .context = {.lowest_first = lowest_first,
                                     .players = roster_redeem(script->members),
                                     .was_written = g_new0(bool, members)},
                         .keys = g_new0(key_state, keys),
                         .boards = g_ptr_array_new_with_free_func(keyed_board_free),
                         .replayed = g_ptr_array_new(),
                         .missed = g_array_new(FALSE, FALSE, sizeof(missed_change)),
                         .databases = g_array_new(FALSE, FALSE, sizeof(database))};
    g_array_set_clear_func(self->databases, database_clear);
    for (size_t key = 0; key < keys; key++)
        database_at(self, redis_key_database(script, key));
    return self;
}

void log_server_free(log_server *self)
{
    g_free(self->context.was_written);
    g_free(self->keys);
    g_ptr_array_unref(self->boards);
    g_ptr_array_unref(self->replayed);
    g_array_unref(self->missed);
    g_array_unref(self->databases);
    g_free(self);
}

static database *database_of(log_server *self, uint32_t key)
{
    return database_at(self, redis_key_database(self->script, key));
}

static key_state *use_key(log_server *self, uint32_t key)
{
    key_state *state = &self->keys[key];
    if (!state->is_listed)
        g_array_append_val(database_of(self, key)->keys, key);
    state->is_listed = true;
    return state;
}

keyed_board *log_server_board(log_server *self, uint32_t key)
{
    key_state *state = use_key(self, key);
    if (!state->board) {
        state->board = g_new0(keyed_board, 1);
        state->board->set.past_is_known = database_of(self, key)->was_flushed;
        state->board->is_wanted = state->is_wanted;
        g_ptr_array_add(self->boards, state->board);
    }
    return state->board;
}

static void start_replaying(log_server *self, keyed_board *board)
{
    if (board->is_replayed)
        return;
    board->is_replayed = true;
    board->set.number = self->replayed->len;
    g_ptr_array_add(self->replayed, board);
}

static bool holds_members(const key_state *key)
{
    return key->board && (lb_size(key->board->set.board) || key->board->was_stored);
}

static bool exists(const key_state *key)
{
    return key->is_other_type || holds_members(key);
}

static void delete_key(log_server *self, uint32_t key)
{
    keyed_board *board = log_server_board(self, key);
    zset_clear(&board->set, &self->context);
    board->was_stored = false;
    self->keys[key].is_other_type = false;
}

static void flush(log_server *self, database *emptied)
{
    for (size_t i = 0; i < emptied->keys->len; i++) {
        uint32_t key = g_array_index(emptied->keys, uint32_t, i);
        delete_key(self, key);
        self->keys[key].is_listed = false;
    }
    g_array_set_size(emptied->keys, 0);
    emptied->was_flushed = true;
}

static void miss(log_server *self, const keyed_board *board, const redis_step *step)
{
    missed_change change = {board, step};
    g_array_append_val(self->missed, change);
}

static step_outcome rename_key(log_server *self, const redis_step *step)
{
    keyed_board *moved = log_server_board(self, step->key);
    keyed_board *replaced = log_server_board(self, step->target);
    key_state *source = &self->keys[step->key], *target = &self->keys[step->target];
    bool is_blocked = source == target || (step->flags & STEP_IF_ABSENT && exists(target));
    if (!exists(source)) {
        /* Unless the source is older than the capture. */
        if (!moved->set.past_is_known && !is_blocked)
            miss(self, replaced, step);
        return STEP_REFUSED;
    }
    if (is_blocked)
        return STEP_DONE;

    delete_key(self, step->target);
    target->is_other_type = source->is_other_type;
    if (!source->is_other_type) {
        if (replaced->is_replayed)
            start_replaying(self, moved);
        moved->is_wanted |= target->is_wanted;
        target->board = moved;
        source->board = NULL;
    }
    delete_key(self, step->key);
    return STEP_DONE;
}

static void follow_other_command(log_server *self, const redis_step *step)
{
    key_state *key = use_key(self, step->key);
    switch (step->kind) {
    case STEP_OVERWRITE:
        if (holds_members(key))
            miss(self, key->board, step);
        if (key->board)
            delete_key(self, step->key);
        key->is_other_type = true;
        break;
    case STEP_CREATE:
        key->is_other_type |= !holds_members(key);
        break;
    case STEP_DRAIN:
        key->is_other_type = false;
        break;
    default:
        key->is_other_type = false;
        log_server_board(self, step->key)->was_stored |= step->kind == STEP_STORE;
        miss(self, key->board, step);
    }
}

static step_outcome apply(log_server *self, const redis_step *step)
{
    if (step->kind <= STEP_POP) {
        if (self->keys[step->key].is_other_type)
            return STEP_REFUSED;
        keyed_board *board = log_server_board(self, step->key);
        start_replaying(self, board);
        return zset_apply(&board->set, &self->context, step);
    }
    switch (step->kind) {
    case STEP_LIMIT:
        self->context.limit = *step;
        break;
    case STEP_DELETE:
        delete_key(self, step->key);
        break;
    case STEP_RENAME:
        return rename_key(self, step);
    case STEP_FLUSH:
        flush(self, database_at(self, step->database));
        break;
    case STEP_FLUSH_ALL:
        for (size_t i = 0; i < self->databases->len; i++)
            flush(self, database_at(self, i));
        break;
    case STEP_SWAP:
        miss(self, NULL, step);
        break;
    default:
        follow_other_command(self, step);
    }
    return STEP_DONE;
}

void log_server_apply(log_server *self, const GArray *steps, GArray *ops)
{
    self->context.ops = ops;
    size_t ended_line = SIZE_MAX;
    for (size_t i = 0; i < steps->len; i++) {
        const redis_step *step = &g_array_index(steps, redis_step, i);
        step_outcome outcome = step->line == ended_line ? STEP_DONE : apply(self, step);
        if (outcome != STEP_DONE)
            ended_line = step->line;
        if (outcome == STEP_REFUSED) {
            skip_line(&self->script->refused, step->line);
            self->script->replayed--;
        }
    }
}
