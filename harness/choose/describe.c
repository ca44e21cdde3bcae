/* A scenario in words: what `choose` assumed. */
#include "harness/analysis/wording.h"
#include "harness/choose/advice.h"

static void describe_boards(const scenario *game, GPtrArray *lines)
{
    g_autoptr(GPtrArray) parts = words_new();
    words_add(parts, "%s board%s of %s player%s", format_players(game->boards).text,
              plural(game->boards), format_players(game->players).text, plural(game->players));
    if (game->rules.capacity)
        words_add(parts, "capped at %zu", game->rules.capacity);
    if (game->is_season)
        words_add(parts, "filled from empty and reset");
    words_add(parts, "%s score first", game->rules.lowest_first ? "lowest" : "highest");
    words_add(parts, "ties to the %s",
              game->rules.ties == LB_TIES_PLAYER ? "lower player id" : "earliest");
    words_add(parts, game->threads > 1 ? "shared by %zu threads" : "called by %zu thread",
              game->threads);
    g_autofree char *text = words_join(parts, ", ");
    words_add(lines, "%s.", text);
}

static void describe_writes(const scenario *game, GPtrArray *lines)
{
    static const char *const modes[] = {
        [LB_SET] = "A write replaces the score, so scores can fall (--mode best if they cannot).",
        [LB_BEST] = "A write keeps the player's best, so scores never fall.",
        [LB_ADD] = "A write adds to the score, and scores can fall (--mode best if they cannot).",
    };
    static const char *const curves[] = {[CURVE_BELL] = "bell", [CURVE_LONG_TAIL] = "long-tail"};
    words_add(lines, "%s", modes[game->mode]);
    bool leave = game->shares[ACTION_REMOVE] > 0 || game->shares[ACTION_REMOVE_TOP] > 0;
    words_add(lines, "Scores are %s. %s, and %s.",
              game->curve == CURVE_FLAT ? score_shape_names[game->scores] : curves[game->curve],
              game->popularity == POPULARITY_ZIPF ? "A few players make most calls"
                                                  : "All players are equally busy",
              leave ? "some leave" : "none leaves");
}

static void describe_mix(const scenario *game, GPtrArray *lines)
{
    g_autoptr(GPtrArray) parts = words_new();
    for (scenario_action action = 0; action < ACTIONS; action++) {
        double percent = 100 * game->shares[action] / scenario_total_share(game);
        if (percent > 0 && action == ACTION_TOP)
            words_add(parts, "%.3g%% top %zu", percent, game->top_entries);
        else if (percent > 0)
            words_add(parts, "%.3g%% %s", percent, action_names[action]);
    }
    g_autofree char *text = words_list(parts);
    words_add(lines, "The mix is %s.", text);
}

static void describe_needs(const scenario *game, GPtrArray *lines)
{
    g_autoptr(GPtrArray) parts = words_new();
    if (game->actions_per_second > 0)
        words_add(parts, "%s calls a second",
                  format_count(game->actions_per_second * scenario_calls_an_action(game)).text);
    if (game->bytes > 0)
        words_add(parts, "at most %s of memory", format_bytes(game->bytes).text);
    if (game->p99_ns > 0)
        words_add(parts, "a p99 of at most %s", format_duration(game->p99_ns).text);
    g_autofree char *text = words_list(parts);
    if (parts->len)
        words_add(lines, "It needs %s%s.", text, game->boards > 1 ? ", over all boards" : "");
    else
        words_add(lines, "No rate, memory or p99 is required, so the fastest wins.");
}

GPtrArray *describe_game(const scenario *game)
{
    GPtrArray *lines = words_new();
    describe_boards(game, lines);
    describe_writes(game, lines);
    describe_mix(game, lines);
    describe_needs(game, lines);
    return lines;
}
