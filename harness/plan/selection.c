/* Turns the words of a selection into a plan's rows. */
#include "harness/plan/plan.h"

#include "harness/measure/memory.h"
#include "workloads/failure.h"
#include "workloads/quantity.h"

static const char usual_workloads[] =
    "insert,set,add,remove,rank,top100,page,around,find,set-batch,rank-batch,mixed";

/* A selection, understood. */
typedef struct {
    const selection *typed;
    GPtrArray *timed, *counted; /* const contestant * */
    population_spec people;
    size_t top;
} block;

static void block_clear(block *self)
{
    g_clear_pointer(&self->timed, g_ptr_array_unref);
    g_clear_pointer(&self->counted, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(block, block_clear)

/* Leaves *number alone when `text` is NULL. */
static bool parse_within(const char *option, const char *text, size_t least, size_t most,
                         size_t *number, GError **error)
{
    uint64_t parsed = 0;
    if (!text)
        return true;
    if (!parse_count(option, text, &parsed, error))
        return false;
    if (parsed < least || parsed > most)
        return fail_with(error, "%s: %s is not between %zu and %s", option, text, least,
                         format_count((double)most).text);
    *number = parsed;
    return true;
}

static bool parse_name(const char *option, const char *text, const char *const *names,
                       unsigned *choice, GError **error)
{
    return !text || parse_choice(option, text, names, choice, error);
}

static GArray *parse_sizes(const char *text, GError **error)
{
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_auto(GStrv) parts = g_strsplit(*text ? text : " ", ",", -1);
    for (char **part = parts; *part; part++) {
        size_t players = 0;
        if (!parse_within("--players", g_strstrip(*part), 1, MAX_PLAYERS, &players, error))
            return NULL;
        g_array_append_val(sizes, players);
    }
    return g_steal_pointer(&sizes);
}

static bool parse_people(const selection *typed, population_spec *people, GError **error)
{
    *people = (population_spec){
        .boards = 1,
        .rules = {.lowest_first = typed->lowest_first, .ties = LB_TIES_PLAYER},
        .churn = typed->churn,
    };
    return parse_within("--boards", typed->boards, 1, TRACE_MAX_BOARDS, &people->boards, error) &&
           parse_within("--capacity", typed->capacity, 0, MAX_PLAYERS, &people->rules.capacity,
                        error) &&
           parse_name("--ties", typed->ties, tie_rule_names, &people->rules.ties, error) &&
           parse_name("--scores", typed->scores, score_shape_names, &people->scores, error) &&
           parse_name("--popularity", typed->popularity, popularity_shape_names,
                      &people->popularity, error) &&
           parse_name("--ids", typed->ids, id_shape_names, &people->ids, error);
}

/* The library, and for a timed run a peer to compare with and the harness's own cost. */
static GPtrArray *usual_contestants(bool untimed)
{
    GPtrArray *chosen = g_ptr_array_new();
    const GPtrArray *all = contestants_all();
    for (guint i = 0; i < all->len; i++) {
        const contestant *who = all->pdata[i];
        bool is_yardstick = who->kind == CONTESTANT_BASELINE || g_str_equal(who->name, "pbds");
        if (who->kind == CONTESTANT_LIBRARY || (is_yardstick && !untimed))
            g_ptr_array_add(chosen, (gpointer)who);
    }
    return chosen;
}

/* The two modes of a gate take a plug-in alone: the library is not the user's concern. */
static GPtrArray *name_contestants(const plan *whole, const selection *typed, GError **error)
{
    bool guests_alone = (typed->untimed || whole->quick) && whole->guests->len;
    GPtrArray *named = typed->structures ? contestants_parse(typed->structures, error)
                       : guests_alone    ? g_ptr_array_new()
                                         : usual_contestants(typed->untimed);
    if (named)
        contestants_join(named, whole->guests);
    return named;
}

static bool choose_contestants(const plan *whole, block *self, GError **error)
{
    const selection *typed = self->typed;
    g_autoptr(GPtrArray) named = name_contestants(whole, typed, error);
    if (!named)
        return false;
    self->timed = g_ptr_array_new();
    self->counted = g_ptr_array_new();
    for (guint i = 0; i < named->len; i++) {
        contestant *who = named->pdata[i];
        if (whole->only && !g_ptr_array_find(whole->only, who, NULL))
            continue;
        if (!typed->untimed)
            g_ptr_array_add(self->timed, who);
        /* A server's instructions are run by another process. */
        if (typed->counted && !who->server)
            g_ptr_array_add(self->counted, who);
    }
    return true;
}

static bool check_size(size_t players, size_t boards, GError **error)
{
    g_autofree char *what =
        boards > 1 ? g_strdup_printf("%s boards of %s players", format_count((double)boards).text,
                                     format_count((double)players).text)
                   : g_strdup_printf("%s players", format_count((double)players).text);
    if (players > MAX_PLAYERS / boards)
        return fail_with(error, "%s are over the limit of %s players in all", what,
                         format_count(MAX_PLAYERS).text);
    return memory_check(memory_needed(players * boards, boards), what, error);
}

static void add_rows(const plan *whole, const block *self, plan_session *session, plan_row row)
{
    plan_session_add(session, row);
    if (row.way == WAY_TIMED && !self->typed->no_latency && !whole->quick) {
        row.way = WAY_LATENCY;
        plan_session_add(session, row);
    }
}

static bool add_generated(plan *whole, const block *self, const generator *kind, bool counted,
                          GError **error)
{
    const selection *typed = self->typed;
    const char *usual = !counted ? "1k,100k,1M" : typed->untimed ? "1k,50k" : "100,1k,10k,100k";
    g_autoptr(GArray) sizes = parse_sizes(typed->players ? typed->players : usual, error);
    plan_row row = {
        .kind = kind,
        .top = kind->mix.shares[MOVE_TOP] ? self->top : DEFAULT_TOP,
        .way = counted ? WAY_COUNTED : WAY_TIMED,
        .contestants = counted ? self->counted : self->timed,
    };
    for (guint i = 0; sizes && row.contestants->len && i < sizes->len; i++) {
        population_spec people = self->people;
        people.players = g_array_index(sizes, size_t, i);
        people.seed = whole->seed;
        if (!check_size(people.players, people.boards, error))
            return false;
        add_rows(whole, self, plan_session_for(whole, &people, counted, kind), row);
    }
    return sizes != NULL;
}

/* A scenario keeps its own settings, except for those that were typed. `players` may be 0. */
static scenario *load_scenario(const block *self, const char *name, size_t players, GError **error)
{
    g_autoptr(scenario) game = scenario_load(name, error);
    if (!game)
        return NULL;
    const selection *typed = self->typed;
    game->players = players ? players : game->players;
    game->boards = typed->boards ? self->people.boards : game->boards;
    game->top_entries = typed->top ? self->top : game->top_entries;
    game->rules.capacity = typed->capacity ? self->people.rules.capacity : game->rules.capacity;
    game->rules.ties = typed->ties ? self->people.rules.ties : game->rules.ties;
    game->rules.lowest_first |= typed->lowest_first;
    if (typed->scores || typed->popularity || typed->ids || typed->churn)
        fail_with(error, "%s is a scenario: --scores, --popularity, --ids and --churn do not apply",
                  name);
    else if (generator_find(game->name))
        fail_with(error, "%s: '%s' is the name of a built-in workload", name, game->name);
    else if (scenario_check(game, error) && check_size(game->players, game->boards, error))
        return g_steal_pointer(&game);
    return NULL;
}

/* Counting knows nothing of a contestant that keeps only the top, so that one is left out. */
static GPtrArray *contestants_for(const block *self, const scenario *game, bool counted)
{
    GPtrArray *chosen = g_ptr_array_copy(counted ? self->counted : self->timed, NULL, NULL);
    for (guint i = chosen->len; counted && scenario_top_only(game) && i-- > 0;)
        if (((contestant *)chosen->pdata[i])->top_n)
            g_ptr_array_remove_index(chosen, i);
    return chosen;
}

static bool add_scenario(plan *whole, const block *self, const char *name, bool counted,
                         GError **error)
{
    const char *players = self->typed->players;
    g_autoptr(GArray) sizes = players ? parse_sizes(players, error) : NULL;
    if (players && !sizes)
        return false;
    for (guint i = 0; i < (sizes ? sizes->len : 1); i++) {
        g_autoptr(scenario) game =
            load_scenario(self, name, sizes ? g_array_index(sizes, size_t, i) : 0, error);
        if (!game)
            return false;
        g_autoptr(GPtrArray) chosen = contestants_for(self, game, counted);
        if (chosen->len)
            add_rows(whole, self, plan_session_of_scenario(whole, g_steal_pointer(&game), counted),
                     (plan_row){.way = counted ? WAY_COUNTED : WAY_TIMED, .contestants = chosen});
    }
    return true;
}

/* `seen` maps a scenario's name to where it came from: two with one name would share cells. */
static bool claim_name(GHashTable *seen, const char *source, GError **error)
{
    g_autoptr(scenario) game = scenario_load(source, error);
    if (!game)
        return false;
    const char *rival = g_hash_table_lookup(seen, game->name);
    if (rival && !g_str_equal(rival, source))
        return fail_with(error, "%s and %s are both named '%s'", rival, source, game->name);
    g_hash_table_insert(seen, g_strdup(game->name), (gpointer)source);
    return true;
}

static bool add_workload(plan *whole, const block *self, const char *name, GHashTable *seen,
                         GError **error)
{
    const generator *kind = generator_find(name);
    if (kind)
        return add_generated(whole, self, kind, false, error) &&
               add_generated(whole, self, kind, true, error);
    if (is_scenario(name))
        return claim_name(seen, name, error) && add_scenario(whole, self, name, false, error) &&
               add_scenario(whole, self, name, true, error);
    if (!g_str_equal(name, "scenarios"))
        return fail_with(error, "unknown workload '%s'; see rankbench list", name);
    for (const char *const *shipped = scenario_names(); *shipped; shipped++)
        if (!add_workload(whole, self, *shipped, seen, error))
            return false;
    return true;
}

bool plan_add(plan *self, const selection *cells, GError **error)
{
    g_auto(block) parsed = {.typed = cells, .top = DEFAULT_TOP};
    if (!choose_contestants(self, &parsed, error) || !parse_people(cells, &parsed.people, error) ||
        !parse_within("--top", cells->top, 1, MAX_ENTRIES_A_READ, &parsed.top, error))
        return false;
    const char *workloads = cells->workloads ? cells->workloads : usual_workloads;
    g_auto(GStrv) names = g_strsplit(*workloads ? workloads : " ", ",", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **name = names; *name; name++)
        if (!add_workload(self, &parsed, g_strstrip(*name), seen, error))
            return false;
    return true;
}

bool plan_add_threads(plan *self, const selection *cells, thread_request request, GError **error)
{
    population_spec people;
    if (!parse_people(cells, &people, error))
        return false;
    if (cells->boards || cells->top || cells->scores || cells->popularity || cells->ids ||
        cells->churn || cells->counted)
        return fail_with(error, "a run with threads takes only --structure, --workload, --players, "
                                "--ties, --capacity and --lowest-first");
    g_autoptr(GPtrArray) named = NULL;
    g_autoptr(GArray) sizes = NULL;
    if ((cells->structures && !(named = contestants_parse(cells->structures, error))) ||
        (cells->players && !(sizes = parse_sizes(cells->players, error))))
        return false;
    if (!named && self->guests->len)
        named = g_ptr_array_new();
    contestants_join(named, self->guests);
    request.contestants = named;
    request.workloads = cells->workloads;
    request.players = sizes;
    request.rules = people.rules;
    request.seed = self->seed;
    self->threads = thread_plan_new(&request, error);
    return self->threads != NULL;
}
