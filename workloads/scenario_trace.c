/* Scenario -> trace. */
#include "workloads/scenario.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum {
    USUAL_LENGTH = 140 * 1000,
    MOST_ENTRIES_READ = 20 * 1000 * 1000,
    LEAST_PERIODS = 40,         /* enough to cut into repetitions */
    LONGEST_PERIOD = 20 * 1000, /* in calls; a rarer action still comes once a period */
    SUBMITS_A_NEWCOMER = 2,     /* during a season */
    DEVIATIONS_IN_RANGE = 8,    /* of a bell */
    MEANS_IN_RANGE = 16         /* of a long tail */
};
static const double share_tolerance = 0.01;

/* The shortest run of actions that has the mix. Slow structures replay few periods, and every
 * contestant must meet the rare actions in the same proportion. */
typedef struct {
    size_t counts[ACTIONS];
    size_t calls;
    bool has_the_mix;
} mix_period;

static mix_period round_mix(const scenario *game, double actions)
{
    double total = scenario_total_share(game);
    mix_period period = {.has_the_mix = true};
    for (scenario_action action = 0; action < ACTIONS; action++) {
        double exact = actions * game->shares[action] / total;
        double count = exact > 0 ? MAX(1, round(exact)) : 0;
        period.has_the_mix &= fabs(count - exact) <= exact * share_tolerance;
        period.counts[action] = (size_t)count;
        period.calls += (size_t)count * scenario_calls(game, action);
    }
    return period;
}

static mix_period shortest_period(const scenario *game)
{
    mix_period period = {0};
    for (size_t actions = 1; !period.has_the_mix && period.calls < LONGEST_PERIOD; actions++)
        period = round_mix(game, (double)actions);
    return period;
}

static size_t periods_a_season(const scenario *game, const mix_period *period)
{
    size_t submits = period->counts[ACTION_SUBMIT] + period->counts[ACTION_SUBMIT_THEN_RANK];
    return (game->players * game->boards * SUBMITS_A_NEWCOMER + submits - 1) / submits;
}

/* Two seasons, so that the reset's effect is checked and the boards end full. */
static size_t count_periods(const scenario *game, const mix_period *period)
{
    if (game->is_season)
        return 2 * periods_a_season(game, period);
    size_t entries = period->counts[ACTION_TOP] * MIN(game->top_entries, game->players) +
                     period->counts[ACTION_PAGE] * MIN(game->page_entries, game->players) +
                     period->counts[ACTION_AROUND] * MIN(2 * game->neighbours, game->players);
    size_t periods = MIN(USUAL_LENGTH / period->calls, MOST_ENTRIES_READ / MAX(entries, 1));
    return MAX(LEAST_PERIODS, periods);
}

size_t scenario_length(const scenario *self)
{
    mix_period period = shortest_period(self);
    return count_periods(self, &period) * period.calls;
}

typedef struct {
    const scenario *game;
    population *people;
    trace *made;
    size_t submits;
    size_t joined;     /* the seats below this are in play */
    lb_board **boards; /* kept only when the trace must know who is on top */
} playthrough;

static uint64_t draw_below(playthrough *self, uint64_t bound)
{
    return random_below(&self->people->random, bound);
}

static int64_t draw_between(playthrough *self, score_span span)
{
    return span.least + (int64_t)draw_below(self, (uint64_t)(span.most - span.least) + 1);
}

static bool is_given(score_span span)
{
    return span.least || span.most;
}

