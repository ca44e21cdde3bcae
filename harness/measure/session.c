#include "harness/measure/session.h"

#include "harness/measure/lane.h"
#include "harness/measure/memory.h"
#include "harness/measure/progress.h"
#include "workloads/population.h"
#include "workloads/quantity.h"

/* A shorter trace cannot be cut into repetitions. */
enum { SHORTEST_CUT_TRACE = 200 };

/* The contestants whose boards are in memory together. */
typedef struct {
    const session_row *rows;
    size_t count;
    const measure_options *options;
    GPtrArray *entrants;
    double share; /* of the session's contestants */
    results *into;
} wave;

cell *row_cell_new(const session_row *row, const contestant *who)
{
    const trace *workload = row->workload;
    cell *made = cell_new(who->name, workload->name, workload->players);
    json_t *parameters = made->parameters;
    json_object_set_new(parameters, "ties", json_string(tie_rule_names[workload->rules.ties]));
    if (workload->rules.lowest_first)
        json_object_set_new(parameters, "direction", json_string("lowest-first"));
    if (workload->rules.capacity)
        json_object_set_new(parameters, "capacity",
                            json_integer((json_int_t)workload->rules.capacity));
    if (workload->boards > 1)
        json_object_set_new(parameters, "boards", json_integer((json_int_t)workload->boards));
    if (row->parameters)
        json_object_update(parameters, row->parameters);
    if (who->server)
        json_object_set_new(made->details, "note", json_string(who->server->label));
    return made;
}

void record_bytes(cell *into, const trace *workload, double bytes)
{
    size_t capacity = workload->rules.capacity;
    size_t kept = capacity ? MIN(capacity, workload->players) : workload->players;
    size_t players =
        workload->weighed_players ? workload->weighed_players : kept * workload->boards;
    if (into->status != CELL_OK || !(bytes > 0) || !players)
        return;
    into->metrics[METRIC_BYTES] = bytes / (double)players;
    json_object_set_new(into->details, "bytes", json_integer((json_int_t)bytes));
}

void results_merge(results *into, cell *added)
{
    if (added->status != CELL_OK)
        json_object_clear(added->details);
    cell *known = results_find(into, added);
    if (known && known->status == CELL_OVER_BUDGET && cell_has(added, METRIC_TIME)) {
        g_ptr_array_remove(into->cells, known);
        known = NULL;
    }
    if (!known) {
        g_ptr_array_add(into->cells, added);
        return;
    }
    if (added->status > known->status) {
        cell_fail(known, added->status, "%s", added->reason);
        json_object_clear(known->details);
    } else if (known->status == CELL_OK) {
        if (added->samples->len) {
            g_array_set_size(known->samples, 0);
            g_array_append_vals(known->samples, added->samples->data, added->samples->len);
        }
        for (metric which = 0; which < METRIC_COUNT; which++)
            if (!isnan(added->metrics[which]))
                known->metrics[which] = added->metrics[which];
        json_object_update(known->details, added->details);
    }
    cell_free(added);
}

static void lane_free(void *memory)
{
    lane *self = memory;
    shared_memory_free(self->least_ns, self->workload->ops->len * sizeof(float));
    cell_free(self->result);
    g_free(self);
}

static GPtrArray *lanes_new(const wave *self, const session_row *row)
{
    GPtrArray *lanes = g_ptr_array_new_with_free_func(lane_free);
    unsigned kinds = trace_kinds(row->workload);
    for (guint i = 0; i < self->entrants->len; i++) {
        entrant *runner = self->entrants->pdata[i];
        const contestant *who = runner->plan.who;
        if (!g_ptr_array_find((GPtrArray *)row->contestants, who, NULL))
            continue;
        lane added = {runner, row->workload, row_cell_new(row, who), .cursor = 0};
        if (row->latency)
            added.least_ns = shared_memory_new(row->workload->ops->len * sizeof(float));
        if (check_support(added.result, who, row->workload->rules, kinds) && runner->plan.top_only)
            json_object_set_new(added.result->details, "top_only",
                                json_integer((json_int_t)runner->plan.top_only));
        g_ptr_array_add(lanes, g_memdup2(&added, sizeof added));
    }
    return lanes;
}

static void fill_boards(const GPtrArray *lanes)
{
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    for (guint i = 0; i < lanes->len; i++) {
        const lane *each = lanes->pdata[i];
        if (each->result->status == CELL_OK && !g_ptr_array_find(needed, each->runner, NULL))
            g_ptr_array_add(needed, each->runner);
    }
    entrants_fill(needed);
}

static void hand_in(const wave *self, const GPtrArray *lanes)
{
    for (guint i = 0; i < lanes->len && !interrupted(); i++) {
        lane *each = lanes->pdata[i];
        if (isnan(each->result->metrics[METRIC_BYTES]))
            record_bytes(each->result, each->workload, each->runner->filled.full_bytes);
        results_merge(self->into, g_steal_pointer(&each->result));
    }
}

