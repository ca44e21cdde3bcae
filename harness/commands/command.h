/* A rankbench command: options in, calls out. */
#ifndef HARNESS_COMMANDS_COMMAND_H
#define HARNESS_COMMANDS_COMMAND_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    EXIT_FINE,
    EXIT_FINDING, /* a wrong answer, a regression, nothing that meets the needs */
    EXIT_BAD_INPUT,
    EXIT_INTERRUPTED = 130
} exit_status;

typedef struct {
    const char *name;
    const char *operands; /* for the usage line: "OLD.json NEW.json" */
    const char *summary;
    const char *example; /* whole command lines, for --help */
    /* argv[0] is the command's name. An error that it sets is printed as one line. */
    exit_status (*run)(int argc, char **argv, GError **error);
} command;

/* Parses `entries` out of the arguments, leaving argv[0] and between `least` and `most` operands.
 * Answers --help. */
bool command_parse(const command *self, const GOptionEntry *entries, int least, int most, int *argc,
                   char ***argv, GError **error);

extern const command list_command;
extern const command run_command;
extern const command replay_command;
extern const command choose_command;
extern const command check_command;
extern const command compare_command;
extern const command history_command;
extern const command export_command;
extern const command report_command;
extern const command plot_command;

#endif
