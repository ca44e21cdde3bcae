#include "workloads/import/redis_syntax.h"

#include <errno.h>
#include <math.h>

/* A command while it is being read. */
typedef struct {
    redis_script *script;
    unsigned database;
    const span *next;
    const span *end;
    redis_step step; /* the next one to write */
} call;

struct command_syntax {
    const char *names; /* in capitals, between spaces */
    bool (*compile)(call *self);
    step_kind kind;
    uint16_t flags;
};

static size_t remaining(const call *self)
{
    return (size_t)(self->end - self->next);
}

static bool emit(call *self)
{
    g_array_append_val(self->script->steps, self->step);
    return true;
}

static bool take_word(call *self, const char *word)
{
    bool found = remaining(self) && span_is(*self->next, word);
    self->next += found;
    return found;
}

static bool take_flag(call *self, const char *word, uint16_t flag)
{
    bool found = take_word(self, word);
    self->step.flags |= found ? flag : 0;
    return found;
}

static bool take_key(call *self, uint32_t *key)
{
    if (!remaining(self))
        return false;
    *key = redis_key_id(self->script, self->database, *self->next++);
    return true;
}

/* Redis takes neither +1 nor 01 nor -0. */
static bool take_integer(call *self, int64_t *number)
{
    if (!remaining(self))
        return false;
    span word = *self->next++, digits = word;
    span_take(&digits, '-');
    return g_ascii_isdigit(*digits.text) && (*digits.text != '0' || word.length == 1) &&
           strlen(word.text) == word.length &&
           g_ascii_string_to_signed(word.text, 10, INT64_MIN, INT64_MAX, number, NULL);
}

bool redis_parse_score(span text, double *score)
{
    char *end;
    *score = g_ascii_strtod(text.text, &end);
    return text.length && !g_ascii_isspace(*text.text) && end == text.text + text.length &&
           !isnan(*score) && !(errno == ERANGE && (isinf(*score) || *score == 0));
}

static bool take_bound(call *self, int64_t *bound, uint16_t exclusive)
{
    if (!(self->step.flags & (STEP_BY_SCORE | STEP_BY_NAME)))
        return take_integer(self, bound);
    span word = *self->next++;
    bool is_exclusive = span_take(&word, '(');
    self->step.flags |= is_exclusive ? exclusive : 0;
    if (self->step.flags & STEP_BY_SCORE) {
        char *end;
        double score = g_ascii_strtod(word.text, &end);
        return *end == '\0' && lb_score_from_double(score, bound) == LB_OK;
    }
    if (is_exclusive || span_take(&word, '[')) {
        *bound = roster_ticket(self->script->members, word);
        return true;
    }
    *bound = span_is(word, "-") ? NAME_LOWEST : NAME_HIGHEST;
    return span_is(word, "-") || span_is(word, "+");
}

/* From the top, scores and names come highest first. */
static bool take_bounds(call *self)
{
    redis_step *step = &self->step;
    if (step->flags & STEP_FROM_TOP && step->flags & (STEP_BY_SCORE | STEP_BY_NAME))
        return take_bound(self, &step->to, STEP_BEFORE_TO) &&
               take_bound(self, &step->from, STEP_AFTER_FROM);
    return take_bound(self, &step->from, STEP_AFTER_FROM) &&
           take_bound(self, &step->to, STEP_BEFORE_TO);
}

/* Each of the rest reads one shape of command. */

static bool no_arguments(call *self)
{
    self->step.database = self->database;
    return (remaining(self) == 0 || take_word(self, "SYNC") || take_word(self, "ASYNC")) &&
           emit(self);
}

static bool any_arguments(call *self)
{
    return emit(self);
}

static bool first_key(call *self)
{
    return take_key(self, &self->step.key) && emit(self);
}

static bool second_key(call *self)
{
    return take_key(self, &self->step.key) && first_key(self);
}

static bool keys(call *self)
{
    while (first_key(self))
        continue;
    return true;
}

static bool keys_and_values(call *self)
{
    while (remaining(self) >= 2 && first_key(self))
        self->next++;
    return true;
}

/* With an option, SET may do nothing, or its key may expire unseen. */
static bool key_and_value(call *self)
{
    if (remaining(self) != 2)
        self->step.kind = STEP_ALTER;
    return first_key(self);
}

static bool two_keys(call *self)
{
    return take_key(self, &self->step.key) && take_key(self, &self->step.target) && emit(self);
}

static bool key_and_members(call *self)
{
    if (!take_key(self, &self->step.key) || !remaining(self))
        return false;
    while (remaining(self)) {
        self->step.member = roster_ticket(self->script->members, *self->next++);
        emit(self);
    }
    return true;
}

