#include "harness/conformance/script.h"

#include "harness/conformance/draw.h"
#include "harness/measure/child.h"

enum {
    AUDITED_ALWAYS = 80, /* up to this size, the whole board is compared after each change */
    LEAST_CHURN = 24,
    LONGEST_BATCH = 40
};

typedef struct {
    const script_shape *shape;
    GArray *calls;
    drawer draw;
    model *truth;
    answer ignored;
    GArray *known; /* uint64_t: the players at the last audit, and those who have come since */
    size_t writes_since_audit;
    uint32_t batches;
} author;

static uint64_t known_player(author *self)
{
    if (!self->known->len || draw_one_in(&self->draw, 32))
        return draw_newcomer(&self->draw);
    return g_array_index(self->known, uint64_t, draw_below(&self->draw, self->known->len));
}

static uint64_t new_player(author *self)
{
    uint64_t player = draw_newcomer(&self->draw);
    g_array_append_val(self->known, player);
    return player;
}

/* The player's own score, or one just beside it. */
static int64_t score_near(author *self, uint64_t player)
{
    int64_t score;
    if (model_score(self->truth, player, &score) != LB_OK)
        return draw_score(&self->draw);
    return (int64_t)((uint64_t)score + draw_below(&self->draw, 3) - 1);
}

static void append(author *self, call made)
{
    made.in_transaction = draw_one_in(&self->draw, 32);
    g_array_append_val(self->calls, made);
}

/* Reads */

static size_t draw_rank(author *self)
{
    size_t size = model_size(self->truth);
    const size_t edges[] = {0, 1, 1, size, size + 1, size + 2, SIZE_MAX};
    return draw_one_in(&self->draw, 4) ? edges[draw_below(&self->draw, G_N_ELEMENTS(edges))]
                                       : 1 + draw_below(&self->draw, size);
}

static size_t draw_window(author *self)
{
    size_t length = draw_length(&self->draw);
    return model_size(self->truth) > MODEL_ALWAYS_SORTED ? MIN(length, 500) : length;
}

static void rank_batch(author *self)
{
    uint32_t batch = ++self->batches;
    for (size_t left = 1 + draw_below(&self->draw, LONGEST_BATCH); left; left--)
        append(self, (call){.kind = CALL_RANK, .player = known_player(self), .batch = batch});
}

static void read_about(author *self, uint64_t player)
{
    static const call_kind kinds[] = {CALL_SCORE,        CALL_RANK,  CALL_RANK,
                                      CALL_COUNT_BETTER, CALL_RANGE, CALL_AROUND};
    call made = {.kind = kinds[draw_below(&self->draw, G_N_ELEMENTS(kinds))], .player = player};
    if (made.kind == CALL_COUNT_BETTER) {
        made.score = draw_one_in(&self->draw, 8) ? draw_extreme_score(&self->draw)
                                                 : score_near(self, player);
    } else if (made.kind == CALL_RANGE) {
        made.first_rank = draw_rank(self);
        made.count = draw_window(self);
    } else if (made.kind == CALL_AROUND) {
        made.above = draw_window(self);
        made.below = draw_window(self);
    }
    append(self, made);
    if (draw_one_in(&self->draw, 64))
        rank_batch(self);
}

static void list_players(author *self)
{
    g_array_set_size(self->known, (guint)model_size(self->truth));
    for (size_t i = 0; i < self->known->len; i++)
        g_array_index(self->known, uint64_t, i) = model_at(self->truth, i + 1).player;
}

static void audit(author *self)
{
    list_players(self);
    append(self, (call){.kind = CALL_SIZE});
    append(self, (call){.kind = CALL_CHECK});
    append(self, (call){.kind = CALL_RANGE, .first_rank = 1, .count = self->known->len + 100});
    size_t reads = self->known->len > MODEL_ALWAYS_SORTED ? self->shape->reads : 1;
    for (size_t i = 0; i < MIN(reads, self->writes_since_audit); i++)
        read_about(self, known_player(self));
    self->writes_since_audit = 0;
}

/* Writes */

/* Applies the calls from `first` on to the model, and adds the reads that check them. */
static void finish_write(author *self, size_t first)
{
    question asked = question_at(self->calls, first);
    uint64_t player = asked.calls->player;
    self->writes_since_audit += asked.count;
    ask_model(self->truth, asked, &self->ignored);
    child_heartbeat();

    size_t size = model_size(self->truth);
    if (size <= AUDITED_ALWAYS || (size <= MODEL_ALWAYS_SORTED && draw_one_in(&self->draw, 8)))
        read_about(self, player);
    if (size <= AUDITED_ALWAYS || self->writes_since_audit > size / 4)
        audit(self);
}

static void write_one(author *self, call made)
{
    append(self, made);
    finish_write(self, self->calls->len - 1);
}

