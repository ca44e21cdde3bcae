/* Runs a plan: generates each session's traces, and hands them to what measures them. */
#include "harness/plan/plan.h"

#include "harness/measure/child.h"
#include "harness/measure/counting.h"

enum {
    TIMED_OPERATIONS = 140 * 1000,
    QUICK_OPERATIONS = 45 * 1000,
    LATENCY_OPERATIONS = 20 * 1000,
    LARGEST_TIMED_GROWTH = 1000 * 1000, /* above it, the three replays for latency are enough */
};

static const double quick_budget_seconds = 0.5;

static size_t operations_of(const plan *self, const plan_row *row)
{
    if (row->way == WAY_COUNTED)
        return COUNTED_TRACE_OPERATIONS;
    size_t usual = row->way == WAY_LATENCY ? LATENCY_OPERATIONS
                   : self->quick           ? QUICK_OPERATIONS
                                           : TIMED_OPERATIONS * self->effort;
    /* Longer reads, fewer of them. */
    return MAX(usual * DEFAULT_TOP / MAX(row->top, DEFAULT_TOP), 300);
}

static bool is_one_trace(const plan_session *session)
{
    return session->game ||
           g_array_index(session->rows, plan_row, 0).kind->pattern == PATTERN_GROWTH;
}

static double row_seconds(const plan *self, const plan_session *session, guint index)
{
    const plan_row *row = &g_array_index(session->rows, plan_row, index);
    size_t players = session->people.players * session->people.boards;
    size_t operations = operations_of(self, row);
    if (!session->game && is_one_trace(session))
        operations = 3 * players;
    else if (index == 0) /* the fills */
        operations += row->way == WAY_LATENCY ? 3 * players / 2 : players / 2;
    return session_row_seconds(players, operations, row->contestants->len);
}

static void set_name(json_t *parameters, const char *key, const char *const *names, unsigned choice)
{
    if (choice)
        json_object_set_new(parameters, key, json_string(names[choice]));
}

static json_t *parameters_of(const plan_session *session, const plan_row *row)
{
    json_t *parameters = json_object();
    set_name(parameters, "scores", score_shape_names, session->people.scores);
    set_name(parameters, "popularity", popularity_shape_names, session->people.popularity);
    set_name(parameters, "ids", id_shape_names, session->people.ids);
    if (session->people.churn)
        json_object_set_new(parameters, "churn", json_true());
    if (session->game)
        json_object_set_new(parameters, "scenario", json_true());
    else if (row->top != DEFAULT_TOP)
        json_object_set_new(parameters, "top", json_integer((json_int_t)row->top));
    return parameters;
}

static void clear_session_row(void *memory)
{
    session_row *row = memory;
    trace_free((trace *)row->workload);
    json_decref(row->parameters);
}

static trace *make_trace(const plan *self, const plan_session *session, const plan_row *row,
                         population *people)
{
    if (session->game)
        return scenario_trace(session->game, self->seed);
    /* A counted trace starts from the fill, so that no other cell can change its count. */
    g_autoptr(population) own = session->counted ? population_copy(people) : NULL;
    return generate_trace(row->kind, own ? own : people, operations_of(self, row), row->top);
}

/* Of session_row. A session of one trace has one row, for all its ways and contestants. */
static GArray *make_rows(const plan *self, const plan_session *session)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(session_row));
    g_array_set_clear_func(rows, clear_session_row);
    g_autoptr(population) people = session->game ? NULL : population_new(&session->people);
    for (guint i = 0; i < session->rows->len; i++) {
        const plan_row *planned = &g_array_index(session->rows, plan_row, i);
        if (i == 0 || !is_one_trace(session)) {
            session_row added = {.workload = make_trace(self, session, planned, people),
                                 .parameters = parameters_of(session, planned)};
            g_array_append_val(rows, added);
        }
        session_row *row = &g_array_index(rows, session_row, rows->len - 1);
        row->contestants = planned->contestants;
        row->seconds += row_seconds(self, session, i);
        row->latency |= planned->way == WAY_LATENCY;
        row->timed |= planned->way == WAY_TIMED && !(row->workload->drains && row->latency &&
                                                     people->seats > LARGEST_TIMED_GROWTH);
    }
    return rows;
}

static size_t top_only_of(const plan_session *session)
{
    return session->game ? scenario_top_only(session->game) : 0;
}

static bool run_counts(const plan *self, results *into)
{
    g_autoptr(GPtrArray) fills = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < self->sessions->len; i++) {
        const plan_session *session = self->sessions->pdata[i];
        if (session->counted)
            g_ptr_array_add(fills, make_rows(self, session));
    }
    /* Timings are worth having even if valgrind fails. */
    bool has_timings = fills->len < self->sessions->len;
    return !fills->len || count_instructions(fills, plan_stage_seconds(self, 0), into) ||
           (has_timings && !interrupted());
}

static bool run_session(const plan *self, const plan_session *session, results *into)
{
    g_autoptr(GArray) rows = make_rows(self, session);
    size_t players = session->people.players * session->people.boards;
    measure_options options = {
        .budget_seconds = self->quick ? quick_budget_seconds
                                      : usual_budget_seconds(players) * MIN(self->effort, 1.5),
        .top_only = top_only_of(session),
        .turns = self->quick ? 3 : USUAL_TURNS * self->effort,
    };
    /* A whole replay cannot be cut short, so it may take as long as two fills. */
    if (!g_array_index(rows, session_row, 0).workload->fill->len)
        options.budget_seconds += 20e-6 * (double)players;
    if (self->budget_seconds > 0)
        options.budget_seconds = self->budget_seconds;
    return measure_session(&g_array_index(rows, session_row, 0), rows->len, &options, into);
}

size_t plan_stages(const plan *self)
{
    return self->sessions->len + 2;
}

static double counting_seconds(const plan *self)
{
    double seconds = 0;
    for (guint i = 0; i < self->sessions->len; i++) {
        const plan_session *session = self->sessions->pdata[i];
        for (guint j = 0; session->counted && j < session->rows->len; j++)
            seconds += g_array_index(session->rows, plan_row, j).contestants->len *
                       (0.05 + 2e-6 * (double)(session->people.players * session->people.boards));
    }
    return counting_unavailable() ? 0 : seconds;
}

double plan_stage_seconds(const plan *self, size_t stage)
{
    if (stage == 0)
        return counting_seconds(self);
    if (stage > self->sessions->len)
        return self->threads ? thread_plan_seconds(self->threads) : 0;
    const plan_session *session = self->sessions->pdata[stage - 1];
    double seconds = 0;
    for (guint i = 0; !session->counted && i < session->rows->len; i++)
        seconds += row_seconds(self, session, i);
    return seconds;
}

bool plan_run_stage(const plan *self, size_t stage, results *into)
{
    if (stage == 0)
        return counting_unavailable() || run_counts(self, into);
    if (stage > self->sessions->len)
        return !self->threads || thread_plan_run(self->threads, into);
    const plan_session *session = self->sessions->pdata[stage - 1];
    return session->counted || run_session(self, session, into);
}
