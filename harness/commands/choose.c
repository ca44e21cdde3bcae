/* rankbench choose: a description of a game -> what to use, measured here and now. */
#include "harness/analysis/wording.h"
#include "harness/choose/advice.h"
#include "harness/commands/measuring.h"
#include "harness/measure/child.h"
#include "harness/measure/memory.h"
#include "workloads/failure.h"

/* With writes alone, a structure that never sorts would win; with reads alone, one that sorts once.
 */
static const double assumed_share = 0.1;

/* Options that are a scenario's keys under another name. */
static const struct {
    const char *option, *key, *placeholder, *help;
} settings[] = {
    {"players", "players", "PER_BOARD", "Players on each board"},
    {"boards", "boards", "N", "How many boards (1)"},
    {"mode", "mode", "set|best|add", "What a write does to the score (set)"},
    {"top", "top-entries", "K", "Entries in a top read (100)"},
    {"ties", "ties", "earliest|player", "Who stands first among equals (earliest)"},
    {"threads", "threads", "N", "Threads that share the boards (1)"},
    {"memory", "memory", "BYTES", "The most memory for all boards, such as 64MB"},
    {"p99", "p99", "TIME", "99% of calls must take at most this, such as 50us"},
    {"rate", "rate", "PER_S", "With a scenario: actions of its mix a second"},
};

static const struct {
    const char *option, *help;
    scenario_action action;
} rates[] = {
    {"writes", "Writes a second, over all boards", ACTION_SUBMIT},
    {"rank-reads", "Reads of a player's rank a second", ACTION_RANK},
    {"top-reads", "Reads of the top a second", ACTION_TOP},
};

typedef struct {
    char *settings[G_N_ELEMENTS(settings)];
    char *rates[ACTIONS];
    char *seed;
    gboolean lowest_first, json;
} choose_options;

static void choose_options_clear(choose_options *self)
{
    for (size_t i = 0; i < G_N_ELEMENTS(self->settings); i++)
        g_free(self->settings[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(self->rates); i++)
        g_free(self->rates[i]);
    g_free(self->seed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(choose_options, choose_options_clear)

static bool parse_options(choose_options *given, int *argc, char ***argv, GError **error)
{
    const GOptionEntry others[] = {
        {"lowest-first", 0, 0, G_OPTION_ARG_NONE, &given->lowest_first, "The lowest score leads",
         NULL},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &given->seed, "Seeds the generated calls (1)", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &given->json, "Print the answer as JSON", NULL},
        {0},
    };
    GOptionEntry entries[G_N_ELEMENTS(rates) + G_N_ELEMENTS(settings) + G_N_ELEMENTS(others)];
    GOptionEntry *next = entries;
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        *next++ = (GOptionEntry){settings[i].option,
                                 0,
                                 0,
                                 G_OPTION_ARG_STRING,
                                 &given->settings[i],
                                 settings[i].help,
                                 settings[i].placeholder};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++)
        *next++ = (GOptionEntry){
            rates[i].option, 0,      0, G_OPTION_ARG_STRING, &given->rates[rates[i].action],
            rates[i].help,   "PER_S"};
    memcpy(next, others, sizeof others);
    return command_parse(&choose_command, entries, 0, 1, argc, argv, error);
}

static const char *setting_given(const choose_options *given, const char *option)
{
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (g_str_equal(settings[i].option, option))
            return given->settings[i];
    return NULL;
}

static bool apply_settings(scenario *game, const choose_options *given, GError **error)
{
    game->rules.lowest_first |= given->lowest_first;
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autofree char *option = g_strconcat("--", settings[i].option, NULL);
        if (given->settings[i] &&
            !scenario_set(game, settings[i].key, given->settings[i], option, error))
            return false;
    }
    return true;
}

static bool has_rates(const choose_options *given)
{
    return given->rates[ACTION_SUBMIT] || given->rates[ACTION_RANK] || given->rates[ACTION_TOP];
}

