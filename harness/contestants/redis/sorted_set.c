/* A board is one sorted set that holds the real scores. Redis breaks ties by the members' bytes,
 * and its REV commands reverse that too, so a member is the player as 8 big-endian bytes, inverted
 * on a highest-first board: the lower id then stands first in either direction.
 *
 * Every call is one round trip, except around(), which needs the rank before it can ask for the
 * range. ZADD cannot tell a newcomer from a move, so a ZCARD travels with it. */
#include "harness/contestants/redis/sorted_set.h"

#include <math.h>
#include <stdio.h>

enum { PIPELINE_CALLS = 512 };
static const int64_t largest_exact_integer = INT64_C(1) << 53;

typedef struct {
    const lb_setup *setup;
    redis_keyspace *keys;
    redisContext *link;
    redis_key key;
    size_t count;
    bool double_scores;
    bool has_complained;
    int64_t limit;   /* Redis holds the scores from -limit to limit exactly */
    int64_t largest; /* no score on the board is further from 0 */
} sorted_set;

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} score_text;

static uint64_t member_of(const sorted_set *self, uint64_t player)
{
    return GUINT64_TO_BE(self->setup->lowest_first ? player : ~player);
}

static score_text write_score(const sorted_set *self, int64_t score)
{
    score_text result;
    if (self->double_scores)
        g_ascii_dtostr(result.text, sizeof result.text, lb_score_to_double(score));
    else
        g_snprintf(result.text, sizeof result.text, "%" G_GINT64_FORMAT, score);
    return result;
}

static bool read_score(const sorted_set *self, const redisReply *reply, int64_t *score)
{
    double value = reply->type == REDIS_REPLY_STRING ? g_ascii_strtod(reply->str, NULL) : NAN;
    if (self->double_scores)
        return lb_score_from_double(value, score) == LB_OK;
    if (!(fabs(value) <= (double)self->limit))
        return false;
    *score = (int64_t)value;
    return true;
}

static void complain(const GError *error)
{
    fprintf(stderr, "rankbench: redis: %s\n", error->message);
}

/* A status cannot carry the cause, so the first failure is also printed. */
static lb_status receive(sorted_set *self, redisReply **reply)
{
    g_autoptr(GError) error = NULL;
    *reply = redis_receive(self->link, &error);
    if (*reply)
        return (*reply)->type == REDIS_REPLY_NIL ? LB_NOT_FOUND : LB_OK;
    if (!self->has_complained)
        complain(error);
    self->has_complained = true;
    return g_str_has_prefix(error->message, "OOM") ? LB_NO_MEMORY : LB_IO;
}

static lb_status receive_count(sorted_set *self, size_t *count)
{
    g_autoptr(redisReply) reply = NULL;
    lb_status status = receive(self, &reply);
    if (status == LB_OK)
        *count = (size_t)reply->integer;
    return status;
}

static lb_status receive_score(sorted_set *self, int64_t *score)
{
    g_autoptr(redisReply) reply = NULL;
    lb_status status = receive(self, &reply);
    return status == LB_OK && !read_score(self, reply, score) ? LB_IO : status;
}

static void send_about(sorted_set *self, const char *command, uint64_t player)
{
    uint64_t member = member_of(self, player);
    redisAppendCommand(self->link, "%s %s %b", command, self->key.text, &member, sizeof member);
}

static lb_status set_create(const lb_setup *setup, void **created)
{
    const sorted_set_context *context = setup->context;
    if (!context || !context->keys)
        return LB_IO;
    g_autoptr(GError) error = NULL;
    redisContext *link = redis_keyspace_link(context->keys, &error);
    if (!link) {
        complain(error);
        return LB_IO;
    }
    sorted_set *self = lb_allocate(setup, sizeof *self, _Alignof(sorted_set));
    if (!self)
        return LB_NO_MEMORY;
    *self = (sorted_set){
        .setup = setup,
        .keys = context->keys,
        .link = link,
        .key = redis_keyspace_take(context->keys),
        .double_scores = context->double_scores,
        .limit = largest_exact_integer,
    };
    if (self->double_scores)
        lb_score_from_double(INFINITY, &self->limit);
    *created = self;
    return LB_OK;
}