static int64_t draw_score(playthrough *self)
{
    const scenario *game = self->game;
    if (game->curve == CURVE_FLAT)
        return is_given(game->range) ? draw_between(self, game->range)
                                     : population_draw_score(self->people);
    score_span range = game->range;
    if (!is_given(range))
        range.most = (int64_t)game->players * SCORE_GAP;
    double unit = random_unit(&self->people->random);
    double merit = game->curve == CURVE_BELL
                       ? 0.5 + gsl_cdf_gaussian_Pinv(unit, 1.0 / DEVIATIONS_IN_RANGE)
                       : gsl_cdf_exponential_Pinv(unit, 1.0 / MEANS_IN_RANGE);
    int64_t offset = llround(CLAMP(merit, 0, 1) * (double)(range.most - range.least));
    return game->rules.lowest_first ? range.most - offset : range.least + offset;
}

static int64_t better_of(const scenario *game, int64_t a, int64_t b)
{
    return game->rules.lowest_first ? MIN(a, b) : MAX(a, b);
}

static void emit(playthrough *self, GArray *ops, trace_op op)
{
    trace_append(ops, op);
    if (self->boards && op.kind == OP_REMOVE)
        lb_remove(self->boards[op.board], op.player);
    else if (self->boards && op.kind <= OP_ADD)
        lb_submit(self->boards[op.board], op.player, op.value, (lb_mode)op.kind, NULL);
}

static void fill_boards(playthrough *self)
{
    size_t attempts = self->game->mode == LB_BEST ? self->game->attempts : 1;
    for (size_t seat = 0; seat < self->people->seats; seat++) {
        trace_op op = population_op(self->people, seat, OP_SET);
        op.value = draw_score(self);
        for (size_t i = 1; i < attempts; i++)
            op.value = better_of(self->game, op.value, draw_score(self));
        self->people->scores[seat] = op.value;
        emit(self, self->made->fill, op);
    }
    self->joined = self->people->seats;
}

static size_t pick_seat(playthrough *self)
{
    return population_pick(self->people) % MAX(self->joined, 1);
}

/* Returns the seat that submitted. */
static size_t submit(playthrough *self)
{
    const scenario *game = self->game;
    bool is_newcomer =
        self->joined < self->people->seats && self->submits++ % SUBMITS_A_NEWCOMER == 0;
    size_t seat = is_newcomer ? self->joined++ : pick_seat(self);
    int64_t *score = &self->people->scores[seat];
    trace_op op = population_op(self->people, seat, (op_kind)game->mode);
    if (game->mode == LB_ADD)
        op.value =
            draw_between(self, is_given(game->step) ? game->step : (score_span){1, SCORE_GAP});
    else if (is_given(game->step) && !is_newcomer)
        op.value = *score + draw_between(self, game->step);
    else
        op.value = draw_score(self);
    *score = game->mode == LB_BEST && !is_newcomer ? better_of(game, *score, op.value) : op.value;
    emit(self, self->made->ops, op);
    return seat;
}

static uint64_t pick_from_top(playthrough *self, lb_board *board, uint64_t otherwise)
{
    lb_entry entry = {.player = otherwise};
    size_t written;
    size_t rank = 1 + draw_below(self, MIN(self->game->top_entries, lb_size(board)));
    lb_range(board, rank, 1, &entry, &written);
    return entry.player;
}

static int64_t pick_page(playthrough *self)
{
    const scenario *game = self->game;
    size_t held = self->joined / game->boards;
    if (game->rules.capacity)
        held = MIN(held, game->rules.capacity);
    return 1 + (int64_t)draw_below(self, MAX(held, game->page_entries) - game->page_entries + 1);
}

static void look_up_friends(playthrough *self, size_t seat)
{
    size_t boards = self->game->boards;
    size_t board = seat % boards;
    size_t on_board = (MAX(self->joined, 1) - board + boards - 1) / boards;
    for (size_t i = 0; i < self->game->friend_count; i++) {
        size_t friend = board + draw_below(self, on_board) * boards;
        emit(self, self->made->ops, population_op(self->people, friend, OP_SCORE));
    }
}

