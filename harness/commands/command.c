#include "harness/commands/command.h"

#include "workloads/failure.h"

bool command_parse(const command *self, const GOptionEntry *entries, int least, int most, int *argc,
                   char ***argv, GError **error)
{
    g_autofree char *program = g_strconcat("rankbench ", self->name, NULL);
    g_set_prgname(program);

    g_auto(GStrv) lines = g_strsplit(self->example, "\n", -1);
    g_autofree char *indented = g_strjoinv("\n  ", lines);
    g_autofree char *example = g_strdup_printf("Example:\n  %s\n", indented);
    g_autoptr(GOptionContext) context = g_option_context_new(self->operands);
    g_option_context_set_summary(context, self->summary);
    g_option_context_set_description(context, example);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, argc, argv, error))
        return false;

    if (*argc - 1 < least)
        return fail_with(error, "missing argument; usage: %s %s", program, self->operands);
    if (*argc - 1 > most)
        return fail_with(error, "unexpected argument '%s'; see %s --help", (*argv)[most + 1],
                         program);
    return true;
}
