#include "harness/choose/advice.h"

#include "harness/analysis/wording.h"

static const double thin_headroom = 2;

static bool is_shared(const cell *candidate)
{
    return !g_str_equal(candidate->sharing, "unshared");
}

static char *creation_code(const scenario *game, const cell *winner)
{
    GString *code = g_string_new("#include <leaderboard.h>\n\n"
                                 "lb_board *create_leaderboard(void)\n{\n");
    g_string_append_printf(code, "    lb_options options = {\n        .structure = \"%s\",\n",
                           winner->structure);
    if (game->rules.lowest_first)
        g_string_append(code, "        .lowest_first = true,\n");
    if (game->rules.ties == LB_TIES_PLAYER)
        g_string_append(code, "        .ties = LB_TIES_PLAYER,\n");
    if (candidate_capacity(winner))
        g_string_append_printf(code, "        .capacity = %zu,\n", candidate_capacity(winner));
    g_autofree char *sharing = g_ascii_strup(winner->sharing, -1);
    if (is_shared(winner))
        g_string_append_printf(code, "        .sharing = LB_%s,\n", sharing);
    g_autofree char *mode = g_ascii_strup(write_mode_names[game->mode], -1);
    g_string_append_printf(code,
                           "    };\n"
                           "    lb_board *board; /* write to it with lb_submit() and LB_%s */\n"
                           "    return lb_create(&options, &board) == LB_OK ? board : NULL;\n}\n",
                           mode);
    return g_string_free(code, false);
}

static const recommendation *last_round(const contest *outcome)
{
    return outcome->sharing ? outcome->sharing : outcome->structure;
}

/* Free it. */
static char *why_nothing_fits(const contest *outcome)
{
    const loser *fastest = &g_array_index(last_round(outcome)->losers, loser, 0);
    g_autofree char *name = candidate_name(fastest->candidate);
    g_autoptr(GPtrArray) sentences = words_new();
    words_add(sentences, "Nothing meets the needs. The fastest candidate, %s, fails: %s.", name,
              fastest->why);
    const cell *smallest = fastest->candidate;
    for (guint i = 0; i < outcome->unshared->cells->len; i++)
        if (candidate_bytes(outcome->unshared->cells->pdata[i]) < candidate_bytes(smallest))
            smallest = outcome->unshared->cells->pdata[i];
    g_autofree char *smallest_name = candidate_name(smallest);
    if (outcome->needs.bytes > 0 && smallest != fastest->candidate)
        words_add(sentences, "The smallest, %s, takes %s.", smallest_name,
                  format_bytes(candidate_bytes(smallest)).text);
    return words_join(sentences, " ");
}

/* What else the reader should know of the winner, in sentences. */
static GPtrArray *remarks(const scenario *game, const contest *outcome)
{
    GPtrArray *lines = words_new();
    const cell *winner = contest_winner(outcome);
    const cell *simplest = last_round(outcome)->simplest;
    if (simplest && (outcome->needs.p99_ns == 0 || cell_has(simplest, METRIC_P99))) {
        g_autofree char *name = candidate_name(simplest);
        words_add(lines,
                  "The simplest structure is enough: %s, a hash table and an array, has %s "
                  "headroom.",
                  name, format_ratio(candidate_headroom(simplest, &outcome->needs)).text);
    }
    if (candidate_capacity(winner) && !game->rules.capacity)
        words_add(lines,
                  "It forgets everyone below the top %zu. That loses nothing only while "
                  "scores never fall and no leader is removed.",
                  candidate_capacity(winner));
    if (outcome->needs.calls_per_second > 0 &&
        candidate_headroom(winner, &outcome->needs) < thin_headroom)
        words_add(lines, "The headroom is thin: the calls were measured with no game around them.");
    if (is_shared(winner))
        words_add(lines, "It was measured with %zu threads calling flat out, on %u core%s.",
                  game->threads, g_get_num_processors(), plural(g_get_num_processors()));
    return lines;
}

static void write_figure(document *page, const char *title, double value,
                         short_text (*format)(double))
{
    document_item(page, title, "%s", isnan(value) ? "not measured" : format(value).text);
}