static void announce(const wave *self, const session_row *row, const char *activity)
{
    g_autoptr(cell) like = row_cell_new(row, &(contestant){.name = activity});
    g_autofree char *label = cell_label(like);
    progress_step(row->seconds * self->share, "%s", label);
}

static unsigned turns_of(const wave *self)
{
    return self->options->turns ? self->options->turns : USUAL_TURNS;
}

static bool is_replayed_whole(const wave *self)
{
    const trace *workload = self->rows->workload;
    return self->options->whole_trace || !workload->fill->len ||
           workload->ops->len < SHORTEST_CUT_TRACE;
}

static void run_whole(const wave *self)
{
    g_autoptr(GPtrArray) lanes = lanes_new(self, self->rows);
    announce(self, self->rows, "replaying");
    fill_boards(lanes);
    if (lanes->len)
        time_whole_replays(lanes, self->entrants, self->rows->latency,
                           self->rows->timed ? turns_of(self) + 2 : 0);
    hand_in(self, lanes);
}

static void run_rows(const wave *self)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) call_by_call = g_ptr_array_new();
    session_row first = *self->rows;
    first.seconds = 0;
    for (size_t i = 0; i < self->count; i++) {
        g_ptr_array_add(rows, lanes_new(self, &self->rows[i]));
        g_ptr_array_extend(all, rows->pdata[i], NULL, NULL);
        if (self->rows[i].latency)
            g_ptr_array_extend(call_by_call, rows->pdata[i], NULL, NULL);
        if (!self->rows[i].timed)
            first.seconds += self->rows[i].seconds;
    }
    if (!first.timed)
        announce(self, &first, "timing single calls, from");
    else
        announce(self, self->rows, "timing");
    fill_boards(all);
    if (call_by_call->len)
        time_calls(call_by_call, self->entrants, first.timed ? 0.2 : 1);

    for (size_t i = 0; i < self->count && !interrupted(); i++) {
        const GPtrArray *lanes = rows->pdata[i];
        if (self->rows[i].timed && i > 0)
            announce(self, &self->rows[i], "timing");
        if (self->rows[i].timed && lanes->len) {
            fill_boards(lanes);
            time_repetitions(lanes, self->entrants, turns_of(self));
        }
        hand_in(self, lanes);
    }
}

void add_contestants_of(GPtrArray *all, const session_row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        contestants_join(all, rows[i].contestants);
}

/* The close rivals come first, and so stay together. */
static int compare_pace(const void *left, const void *right)
{
    const contestant *const *a = left, *const *b = right;
    return ((*a)->linear_ops != 0) - ((*b)->linear_ops != 0);
}

bool measure_session(const session_row *rows, size_t count, const measure_options *options,
                     results *into)
{
    catch_interrupts();
    const trace *workload = rows->workload;
    double budget = options->budget_seconds > 0
                        ? options->budget_seconds
                        : usual_budget_seconds(workload->players * workload->boards);
    g_autoptr(GPtrArray) contestants = g_ptr_array_new();
    add_contestants_of(contestants, rows, count);
    g_ptr_array_sort(contestants, compare_pace);
    guint size = (guint)memory_wave_size(workload->players * workload->boards, workload->boards, 0,
                                         contestants->len);
    for (guint first = 0; first < contestants->len && !interrupted(); first += size) {
        g_autoptr(GPtrArray) entrants =
            g_ptr_array_new_with_free_func((GDestroyNotify)entrant_free);
        for (guint i = first; i < MIN(first + size, contestants->len); i++)
            g_ptr_array_add(
                entrants, entrant_new(contestants->pdata[i], workload, options->top_only, budget));
        wave next = {rows, count, options, entrants, (double)entrants->len / contestants->len,
                     into};
        if (is_replayed_whole(&next))
            run_whole(&next);
        else
            run_rows(&next);
    }
    return !interrupted();
}

double usual_budget_seconds(size_t players)
{
    return MAX(2, 1e-6 * (double)players);
}

double session_row_seconds(size_t players, size_t operations, size_t contestants)
{
    double ns_per_op = 60 + 1.2 * sqrt((double)MIN(players, 4000000));
    double each = (double)operations * ns_per_op / 1e9 + MIN(0.08, 1e-6 * (double)players);
    return (double)contestants * (each + 0.01);
}

bool measure_trace(const trace *workload, const GPtrArray *contestants,
                   const measure_options *options, results *into)
{
    session_row row = {
        .workload = workload,
        .contestants = contestants,
        .parameters = options->parameters,
        .timed = true,
        .latency = options->latency,
        .seconds = session_row_seconds(workload->players * workload->boards,
                                       workload->fill->len + workload->ops->len, contestants->len),
    };
    progress_begin(row.seconds);
    bool finished = measure_session(&row, 1, options, into);
    progress_end();
    return finished;
}
