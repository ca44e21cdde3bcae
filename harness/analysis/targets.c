#include "harness/analysis/targets.h"

#include "harness/analysis/wording.h"

enum { SHARED_PLAYERS = 100000, SMALLEST_TARGET_BOARD = 1000 };

typedef struct {
    const survey *cells;
    const char *group;
    GArray *found;
} scorecard;

static target_bounds speed_up(double floor, double goal)
{
    return (target_bounds){floor, goal, false, format_ratio};
}

static target_bounds bytes_at_most(double floor, double goal)
{
    return (target_bounds){floor, goal, true, format_bytes};
}

static bool reaches(target_bounds bounds, double measured, double limit)
{
    return bounds.at_most ? measured <= limit : measured >= limit;
}

target_outcome target_outcome_of(const target *self)
{
    target_bounds bounds = self->bounds;
    if (bounds.floor > 0 && !reaches(bounds, self->measured, bounds.floor))
        return TARGET_MISSED;
    if (bounds.goal == 0)
        return TARGET_MET;
    return reaches(bounds, self->measured, bounds.goal) ? TARGET_GOAL_MET : TARGET_SHORT_OF_GOAL;
}

/* A figure that the run lacks is NAN, and adds nothing. */
G_GNUC_PRINTF(4, 5)
static void score(scorecard *card, target_bounds bounds, double measured, const char *format, ...)
{
    if (isnan(measured))
        return;
    va_list arguments;
    va_start(arguments, format);
    target added = {card->group, g_strdup_vprintf(format, arguments), bounds, measured};
    va_end(arguments);
    g_array_append_val(card->found, added);
}

typedef struct {
    const char *structure, *workload;
    const char *peer, *peer_workload; /* no peer: the faster of the two that can rank */
    double floor, goal;
} race;

static void score_race(scorecard *card, const race *self, size_t players)
{
    const contest *theirs =
        task_contest(survey_task(card->cells, self->peer_workload, NULL), players);
    const cell *peer = contest_cell(theirs, self->peer ? self->peer : "pbds");
    const cell *boost = contest_cell(theirs, "boost-ranked");
    if (!self->peer && (!cell_has(peer, METRIC_TIME) || time_ratio(boost, peer) < 1))
        peer = boost;
    if (!peer)
        return;
    const cell *ours = survey_cell(card->cells, self->structure, self->workload, NULL, players);
    bool same_workload = g_str_equal(self->workload, self->peer_workload);
    score(card, speed_up(self->floor, self->goal), time_ratio(peer, ours),
          "%s %s at %s against %s%s%s", self->structure, self->workload,
          format_players(players).text, peer->structure, same_workload ? "" : " ",
          same_workload ? "" : self->peer_workload);
}

static void score_headline_races(scorecard *card)
{
    static const race races[] = {
        {"btree", "set", "abseil-btree", "set", 2.8, 4},
        {"btree", "add", "abseil-btree", "add", 2, 3.5},
        {"btree", "insert", "abseil-btree", "insert", 2, 3},
        {"btree", "remove", "abseil-btree", "remove", 2, 3},
        {"btree", "rank", "abseil-btree", "find", 4.5, 6.5},
        {"btree", "top100", "abseil-btree", "top100", 1.5, 3},
        {"btree", "set-batch", "abseil-btree", "set", 4.5, 7.5},
        {"btree", "rank-batch", "abseil-btree", "find", 10, 15},
        {"btree", "set", "pbds", "set", 6, 0},
        {"btree", "rank", "pbds", "rank", 6, 0},
        {"btree", "page", NULL, "page", 14, 22},
        {"btree", "around", NULL, "around", 14, 22},
        {"btree", "mixed", NULL, "mixed", 6.5, 9},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(races); i++)
        score_race(card, &races[i], HEADLINE_PLAYERS);
}

