#include "harness/analysis/survey.h"

#include "harness/analysis/noise.h"
#include "harness/analysis/wording.h"

/* By name, since a report has only the results file. Any other name is a plug-in. */
static const struct {
    const char *name;
    structure_role role;
} known[] = {
    {"btree", ROLE_LIBRARY},
    {"skiplist", ROLE_LIBRARY},
    {"rbtree", ROLE_LIBRARY},
    {"treemap", ROLE_LIBRARY},
    {"heap", ROLE_LIBRARY},
    {"lazy-array", ROLE_LIBRARY},
    {"sorted-array", ROLE_LIBRARY},
    {"lockfree-skiplist", ROLE_STUDY},
    {"pbds", ROLE_PEER},
    {"boost-ranked", ROLE_PEER},
    {"abseil-btree", ROLE_PEER},
    {"redis", ROLE_PEER},
    {"noop", ROLE_BASELINE},
};

static size_t place_of(const char *structure)
{
    size_t place = 0;
    while (place < G_N_ELEMENTS(known) && !g_str_equal(known[place].name, structure))
        place++;
    return place;
}

structure_role role_of(const char *structure)
{
    size_t place = place_of(structure);
    return place < G_N_ELEMENTS(known) ? known[place].role : ROLE_PLUGIN;
}

static int compare_structures(const char *a, const char *b)
{
    return place_of(a) != place_of(b) ? (int)place_of(a) - (int)place_of(b) : strcmp(a, b);
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return compare_structures(*(const char *const *)a, *(const char *const *)b);
}

static int by_size_then_structure(gconstpointer first, gconstpointer second)
{
    const cell *a = *(const cell *const *)first, *b = *(const cell *const *)second;
    if (a->players != b->players)
        return a->players < b->players ? -1 : 1;
    return compare_structures(a->structure, b->structure);
}

bool cell_is_shared(const cell *self)
{
    return self->threads != 1 || !g_str_equal(self->sharing, "unshared");
}

bool cell_is_scenario(const cell *self)
{
    return json_is_true(json_object_get(self->parameters, "scenario"));
}

double cell_pace(const cell *self)
{
    return json_number_value(json_object_get(self->parameters, "rate"));
}

static const char *ties_of(const cell *self)
{
    return json_string_value(json_object_get(self->parameters, "ties"));
}

/* By player, unless the whole run was asked for another rule. */
static const char *usual_ties(const results *run)
{
    const char *usual = NULL;
    for (guint i = 0; i < run->cells->len; i++) {
        const cell *each = run->cells->pdata[i];
        if (!cell_is_scenario(each) && (!usual || g_strcmp0(ties_of(each), "player") == 0))
            usual = ties_of(each);
    }
    return usual ? usual : "player";
}

char *survey_variant(const survey *self, const cell *of)
{
    g_autoptr(GPtrArray) words = words_new();
    const char *key;
    json_t *value;
    json_object_foreach(of->parameters, key, value)
    {
        g_autofree char *text = json_value_text(value);
        if (!g_str_equal(key, "ties") || !g_str_equal(text, self->ties))
            words_add(words, "%s=%s", key, text);
    }
    g_ptr_array_sort(words, words_compare);
    return words_join(words, " ");
}

static void free_contest(void *data)
{
    contest *self = data;
    g_free(self->title);
    g_ptr_array_unref(self->cells);
    g_free(self);
}

static void free_task(void *data)
{
    task *self = data;
    g_free(self->variant);
    g_free(self->title);
    g_ptr_array_unref(self->contests);
    g_free(self);
}

static char *task_key(const char *workload, const char *variant)
{
    return g_strconcat(workload, "\n", variant, NULL);
}

