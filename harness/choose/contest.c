#include "harness/choose/contest.h"

#include "harness/conformance/ledger.h"
#include "harness/measure/progress.h"
#include "harness/measure/session.h"
#include "harness/threads/threads.h"

static const double seconds_a_sharing_mode = 0.3;

/* A short trace may happen to keep the top intact; a game that runs for months will not. */
static void add_lossy_heap(const scenario *game, results *into)
{
    cell *heap = cell_new("heap", game->name, game->players);
    json_object_set_new(heap->parameters, "capacity", json_integer((json_int_t)game->top_entries));
    cell_fail(heap, CELL_LOSSY,
              "when a leader falls or leaves, any capped board has forgotten who comes next");
    g_ptr_array_add(into->cells, heap);
}

static bool measure_structures(const scenario *game, const trace *played, results *into)
{
    g_autoptr(GPtrArray) library = contestants_of_library();
    measure_options options = {0};
    if (!measure_trace(played, library, &options, into))
        return false;
    if (!scenario_top_only(game))
        return true;
    if (scenario_can_lose_the_top(game)) {
        add_lossy_heap(game, into);
        return true;
    }
    trace capped = *played;
    capped.rules.capacity = scenario_top_only(game);
    return measure_trace(&capped, library, &options, into);
}

static double empty_board_bytes(const char *structure, lb_sharing sharing)
{
    g_autoptr(ledger) accounts = ledger_new();
    lb_options options = {
        .structure = structure, .sharing = sharing, .allocator = &accounts->allocator};
    lb_board *board = NULL;
    double bytes = lb_create(&options, &board) == LB_OK ? (double)accounts->bytes : NAN;
    lb_destroy(board);
    return bytes;
}

/* Memory is counted on one thread only, so the guard's own bytes are added to that figure. */
static void add_memory(cell *shared, const cell *unshared, lb_sharing sharing, size_t boards)
{
    double guard = empty_board_bytes(shared->structure, sharing) -
                   empty_board_bytes(shared->structure, LB_UNSHARED);
    double bytes = candidate_bytes(unshared) + guard * (double)boards;
    if (shared->status == CELL_OK && isfinite(bytes))
        json_object_set_new(shared->details, "bytes", json_real(bytes));
}

static bool measure_sharing(const scenario *game, const trace *played, const cell *finalist,
                            results *into)
{
    trace capped = *played;
    capped.rules.capacity = candidate_capacity(finalist);
    const contestant *who = contestant_find(finalist->structure, NULL);
    shared_entry modes[SHARING_MODES - LB_MUTEX];
    for (lb_sharing sharing = LB_MUTEX; sharing <= LB_CONCURRENT; sharing++)
        modes[sharing - LB_MUTEX] = (shared_entry){who,
                                                   {.sharing = sharing,
                                                    .threads = (unsigned)game->threads,
                                                    .seconds = seconds_a_sharing_mode}};
    guint first = into->cells->len;
    if (!measure_shared(&capped, modes, G_N_ELEMENTS(modes), into))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        add_memory(into->cells->pdata[first + i], finalist, modes[i].options.sharing, game->boards);
    return true;
}

/* The order on one thread need not hold on many, since only some structures read in parallel. So
 * the runner-up is measured with threads too. */
static bool measure_finalists(contest *self, const scenario *game, const trace *played)
{
    if (!measure_sharing(game, played, self->structure->winner, self->shared))
        return false;
    const GArray *losers = self->structure->losers;
    const loser *second = losers->len ? &g_array_index(losers, loser, 0) : NULL;
    if (second && second->meets_needs &&
        !measure_sharing(game, played, second->candidate, self->shared))
        return false;
    self->sharing = recommend(self->shared->cells, &self->needs);
    return true;
}

