#include "harness/analysis/recommend.h"

#include "harness/analysis/noise.h"
#include "harness/analysis/wording.h"

#include <leaderboard_structure.h>

/* A plain array slows down as fast as its board grows, so it must have much to spare. */
static const double ample_headroom = 10;
static const double least_real_saving = 1.05;

size_t candidate_capacity(const cell *candidate)
{
    return (size_t)json_number_value(json_object_get(candidate->parameters, "capacity"));
}

char *candidate_name(const cell *candidate)
{
    GString *name = g_string_new(candidate->structure);
    if (candidate_capacity(candidate))
        g_string_append_printf(name, " capped at %zu", candidate_capacity(candidate));
    if (!g_str_equal(candidate->sharing, "unshared"))
        g_string_append_printf(name, " (%s)", candidate->sharing);
    return g_string_free(name, false);
}

double candidate_bytes(const cell *candidate)
{
    json_t *bytes = json_object_get(candidate->details, "bytes");
    if (bytes)
        return json_number_value(bytes);
    double boards = json_number_value(json_object_get(candidate->parameters, "boards"));
    return candidate->metrics[METRIC_BYTES] * (double)candidate->players * MAX(boards, 1);
}

static double time_of(const cell *candidate)
{
    return cell_has(candidate, METRIC_TIME) ? candidate->metrics[METRIC_TIME] : INFINITY;
}

double candidate_headroom(const cell *candidate, const game_needs *needs)
{
    return cell_rate(candidate) / needs->calls_per_second;
}

static void check_limit(GPtrArray *reasons, const char *what, double measured, double limit,
                        short_text (*format)(double))
{
    if (limit > 0 && isnan(measured))
        words_add(reasons, "its %s could not be measured", what);
    else if (limit > 0 && measured > limit)
        words_add(reasons, "%s is %s, over the %s allowed", what, format(measured).text,
                  format(limit).text);
}

/* Every need that it fails, or NULL. */
static char *shortcomings(const cell *candidate, const game_needs *needs)
{
    if (candidate->status != CELL_OK)
        return g_strjoin(": ", cell_status_names[candidate->status], candidate->reason, NULL);
    if (!cell_has(candidate, METRIC_TIME))
        return g_strdup("it was not timed");
    g_autoptr(GPtrArray) reasons = words_new();
    if (needs->calls_per_second > 0 && candidate_headroom(candidate, needs) < 1)
        words_add(reasons, "serves %s calls a second, of the %s needed",
                  format_count(cell_rate(candidate)).text,
                  format_count(needs->calls_per_second).text);
    check_limit(reasons, "memory", candidate_bytes(candidate), needs->bytes, format_bytes);
    if (cell_has(candidate, METRIC_P99))
        check_limit(reasons, "p99", candidate->metrics[METRIC_P99], needs->p99_ns, format_duration);
    return reasons->len ? words_join(reasons, "; ") : NULL;
}

static bool can_win(const loser *entrant)
{
    return entrant->meets_needs && lb_find_structure(entrant->candidate->structure);
}

static int closest_first(const void *left, const void *right)
{
    const loser *a = left;
    const loser *b = right;
    if (a->meets_needs != b->meets_needs)
        return b->meets_needs - a->meets_needs;
    return (time_of(a->candidate) > time_of(b->candidate)) -
           (time_of(a->candidate) < time_of(b->candidate));
}

/* `entrants` is sorted. Takes the winner out of it. */
static const cell *take_winner(GArray *entrants)
{
    const cell *fastest = NULL;
    const cell *winner = NULL;
    guint place = 0;
    for (guint i = 0; i < entrants->len; i++) {
        const loser *entrant = &g_array_index(entrants, loser, i);
        if (!can_win(entrant))
            continue;
        const cell *candidate = entrant->candidate;
        fastest = fastest ? fastest : candidate;
        if (!winner || (times_tie(candidate, fastest) &&
                        candidate_bytes(candidate) * least_real_saving < candidate_bytes(winner))) {
            winner = candidate;
            place = i;
        }
    }
    if (winner)
        g_array_remove_index(entrants, place);
    return winner;
}

static char *compare_with_winner(const cell *candidate, const cell *winner)
{
    g_autoptr(GPtrArray) reasons = words_new();
    if (!lb_find_structure(candidate->structure))
        words_add(reasons, "not in libleaderboard");
    if (!winner)
        return words_join(reasons, "; ");
    double slowdown = time_of(candidate) / time_of(winner);
    if (times_tie(candidate, winner))
        words_add(reasons, "no faster, within the noise");
    else if (slowdown > 1)
        words_add(reasons, "%s slower", format_ratio(slowdown).text);
    else
        words_add(reasons, "%s faster", format_ratio(1 / slowdown).text);
    double growth = candidate_bytes(candidate) / candidate_bytes(winner);
    if (growth > least_real_saving && isfinite(growth))
        words_add(reasons, "%s the memory", format_ratio(growth).text);
    return words_join(reasons, "; ");
}

static const cell *find_simplest(const GArray *entrants, const game_needs *needs)
{
    for (guint i = 0; i < entrants->len && needs->calls_per_second > 0; i++) {
        const loser *entrant = &g_array_index(entrants, loser, i);
        if (can_win(entrant) && g_str_has_suffix(entrant->candidate->structure, "-array") &&
            candidate_headroom(entrant->candidate, needs) >= ample_headroom)
            return entrant->candidate;
    }
    return NULL;
}

static void clear_loser(void *self)
{
    g_free(((loser *)self)->why);
}

recommendation *recommend(const GPtrArray *cells, const game_needs *needs)
{
    GArray *entrants = g_array_new(FALSE, FALSE, sizeof(loser));
    g_array_set_clear_func(entrants, clear_loser);
    for (guint i = 0; i < cells->len; i++) {
        const cell *candidate = cells->pdata[i];
        if (g_str_equal(candidate->structure, "noop"))
            continue;
        char *why = shortcomings(candidate, needs);
        g_array_append_val(entrants, ((loser){candidate, !why, why}));
    }
    g_array_sort(entrants, closest_first);

    recommendation *self = g_new(recommendation, 1);
    self->simplest = find_simplest(entrants, needs);
    self->winner = take_winner(entrants);
    self->losers = entrants;
    for (guint i = 0; i < entrants->len; i++) {
        loser *each = &g_array_index(entrants, loser, i);
        if (each->meets_needs)
            each->why = compare_with_winner(each->candidate, self->winner);
    }
    return self;
}

void recommendation_free(recommendation *self)
{
    g_array_unref(self->losers);
    g_free(self);
}

void recommendation_list_losers(const recommendation *self, document *into)
{
    g_autoptr(table) rows = table_new("Candidate", "Why not", NULL);
    for (guint i = 0; i < self->losers->len; i++) {
        const loser *each = &g_array_index(self->losers, loser, i);
        g_autofree char *name = candidate_name(each->candidate);
        table_add(rows, "%s", name);
        table_add(rows, "%s", each->why);
    }
    document_table(into, rows);
}

void recommendation_print(const recommendation *self, FILE *stream)
{
    g_autoptr(document) page = document_new(DOCUMENT_TERMINAL);
    if (self->winner) {
        g_autofree char *name = candidate_name(self->winner);
        document_paragraph(page, "Recommendation: %s, at %s calls a second.", name,
                           format_count(cell_rate(self->winner)).text);
    } else {
        document_paragraph(page, "No recommendation: no library structure meets the needs.");
    }
    recommendation_list_losers(self, page);
    fputs(document_text(page), stream);
}