static task *task_of(survey *self, const cell *member)
{
    g_autofree char *variant = survey_variant(self, member);
    g_autofree char *key = task_key(member->workload, variant);
    task *found = g_hash_table_lookup(self->index, key);
    if (found)
        return found;
    task *added = g_new(task, 1);
    bool name_says_all = cell_is_scenario(member) || !*variant;
    *added =
        (task){.workload = member->workload,
               .variant = g_strdup(variant),
               .title = g_strconcat(member->workload, name_says_all ? NULL : " ", variant, NULL),
               .is_scenario = cell_is_scenario(member),
               .contests = g_ptr_array_new_with_free_func(free_contest)};
    g_ptr_array_add(self->tasks, added);
    g_hash_table_insert(self->index, g_steal_pointer(&key), added);
    return added;
}

/* Writes, reads, batches and their mix, then the rest as they ran; each before its variants. */
static size_t place_of_task(const task *self)
{
    static const char *const usual[] = {"insert", "set",       "add",        "remove",
                                        "rank",   "top100",    "page",       "around",
                                        "find",   "set-batch", "rank-batch", "mixed"};
    size_t place = 0;
    while (place < G_N_ELEMENTS(usual) && !g_str_equal(usual[place], self->workload))
        place++;
    return 2 * place + (*self->variant != '\0');
}

static int by_place(gconstpointer a, gconstpointer b)
{
    return (int)place_of_task(*(const task *const *)a) -
           (int)place_of_task(*(const task *const *)b);
}

/* Cells arrive from the smallest board up. */
static void enter(task *self, cell *member, GPtrArray *broken)
{
    contest *last = self->contests->len ? self->contests->pdata[self->contests->len - 1] : NULL;
    if (!last || last->players != member->players) {
        last = g_new(contest, 1);
        *last = (contest){.task = self,
                          .players = member->players,
                          .title = g_strconcat(self->title, " ",
                                               format_count((double)member->players).text, NULL),
                          .cells = g_ptr_array_new(),
                          .broken = broken};
        g_ptr_array_add(self->contests, last);
    }
    g_ptr_array_add(last->cells, member);
}

survey *survey_new(const results *run)
{
    survey *self = g_new(survey, 1);
    *self = (survey){.run = run,
                     .ties = usual_ties(run),
                     .structures = g_ptr_array_new(),
                     .broken = words_new(),
                     .tasks = g_ptr_array_new_with_free_func(free_task),
                     .shared = g_ptr_array_new(),
                     .index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) unshared = g_ptr_array_new();
    for (guint i = 0; i < run->cells->len; i++) {
        cell *each = run->cells->pdata[i];
        if (g_hash_table_add(seen, each->structure))
            g_ptr_array_add(self->structures, each->structure);
        if (cell_is_broken(each)) {
            words_add(self->broken, "%s", each->structure);
            self->broken_cells++;
        }
        g_ptr_array_add(cell_is_shared(each) ? self->shared : unshared, each);
        if (!cell_is_shared(each))
            task_of(self, each);
    }
    g_ptr_array_sort(self->structures, by_name);
    g_ptr_array_sort(self->tasks, by_place);
    g_ptr_array_sort(unshared, by_size_then_structure);
    for (guint i = 0; i < unshared->len; i++)
        enter(task_of(self, unshared->pdata[i]), unshared->pdata[i], self->broken);
    return self;
}

void survey_free(survey *self)
{
    g_ptr_array_unref(self->structures);
    g_ptr_array_unref(self->broken);
    g_ptr_array_unref(self->tasks);
    g_ptr_array_unref(self->shared);
    g_hash_table_unref(self->index);
    g_free(self);
}

double cell_figure(const cell *self, metric which)
{
    return cell_has(self, which) ? self->metrics[which] : NAN;
}

double cell_detail(const cell *self, const char *key)
{
    const json_t *value =
        self && self->status == CELL_OK ? json_object_get(self->details, key) : NULL;
    return json_is_number(value) ? json_number_value(value) : NAN;
}