/* The action's last call. */
static trace_op single_call(playthrough *self, scenario_action action, size_t seat)
{
    static const op_kind kinds[ACTIONS] = {
        [ACTION_SUBMIT_THEN_RANK] = OP_RANK,
        [ACTION_REMOVE] = OP_REMOVE,
        [ACTION_REMOVE_TOP] = OP_REMOVE,
        [ACTION_TOP] = OP_RANGE,
        [ACTION_RANK] = OP_RANK,
        [ACTION_AROUND] = OP_AROUND,
        [ACTION_PAGE] = OP_RANGE,
        [ACTION_SCORE] = OP_SCORE,
        [ACTION_COUNT_BETTER] = OP_COUNT_BETTER,
    };
    const scenario *game = self->game;
    trace_op op = population_op(self->people, seat, kinds[action]);
    if (action == ACTION_REMOVE_TOP) {
        op.player = pick_from_top(self, self->boards[op.board], op.player);
    } else if (action == ACTION_COUNT_BETTER) {
        op.value = draw_score(self);
    } else if (action == ACTION_AROUND) {
        op.count = (uint32_t)game->neighbours;
    } else if (op.kind == OP_RANGE) {
        op.value = action == ACTION_TOP ? 1 : pick_page(self);
        op.count = (uint32_t)(action == ACTION_TOP ? game->top_entries : game->page_entries);
    }
    return op;
}

static void act(playthrough *self, scenario_action action)
{
    size_t seat = action <= ACTION_SUBMIT_THEN_RANK ? submit(self) : pick_seat(self);
    if (action == ACTION_FRIENDS)
        look_up_friends(self, seat);
    else if (action != ACTION_SUBMIT)
        emit(self, self->made->ops, single_call(self, action, seat));
}

static void play_period(playthrough *self, mix_period left)
{
    size_t actions = 0;
    for (scenario_action action = 0; action < ACTIONS; action++)
        actions += left.counts[action];
    for (; actions; actions--) {
        scenario_action action = 0;
        for (size_t ticket = draw_below(self, actions); ticket >= left.counts[action]; action++)
            ticket -= left.counts[action];
        left.counts[action]--;
        act(self, action);
    }
}

static void reset_boards(playthrough *self)
{
    for (size_t board = 0; board < self->game->boards; board++) {
        trace_append(self->made->ops, population_op(self->people, board, OP_CLEAR));
        if (self->boards)
            lb_clear(self->boards[board]);
    }
    self->joined = 0;
    self->submits = 0;
}

static lb_board **create_boards(const scenario *game)
{
    lb_options options = {.lowest_first = game->rules.lowest_first,
                          .ties = game->rules.ties,
                          .capacity = game->rules.capacity};
    lb_board **boards = g_new(lb_board *, game->boards);
    for (size_t i = 0; i < game->boards; i++)
        if (lb_create(&options, &boards[i]) != LB_OK)
            g_error("cannot create the boards that the scenario is played on");
    return boards;
}

trace *scenario_trace(const scenario *self, uint64_t seed)
{
    g_autoptr(population) people = population_new(&(population_spec){
        .players = self->players,
        .boards = self->boards,
        .rules = self->rules,
        .scores = self->scores,
        .popularity = self->popularity,
        .ids = self->ids,
        .seed = seed,
    });
    playthrough play = {
        .game = self, .people = people, .made = population_trace(people, self->name)};
    g_array_set_size(play.made->fill, 0);
    g_autofree lb_board **boards = self->shares[ACTION_REMOVE_TOP] > 0 ? create_boards(self) : NULL;
    play.boards = boards;

    mix_period period = shortest_period(self);
    if (!self->is_season) {
        fill_boards(&play);
        play.made->period = period.calls;
    }
    size_t periods = count_periods(self, &period);
    for (size_t i = 0; i < periods; i++) {
        if (self->is_season && i == periods / 2)
            reset_boards(&play);
        play_period(&play, period);
    }

    for (size_t board = 0; board < self->boards && boards; board++)
        lb_destroy(boards[board]);
    return play.made;
}