static bool key_and_member(call *self)
{
    if (remaining(self) == 3 && span_is(self->end[-1], "WITHSCORE"))
        self->end--;
    return remaining(self) == 2 && key_and_members(self);
}

static bool key_and_scores(call *self)
{
    if (!take_key(self, &self->step.key))
        return false;
    while (take_flag(self, "NX", STEP_IF_ABSENT) || take_flag(self, "XX", STEP_IF_PRESENT) ||
           take_flag(self, "GT", STEP_IF_GREATER) || take_flag(self, "LT", STEP_IF_LESS) ||
           take_flag(self, "INCR", STEP_INCREMENT) || take_word(self, "CH"))
        continue;
    unsigned flags = self->step.flags;
    if (!remaining(self) || remaining(self) % 2 ||
        (flags & STEP_INCREMENT && remaining(self) > 2) ||
        (flags & STEP_IF_ABSENT && flags & (STEP_IF_PRESENT | STEP_IF_GREATER | STEP_IF_LESS)) ||
        (flags & STEP_IF_GREATER && flags & STEP_IF_LESS))
        return false;
    while (remaining(self)) {
        if (!redis_parse_score(*self->next++, &self->step.score))
            return false;
        self->step.member = roster_ticket(self->script->members, *self->next++);
        emit(self);
    }
    return true;
}

static bool key_and_bounds(call *self)
{
    return remaining(self) == 3 && take_key(self, &self->step.key) && take_bounds(self) &&
           emit(self);
}

/* Only ZRANGE, which comes without flags, may choose its direction and its kind of bounds. */
static bool key_and_range(call *self)
{
    if (remaining(self) < 3 || !take_key(self, &self->step.key))
        return false;
    const span *bounds = self->next;
    const uint16_t *flags = &self->step.flags;
    redis_step limit = {.kind = STEP_LIMIT, .line = self->step.line, .count = -1};
    bool may_choose = *flags == 0, with_scores = false;
    for (self->next += 2; remaining(self);) {
        if (take_word(self, "WITHSCORES"))
            with_scores = true;
        else if (take_word(self, "LIMIT")) {
            if (!take_integer(self, &limit.offset) || !take_integer(self, &limit.count))
                return false;
        } else if (!may_choose || !(take_flag(self, "REV", STEP_FROM_TOP) ||
                                    take_flag(self, "BYSCORE", STEP_BY_SCORE) ||
                                    take_flag(self, "BYLEX", STEP_BY_NAME)))
            return false;
    }
    bool by_index = !(*flags & (STEP_BY_SCORE | STEP_BY_NAME));
    if ((by_index && limit.count != -1) ||
        (*flags & STEP_BY_NAME && (with_scores || *flags & STEP_BY_SCORE)))
        return false;
    if (!by_index && (limit.offset || limit.count != -1))
        g_array_append_val(self->script->steps, limit);
    self->next = bounds;
    return take_bounds(self) && emit(self);
}

static bool pop(call *self)
{
    self->step.count = 1;
    return take_key(self, &self->step.key) &&
           (!remaining(self) || take_integer(self, &self->step.count)) && !remaining(self) &&
           self->step.count >= 0 && emit(self);
}

/* A pop that finds nothing waits, and what it takes later is not in the log. */
static bool wait_on_keys(call *self, const span *first, const span *end)
{
    self->step.kind = STEP_ALTER;
    self->next = first;
    self->end = end;
    return keys(self);
}

static bool is_timeout(span word)
{
    double seconds;
    return redis_parse_score(word, &seconds) && seconds >= 0;
}

static bool blocking_pop(call *self)
{
    const span *first = self->next;
    self->step.count = 1;
    return remaining(self) >= 2 && is_timeout(*--self->end) && keys(self) &&
           wait_on_keys(self, first, self->end);
}

static bool multiple_pop(call *self)
{
    int64_t key_count;
    if (!take_integer(self, &key_count) || key_count < 1 || (size_t)key_count >= remaining(self))
        return false;
    const span *first = self->next;
    self->next += key_count;
    self->step.count = 1;
    if (!(take_word(self, "MIN") || take_flag(self, "MAX", STEP_FROM_TOP)) ||
        (take_word(self, "COUNT") && !take_integer(self, &self->step.count)) || remaining(self) ||
        self->step.count < 1)
        return false;
    self->next = first;
    self->end = first + key_count;
    return keys(self);
}

static bool blocking_multiple_pop(call *self)
{
    if (remaining(self) < 2 || !is_timeout(*self->next++))
        return false;
    const span *first = self->next + 1;
    return multiple_pop(self) && wait_on_keys(self, first, self->end);
}

