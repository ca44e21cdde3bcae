/* Keeps a plan's cells in sessions, so that each size is filled as seldom as possible. */
#include "harness/plan/plan.h"

static void clear_row(void *row)
{
    g_ptr_array_unref(((plan_row *)row)->contestants);
}

static void session_free(void *memory)
{
    plan_session *self = memory;
    g_clear_pointer(&self->game, scenario_free);
    g_array_unref(self->rows);
    g_free(self);
}

plan *plan_new(uint64_t seed, GPtrArray *guests)
{
    plan *self = g_new(plan, 1);
    *self = (plan){.seed = seed,
                   .effort = 1,
                   .guests = g_ptr_array_ref(guests),
                   .sessions = g_ptr_array_new_with_free_func(session_free)};
    return self;
}

void plan_free(plan *self)
{
    g_clear_pointer(&self->only, g_ptr_array_unref);
    g_clear_pointer(&self->threads, thread_plan_free);
    g_ptr_array_unref(self->guests);
    g_ptr_array_unref(self->sessions);
    g_free(self);
}

static plan_session *add_session(plan *self, plan_session added)
{
    added.rows = g_array_new(FALSE, FALSE, sizeof(plan_row));
    g_array_set_clear_func(added.rows, clear_row);
    plan_session *kept = g_memdup2(&added, sizeof added);
    g_ptr_array_add(self->sessions, kept);
    return kept;
}

static char *describe_people(const population_spec *people)
{
    return g_strdup_printf("%zu %zu %d %d %zu %d %d %d %d", people->players, people->boards,
                           people->rules.lowest_first, people->rules.ties, people->rules.capacity,
                           people->scores, people->popularity, people->ids, people->churn);
}

static bool grows(const generator *kind)
{
    return kind && kind->pattern == PATTERN_GROWTH;
}

plan_session *plan_session_for(plan *self, const population_spec *people, bool counted,
                               const generator *kind)
{
    g_autofree char *wanted = describe_people(people);
    for (guint i = 0; i < self->sessions->len; i++) {
        plan_session *known = self->sessions->pdata[i];
        g_autofree char *has = describe_people(&known->people);
        if (!known->game && known->counted == counted && g_str_equal(has, wanted) &&
            grows(g_array_index(known->rows, plan_row, 0).kind) == grows(kind))
            return known;
    }
    return add_session(self, (plan_session){.people = *people, .counted = counted});
}

plan_session *plan_session_of_scenario(plan *self, scenario *game, bool counted)
{
    for (guint i = 0; i < self->sessions->len; i++) {
        plan_session *known = self->sessions->pdata[i];
        if (known->game && known->counted == counted && known->game->players == game->players &&
            g_str_equal(known->game->name, game->name)) {
            scenario_free(game);
            return known;
        }
    }
    population_spec people = {
        .players = game->players, .boards = game->boards, .rules = game->rules};
    return add_session(self, (plan_session){.people = people, .game = game, .counted = counted});
}

static int compare_rows(const void *left, const void *right)
{
    const plan_row *a = left, *b = right;
    if (a->way != b->way)
        return a->way < b->way ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return (a->top > b->top) - (a->top < b->top);
}

void plan_session_add(plan_session *self, plan_row row)
{
    guint index;
    if (!g_array_binary_search(self->rows, &row, compare_rows, &index)) {
        row.contestants = g_ptr_array_copy(row.contestants, NULL, NULL);
        g_array_append_val(self->rows, row);
        g_array_sort(self->rows, compare_rows);
        return;
    }
    contestants_join(g_array_index(self->rows, plan_row, index).contestants, row.contestants);
}

bool plan_counts(const plan *self)
{
    for (guint i = 0; i < self->sessions->len; i++)
        if (((plan_session *)self->sessions->pdata[i])->counted)
            return true;
    return false;
}

static GPtrArray *all_rows(const plan *self)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < self->sessions->len; i++) {
        const plan_session *each = self->sessions->pdata[i];
        for (guint j = 0; j < each->rows->len; j++)
            g_ptr_array_add(rows, &g_array_index(each->rows, plan_row, j));
    }
    return rows;
}

bool plan_prepare(const plan *self, GError **error)
{
    g_autoptr(GPtrArray) rows = all_rows(self);
    for (guint i = 0; i < rows->len; i++) {
        const GPtrArray *contestants = ((plan_row *)rows->pdata[i])->contestants;
        for (guint j = 0; j < contestants->len; j++) {
            const contestant *who = contestants->pdata[j];
            if (who->server && !who->unavailable && !who->server->start(who->context, error))
                return false;
        }
    }
    return true;
}

char *plan_digest(const plan *self)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%" G_GUINT64_FORMAT " %d %g %u %d", self->seed, self->quick,
                    self->budget_seconds, self->effort, self->threads != NULL);
    for (guint i = 0; i < self->sessions->len; i++) {
        const plan_session *each = self->sessions->pdata[i];
        g_autofree char *people = describe_people(&each->people);
        g_string_append_printf(text, "\n%s %u", people, each->rows->len);
        if (each->game) {
            g_autoptr(trace) played = scenario_trace(each->game, self->seed);
            g_autofree char *digest = trace_digest(played, played->ops->len);
            g_string_append_printf(text, " %s %s", played->name, digest);
        }
    }
    g_autoptr(GPtrArray) rows = all_rows(self);
    for (guint i = 0; i < rows->len; i++) {
        const plan_row *row = rows->pdata[i];
        g_string_append_printf(text, "\n%s %zu %d", row->kind ? row->kind->name : "", row->top,
                               row->way);
        for (guint j = 0; j < row->contestants->len; j++)
            g_string_append_printf(text, " %s", ((contestant *)row->contestants->pdata[j])->name);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}
