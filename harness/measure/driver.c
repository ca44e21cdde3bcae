#include "harness/measure/driver.h"

#include "harness/measure/child.h"

#include <time.h>

enum { FILL_BATCH = 1000 };

lb_status board_set_open(board_set *self, const contestant *who, size_t count, board_rules rules,
                         lb_sharing sharing)
{
    *self = (board_set){.who = who, .boards = g_new0(lb_board *, count), .count = count};
    lb_options options = {
        .lowest_first = rules.lowest_first,
        .ties = rules.ties,
        .capacity = rules.capacity,
        .sharing = sharing,
    };
    lb_status status = LB_OK;
    for (size_t i = 0; i < count && status == LB_OK; i++) {
        options.seed = i + 1;
        status = lb_create_with(who->structure, who->context, &options, &self->boards[i]);
        child_heartbeat();
    }
    if (status != LB_OK)
        board_set_close(self);
    return status;
}

void board_set_close(board_set *self)
{
    for (size_t i = 0; i < self->count; i++) {
        lb_destroy(self->boards[i]);
        child_heartbeat();
    }
    g_free(self->boards);
    *self = (board_set){0};
}

bool board_set_fill(const board_set *self, const GArray *fill, double cpu_seconds,
                    unsigned *statuses)
{
    clock_t start = clock();
    for (size_t done = 0; done < fill->len;) {
        size_t count = MIN(FILL_BATCH, fill->len - done);
        g_autoptr(driver) filler =
            driver_new(self, &g_array_index(fill, trace_op, done), count, FILL_BATCH, fill->len);
        driver_run(filler, 0, count, false);
        *statuses |= filler->sums.statuses;
        done += count;
        child_heartbeat();

        double spent = (double)(clock() - start) / CLOCKS_PER_SEC;
        if (spent > cpu_seconds / 20 && spent * fill->len > cpu_seconds * (double)done)
            return done == fill->len;
    }
    return true;
}

static size_t entries_wanted(const trace_op *op)
{
    return op->kind == OP_AROUND ? 2 * (size_t)op->count + 1 : op->count;
}

static void prepare_batches(driver *self, size_t count)
{
    self->run_lengths = g_new0(uint32_t, count);
    self->entries = g_new(lb_entry, count);
    self->players = g_new(uint64_t, count);
    self->ranks = g_new0(size_t, self->batch);
    for (size_t i = count; i-- > 0;) {
        const trace_op *op = &self->ops[i];
        self->entries[i] = (lb_entry){op->player, op->value};
        self->players[i] = op->player;
        bool joins_next = i + 1 < count && op[1].kind == op->kind && op[1].board == op->board;
        if (op->kind <= OP_ADD || op->kind == OP_RANK)
            self->run_lengths[i] =
                joins_next ? MIN(self->run_lengths[i + 1] + 1, (uint32_t)self->batch) : 1;
    }
}

driver *driver_new(const board_set *set, const trace_op *ops, size_t count, size_t batch,
                   size_t most_players)
{
    size_t room = 1;
    for (size_t i = 0; i < count; i++)
        room = MAX(room, entries_wanted(&ops[i]));
    driver *self = g_new(driver, 1);
    *self = (driver){.set = *set, .ops = ops, .batch = batch};
    self->out = g_new0(lb_entry, MIN(room, most_players + 1));
    if (batch > 1)
        prepare_batches(self, count);
    return self;
}

void driver_free(driver *self)
{
    g_free(self->out);
    g_free(self->run_lengths);
    g_free(self->entries);
    g_free(self->players);
    g_free(self->ranks);
    g_free(self);
}

static void find(driver *self, lb_board *board, uint64_t player)
{
    tally *sums = &self->sums;
    contestant_search search = self->set.who->search;
    int64_t score;
    size_t better;
    lb_status status = search ? search(board, player, &score) : lb_score(board, player, &score);
    if (!fold_status(sums, &sums->reads, status))
        return;
    fold(&sums->reads, (uint64_t)score);
    if (!search && fold_status(sums, &sums->counts, lb_count_better(board, score, &better)))
        fold(&sums->counts, better);
}