static void set_destroy(void *board)
{
    sorted_set *self = board;
    redis_keyspace_drop(self->keys, &self->key);
    lb_release(self->setup, self, sizeof *self);
}

static lb_status set_clear(void *board)
{
    sorted_set *self = board;
    redisAppendCommand(self->link, "UNLINK %s", self->key.text);
    size_t removed;
    lb_status status = receive_count(self, &removed);
    if (status == LB_OK) {
        self->count = 0;
        self->largest = 0;
    }
    return status;
}

static size_t set_count(void *board)
{
    return ((sorted_set *)board)->count;
}

static lb_status set_score(void *board, uint64_t player, int64_t *score)
{
    send_about(board, "ZSCORE", player);
    return receive_score(board, score);
}

static bool is_exact(const sorted_set *self, int64_t score)
{
    return score >= -self->limit && score <= self->limit;
}

/* How many of the first entries Redis can apply by itself, with no risk of rounding. */
static size_t count_safe(const sorted_set *self, const lb_entry *entries, size_t count,
                         lb_mode mode)
{
    int64_t largest_sum = self->largest;
    for (size_t i = 0; i < count; i++) {
        if (!is_exact(self, entries[i].score) || (mode == LB_ADD && self->double_scores))
            return i;
        if (mode == LB_ADD && (largest_sum += ABS(entries[i].score)) > self->limit)
            return i;
    }
    return count;
}

static void send_write(sorted_set *self, lb_entry entry, lb_mode mode)
{
    const char *format = mode == LB_ADD              ? "ZINCRBY %s %s %b"
                         : mode == LB_SET            ? "ZADD %s CH %s %b"
                         : self->setup->lowest_first ? "ZADD %s LT CH %s %b"
                                                     : "ZADD %s GT CH %s %b";
    uint64_t member = member_of(self, entry.player);
    redisAppendCommand(self->link, format, self->key.text, write_score(self, entry.score).text,
                       &member, sizeof member);
}

static lb_status receive_write(sorted_set *self, lb_entry entry, lb_mode mode, size_t *changed)
{
    *changed = entry.score != 0;
    lb_status status =
        mode == LB_ADD ? receive_score(self, &entry.score) : receive_count(self, changed);
    self->largest = MAX(self->largest, ABS(entry.score));
    return status;
}

/* One round trip. Adds to *applied; *change is right for a single entry. */
static lb_status write_safe(sorted_set *self, const lb_entry *entries, size_t count, lb_mode mode,
                            size_t *applied, lb_change *change)
{
    if (!redis_keyspace_has_room(self->keys, count))
        return LB_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        send_write(self, entries[i], mode);
    redisAppendCommand(self->link, "ZCARD %s", self->key.text);

    lb_status status = LB_OK;
    size_t changed = 0;
    for (size_t i = 0; i < count; i++) {
        lb_status next = receive_write(self, entries[i], mode, &changed);
        status = status == LB_OK ? next : status;
        *applied += status == LB_OK;
    }
    size_t count_before = self->count;
    lb_status counted = receive_count(self, &self->count);
    *change = self->count > count_before ? LB_INSERTED : changed ? LB_UPDATED : LB_UNCHANGED;
    return status == LB_OK ? counted : status;
}

static lb_status set_submit(void *board, uint64_t player, int64_t value, lb_mode mode,
                            lb_change *change)
{
    sorted_set *self = board;
    lb_entry entry = {player, value};
    if (!count_safe(self, &entry, 1, mode)) {
        /* The result may still be exact: work it out here. */
        int64_t current = 0;
        lb_status status = set_score(self, player, &current);
        if (status == LB_OK || status == LB_NOT_FOUND)
            status = lb_resolve(self->setup, status == LB_OK ? &current : NULL, value, mode,
                                &entry.score, change);
        if (status != LB_OK)
            return status;
        if (!is_exact(self, entry.score))
            return LB_UNSUPPORTED;
        mode = LB_SET;
    }
    size_t applied = 0;
    return write_safe(self, &entry, 1, mode, &applied, change);
}

