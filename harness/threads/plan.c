/* Which threaded cells `rankbench run` measures. */
#include "harness/threads/threads.h"

#include "harness/contestants/lockfree_skiplist.h"
#include "harness/measure/memory.h"
#include "harness/measure/progress.h"
#include "workloads/failure.h"
#include "workloads/generator.h"
#include "workloads/quantity.h"

enum {
    TRACE_OPS = 1000 * 1000,
    USUAL_PLAYERS = 100 * 1000,
    USUAL_RATE = 100 * 1000,
    LOWEST_RATE = 100,
    HIGHEST_RATE = 1000 * 1000 * 1000
};

static const double usual_cell_seconds = 0.26, reference_cell_seconds = 1.0;

static const generator mixes[] = {
    {"write-heavy", "90% set, 10% rank", PATTERN_SHUFFLED, {{[MOVE_SET] = 90, [MOVE_RANK] = 10}}},
    {"even", "50% set, 50% rank", PATTERN_SHUFFLED, {{[MOVE_SET] = 50, [MOVE_RANK] = 50}}},
    {"read-heavy", "5% set, 95% rank", PATTERN_SHUFFLED, {{[MOVE_SET] = 5, [MOVE_RANK] = 95}}},
};

/* The cells that share one trace. */
typedef struct {
    const generator *kind;
    population_spec people;
    GArray *entries;
} fixture;

struct thread_plan {
    GArray *fixtures;
};

/* A request, read and with its defaults filled in. */
typedef struct {
    GPtrArray *contestants;
    GPtrArray *kinds; /* const generator * */
    GArray *threads;  /* unsigned */
    bool modes[SHARING_MODES];
    uint64_t rate;
} selection;

