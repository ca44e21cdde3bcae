/* A scenario's settings: their defaults, their spelling, and what follows from them. */
#include "workloads/scenario.h"

#include "workloads/failure.h"
#include "workloads/generator.h"
#include "workloads/quantity.h"

const char *const action_names[] = {
    "submit", "submit-then-rank", "remove",  "remove-top", "top", "rank", "around", "page",
    "score",  "count-better",     "friends", NULL,
};
const char *const write_mode_names[] = {"set", "best", "add", NULL};

/* Sums of steps then stay far from overflow. */
static const uint64_t largest_score = UINT64_C(1) << 53;
static const uint64_t largest_step = 1000000000;
enum { MAX_SCENARIO_THREADS = 1024, MAX_SEASON_LENGTH = 500 * 1000 * 1000 };

scenario *scenario_new(const char *name)
{
    scenario *self = g_new(scenario, 1);
    *self = (scenario){
        .name = g_utf8_make_valid(name, -1),
        .summary = g_strdup(""),
        .boards = 1,
        .attempts = 3,
        .top_entries = DEFAULT_TOP,
        .page_entries = PAGE_ENTRIES,
        .neighbours = AROUND_ENTRIES,
        .friend_count = 50,
        .threads = 1,
    };
    return self;
}

void scenario_free(scenario *self)
{
    g_free(self->name);
    g_free(self->summary);
    g_free(self);
}

typedef struct {
    const char *what;
    const char *text;
    GError **error;
} setting;

static bool read_choice(setting given, const char *const *names, unsigned *choice)
{
    return parse_choice(given.what, given.text, names, choice, given.error);
}

static bool read_switch(setting given, const char *off, const char *on, bool *is_on)
{
    unsigned choice = *is_on;
    bool known = read_choice(given, (const char *[]){off, on, NULL}, &choice);
    *is_on = choice;
    return known;
}

static bool read_size(setting given, size_t least, size_t most, size_t *size)
{
    uint64_t count = 0;
    if (!parse_count(given.what, given.text, &count, given.error))
        return false;
    if (count < least || count > most)
        return fail_with(given.error, "%s: must be from %zu to %s", given.what, least,
                         format_count((double)most).text);
    *size = count;
    return true;
}

static bool read_bound(setting given, char *text, uint64_t limit, int64_t *bound)
{
    bool negative = *g_strstrip(text) == '-';
    uint64_t magnitude = 0;
    if (!parse_count(given.what, text + negative, &magnitude, given.error))
        return false;
    if (magnitude > limit)
        return fail_with(given.error, "%s: the limit is %" G_GUINT64_FORMAT " either side of 0",
                         given.what, limit);
    *bound = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

static bool read_span(setting given, uint64_t limit, score_span *span)
{
    g_auto(GStrv) ends = g_regex_split_simple("\\.\\.|\\s+to\\s+", given.text, G_REGEX_CASELESS, 0);
    if (g_strv_length(ends) != 2)
        return fail_with(given.error, "%s: write both ends, such as -30 to 30", given.what);
    if (!read_bound(given, ends[0], limit, &span->least) ||
        !read_bound(given, ends[1], limit, &span->most))
        return false;
    if (span->least > span->most)
        return fail_with(given.error, "%s: the lower end comes first", given.what);
    return span->least || span->most || fail_with(given.error, "%s: both ends are 0", given.what);
}

static bool read_scores(setting given, scenario *self)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "bell", "long-tail", NULL);
    g_strv_builder_addv(builder, (const char **)score_shape_names);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    unsigned choice = 0;
    if (!read_choice(given, (const char *const *)names, &choice))
        return false;
    bool is_curve = choice < CURVE_LONG_TAIL;
    self->curve = is_curve ? CURVE_BELL + choice : CURVE_FLAT;
    self->scores = is_curve ? SCORES_UNIFORM : choice - CURVE_LONG_TAIL;
    return true;
}

static bool read_need(setting given, const char *key, scenario *self)
{
    double *need = &self->bytes;
    uint64_t bytes = 0;
    bool parsed;
    if (g_str_equal(key, "p99")) {
        need = &self->p99_ns;
        parsed = parse_duration(given.what, given.text, need, given.error);
    } else if (g_str_equal(key, "rate")) {
        need = &self->actions_per_second;
        parsed = parse_rate(given.what, given.text, need, given.error);
    } else {
        parsed = parse_bytes(given.what, given.text, &bytes, given.error);
        *need = (double)bytes;
    }
    return parsed && (*need > 0 || fail_with(given.error, "%s: must be above 0", given.what));
}