double time_ratio(const cell *slower, const cell *faster)
{
    double ratio = cell_figure(slower, METRIC_TIME) / cell_figure(faster, METRIC_TIME);
    return isnormal(ratio) ? ratio : NAN;
}

const task *survey_task(const survey *self, const char *workload, const char *variant)
{
    g_autofree char *key = task_key(workload, variant ? variant : "");
    return g_hash_table_lookup(self->index, key);
}

const contest *task_contest(const task *self, size_t players)
{
    for (guint i = 0; self && i < self->contests->len; i++)
        if (((const contest *)self->contests->pdata[i])->players == players)
            return self->contests->pdata[i];
    return NULL;
}

const cell *contest_cell(const contest *self, const char *structure)
{
    for (guint i = 0; self && i < self->cells->len; i++)
        if (g_str_equal(((const cell *)self->cells->pdata[i])->structure, structure))
            return self->cells->pdata[i];
    return NULL;
}

const cell *survey_cell(const survey *self, const char *structure, const char *workload,
                        const char *variant, size_t players)
{
    return contest_cell(task_contest(survey_task(self, workload, variant), players), structure);
}

bool contest_admits(const contest *self, const cell *entered, structure_role roles)
{
    structure_role role = role_of(entered->structure);
    bool is_broken =
        g_ptr_array_find_with_equal_func(self->broken, entered->structure, g_str_equal, NULL);
    return (is_broken && role != ROLE_BASELINE ? ROLE_BROKEN : role) & roles;
}

const cell *contest_best(const contest *self, metric which, structure_role roles)
{
    const cell *best = NULL;
    for (guint i = 0; self && i < self->cells->len; i++) {
        const cell *each = self->cells->pdata[i];
        if (cell_has(each, which) && contest_admits(self, each, roles) &&
            (!best || each->metrics[which] < best->metrics[which]))
            best = each;
    }
    return best;
}

const contest *task_headline_among(const task *self, metric which, structure_role roles)
{
    const contest *chosen = NULL;
    for (guint i = 0; self && i < self->contests->len; i++)
        if (contest_best(self->contests->pdata[i], which, roles) &&
            !(chosen && chosen->players == HEADLINE_PLAYERS))
            chosen = self->contests->pdata[i];
    return chosen;
}

const contest *task_headline(const task *self, metric which)
{
    return task_headline_among(self, which, ROLES_COMPETING);
}

GPtrArray *contest_winners(const contest *self, structure_role roles)
{
    GPtrArray *winners = g_ptr_array_new();
    const cell *best = contest_best(self, METRIC_TIME, roles);
    for (guint i = 0; best && i < self->cells->len; i++) {
        cell *each = self->cells->pdata[i];
        if (cell_has(each, METRIC_TIME) && contest_admits(self, each, roles) &&
            times_tie(each, best))
            g_ptr_array_add(winners, each);
    }
    return winners;
}

GPtrArray *survey_contests(const survey *self)
{
    GPtrArray *all = g_ptr_array_new();
    for (guint i = 0; i < self->tasks->len; i++)
        g_ptr_array_extend(all, ((const task *)self->tasks->pdata[i])->contests, NULL, NULL);
    return all;
}

/* How many structures entered, whatever became of them. */
static guint field_of(const task *self)
{
    const contest *headline = task_headline(self, METRIC_TIME);
    return headline ? headline->cells->len - (contest_cell(headline, "noop") != NULL) : 0;
}

GPtrArray *survey_main_tasks(const survey *self)
{
    guint largest_field = 0;
    for (guint i = 0; i < self->tasks->len; i++)
        largest_field = MAX(largest_field, field_of(self->tasks->pdata[i]));
    GPtrArray *main_tasks = g_ptr_array_new();
    for (guint i = 0; i < self->tasks->len; i++)
        if (2 * field_of(self->tasks->pdata[i]) > largest_field)
            g_ptr_array_add(main_tasks, self->tasks->pdata[i]);
    return main_tasks;
}
