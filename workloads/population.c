#include "workloads/population.h"

#include <math.h>

const char *const score_shape_names[] = {"uniform", "equal",   "distinct-100",
                                         "rising",  "falling", NULL};
const char *const popularity_shape_names[] = {"uniform", "zipf", NULL};
const char *const id_shape_names[] = {"random", "sequential", "shifted", NULL};
const char *const tie_rule_names[] = {"earliest", "player", NULL};

static const double zipf_skew = 0.99;

static zipf_curve zipf_fit(size_t items)
{
    zipf_curve curve = {.items = (double)items};
    for (size_t i = 1; i <= items; i++)
        curve.zeta += pow((double)i, -zipf_skew);
    if (items > 2)
        curve.eta =
            (1 - pow(2 / curve.items, 1 - zipf_skew)) / (1 - (1 + pow(2, -zipf_skew)) / curve.zeta);
    return curve;
}

/* 0 is the most frequent. */
static size_t zipf_draw(const zipf_curve *curve, double unit)
{
    if (unit * curve->zeta < 1)
        return 0;
    if (unit * curve->zeta < 1 + pow(2, -zipf_skew))
        return 1;
    double item = curve->items * pow(curve->eta * (unit - 1) + 1, 1 / (1 - zipf_skew));
    return (size_t)MIN(item, curve->items - 1);
}

size_t population_pick(population *self)
{
    if (self->spec.popularity == POPULARITY_UNIFORM)
        return random_below(&self->random, self->seats);
    /* A prime above MAX_PLAYERS scatters the busy players, who else would share cache lines. */
    const uint64_t stride = 2654435761;
    return (zipf_draw(&self->zipf, random_unit(&self->random)) + 1) * stride % self->seats;
}

uint64_t population_id(const population *self, uint32_t serial)
{
    uint64_t number = (uint64_t)serial + 1;
    if (self->spec.ids == IDS_RANDOM)
        return lb_mix(number + lb_mix(self->spec.seed));
    return self->spec.ids == IDS_SHIFTED ? number << 32 : number;
}

trace_op population_op(const population *self, size_t seat, op_kind kind)
{
    return (trace_op){
        .player = population_id(self, self->serials[seat]),
        .board = seat % self->spec.boards & (TRACE_MAX_BOARDS - 1),
        .kind = (uint8_t)kind,
    };
}

int64_t population_draw_score(population *self)
{
    int64_t drawn = ++self->scores_drawn;
    switch (self->spec.scores) {
    case SCORES_UNIFORM:
        return (int64_t)random_below(&self->random, self->spec.players * SCORE_GAP);
    case SCORES_DISTINCT_100:
        return (int64_t)random_below(&self->random, 100) * SCORE_GAP;
    case SCORES_RISING:
        return drawn * SCORE_GAP;
    case SCORES_FALLING:
        return -drawn * SCORE_GAP;
    case SCORES_EQUAL:
        break;
    }
    return SCORE_GAP;
}

trace_op population_set(population *self, size_t seat)
{
    trace_op op = population_op(self, seat, OP_SET);
    do
        op.value = population_draw_score(self);
    while (op.value == self->scores[seat] && self->spec.scores != SCORES_EQUAL);
    self->scores[seat] = op.value;
    return op;
}

trace_op population_replace(population *self, size_t seat)
{
    self->serials[seat] = self->arrivals++;
    self->scores[seat] = INT64_MIN;
    return population_set(self, seat);
}

uint32_t *population_shuffle(population *self, size_t count)
{
    uint32_t *seats = g_new(uint32_t, self->seats);
    for (uint32_t i = 0; i < self->seats; i++)
        seats[i] = i;
    for (size_t i = 0; i < MIN(count, self->seats); i++) {
        size_t other = i + random_below(&self->random, self->seats - i);
        uint32_t chosen = seats[other];
        seats[other] = seats[i];
        seats[i] = chosen;
    }
    return g_renew(uint32_t, seats, count);
}

static void replace_half(population *self)
{
    size_t leaving = (self->seats + 1) / 2;
    g_autofree uint32_t *seats = population_shuffle(self, leaving);
    for (size_t i = 0; i < leaving; i++)
        trace_append(self->fill, population_op(self, seats[i], OP_REMOVE));
    for (size_t i = 0; i < leaving; i++)
        trace_append(self->fill, population_replace(self, seats[i]));
}

population *population_new(const population_spec *spec)
{
    size_t seats = spec->players * spec->boards;
    population *self = g_new(population, 1);
    *self = (population){
        .spec = *spec,
        .seats = seats,
        .random = random_start(spec->seed, "fill"),
        .zipf = zipf_fit(spec->popularity == POPULARITY_ZIPF ? seats : 0),
        .serials = g_new(uint32_t, seats),
        .scores = g_new(int64_t, seats),
        .fill = g_array_sized_new(FALSE, FALSE, sizeof(trace_op), (guint)seats),
    };
    for (size_t seat = 0; seat < seats; seat++)
        trace_append(self->fill, population_replace(self, seat));
    if (spec->churn) {
        replace_half(self);
        replace_half(self);
    }
    return self;
}

population *population_copy(const population *self)
{
    population *copy = g_memdup2(self, sizeof *self);
    copy->serials = g_memdup2(self->serials, self->seats * sizeof *self->serials);
    copy->scores = g_memdup2(self->scores, self->seats * sizeof *self->scores);
    g_array_ref(copy->fill);
    return copy;
}

void population_free(population *self)
{
    g_free(self->serials);
    g_free(self->scores);
    g_array_unref(self->fill);
    g_free(self);
}

trace *population_trace(const population *self, const char *name)
{
    trace *made = trace_new(name, self->spec.rules);
    made->boards = self->spec.boards;
    made->players = self->spec.players;
    g_array_unref(made->fill);
    made->fill = g_array_ref(self->fill);
    return made;
}
