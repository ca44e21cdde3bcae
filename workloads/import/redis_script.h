/* A MONITOR log cut into steps that each touch one key.
 *
 * Redis breaks ties by a member's bytes, so no member can be given its player id, and no pop can
 * be resolved, until every name in the log is known. Hence two passes: redis_script_add() checks
 * each command as the server would and writes its steps, and log_server_apply() carries them out.
 */
#ifndef WORKLOADS_IMPORT_REDIS_SCRIPT_H
#define WORKLOADS_IMPORT_REDIS_SCRIPT_H

#include "workloads/import/importers.h"
#include "workloads/import/monitor_line.h"

typedef enum {
    /* These need a sorted set, or no key at all. */
    STEP_ADD, /* member, score */
    STEP_REMOVE,
    STEP_SCORE,
    STEP_RANK,
    STEP_SIZE,
    STEP_READ_RANGE, /* from, to */
    STEP_COUNT_RANGE,
    STEP_REMOVE_RANGE,
    STEP_POP, /* count; when it takes a member, the rest of its command is skipped */

    STEP_LIMIT, /* offset, count: for the range that follows */
    STEP_DELETE,
    STEP_RENAME, /* target, command */
    STEP_FLUSH,  /* database */
    STEP_FLUSH_ALL,

    /* Commands that are not replayed, by what they do to the key. Each has `command`. */
    STEP_OVERWRITE, /* makes it a string */
    STEP_CREATE,    /* makes it another type, unless it exists */
    STEP_DRAIN,     /* may remove a key of another type */
    STEP_STORE,     /* gives it contents that the log does not show */
    STEP_ALTER,     /* may change or remove it */
    STEP_SWAP       /* exchanges whole databases */
} step_kind;

enum {
    STEP_IF_ABSENT = 1 << 0,
    STEP_IF_PRESENT = 1 << 1,
    STEP_IF_GREATER = 1 << 2,
    STEP_IF_LESS = 1 << 3,
    STEP_INCREMENT = 1 << 4,
    STEP_FROM_TOP = 1 << 5,
    STEP_BY_SCORE = 1 << 6, /* `from` and `to` are order-mapped scores, the lower one first */
    STEP_BY_NAME = 1 << 7,  /* they are members or NAME_ bounds; with neither flag, indexes */
    STEP_AFTER_FROM = 1 << 8,
    STEP_BEFORE_TO = 1 << 9
};

enum { NAME_LOWEST = -1, NAME_HIGHEST = -2 };

typedef struct {
    uint8_t kind;
    uint16_t flags;
    uint32_t line;
    uint32_t key;
    union {
        uint32_t member; /* a ticket */
        uint32_t database;
        uint32_t command;
    };
    union {
        double score;
        int64_t from;
        int64_t offset;
        uint32_t target;
    };
    union {
        int64_t to;
        int64_t count;
    };
} redis_step;

typedef struct {
    GArray *steps;       /* redis_step */
    roster *members;     /* not owned */
    roster *keys;        /* through redis_key_name() and redis_key_database() */
    roster *commands;    /* names in capitals */
    GArray *command_use; /* command_use, for each of those */
    size_t replayed;     /* commands */
    skipped refused;
    GString *scratch;
} redis_script;

typedef struct {
    const struct command_syntax *syntax; /* NULL: it has no bearing on boards */
    size_t ignored;                      /* the times that it came and was not replayed */
} command_use;

redis_script *redis_script_new(roster *members);
void redis_script_free(redis_script *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(redis_script, redis_script_free)

void redis_script_add(redis_script *self, const monitor_line *command, size_t line);

uint32_t redis_key_id(redis_script *self, unsigned database, span name);
span redis_key_name(const redis_script *self, size_t key);
unsigned redis_key_database(const redis_script *self, size_t key);

/* As the server reads a score. A NUL must follow `text`. */
bool redis_parse_score(span text, double *score);

/* Appends a STEP_ADD to `steps` for each member in the output of ZRANGE ... WITHSCORES. */
bool redis_read_dump(text_input *dump, roster *members, uint32_t key, GArray *steps,
                     GError **error);

#endif