static lb_status set_submit_many(void *board, const lb_entry *entries, size_t count, lb_mode mode,
                                 size_t *applied)
{
    lb_status status = LB_OK;
    for (*applied = 0; *applied < count && status == LB_OK;) {
        const lb_entry *next = entries + *applied;
        size_t safe = count_safe(board, next, MIN(count - *applied, PIPELINE_CALLS), mode);
        lb_change change;
        if (safe) {
            status = write_safe(board, next, safe, mode, applied, &change);
        } else {
            status = set_submit(board, next->player, next->score, mode, &change);
            *applied += status == LB_OK;
        }
    }
    return status;
}

static lb_status set_remove(void *board, uint64_t player)
{
    sorted_set *self = board;
    send_about(self, "ZREM", player);
    size_t removed = 0;
    lb_status status = receive_count(self, &removed);
    self->count -= removed;
    return status == LB_OK && !removed ? LB_NOT_FOUND : status;
}

static lb_status set_rank_many(void *board, const uint64_t *players, size_t count, size_t *ranks)
{
    sorted_set *self = board;
    lb_status failure = LB_OK;
    for (size_t first = 0; first < count && failure == LB_OK; first += PIPELINE_CALLS) {
        size_t end = MIN(count, first + PIPELINE_CALLS);
        for (size_t i = first; i < end; i++)
            send_about(self, self->setup->lowest_first ? "ZRANK" : "ZREVRANK", players[i]);
        for (size_t i = first; i < end; i++) {
            size_t ahead = 0;
            lb_status status = receive_count(self, &ahead);
            ranks[i] = status == LB_OK ? ahead + 1 : 0;
            if (status != LB_OK && status != LB_NOT_FOUND)
                failure = status;
        }
    }
    return failure;
}

static lb_status set_rank(void *board, uint64_t player, size_t *rank)
{
    size_t found = 0;
    lb_status status = set_rank_many(board, &player, 1, &found);
    if (status != LB_OK || !found)
        return status == LB_OK ? LB_NOT_FOUND : status;
    *rank = found;
    return LB_OK;
}

static lb_status set_count_better(void *board, int64_t score, size_t *count)
{
    sorted_set *self = board;
    if (!is_exact(self, score)) {
        *count = (score > 0) == self->setup->lowest_first ? self->count : 0;
        return LB_OK;
    }
    redisAppendCommand(self->link,
                       self->setup->lowest_first ? "ZCOUNT %s -inf (%s" : "ZCOUNT %s (%s +inf",
                       self->key.text, write_score(self, score).text);
    return receive_count(self, count);
}

static bool read_entry(const sorted_set *self, redisReply *const *pair, lb_entry *entry)
{
    uint64_t member;
    if (pair[0]->type != REDIS_REPLY_STRING || (size_t)pair[0]->len != sizeof member)
        return false;
    memcpy(&member, pair[0]->str, sizeof member);
    entry->player = member_of(self, member); /* which is its own inverse */
    return read_score(self, pair[1], &entry->score);
}

static lb_status set_range(void *board, size_t first_rank, size_t count, lb_entry *out,
                           size_t *written)
{
    sorted_set *self = board;
    *written = 0;
    count = lb_clip(self->count, first_rank, count);
    if (!count)
        return LB_OK;
    long long start = (long long)first_rank - 1;
    redisAppendCommand(self->link, "%s %s %lld %lld WITHSCORES",
                       self->setup->lowest_first ? "ZRANGE" : "ZREVRANGE", self->key.text, start,
                       start + (long long)count - 1);
    g_autoptr(redisReply) reply = NULL;
    lb_status status = receive(self, &reply);
    if (status != LB_OK)
        return status;
    if (reply->elements != 2 * count)
        return LB_IO;
    for (size_t i = 0; i < count; i++)
        if (!read_entry(self, reply->element + 2 * i, &out[i]))
            return LB_IO;
    *written = count;
    return LB_OK;
}

const struct lb_structure redis_sorted_set = {
    .size = sizeof(struct lb_structure),
    .name = "redis",
    .summary = "A Redis or Valkey sorted set; times include the round trip",
    .features = LB_HAS_LOWEST_FIRST | LB_HAS_TIES_PLAYER,
    .create = set_create,
    .destroy = set_destroy,
    .clear = set_clear,
    .count = set_count,
    .submit = set_submit,
    .remove = set_remove,
    .score = set_score,
    .rank = set_rank,
    .count_better = set_count_better,
    .range = set_range,
    .submit_many = set_submit_many,
    .rank_many = set_rank_many,
};
