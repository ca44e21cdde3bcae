/* rankbench: picks the command, and turns its failure into one line. */
#include "harness/commands/command.h"
#include "workloads/failure.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

static const command *const commands[] = {
    &run_command,     &choose_command,  &replay_command, &list_command,   &check_command,
    &compare_command, &history_command, &export_command, &report_command, &plot_command,
};

static void print_usage(FILE *stream)
{
    fputs("Usage: rankbench COMMAND [OPTION...]\n\n"
          "Measures which data structure a game leaderboard should use.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-8s %.*s\n", commands[i]->name,
                (int)strcspn(commands[i]->summary, "\n"), commands[i]->summary);
    fputs("\nExample:\n  rankbench choose --players 1M --writes 50k --rank-reads 100k\n\n"
          "rankbench COMMAND --help shows a command's options.\n",
          stream);
}

static exit_status dispatch(int argc, char **argv, GError **error)
{
    if (argc == 0) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[0])) {
        print_usage(stdout);
        return EXIT_FINE;
    }
    if (g_str_equal(argv[0], "--version")) {
        puts("rankbench " RANKBENCH_VERSION);
        return EXIT_FINE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(argv[0], commands[i]->name))
            return commands[i]->run(argc, argv, error);
    fail_with(error, "unknown command '%s'; see rankbench --help", argv[0]);
    return EXIT_BAD_INPUT;
}

/* g_error() means that memory or threads have run out, and GLib would end with a trap. This
 * handler must not allocate. */
static void stop_exhausted(const char *domain, GLogLevelFlags level, const char *message,
                           void *data)
{
    (void)domain, (void)level, (void)data;
    bool is_memory = strstr(message, "failed to allocate");
    fprintf(stderr, "rankbench: %s; this job needs more than the machine or its limits allow\n",
            is_memory ? "out of memory" : message);
    _exit(EXIT_BAD_INPUT);
}

int main(int argc, char **argv)
{
    /* Text is UTF-8 and numbers have a decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, stop_exhausted, NULL);
    g_log_set_handler(NULL, G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, stop_exhausted, NULL);

    g_autoptr(GError) error = NULL;
    exit_status status = dispatch(argc - 1, argv + 1, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout))) {
        fail_with(&error, "cannot write to standard output: %s", g_strerror(errno));
        status = EXIT_BAD_INPUT;
    }
    if (error)
        fprintf(stderr, "rankbench: %s\n", error->message);
    return (int)status;
}