static const command_syntax syntaxes[] = {
    {" ZADD ", key_and_scores, STEP_ADD, 0},
    {" ZINCRBY ", key_and_scores, STEP_ADD, STEP_INCREMENT},
    {" ZREM ", key_and_members, STEP_REMOVE, 0},
    {" ZSCORE ZMSCORE ", key_and_members, STEP_SCORE, 0},
    {" ZRANK ZREVRANK ", key_and_member, STEP_RANK, 0},
    {" ZCARD ", first_key, STEP_SIZE, 0},
    {" ZRANGE ", key_and_range, STEP_READ_RANGE, 0},
    {" ZREVRANGE ", key_and_range, STEP_READ_RANGE, STEP_FROM_TOP},
    {" ZRANGEBYSCORE ", key_and_range, STEP_READ_RANGE, STEP_BY_SCORE},
    {" ZREVRANGEBYSCORE ", key_and_range, STEP_READ_RANGE, STEP_BY_SCORE | STEP_FROM_TOP},
    {" ZRANGEBYLEX ", key_and_range, STEP_READ_RANGE, STEP_BY_NAME},
    {" ZREVRANGEBYLEX ", key_and_range, STEP_READ_RANGE, STEP_BY_NAME | STEP_FROM_TOP},
    {" ZCOUNT ", key_and_bounds, STEP_COUNT_RANGE, STEP_BY_SCORE},
    {" ZREMRANGEBYRANK ", key_and_bounds, STEP_REMOVE_RANGE, 0},
    {" ZREMRANGEBYSCORE ", key_and_bounds, STEP_REMOVE_RANGE, STEP_BY_SCORE},
    {" ZPOPMIN ", pop, STEP_POP, 0},
    {" ZPOPMAX ", pop, STEP_POP, STEP_FROM_TOP},
    {" BZPOPMIN ", blocking_pop, STEP_POP, 0},
    {" BZPOPMAX ", blocking_pop, STEP_POP, STEP_FROM_TOP},
    {" ZMPOP ", multiple_pop, STEP_POP, 0},
    {" BZMPOP ", blocking_multiple_pop, STEP_POP, 0},
    {" DEL UNLINK ", keys, STEP_DELETE, 0},
    {" RENAME ", two_keys, STEP_RENAME, 0},
    {" RENAMENX ", two_keys, STEP_RENAME, STEP_IF_ABSENT},
    {" FLUSHDB ", no_arguments, STEP_FLUSH, 0},
    {" FLUSHALL ", no_arguments, STEP_FLUSH_ALL, 0},

    {" SET ", key_and_value, STEP_OVERWRITE, 0},
    {" MSET ", keys_and_values, STEP_OVERWRITE, 0},
    {" SETNX INCR INCRBY APPEND HSET HMSET HINCRBY LPUSH RPUSH SADD XADD PFADD ", first_key,
     STEP_CREATE, 0},
    {" GETDEL GETEX HDEL LPOP RPOP BLPOP BRPOP LREM LTRIM LMOVE BLMOVE RPOPLPUSH SREM SPOP SMOVE ",
     first_key, STEP_DRAIN, 0},
    {" ZUNIONSTORE ZINTERSTORE ZDIFFSTORE ZRANGESTORE GEOADD GEOSEARCHSTORE RESTORE SUNIONSTORE "
     "SINTERSTORE SDIFFSTORE ",
     first_key, STEP_STORE, 0},
    {" COPY BITOP ", second_key, STEP_STORE, 0},
    {" EXPIRE PEXPIRE EXPIREAT PEXPIREAT SETEX PSETEX MOVE ZREMRANGEBYLEX ", first_key, STEP_ALTER,
     0},
    {" SWAPDB ", any_arguments, STEP_SWAP, 0},
};

const command_syntax *command_syntax_find(span name)
{
    g_autofree char *capitals = g_ascii_strup(excerpt(name).text, -1);
    g_autofree char *word = g_strconcat(" ", capitals, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(syntaxes); i++)
        if (strstr(syntaxes[i].names, word))
            return &syntaxes[i];
    return NULL;
}

bool command_syntax_is_replayed(const command_syntax *self)
{
    return self->kind < STEP_OVERWRITE;
}

bool command_syntax_compile(const command_syntax *self, redis_script *script,
                            const monitor_line *command, redis_step model)
{
    model.kind = (uint8_t)self->kind;
    model.flags = self->flags;
    return self->compile(&(call){.script = script,
                                 .database = command->database,
                                 .next = command->words + 1,
                                 .end = command->words + command->count,
                                 .step = model});
}