static int64_t draw_value(author *self, uint64_t player, lb_mode mode)
{
    size_t choice = draw_below(&self->draw, 64);
    if (choice == 0)
        return draw_extreme_score(&self->draw);
    if (mode == LB_ADD && choice < 32)
        return (int64_t)draw_below(&self->draw, 7) - 3;
    return choice < 12 ? score_near(self, player) : draw_score(&self->draw);
}

static void submit(author *self, uint64_t (*choose_player)(author *))
{
    call made = {.kind = CALL_SUBMIT, .mode = (lb_mode)draw_below(&self->draw, LB_ADD + 1)};
    size_t count = 1;
    if (draw_one_in(&self->draw, 12)) {
        made.batch = ++self->batches;
        count += draw_below(&self->draw, MIN(LONGEST_BATCH, self->shape->players));
    }
    size_t first = self->calls->len;
    for (size_t i = 0; i < count; i++) {
        if (i && draw_one_in(&self->draw, 6))
            made.player =
                g_array_index(self->calls, call, first + draw_below(&self->draw, i)).player;
        else
            made.player = choose_player(self);
        made.score = draw_value(self, made.player, made.mode);
        append(self, made);
    }
    finish_write(self, first);
}

/* One of the two extremes in a row overflows, unless the first is turned away. */
static void overflow_in_batch(author *self)
{
    size_t first = self->calls->len;
    int64_t huge = draw_one_in(&self->draw, 2) ? INT64_MAX : INT64_MIN;
    call made = {.kind = CALL_SUBMIT, .mode = LB_ADD, .batch = ++self->batches};
    for (size_t i = 0; i < 6; i++) {
        if (i < 2 || i > 3)
            made.player = known_player(self);
        made.score = i < 1 || i > 3 ? 1 : huge;
        append(self, made);
    }
    finish_write(self, first);
}

/* Phases */

static void churn_once(author *self)
{
    size_t choice = draw_below(&self->draw, 64);
    if (choice == 0)
        overflow_in_batch(self);
    else if (choice < 14)
        write_one(self, (call){.kind = CALL_REMOVE, .player = known_player(self)});
    else
        submit(self, choice < 20 ? new_player : known_player);
}

/* On a board with a capacity, those who do not fit evict others or are turned away. */
static void grow(author *self, size_t newcomers)
{
    for (uint64_t goal = self->draw.players_drawn + newcomers; self->draw.players_drawn < goal;) {
        if (draw_one_in(&self->draw, 16))
            churn_once(self);
        else
            submit(self, new_player);
    }
    audit(self);
}

static void churn(author *self)
{
    if (draw_one_in(&self->draw, 2))
        drawer_change_scores(&self->draw);
    for (size_t i = 0; i < MAX(self->shape->players / 4, LEAST_CHURN); i++)
        churn_once(self);
    audit(self);
}

/* Players leave from the top, from the bottom, from the middle down, or at random. */
static void shrink(author *self, size_t staying)
{
    enum { FROM_TOP, FROM_BOTTOM, FROM_MIDDLE, AT_RANDOM, WAYS };
    size_t way = draw_below(&self->draw, WAYS);
    list_players(self);
    size_t size = self->known->len;
    g_autofree uint64_t *leaving = g_memdup2(self->known->data, size * sizeof *leaving);
    for (size_t i = 0; i + staying < size; i++) {
        size_t index = way == FROM_BOTTOM   ? size - 1 - i
                       : way == FROM_MIDDLE ? i + staying / 2
                       : way == AT_RANDOM   ? i + draw_below(&self->draw, size - i)
                                            : i;
        write_one(self, (call){.kind = CALL_REMOVE, .player = leaving[index]});
        leaving[index] = leaving[i];
        if (draw_one_in(&self->draw, 16))
            submit(self, known_player);
    }
    audit(self);
}

GArray *script_generate(const script_shape *shape)
{
    author self = {.shape = shape,
                   .calls = g_array_new(false, false, sizeof(call)),
                   .draw = drawer_new(shape->options.seed),
                   .truth = model_new(&shape->options),
                   .ignored = answer_new(),
                   .known = g_array_new(false, false, sizeof(uint64_t))};
    audit(&self);
    grow(&self, shape->players);
    churn(&self);
    shrink(&self, draw_one_in(&self.draw, 2) ? 0 : shape->players / 32);
    drawer_change_scores(&self.draw);
    grow(&self, 1 + shape->players / 4);
    write_one(&self, (call){.kind = CALL_CLEAR, .player = known_player(&self)});
    grow(&self, 2 + shape->players / 32);

    g_array_unref(self.known);
    answer_clear(&self.ignored);
    model_free(self.truth);
    drawer_clear(&self.draw);
    return self.calls;
}