static void score_other_sizes(scorecard *card)
{
    static const race races[] = {
        {"btree", "set", "abseil-btree", "set", 2.2, 0},
        {"btree", "rank", "abseil-btree", "find", 3.5, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(races); i++) {
        const task *ours = survey_task(card->cells, races[i].workload, NULL);
        for (guint k = 0; ours && k < ours->contests->len; k++) {
            size_t players = ((const contest *)ours->contests->pdata[k])->players;
            if (players >= SMALLEST_TARGET_BOARD && players != HEADLINE_PLAYERS)
                score_race(card, &races[i], players);
        }
    }
}

static void score_classics(scorecard *card)
{
    static const race races[] = {
        {"rbtree", "set", NULL, "set", 1.3, 0},
        {"rbtree", "rank", NULL, "rank", 1.3, 0},
        {"skiplist", "set", "pbds", "set", 1, 0},
        {"skiplist", "rank", "pbds", "rank", 1, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(races); i++)
        score_race(card, &races[i], HEADLINE_PLAYERS);
}

/* The default structure's unshared cells, task by task. Free the array. */
static GPtrArray *our_cells(const survey *cells)
{
    GPtrArray *ours = g_ptr_array_new();
    g_autoptr(GPtrArray) contests = survey_contests(cells);
    for (guint i = 0; i < contests->len; i++) {
        const contest *each = contests->pdata[i];
        const cell *found = contest_cell(each, DEFAULT_STRUCTURE);
        if (found && !each->task->is_scenario)
            g_ptr_array_add(ours, (cell *)found);
    }
    return ours;
}

static void score_memory(scorecard *card)
{
    g_autoptr(GPtrArray) ours = our_cells(card->cells);
    double headline = NAN, elsewhere = NAN, churned = NAN, leagues = NAN;
    for (guint i = 0; i < ours->len; i++) {
        const cell *each = ours->pdata[i];
        g_autofree char *variant = survey_variant(card->cells, each);
        double bytes = cell_figure(each, METRIC_BYTES);
        if (!*variant && each->players == HEADLINE_PLAYERS)
            headline = fmax(headline, bytes);
        else if (!*variant && each->players >= SMALLEST_TARGET_BOARD)
            elsewhere = fmax(elsewhere, bytes);
        else if (g_str_equal(variant, "churn=true") && each->players == HEADLINE_PLAYERS)
            churned = fmax(churned, bytes);
        else if (g_str_equal(variant, "boards=10000") && each->players == 100)
            leagues = fmax(leagues, bytes);
    }
    score(card, bytes_at_most(36, 28), headline, "btree, a player at 1M");
    score(card, bytes_at_most(36, 28), churned, "btree, a player at 1M after churn");
    score(card, bytes_at_most(40, 0), elsewhere, "btree, a player at the worst other size from 1k");
    score(card, bytes_at_most(48, 0), leagues, "btree, a player on 10,000 boards of 100");
}

static bool is_variation(const char *variant)
{
    return g_regex_match_simple("^(scores|popularity|ids|direction|ties|capacity)=\\S*$", variant,
                                0, 0);
}

static double against_uniform(const survey *cells, const cell *varied)
{
    return time_ratio(
        varied, survey_cell(cells, varied->structure, varied->workload, NULL, varied->players));
}

/* One line for each variation: the workload and size at which it costs the most. */
static void score_variations(scorecard *card)
{
    g_autoptr(GPtrArray) ours = our_cells(card->cells);
    g_autoptr(GPtrArray) variants = words_new();
    g_autoptr(GPtrArray) worst = g_ptr_array_new();
    for (guint i = 0; i < ours->len; i++) {
        cell *each = ours->pdata[i];
        g_autofree char *variant = survey_variant(card->cells, each);
        double ratio = against_uniform(card->cells, each);
        guint at = 0;
        if (!is_variation(variant) || isnan(ratio))
            continue;
        if (!g_ptr_array_find_with_equal_func(variants, variant, g_str_equal, &at)) {
            words_add(variants, "%s", variant);
            g_ptr_array_add(worst, each);
        } else if (ratio > against_uniform(card->cells, worst->pdata[at])) {
            worst->pdata[at] = each;
        }
    }
    for (guint i = 0; i < worst->len; i++) {
        const cell *each = worst->pdata[i];
        score(card, (target_bounds){1.5, 0, true, format_ratio}, against_uniform(card->cells, each),
              "btree with %s, at worst (%s at %s)", (const char *)variants->pdata[i],
              each->workload, format_players(each->players).text);
    }
}

static void score_stalls(scorecard *card)
{
    const task *growing = survey_task(card->cells, "grow-shrink", NULL);
    for (guint i = 0; growing && i < growing->contests->len; i++) {
        const contest *each = growing->contests->pdata[i];
        score(card, (target_bounds){1e6, 0, true, format_duration},
              cell_figure(contest_cell(each, DEFAULT_STRUCTURE), METRIC_MAX),
              "btree's slowest call, from empty to %s and back",
              format_players(each->players).text);
    }
}

static short_text format_percent(double percent)
{
    short_text result;
    g_snprintf(result.text, sizeof result.text, "%.3g%%", percent);
    return result;
}

static void score_small_boards(scorecard *card)
{
    const task *growing = survey_task(card->cells, "grow-shrink", NULL);
    const cell *ours = contest_cell(
        growing ? growing->contests->pdata[growing->contests->len - 1] : NULL, DEFAULT_STRUCTURE);
    score(card, bytes_at_most(512, 0), cell_detail(ours, "empty_board_bytes"),
          "btree, an empty board");
    score(card, (target_bounds){90, 0, false, format_percent},
          cell_detail(ours, "memory_returned_percent"),
          "btree, memory returned once 99%% of players have left");
}

/* `sharing` is a mode of the default structure, or a structure that shares itself. */
static const cell *shared_cell(const survey *cells, const char *sharing, const char *workload,
                               unsigned threads)
{
    for (guint i = 0; i < cells->shared->len; i++) {
        const cell *each = cells->shared->pdata[i];
        if (each->threads != threads || each->players != SHARED_PLAYERS ||
            !g_str_equal(each->workload, workload))
            continue;
        bool is_ours = g_str_equal(each->structure, DEFAULT_STRUCTURE);
        g_autofree char *variant = survey_variant(cells, each);
        if (g_str_equal(is_ours ? each->sharing : each->structure, sharing) && !*variant)
            return each;
    }
    return NULL;
}

static void score_oversubscription(scorecard *card, const char *sharing)
{
    double worst = NAN;
    for (guint i = 0; i < card->cells->shared->len; i++) {
        const char *workload = ((const cell *)card->cells->shared->pdata[i])->workload;
        worst = fmin(worst, time_ratio(shared_cell(card->cells, sharing, workload, 2),
                                       shared_cell(card->cells, sharing, workload, 8)));
    }
    score(card, speed_up(0.5, 0), worst, "%s, 8 threads against 2, at worst", sharing);
}

static void score_sharing(scorecard *card)
{
    const survey *cells = card->cells;
    const cell *reads = shared_cell(cells, "concurrent", "read-heavy", 2);
    const cell *writes = shared_cell(cells, "concurrent", "set", 2);
    const cell *reads_alone = survey_cell(cells, "btree", "read-heavy", NULL, SHARED_PLAYERS);
    const cell *writes_alone = survey_cell(cells, "btree", "set", NULL, SHARED_PLAYERS);
    score(card, speed_up(2, 0), time_ratio(shared_cell(cells, "mutex", "read-heavy", 2), reads),
          "concurrent against mutex, read-heavy, 2 threads");
    score(card, speed_up(0, 1.3), time_ratio(reads_alone, reads),
          "concurrent against one unshared thread, read-heavy, 2 threads");
    score(card, speed_up(0.8, 0), time_ratio(shared_cell(cells, "mutex", "set", 2), writes),
          "concurrent against mutex, set, 2 threads");
    score(card, speed_up(4, 0),
          time_ratio(shared_cell(cells, "lockfree-skiplist", "set", 2), writes),
          "concurrent against lockfree-skiplist, set, 2 threads");
    score(card, speed_up(0.2, 0), time_ratio(writes_alone, shared_cell(cells, "channel", "set", 1)),
          "channel against unshared set, one caller");
    score(card, speed_up(0.7, 0),
          time_ratio(writes_alone, shared_cell(cells, "channel", "set-batch", 1)),
          "channel against unshared set, one caller with batches");
    score_oversubscription(card, "mutex");
    score_oversubscription(card, "channel");
    score_oversubscription(card, "concurrent");
    score_oversubscription(card, "lockfree-skiplist");
}

static void score_harness(scorecard *card)
{
    static const char *const workloads[] = {"set", "rank", "mixed"};
    double worst = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        const cell *idle = survey_cell(card->cells, "noop", workloads[i], NULL, HEADLINE_PLAYERS);
        worst = fmax(worst, cell_figure(idle, METRIC_TIME));
    }
    score(card, (target_bounds){5, 0, true, format_duration}, worst,
          "noop at 1M, the worst of set, rank and mixed");
}

static void clear_target(void *self)
{
    g_free(((target *)self)->what);
}

GArray *targets_measure(const survey *cells)
{
    static const struct {
        const char *name;
        void (*score)(scorecard *card);
    } groups[] = {
        {"Speed against the peers", score_headline_races},
        {"Speed at other sizes", score_other_sizes},
        {"Memory", score_memory},
        {"Small boards", score_small_boards},
        {"Time against uniform data", score_variations},
        {"Stalls", score_stalls},
        {"The classics against the peers", score_classics},
        {"Throughput of a shared btree of 100k", score_sharing},
        {"The harness's own cost", score_harness},
    };
    scorecard card = {.cells = cells, .found = g_array_new(false, false, sizeof(target))};
    g_array_set_clear_func(card.found, clear_target);
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        card.group = groups[i].name;
        groups[i].score(&card);
    }
    return card.found;
}
