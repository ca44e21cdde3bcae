/* rankbench list: the names that the other commands take. */
#include "harness/commands/measuring.h"
#include "harness/plan/plan.h"
#include "harness/report/document.h"
#include "workloads/failure.h"

#include <stdio.h>

static void add_line(table *rows, const char *name, const char *summary)
{
    table_add(rows, "%s", name);
    table_add(rows, "%s", summary);
}

static void list_structures(document *out)
{
    static const char *const kinds[] = {
        [CONTESTANT_LIBRARY] = "library", [CONTESTANT_BASELINE] = "baseline",
        [CONTESTANT_STUDY] = "study",     [CONTESTANT_PEER] = "peer",
        [CONTESTANT_PLUGIN] = "plug-in",
    };
    g_autoptr(table) rows = table_new("Structure", "Kind", "What it is", NULL);
    const GPtrArray *all = contestants_all();
    for (guint i = 0; i < all->len; i++) {
        const contestant *who = all->pdata[i];
        add_line(rows, who->name, kinds[who->kind]);
        if (who->unavailable)
            table_add(rows, "Unavailable: %s", who->unavailable);
        else
            table_add(rows, "%s", who->structure->summary ? who->structure->summary : "");
    }
    document_table(out, rows);
}

static void list_workloads(document *out)
{
    g_autoptr(table) workloads = table_new("Workload", "One operation", NULL);
    for (const generator *kind = generators; kind->name; kind++)
        add_line(workloads, kind->name, kind->summary);
    document_table(out, workloads);

    g_autoptr(table) games = table_new("Scenario", "The game", NULL);
    for (const char *const *name = scenario_names(); *name; name++) {
        g_autoptr(scenario) game = scenario_load(*name, NULL);
        add_line(games, *name, game->summary);
    }
    add_line(games, "scenarios", "All of them");
    document_table(out, games);

    g_autoptr(table) runs = table_new("Suite", "What it measures", NULL);
    for (const suite *each = suites; each->name; each++)
        add_line(runs, each->name, each->summary);
    document_table(out, runs);
}

static exit_status print_scenario(const char *name, GError **error)
{
    const char *text = scenario_text(name);
    if (!text) {
        fail_with(error, "unknown scenario '%s'; see rankbench list", name);
        return EXIT_BAD_INPUT;
    }
    fputs(text, stdout);
    return EXIT_FINE;
}

static exit_status list(int argc, char **argv, GError **error)
{
    g_autofree char *shown = NULL;
    g_auto(GStrv) plugins = NULL;
    const GOptionEntry entries[] = {{"scenario", 0, 0, G_OPTION_ARG_STRING, &shown,
                                     "Print this scenario's file, to edit", "NAME"},
                                    {"plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &plugins,
                                     "Also list your own structure", "FILE.so"},
                                    {0}};
    if (!command_parse(&list_command, entries, 0, 0, &argc, &argv, error))
        return EXIT_BAD_INPUT;
    if (shown)
        return print_scenario(shown, error);
    g_autoptr(GPtrArray) guests = load_guests(plugins, NULL, error);
    if (!guests)
        return EXIT_BAD_INPUT;

    g_autoptr(document) out = document_new(DOCUMENT_TERMINAL);
    list_structures(out);
    list_workloads(out);
    fputs(document_text(out), stdout);
    return EXIT_FINE;
}

const command list_command = {
    .name = "list",
    .operands = "",
    .summary = "List the structures, workloads, scenarios and suites",
    .example = "rankbench list\n"
               "rankbench list --scenario arcade > my-game.ini",
    .run = list,
};