/* Fills in the side that the rates leave out, and says so in `guesses`. */
static void complete_mix(scenario *game, const choose_options *given, GPtrArray *guesses)
{
    double *shares = game->shares;
    bool names_top = setting_given(given, "top");
    scenario_action read = names_top ? ACTION_TOP : ACTION_RANK;
    const char *reads = names_top ? "top" : "rank";
    if (!has_rates(given)) {
        shares[ACTION_SUBMIT] = shares[read] = 1;
        words_add(guesses, "No rates were given: half the calls write, and half read the %s.",
                  reads);
    } else if (!given->rates[ACTION_SUBMIT]) {
        shares[ACTION_SUBMIT] = assumed_share * scenario_total_share(game);
        words_add(guesses, "No --writes was given: one write for every ten reads.");
    } else if (!given->rates[ACTION_RANK] && !given->rates[ACTION_TOP]) {
        shares[read] = assumed_share * shares[ACTION_SUBMIT];
        words_add(guesses, "No reads were given: one %s read for every ten writes.", reads);
    }
}

static bool apply_rates(scenario *game, const choose_options *given, GPtrArray *guesses,
                        GError **error)
{
    if (!game->players)
        return fail_with(error, "give --players or a scenario; see rankbench choose --help");
    if (has_rates(given) && setting_given(given, "rate"))
        return fail_with(error, "give either --rate or --writes and the reads, not both");
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        g_autofree char *option = g_strconcat("--", rates[i].option, NULL);
        const char *text = given->rates[rates[i].action];
        if (text && !parse_rate(option, text, &game->shares[rates[i].action], error))
            return false;
    }
    complete_mix(game, given, guesses);
    if (has_rates(given))
        game->actions_per_second = scenario_total_share(game);
    return scenario_total_share(game) > 0 || fail_with(error, "every rate is 0");
}

static scenario *read_game(const char *file, const choose_options *given, GPtrArray *guesses,
                           GError **error)
{
    if (file && has_rates(given)) {
        fail_with(error, "a scenario has its own mix; give its actions a second with --rate");
        return NULL;
    }
    g_autoptr(scenario) game = file ? scenario_load(file, error) : scenario_new("choose");
    if (!game || !apply_settings(game, given, error) ||
        (!file && !apply_rates(game, given, guesses, error)) || !scenario_check(game, error))
        return NULL;
    double bytes = memory_needed(game->players * game->boards, game->boards) +
                   (double)(scenario_length(game) * sizeof(trace_op));
    return memory_check(bytes, "this game", error) ? g_steal_pointer(&game) : NULL;
}

static void print_advice(const scenario *game, const GPtrArray *assumptions, const contest *outcome,
                         bool as_json)
{
    if (as_json) {
        json_auto_t *root = advice_json(game, assumptions, outcome);
        json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
        putchar('\n');
    } else {
        g_autofree char *text = advice_text(game, assumptions, outcome);
        fputs(text, stdout);
    }
}

static exit_status choose(int argc, char **argv, GError **error)
{
    g_auto(choose_options) given = {0};
    uint64_t seed = 1;
    if (!parse_options(&given, &argc, &argv, error) ||
        (given.seed && !parse_count("--seed", given.seed, &seed, error)))
        return EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) guesses = words_new();
    g_autoptr(scenario) game = read_game(argc > 1 ? argv[1] : NULL, &given, guesses, error);
    if (!game)
        return EXIT_BAD_INPUT;

    catch_interrupts();
    g_autoptr(contest) outcome = contest_run(game, seed);
    if (!outcome)
        return EXIT_INTERRUPTED;
    g_autoptr(GPtrArray) assumptions = describe_game(game);
    g_ptr_array_extend_and_steal(assumptions, g_steal_pointer(&guesses));
    print_advice(game, assumptions, outcome, given.json);
    bool all_sound = status_of_results(outcome->unshared) == EXIT_FINE &&
                     status_of_results(outcome->shared) == EXIT_FINE;
    return contest_winner(outcome) && all_sound ? EXIT_FINE : EXIT_FINDING;
}

const command choose_command = {
    .name = "choose",
    .operands = "[SCENARIO]",
    .summary = "Measures the structures on your game's needs, and recommends one\n\n"
               "Describe the game with the options, or name a scenario or a scenario file.",
    .example =
        "rankbench choose --players 1M --writes 50k --rank-reads 100k --p99 20us\n"
        "rankbench choose --players 1M --mode best --writes 5k --top-reads 20k --memory 1MB\n"
        "rankbench choose mmo-ladder --rate 200k --threads 4 --json",
    .run = choose,
};
