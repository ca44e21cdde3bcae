#include "workloads/import/redis_script.h"

#include "workloads/import/redis_syntax.h"

redis_script *redis_script_new(roster *members)
{
    redis_script *self = g_new(redis_script, 1);
    *self = (redis_script){.steps = g_array_new(FALSE, FALSE, sizeof(redis_step)),
                           .members = members,
                           .keys = roster_new(),
                           .commands = roster_new(),
                           .command_use = g_array_new(FALSE, FALSE, sizeof(command_use)),
                           .scratch = g_string_new(NULL)};
    return self;
}

void redis_script_free(redis_script *self)
{
    g_array_unref(self->steps);
    roster_free(self->keys);
    roster_free(self->commands);
    g_array_unref(self->command_use);
    g_string_free(self->scratch, TRUE);
    g_free(self);
}

/* A key is its database in two bytes, and then its name. */
uint32_t redis_key_id(redis_script *self, unsigned database, span name)
{
    g_string_truncate(self->scratch, 0);
    g_string_append_c(self->scratch, (char)(database >> 8));
    g_string_append_c(self->scratch, (char)database);
    span_append(self->scratch, name);
    return roster_id(self->keys, span_of_string(self->scratch));
}

span redis_key_name(const redis_script *self, size_t key)
{
    span both = roster_name(self->keys, key);
    return (span){both.text + 2, both.length - 2};
}

unsigned redis_key_database(const redis_script *self, size_t key)
{
    const unsigned char *database = (const unsigned char *)roster_name(self->keys, key).text;
    return database[0] * 256U + database[1];
}

static uint32_t command_id(redis_script *self, span name)
{
    span_append(g_string_truncate(self->scratch, 0), name);
    uint32_t id = roster_id(self->commands, span_of_string(g_string_ascii_up(self->scratch)));
    if (id == self->command_use->len) {
        command_use first = {.syntax = command_syntax_find(name)};
        g_array_append_val(self->command_use, first);
    }
    return id;
}

void redis_script_add(redis_script *self, const monitor_line *command, size_t line)
{
    uint32_t id = command_id(self, command->words[0]);
    command_use *use = &g_array_index(self->command_use, command_use, id);
    if (!use->syntax) {
        use->ignored++;
        return;
    }

    guint steps_before = self->steps->len;
    redis_step first = {.line = (uint32_t)line, .command = id};
    if (!command_syntax_compile(use->syntax, self, command, first)) {
        g_array_set_size(self->steps, steps_before);
        skip_line(&self->refused, line);
    } else if (command_syntax_is_replayed(use->syntax)) {
        self->replayed++;
    } else {
        use->ignored++;
    }
}