G_GNUC_NO_INLINE static void perform_rare(driver *self, lb_board *board, const trace_op *op)
{
    tally *sums = &self->sums;
    int64_t score;
    size_t better;
    if (op->kind == OP_FIND) {
        find(self, board, op->player);
    } else if (op_is_write(op->kind)) {
        lb_status status = op->kind == OP_CLEAR ? lb_clear(board) : lb_remove(board, op->player);
        if (fold_status(sums, &sums->writes, status))
            fold(&sums->writes, 0);
    } else if (op->kind == OP_SCORE) {
        if (fold_status(sums, &sums->reads, lb_score(board, op->player, &score)))
            fold(&sums->reads, (uint64_t)score);
    } else if (op->kind == OP_COUNT_BETTER) {
        if (fold_status(sums, &sums->reads, lb_count_better(board, op->value, &better)))
            fold(&sums->reads, better);
    } else {
        fold(&sums->reads, lb_size(board));
    }
}

G_GNUC_NO_INLINE static void read_entries(driver *self, lb_board *board, const trace_op *op,
                                          bool whole_ranges)
{
    tally *sums = &self->sums;
    size_t written, first;
    lb_status status =
        op->kind == OP_RANGE
            ? lb_range(board, (size_t)op->value, op->count, self->out, &written)
            : lb_around(board, op->player, op->count, op->count, self->out, &written, &first);
    if (!fold_status(sums, &sums->reads, status))
        return;
    if (op->kind == OP_AROUND)
        fold(&sums->reads, first);
    fold_entries(sums, self->out, written, whole_ranges);
}

/* Every contestant pays for this loop, so all but the commonest calls are kept out of it. */
static void run_singly(driver *self, size_t from, size_t to, bool whole_ranges)
{
    tally *sums = &self->sums;
    lb_board *const *boards = self->set.boards;
    for (const trace_op *op = self->ops + from, *end = self->ops + to; op < end; op++) {
        lb_board *board = boards[op->board];
        lb_change change;
        size_t rank;
        if (op->kind <= OP_ADD) {
            lb_status status = lb_submit(board, op->player, op->value, (lb_mode)op->kind, &change);
            if (fold_status(sums, &sums->writes, status))
                fold(&sums->writes, change);
        } else if (op->kind == OP_RANK) {
            if (fold_status(sums, &sums->reads, lb_rank(board, op->player, &rank)))
                fold(&sums->reads, rank);
        } else if (op->kind == OP_RANGE || op->kind == OP_AROUND) {
            read_entries(self, board, op, whole_ranges);
        } else {
            perform_rare(self, board, op);
        }
    }
}

/* Returns how many operations it dealt with: a batch of writes stops at a failure. */
static size_t run_batch(driver *self, size_t first, size_t count)
{
    const trace_op *op = &self->ops[first];
    lb_board *board = self->set.boards[op->board];
    tally sums = self->sums;
    if (op->kind != OP_RANK) {
        size_t applied;
        lb_status status =
            lb_submit_many(board, &self->entries[first], count, (lb_mode)op->kind, &applied);
        if (!fold_status(&sums, &sums.writes, status) && status == LB_OVERFLOW)
            count = MIN(applied + 1, count);
    } else if (fold_status(&sums, &sums.reads,
                           lb_rank_many(board, &self->players[first], count, self->ranks))) {
        for (size_t i = 0; i < count; i++)
            if (fold_status(&sums, &sums.reads, self->ranks[i] ? LB_OK : LB_NOT_FOUND))
                fold(&sums.reads, self->ranks[i]);
    }
    self->sums = sums;
    return count;
}

void driver_run(driver *self, size_t from, size_t to, bool whole_ranges)
{
    if (self->batch == 1) {
        run_singly(self, from, to, whole_ranges);
        return;
    }
    while (from < to) {
        if (self->run_lengths[from]) {
            from += run_batch(self, from, MIN(self->run_lengths[from], to - from));
        } else {
            run_singly(self, from, from + 1, whole_ranges);
            from++;
        }
    }
}