static void selection_clear(selection *self)
{
    g_ptr_array_unref(self->contestants);
    g_ptr_array_unref(self->kinds);
    g_array_unref(self->threads);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(selection, selection_clear)

typedef bool (*item_reader)(selection *into, const char *item, GError **error);

static bool read_list(selection *into, const char *list, item_reader read_item, GError **error)
{
    g_auto(GStrv) items = g_strsplit(*list ? list : " ", ",", -1);
    for (char **item = items; *item; item++)
        if (!read_item(into, g_strstrip(*item), error))
            return false;
    return true;
}

static bool read_mode(selection *into, const char *name, GError **error)
{
    for (size_t mode = 0; mode < SHARING_MODES; mode++)
        if (g_ascii_strcasecmp(name, sharing_names[mode]) == 0)
            return into->modes[mode] = true;
    return fail_with(error, "--sharing: '%s' is not mutex, channel or concurrent", name);
}

static bool read_threads(selection *into, const char *text, GError **error)
{
    uint64_t count;
    if (!parse_count("--threads", text, &count, error))
        return false;
    if (count < 1 || count > MOST_THREADS)
        return fail_with(error, "--threads: %s is not from 1 to %d", text, MOST_THREADS);
    for (guint i = 0; i < into->threads->len; i++)
        if (g_array_index(into->threads, unsigned, i) == count)
            return true;
    g_array_append_val(into->threads, (unsigned){(unsigned)count});
    return true;
}

static bool read_workload(selection *into, const char *name, GError **error)
{
    const generator *kind = generator_find(name);
    for (size_t i = 0; i < G_N_ELEMENTS(mixes); i++)
        if (g_ascii_strcasecmp(name, mixes[i].name) == 0)
            kind = &mixes[i];
    if (!kind || (kind->pattern != PATTERN_SHUFFLED && kind->pattern != PATTERN_BATCHES))
        return fail_with(error,
                         "--workload: threads cannot run '%s'; they run write-heavy, even, "
                         "read-heavy, mixed, and the workloads that keep the same players",
                         name);
    g_ptr_array_add(into->kinds, (void *)kind);
    return true;
}

static bool read_rate(selection *into, const char *text, GError **error)
{
    if (!parse_count("--rate", text, &into->rate, error))
        return false;
    return (into->rate >= LOWEST_RATE && into->rate <= HIGHEST_RATE) ||
           fail_with(error, "--rate: %s is not from %d to %s calls a second", text, LOWEST_RATE,
                     format_count(HIGHEST_RATE).text);
}

static const char *given_or(const char *given, const char *usual)
{
    return given ? given : usual;
}

static bool read_request(selection *into, const thread_request *request, GError **error)
{
    const char *workloads =
        request->rate ? "even" : "write-heavy,even,read-heavy,set,rank,set-batch";
    if (!read_list(into, given_or(request->sharing, "mutex,channel,concurrent"), read_mode,
                   error) ||
        !read_list(into, given_or(request->threads, "1,2,8"), read_threads, error) ||
        !read_list(into, given_or(request->workloads, workloads), read_workload, error) ||
        (request->rate && !read_rate(into, request->rate, error)))
        return false;
    if (request->contestants) {
        g_ptr_array_extend(into->contestants, (GPtrArray *)request->contestants, NULL, NULL);
        return true;
    }
    g_ptr_array_add(into->contestants, (void *)contestant_find(lb_structure_name(0), NULL));
    if (into->modes[LB_CONCURRENT])
        g_ptr_array_add(into->contestants, (void *)&lockfree_skiplist_contestant);
    return true;
}

static void add_entry(fixture *self, const contestant *who, shared_options options)
{
    g_array_append_val(self->entries, ((shared_entry){who, options}));
}

static void add_modes(fixture *self, const selection *chosen, shared_options options)
{
    for (guint i = 0; i < chosen->contestants->len; i++) {
        const contestant *who = chosen->contestants->pdata[i];
        if (shares_itself(who))
            add_entry(self, who, options);
        for (lb_sharing mode = LB_MUTEX; mode <= LB_CONCURRENT && !shares_itself(who); mode++) {
            options.sharing = mode;
            if (chosen->modes[mode])
                add_entry(self, who, options);
        }
    }
}

static void add_entries(fixture *self, const selection *chosen, const thread_request *request)
{
    double seconds = request->is_reference ? reference_cell_seconds : usual_cell_seconds;
    shared_options options = {.threads = 1, .rate = (double)chosen->rate, .seconds = seconds};
    for (guint i = 0; i < chosen->contestants->len; i++)
        if (!shares_itself(chosen->contestants->pdata[i]))
            add_entry(self, chosen->contestants->pdata[i], options); /* the unshared yardstick */

    /* Unless asked for, batches have one count of threads, and a fixed rate has one workload. */
    bool is_usual = !request->workloads && !request->rate;
    guint counts = is_usual && self->kind->pattern == PATTERN_BATCHES ? 1 : chosen->threads->len;
    for (guint i = 0; i < counts; i++) {
        options.threads = g_array_index(chosen->threads, unsigned, i);
        add_modes(self, chosen, options);
    }
    if (is_usual && g_str_equal(self->kind->name, "even")) {
        options.threads = g_array_index(chosen->threads, unsigned, (counts - 1) / 2);
        options.rate = USUAL_RATE;
        add_modes(self, chosen, options);
    }
}

static void fixture_clear(void *self)
{
    g_array_unref(((fixture *)self)->entries);
}

thread_plan *thread_plan_new(const thread_request *request, GError **error)
{
    g_auto(selection) chosen = {.contestants = g_ptr_array_new(),
                                .kinds = g_ptr_array_new(),
                                .threads = g_array_new(false, false, sizeof(unsigned))};
    if (!read_request(&chosen, request, error))
        return NULL;

    g_autoptr(thread_plan) self = g_new(thread_plan, 1);
    self->fixtures = g_array_new(false, false, sizeof(fixture));
    g_array_set_clear_func(self->fixtures, fixture_clear);
    for (guint size = 0; size < (request->players ? request->players->len : 1); size++) {
        population_spec people = {.boards = 1, .rules = request->rules, .seed = request->seed};
        people.players =
            request->players ? g_array_index(request->players, size_t, size) : USUAL_PLAYERS;
        g_autofree char *what =
            g_strdup_printf("%s players", format_count((double)people.players).text);
        if (!memory_check(memory_needed(people.players, 1), what, error))
            return NULL;
        for (guint i = 0; i < chosen.kinds->len; i++) {
            fixture added = {chosen.kinds->pdata[i], people,
                             g_array_new(false, false, sizeof(shared_entry))};
            add_entries(&added, &chosen, request);
            g_array_append_val(self->fixtures, added);
        }
    }
    return g_steal_pointer(&self);
}

void thread_plan_free(thread_plan *self)
{
    g_array_unref(self->fixtures);
    g_free(self);
}

double thread_plan_seconds(const thread_plan *self)
{
    double seconds = 0;
    for (guint i = 0; i < self->fixtures->len; i++) {
        const fixture *each = &g_array_index(self->fixtures, fixture, i);
        for (guint j = 0; j < each->entries->len; j++)
            seconds +=
                shared_cell_seconds(each->people.players,
                                    g_array_index(each->entries, shared_entry, j).options.seconds);
    }
    return seconds;
}

static bool run_fixture(const fixture *self, results *into)
{
    g_autoptr(population) people = population_new(&self->people);
    g_autoptr(trace) workload = generate_trace(self->kind, people, TRACE_OPS, DEFAULT_TOP);
    g_autoptr(GArray) lacking = g_array_new(false, false, sizeof(shared_entry));
    for (guint i = 0; i < self->entries->len; i++) {
        shared_entry next = g_array_index(self->entries, shared_entry, i);
        g_autoptr(cell) wanted = shared_cell_new(workload, next.who, &next.options);
        if (!results_find(into, wanted))
            g_array_append_val(lacking, next);
    }
    return measure_shared(workload, (shared_entry *)lacking->data, lacking->len, into);
}

bool thread_plan_run(const thread_plan *self, results *into)
{
    progress_begin(thread_plan_seconds(self));
    bool finished = true;
    for (guint i = 0; i < self->fixtures->len && finished; i++)
        finished = run_fixture(&g_array_index(self->fixtures, fixture, i), into);
    progress_end();
    return finished;
}