bool scenario_set(scenario *self, const char *key, const char *value, const char *what,
                  GError **error)
{
    setting given = {what, value, error};
    const struct {
        const char *key;
        size_t least, most;
        size_t *field;
    } sizes[] = {
        {"players", 1, MAX_PLAYERS, &self->players},
        {"boards", 1, TRACE_MAX_BOARDS, &self->boards},
        {"capacity", 0, MAX_PLAYERS, &self->rules.capacity},
        {"attempts", 1, MAX_ATTEMPTS, &self->attempts},
        {"top-entries", 1, MAX_ENTRIES_A_READ, &self->top_entries},
        {"page-entries", 1, MAX_ENTRIES_A_READ, &self->page_entries},
        {"neighbours", 0, MAX_ENTRIES_A_READ / 2, &self->neighbours},
        {"friend-count", 1, MAX_FRIENDS, &self->friend_count},
        {"threads", 1, MAX_SCENARIO_THREADS, &self->threads},
    };
    const struct {
        const char *key;
        const char *const *names;
        unsigned *field;
    } choices[] = {
        {"ties", tie_rule_names, &self->rules.ties},
        {"mode", write_mode_names, &self->mode},
        {"popularity", popularity_shape_names, &self->popularity},
        {"ids", id_shape_names, &self->ids},
    };

    g_autofree char *name = plain_spelling(key);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        if (g_str_equal(name, sizes[i].key))
            return read_size(given, sizes[i].least, sizes[i].most, sizes[i].field);
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (g_str_equal(name, choices[i].key))
            return read_choice(given, choices[i].names, choices[i].field);
    unsigned action;
    if (parse_choice(what, name, action_names, &action, NULL))
        return parse_percent(what, value, &self->shares[action], error);
    if (g_strv_contains((const char *[]){"rate", "memory", "p99", NULL}, name))
        return read_need(given, name, self);
    if (g_str_equal(name, "direction"))
        return read_switch(given, "highest-first", "lowest-first", &self->rules.lowest_first);
    if (g_str_equal(name, "life"))
        return read_switch(given, "steady", "season", &self->is_season);
    if (g_str_equal(name, "scores"))
        return read_scores(given, self);
    if (g_str_equal(name, "range"))
        return read_span(given, largest_score, &self->range);
    if (g_str_equal(name, "step"))
        return read_span(given, largest_step, &self->step);
    if (!g_str_equal(name, "summary"))
        return fail_with(error, "%s: unknown key; docs/scenarios.md lists the keys", what);
    g_free(self->summary);
    self->summary = g_strdup(value);
    return true;
}

static double submit_share(const scenario *self)
{
    return self->shares[ACTION_SUBMIT] + self->shares[ACTION_SUBMIT_THEN_RANK];
}

bool scenario_check(const scenario *self, GError **error)
{
    bool has_range = self->range.least || self->range.most;
    if (!self->players)
        return fail_with(error, "'players' is missing");
    if (self->players > MAX_PLAYERS / self->boards)
        return fail_with(error, "the limit is %s players on all boards together",
                         format_count(MAX_PLAYERS).text);
    if (has_range && self->scores != SCORES_UNIFORM)
        return fail_with(error, "'range' goes only with uniform, bell or long-tail scores");
    if (self->is_season && submit_share(self) == 0)
        return fail_with(error, "a season needs submits to fill its boards");
    if (scenario_length(self) > MAX_SEASON_LENGTH)
        return fail_with(error, "this season would take over %s calls to fill its boards",
                         format_count(MAX_SEASON_LENGTH).text);
    return true;
}

size_t scenario_top_only(const scenario *self)
{
    for (scenario_action action = ACTION_TOP + 1; action < ACTIONS; action++)
        if (self->shares[action] > 0)
            return 0;
    bool reads_only_top =
        self->shares[ACTION_TOP] > 0 && self->shares[ACTION_SUBMIT_THEN_RANK] == 0;
    bool keeps_more = !self->rules.capacity && self->top_entries < self->players;
    return reads_only_top && keeps_more ? self->top_entries : 0;
}

bool scenario_can_lose_the_top(const scenario *self)
{
    return self->mode != LB_BEST || self->shares[ACTION_REMOVE] > 0 ||
           self->shares[ACTION_REMOVE_TOP] > 0;
}

size_t scenario_calls(const scenario *self, scenario_action action)
{
    return action == ACTION_FRIENDS ? self->friend_count : 1 + (action == ACTION_SUBMIT_THEN_RANK);
}

double scenario_total_share(const scenario *self)
{
    double total = 0;
    for (scenario_action action = 0; action < ACTIONS; action++)
        total += self->shares[action];
    return total;
}

double scenario_calls_an_action(const scenario *self)
{
    double calls = 0;
    for (scenario_action action = 0; action < ACTIONS; action++)
        calls += self->shares[action] * (double)scenario_calls(self, action);
    return calls / scenario_total_share(self);
}