static void write_winner(document *page, const scenario *game, const contest *outcome)
{
    const cell *winner = contest_winner(outcome);
    g_autofree char *name = candidate_name(winner);
    document_heading(page, 2, "Recommendation: %s", name);
    document_item(page, "Throughput:", "%s calls a second", format_count(cell_rate(winner)).text);
    if (outcome->needs.calls_per_second > 0)
        document_item(page, "Headroom:", "%s the %s needed",
                      format_ratio(candidate_headroom(winner, &outcome->needs)).text,
                      format_count(outcome->needs.calls_per_second).text);
    write_figure(page, "p99:", winner->metrics[METRIC_P99], format_duration);
    write_figure(page, "Slowest call:", winner->metrics[METRIC_MAX], format_duration);
    write_figure(page, "Memory:", candidate_bytes(winner), format_bytes);
    g_autoptr(GPtrArray) lines = remarks(game, outcome);
    for (guint i = 0; i < lines->len; i++)
        document_paragraph(page, "%s", (const char *)lines->pdata[i]);
}

static void write_losers(document *page, const contest *outcome)
{
    document_heading(page, 2, "Why not the others");
    recommendation_list_losers(last_round(outcome), page);
    if (!outcome->sharing)
        return;
    g_autofree char *name = candidate_name(outcome->structure->winner);
    document_paragraph(page, "On one thread, against %s:", name);
    recommendation_list_losers(outcome->structure, page);
}

char *advice_text(const scenario *game, const GPtrArray *assumptions, const contest *outcome)
{
    g_autoptr(document) page = document_new(DOCUMENT_TERMINAL);
    document_heading(page, 2, "Assumed");
    for (guint i = 0; i < assumptions->len; i++)
        document_item(page, NULL, "%s", (const char *)assumptions->pdata[i]);

    const cell *winner = contest_winner(outcome);
    if (winner) {
        write_winner(page, game, outcome);
        write_losers(page, outcome);
        g_autofree char *code = creation_code(game, winner);
        document_heading(page, 2, "Create it");
        document_code(page, "c", code);
    } else {
        g_autofree char *reason = why_nothing_fits(outcome);
        document_heading(page, 2, "No recommendation");
        document_paragraph(page, "%s", reason);
        recommendation_list_losers(last_round(outcome), page);
    }
    return g_strdup(document_text(page));
}

static json_t *sentences_json(const GPtrArray *sentences)
{
    json_t *array = json_array();
    for (guint i = 0; i < sentences->len; i++)
        json_array_append_new(array, json_string(sentences->pdata[i]));
    return array;
}

/* json_real() gives NULL for a figure that is missing, and "o*" then leaves its key out. */
static json_t *candidate_json(const cell *candidate, const game_needs *needs)
{
    return json_pack("{ss sI ss ss so* so* so* so* so*}", "structure", candidate->structure,
                     "capacity", (json_int_t)candidate_capacity(candidate), "sharing",
                     candidate->sharing, "status", cell_status_names[candidate->status],
                     "calls_per_second", json_real(1e9 / candidate->metrics[METRIC_TIME]),
                     "headroom", json_real(candidate_headroom(candidate, needs)), "p99_ns",
                     json_real(candidate->metrics[METRIC_P99]), "max_ns",
                     json_real(candidate->metrics[METRIC_MAX]), "bytes",
                     json_real(candidate_bytes(candidate)));
}

static void append_losers(json_t *array, const recommendation *round, const game_needs *needs)
{
    for (guint i = 0; round && i < round->losers->len; i++) {
        const loser *each = &g_array_index(round->losers, loser, i);
        json_t *object = candidate_json(each->candidate, needs);
        json_object_set_new(object, "why", json_string(each->why));
        json_array_append_new(array, object);
    }
}

json_t *advice_json(const scenario *game, const GPtrArray *assumptions, const contest *outcome)
{
    const cell *winner = contest_winner(outcome);
    json_t *root = json_pack("{ss?}", "recommendation", winner ? winner->structure : NULL);
    if (winner) {
        g_autoptr(GPtrArray) lines = remarks(game, outcome);
        g_autofree char *code = creation_code(game, winner);
        json_object_update_new(root, candidate_json(winner, &outcome->needs));
        json_object_set_new(root, "remarks", sentences_json(lines));
        json_object_set_new(root, "code", json_string(code));
    } else {
        g_autofree char *reason = why_nothing_fits(outcome);
        json_object_set_new(root, "reason", json_string(reason));
    }
    json_t *others = json_array();
    append_losers(others, outcome->sharing, &outcome->needs);
    append_losers(others, outcome->structure, &outcome->needs);
    json_object_set_new(root, "assumptions", sentences_json(assumptions));
    json_object_set_new(root, "others", others);
    json_object_set(root, "machine", outcome->unshared->machine);
    return root;
}
