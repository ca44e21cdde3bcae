#include "workloads/generator.h"

const generator generators[] = {
    {"rank", "The rank of a player", PATTERN_SHUFFLED, {{[MOVE_RANK] = 1}}},
    {"find", "A player's score, then a search by it", PATTERN_SHUFFLED, {{[MOVE_FIND] = 1}}},
    {"top100", "The first 100 entries, or --top of them", PATTERN_SHUFFLED, {{[MOVE_TOP] = 1}}},
    {"page", "20 entries at a random rank", PATTERN_SHUFFLED, {{[MOVE_PAGE] = 1}}},
    {"around", "A player and 5 entries on each side", PATTERN_SHUFFLED, {{[MOVE_AROUND] = 1}}},
    {"rank-batch", "Ranks, 100 to a call", PATTERN_BATCHES, {{[MOVE_RANK] = 1}}},
    {"set", "A new score for a player", PATTERN_SHUFFLED, {{[MOVE_SET] = 1}}},
    {"set-batch", "New scores, 100 to a call", PATTERN_BATCHES, {{[MOVE_SET] = 1}}},
    {"mixed",
     "50% set, 35% rank, 10% around, 5% top100",
     PATTERN_SHUFFLED,
     {{[MOVE_SET] = 10, [MOVE_RANK] = 7, [MOVE_AROUND] = 2, [MOVE_TOP] = 1}}},
    {"set-rank", "A set, then a rank", PATTERN_PAIRS, {{[MOVE_SET] = 1, [MOVE_RANK] = 1}}},
    {"set-top", "A set, then a top100", PATTERN_PAIRS, {{[MOVE_SET] = 1, [MOVE_TOP] = 1}}},
    {"insert", "A new player", PATTERN_INSERTS, {{0}}},
    {"remove", "A player leaves", PATTERN_REMOVES, {{0}}},
    {"add", "A small increment to a player's score", PATTERN_SHUFFLED, {{[MOVE_ADD] = 1}}},
    {"grow-shrink", "From an empty board to a full one, and back", PATTERN_GROWTH, {{0}}},
    {0},
};

const generator *generator_find(const char *name)
{
    for (const generator *kind = generators; kind->name; kind++)
        if (g_ascii_strcasecmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

static trace_op draw_increment(population *people, size_t seat)
{
    trace_op op = population_op(people, seat, OP_ADD);
    op.value = 1 + (int64_t)random_below(&people->random, (uint64_t)10 * SCORE_GAP);
    people->scores[seat] += op.value;
    return op;
}

static trace_op draw_range(population *people, size_t seat, size_t last_start, size_t entries)
{
    trace_op op = population_op(people, seat, OP_RANGE);
    op.value = 1 + (int64_t)random_below(&people->random, last_start);
    op.count = (uint32_t)entries;
    return op;
}

static trace_op draw_move(population *people, game_move move, size_t top)
{
    size_t seat = population_pick(people);
    size_t capacity = people->spec.rules.capacity;
    size_t kept = capacity ? MIN(capacity, people->spec.players) : people->spec.players;
    trace_op op = population_op(people, seat, move == MOVE_FIND ? OP_FIND : OP_RANK);
    switch (move) {
    case MOVE_SET:
        return population_set(people, seat);
    case MOVE_ADD:
        return draw_increment(people, seat);
    case MOVE_TOP:
        return draw_range(people, seat, 1, top);
    case MOVE_PAGE:
        return draw_range(people, seat, MAX(kept, PAGE_ENTRIES) - PAGE_ENTRIES + 1, PAGE_ENTRIES);
    case MOVE_AROUND:
        op.kind = OP_AROUND;
        op.count = AROUND_ENTRIES;
        return op;
    default:
        return op;
    }
}

static void generate_moves(trace *made, const generator *kind, population *people, size_t count,
                           size_t top)
{
    g_autoptr(GByteArray) period = g_byte_array_new();
    for (unsigned move = 0; move < MOVE_KINDS; move++)
        for (size_t i = 0; i < kind->mix.shares[move] * made->batch; i++)
            g_byte_array_append(period, &(guint8){(guint8)move}, 1);
    made->period = period->len;

    /* One order, repeated: a new one each time would only time the harness's own branches. */
    guint8 *moves = period->data;
    for (size_t i = 0; kind->pattern == PATTERN_SHUFFLED && i < made->period; i++) {
        size_t chosen = i + random_below(&people->random, made->period - i);
        guint8 move = moves[chosen];
        moves[chosen] = moves[i];
        moves[i] = move;
    }
    while (made->ops->len < count)
        for (size_t i = 0; i < made->period; i++)
            trace_append(made->ops, draw_move(people, moves[i], top));
}

static void generate_inserts(trace *made, population *people, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        trace_op op = population_op(people, i % people->seats, OP_SET);
        op.player = population_id(people, people->arrivals++);
        op.value = population_draw_score(people);
        trace_append(made->ops, op);
        op.kind = OP_REMOVE;
        trace_append(made->undo, op);
    }
}

/* Going round one shuffle keeps the players of any window different. */
static void generate_removes(trace *made, population *people, size_t count)
{
    size_t different = MIN(count, people->seats);
    g_autofree uint32_t *seats = population_shuffle(people, different);
    for (size_t i = 0; i < count; i++) {
        trace_append(made->ops, population_op(people, seats[i % different], OP_REMOVE));
        trace_append(made->undo, population_set(people, seats[i % different]));
    }
}

static void generate_growth(trace *made, population *people)
{
    g_array_append_vals(made->ops, people->fill->data, people->fill->len);
    g_array_unref(made->fill);
    made->fill = g_array_new(FALSE, FALSE, sizeof(trace_op));
    made->drains = true;

    g_autofree uint32_t *seats = population_shuffle(people, people->seats);
    for (size_t i = 0; i < people->seats; i++)
        trace_append(made->ops, population_op(people, seats[i], OP_REMOVE));
}

trace *generate_trace(const generator *kind, population *people, size_t count, size_t top)
{
    trace *made = population_trace(people, kind->name);
    people->random = random_start(people->spec.seed + top, kind->name);
    people->random.state += (uint64_t)people->scores_drawn;
    made->batch = kind->pattern == PATTERN_BATCHES ? BATCH_CALLS : 1;
    made->paired = kind->pattern == PATTERN_PAIRS;
    if (kind->pattern == PATTERN_INSERTS || kind->pattern == PATTERN_REMOVES) {
        /* A tenth of the board keeps its size true; fewer than five calls time the clock. */
        made->window = CLAMP(people->seats / 10, MIN(people->seats, 5), 10000);
        made->period = 1;
    }

    if (kind->pattern == PATTERN_INSERTS)
        generate_inserts(made, people, count);
    else if (kind->pattern == PATTERN_REMOVES)
        generate_removes(made, people, count);
    else if (kind->pattern == PATTERN_GROWTH)
        generate_growth(made, people);
    else
        generate_moves(made, kind, people, count, top);
    return made;
}
