/* The arguments of each Redis command that bears on a board. */
#ifndef WORKLOADS_IMPORT_REDIS_SYNTAX_H
#define WORKLOADS_IMPORT_REDIS_SYNTAX_H

#include "workloads/import/redis_script.h"

typedef struct command_syntax command_syntax;

/* NULL for any other command. */
const command_syntax *command_syntax_find(span name);
bool command_syntax_is_replayed(const command_syntax *self);

/* Appends the command's steps, which take their line and `command` from `model`. False when the
 * server refuses these arguments, perhaps after some steps. */
bool command_syntax_compile(const command_syntax *self, redis_script *script,
                            const monitor_line *command, redis_step model);

#endif
