#include "workloads/import/outcome.h"

#include "workloads/random.h"

#include <leaderboard_structure.h>

enum { PREFETCH_DISTANCE = 16, SORTED_AT_ONCE = 64 };

typedef struct {
    uint32_t cleared_at;
    size_t size;
    size_t peak;
} board_state;

/* A place is a trace_op that holds a player's score on one board. Its `count` is the time at which
 * the player reached that score, so the player is on the board if that is after the last clear. */
typedef struct {
    lb_setup setup;
    board_state *boards;
    GArray *places;
    roster *index; /* of board and player; NULL with one board, where a player is the index */
    uint32_t time;
    size_t players; /* on all the boards */
} ledger;

static trace_op *place_of(ledger *self, const trace_op *op)
{
    size_t index = op->player;
    if (self->index) {
        uint32_t both[] = {op->board, (uint32_t)op->player};
        index = roster_id(self->index, (span){(const char *)both, sizeof both});
        if (index == self->places->len)
            trace_append(self->places, (trace_op){0});
    }
    return &g_array_index(self->places, trace_op, index);
}

static bool is_taken(const ledger *self, const trace_op *place)
{
    return place->count > self->boards[place->board].cleared_at;
}

static void submit(ledger *self, const trace_op *op, trace_outcome *counts)
{
    trace_op *place = place_of(self, op);
    board_state *board = &self->boards[op->board];
    int64_t score;
    lb_change change = LB_UNCHANGED;
    lb_resolve(&self->setup, is_taken(self, place) ? &place->value : NULL, op->value,
               (lb_mode)op->kind, &score, &change);
    if (change == LB_UNCHANGED) {
        counts->unchanged++;
        return;
    }
    if (change == LB_INSERTED) {
        counts->newcomers++;
        board->size++;
        self->players++;
        board->peak = MAX(board->peak, board->size);
    } else {
        ++*(score > place->value ? &counts->rises : &counts->falls);
    }
    *place = (trace_op){op->player, score, self->time, op->board, OP_SET};
}

static void apply(ledger *self, const GArray *ops, size_t count, trace_outcome *counts)
{
    for (size_t i = 0; i < count; i++) {
        const trace_op *op = &g_array_index(ops, trace_op, i);
        if (!self->index && i + PREFETCH_DISTANCE < count)
            __builtin_prefetch(place_of(self, op + PREFETCH_DISTANCE));
        board_state *board = &self->boards[op->board];
        self->time++;
        counts->kinds[op->kind]++;
        if (op->kind <= OP_ADD) {
            submit(self, op, counts);
        } else if (op->kind == OP_REMOVE) {
            trace_op *place = place_of(self, op);
            board->size -= is_taken(self, place);
            self->players -= is_taken(self, place);
            place->count = 0;
        } else if (op->kind == OP_CLEAR) {
            board->cleared_at = self->time;
            self->players -= board->size;
            board->size = 0;
        }
        if (self->players > counts->fullest) {
            counts->fullest = self->players;
            counts->fullest_at = i + 1;
        }
    }
}

static int compare_places(const void *a, const void *b, void *context)
{
    const trace_op *first = a, *second = b;
    const lb_setup *setup = context;
    if (first->board != second->board)
        return first->board < second->board ? -1 : 1;
    if (first->value != second->value)
        return lb_sort_key(setup, first->value) < lb_sort_key(setup, second->value) ? -1 : 1;
    if (setup->ties == LB_TIES_PLAYER)
        return first->player < second->player ? -1 : 1;
    return first->count < second->count ? -1 : 1;
}

/* qsort takes as much memory again, so long arrays are first split in place. */
static void sort_places(trace_op *places, size_t count, lb_setup *setup, random_stream *random)
{
    while (count > SORTED_AT_ONCE) {
        trace_op pivot = places[random_below(random, count)];
        size_t ahead = 0;
        for (size_t i = 0; i < count; i++) {
            trace_op place = places[i];
            places[i] = places[ahead];
            places[ahead] = place;
            ahead += compare_places(&place, &pivot, setup) < 0;
        }
        sort_places(places, ahead, setup, random);
        places += ahead;
        count -= ahead;
    }
    g_qsort_with_data(places, (int)count, sizeof *places, compare_places, setup);
}

static void rank_places(ledger *self)
{
    trace_op *places = (trace_op *)self->places->data;
    guint taken = 0;
    for (size_t i = 0; i < self->places->len; i++)
        if (is_taken(self, &places[i]))
            places[taken++] = places[i];
    g_array_set_size(self->places, taken);
    random_stream random = random_start(1, "pivots");
    sort_places(places, taken, &self->setup, &random);
    for (size_t i = 0; i < taken; i++)
        places[i].count = 0;
}

trace_outcome *trace_outcome_new(const imported *source, size_t count)
{
    const trace *events = source->events;
    g_autofree board_state *boards = g_new0(board_state, events->boards);
    g_autoptr(roster) index = events->boards > 1 ? roster_new() : NULL;
    ledger state = {
        .setup = {.key_mask = events->rules.lowest_first ? 0 : -1, .ties = events->rules.ties},
        .boards = boards,
        .places = g_array_new(FALSE, TRUE, sizeof(trace_op)),
        .index = index};
    if (!index)
        g_array_set_size(state.places, (guint)roster_size(source->players) + 1);

    trace_outcome *self = g_new0(trace_outcome, 1);
    apply(&state, events->fill, events->fill->len, &(trace_outcome){0});
    self->fullest = state.players;
    apply(&state, events->ops, count, self);
    rank_places(&state);
    self->standings = state.places;
    for (size_t i = 0; i < events->boards; i++) {
        self->largest_board = MAX(self->largest_board, boards[i].peak);
        self->players += boards[i].peak;
    }
    return self;
}

void trace_outcome_free(trace_outcome *self)
{
    g_array_unref(self->standings);
    g_free(self);
}
