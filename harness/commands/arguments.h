/* Option tables for a command that gathers its options in a struct named `given`. */
#ifndef HARNESS_COMMANDS_ARGUMENTS_H
#define HARNESS_COMMANDS_ARGUMENTS_H

#include <glib.h>

#define TEXT(name, field, value, help)                                                             \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_STRING, &given.field, help, value                                 \
    }
#define PATH(name, field, value, help)                                                             \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME, &given.field, help, value                               \
    }
#define FLAG(name, field, help)                                                                    \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, &given.field, help, NULL                                    \
    }

static inline void free_arguments(const GOptionEntry *entries)
{
    for (const GOptionEntry *entry = entries; entry->long_name; entry++)
        if (entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
            g_strfreev(*(char ***)entry->arg_data);
        else if (entry->arg != G_OPTION_ARG_NONE)
            g_free(*(char **)entry->arg_data);
}

#endif
