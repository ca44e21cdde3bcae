#include "harness/contestants/redis/keyspace.h"

#include "workloads/failure.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PIPELINE_KEYS = 1000,
    MEMORY_SAMPLES = 10000, /* all of a large set would stall the server */
    PLAYERS_BETWEEN_ROOM_CHECKS = 4096,
    MOST_BYTES_A_PLAYER = 200,
    SETTLE_MICROSECONDS = 20000
};
static const double usable_share_of_limit = 0.8;

typedef struct {
    atomic_size_t taken;
    atomic_size_t live;
    atomic_size_t swept; /* keys below this are gone */
} key_counts;

struct redis_keyspace {
    const redis_address *address;
    char *prefix;
    key_counts *counts; /* shared with forked processes */
    double memory_limit;
    size_t unchecked_players;

    redisContext *link;
    pid_t link_owner;
    size_t first_own_key;
};

static redis_key key_numbered(const redis_keyspace *self, size_t number)
{
    redis_key key;
    g_snprintf(key.text, sizeof key.text, "%s%zu", self->prefix, number);
    return key;
}

/* Sends `format` for each key from `first` on, and adds up the replies. */
static bool sum_over_keys(const redis_keyspace *self, redisContext *link, const char *format,
                          size_t first, double *sum, GError **error)
{
    *sum = 0;
    size_t taken = self->counts->taken;
    for (; first < taken; first += PIPELINE_KEYS) {
        size_t count = MIN(taken - first, PIPELINE_KEYS);
        for (size_t i = 0; i < count; i++)
            redisAppendCommand(link, format, key_numbered(self, first + i).text, MEMORY_SAMPLES);
        bool answered = true;
        for (size_t i = 0; i < count; i++) {
            g_autoptr(redisReply) reply = redis_receive(link, answered ? error : NULL);
            answered = answered && reply;
            *sum += reply ? (double)reply->integer : 0;
        }
        if (!answered)
            return false;
    }
    return true;
}

/* Finds a replica, a missing permission or a server older than 6.2 before any long work. */
static bool try_writing(redis_keyspace *self, GError **error)
{
    redisContext *link = redis_keyspace_link(self, error);
    if (!link)
        return false;
    redis_key key = key_numbered(self, 0);
    g_autoptr(redisReply) removed = redis_ask(link, error, "UNLINK %s", key.text);
    if (!removed)
        return false;
    /* XX makes it a write that creates nothing. */
    g_autoptr(redisReply) written = redis_ask(link, error, "ZADD %s XX GT 0 probe", key.text);
    if (!written)
        g_prefix_error(error, "cannot ZADD with GT (Redis 6.2 or later): ");
    return written;
}

redis_keyspace *redis_keyspace_open(const redis_address *address, GError **error)
{
    key_counts *counts =
        mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (counts == MAP_FAILED) {
        fail_with(error, "%s", g_strerror(errno));
        return NULL;
    }
    g_autofree char *run = g_uuid_string_random();
    redis_keyspace *self = g_new(redis_keyspace, 1);
    /* The braces keep every key in one slot of a cluster. */
    *self = (redis_keyspace){
        .address = address, .prefix = g_strdup_printf("rankbench:{%s}:", run), .counts = counts};
    if (!try_writing(self, error)) {
        redis_keyspace_free(self);
        return NULL;
    }
    self->memory_limit = redis_info_sum(self->link, "memory", "^maxmemory:(\\d+)");
    return self;
}

void redis_keyspace_free(redis_keyspace *self)
{
    redisFree(self->link);
    munmap(self->counts, sizeof *self->counts);
    g_free(self->prefix);
    g_free(self);
}

redisContext *redis_keyspace_link(redis_keyspace *self, GError **error)
{
    if (self->link && self->link_owner == getpid())
        return self->link;
    redisFree(self->link);
    self->link = redis_connect(self->address, error);
    self->link_owner = getpid();
    self->first_own_key = self->counts->taken;
    self->unchecked_players = PLAYERS_BETWEEN_ROOM_CHECKS;
    return self->link;
}

redis_key redis_keyspace_take(redis_keyspace *self)
{
    self->counts->live++;
    return key_numbered(self, self->counts->taken++);
}

void redis_keyspace_drop(redis_keyspace *self, const redis_key *key)
{
    g_autoptr(redisReply) reply = redis_ask(self->link, NULL, "UNLINK %s", key->text);
    if (reply)
        self->counts->live--;
}

/* Writes that a killed process had sent may still be arriving, and would bring a key back. */
static bool unlink_until_none(redis_keyspace *self, redisContext *link, GError **error)
{
    double removed = 1;
    while (removed > 0) {
        g_usleep(SETTLE_MICROSECONDS);
        if (!sum_over_keys(self, link, "UNLINK %s", self->counts->swept, &removed, error))
            return false;
    }
    return true;
}

bool redis_keyspace_sweep(redis_keyspace *self, GError **error)
{
    if (self->counts->live) {
        g_autoptr(redisContext) link = redis_connect(self->address, error);
        if (!link || !unlink_until_none(self, link, error)) {
            g_prefix_error(error, "keys under %s may remain: ", self->prefix);
            return false;
        }
    }
    self->counts->live = 0;
    self->counts->swept = self->counts->taken;
    return true;
}

bool redis_keyspace_has_room(redis_keyspace *self, size_t more_players)
{
    self->unchecked_players += more_players;
    if (!(self->memory_limit > 0) || self->unchecked_players < PLAYERS_BETWEEN_ROOM_CHECKS)
        return true;
    double used = redis_info_sum(self->link, "memory", "^used_memory:(\\d+)");
    double until_next_check = (double)PLAYERS_BETWEEN_ROOM_CHECKS * MOST_BYTES_A_PLAYER;
    if (used + until_next_check > self->memory_limit * usable_share_of_limit)
        return false;
    self->unchecked_players = 0;
    return true;
}

double redis_keyspace_bytes(redis_keyspace *self)
{
    redisContext *link = redis_keyspace_link(self, NULL);
    double bytes = 0;
    bool known = link && sum_over_keys(self, link, "MEMORY USAGE %s SAMPLES %d",
                                       self->first_own_key, &bytes, NULL);
    return known ? bytes : NAN;
}