/* Of those of `candidates` that have this capacity and no latency yet. */
static bool measure_latency_at(size_t capacity, const GPtrArray *candidates, const trace *played,
                               results *into)
{
    g_autoptr(GPtrArray) entrants = g_ptr_array_new();
    for (guint i = 0; i < candidates->len; i++) {
        const cell *each = candidates->pdata[i];
        if (candidate_capacity(each) == capacity && !cell_has(each, METRIC_P99))
            g_ptr_array_add(entrants, (gpointer)contestant_find(each->structure, NULL));
    }
    trace capped = *played;
    capped.rules.capacity = capacity;
    session_row row = {.workload = &capped, .contestants = entrants, .latency = true};
    return !entrants->len || measure_session(&row, 1, &(measure_options){0}, into);
}

/* The winner, and those that the p99 could still rule out: the simplest, or everyone. */
static GPtrArray *shortlist(const contest *self, bool everyone)
{
    const recommendation *round = self->structure;
    GPtrArray *candidates = g_ptr_array_new();
    g_ptr_array_add(candidates, (gpointer)round->winner);
    for (guint i = 0; i < round->losers->len && self->needs.p99_ns > 0; i++) {
        const loser *each = &g_array_index(round->losers, loser, i);
        if (everyone ? each->meets_needs : each->candidate == round->simplest)
            g_ptr_array_add(candidates, (gpointer)each->candidate);
    }
    return candidates;
}

/* Latency takes three more fills of each board, most of the time that a large game costs. So the
 * others are measured only if the likely winner misses its p99. */
static bool measure_latency(contest *self, const scenario *game, const trace *played)
{
    for (int round = 0; round < 2 && self->structure->winner; round++) {
        const cell *favourite = self->structure->winner;
        g_autoptr(GPtrArray) candidates = shortlist(self, round > 0);
        size_t top_only = scenario_top_only(game);
        if (!measure_latency_at(game->rules.capacity, candidates, played, self->unshared) ||
            (top_only && !measure_latency_at(top_only, candidates, played, self->unshared)))
            return false;
        recommendation_free(self->structure);
        self->structure = recommend(self->unshared->cells, &self->needs);
        if (self->structure->winner == favourite)
            break;
    }
    return true;
}

static bool hold_rounds(contest *self, const scenario *game, const trace *played)
{
    if (!measure_structures(game, played, self->unshared))
        return false;
    game_needs on_one_thread = self->needs;
    if (game->threads > 1)
        on_one_thread.calls_per_second = 0; /* more threads may reach it */
    self->structure = recommend(self->unshared->cells, &on_one_thread);
    if (game->threads == 1)
        return measure_latency(self, game, played);
    return !self->structure->winner || measure_finalists(self, game, played);
}

static double expected_seconds(const scenario *game, const trace *played)
{
    g_autoptr(GPtrArray) library = contestants_of_library();
    double seconds = session_row_seconds(game->players * game->boards,
                                         played->fill->len + played->ops->len, library->len);
    if (scenario_top_only(game) && !scenario_can_lose_the_top(game))
        seconds *= 2;
    if (game->threads > 1)
        seconds += 2 * (SHARING_MODES - 1) *
                   shared_cell_seconds(played->fill->len, seconds_a_sharing_mode);
    return seconds;
}

contest *contest_run(const scenario *game, uint64_t seed)
{
    g_autoptr(contest) self = g_new(contest, 1);
    *self = (contest){
        .needs = {game->actions_per_second * scenario_calls_an_action(game), game->bytes,
                  game->p99_ns},
        .unshared = results_for_this_machine(),
        .shared = results_new(),
    };
    g_autoptr(trace) played = scenario_trace(game, seed);
    progress_begin(expected_seconds(game, played));
    bool finished = hold_rounds(self, game, played);
    progress_end();
    self->unshared->complete = self->shared->complete = finished;
    return finished ? g_steal_pointer(&self) : NULL;
}

void contest_free(contest *self)
{
    g_clear_pointer(&self->structure, recommendation_free);
    g_clear_pointer(&self->sharing, recommendation_free);
    results_free(self->unshared);
    results_free(self->shared);
    g_free(self);
}

const cell *contest_winner(const contest *self)
{
    return self->sharing ? self->sharing->winner : self->structure->winner;
}
