#include "harness/analysis/sweep.h"

#include "workloads/generator.h"

static void add_cell(sweep *self, const cell *found, size_t size)
{
    if (!found)
        return;
    self->cells++;
    double at = (double)size, cost = cell_figure(found, METRIC_INSTRUCTIONS);
    if (cost > 0 && size > 0) {
        g_array_append_val(self->sizes, at);
        g_array_append_val(self->costs, cost);
    }
    if (cell_has(found, METRIC_TIME) && self->timed_size != HEADLINE_PLAYERS) {
        self->timed = found;
        self->timed_size = size;
    }
}

static void sweep_over_n(sweep *self, const survey *cells)
{
    const task *swept = survey_task(cells, self->probe->workload, self->probe->variant);
    for (guint i = 0; swept && i < swept->contests->len; i++) {
        const contest *each = swept->contests->pdata[i];
        add_cell(self, contest_cell(each, self->probe->structure), each->players);
    }
}

static size_t top_of(const cell *self)
{
    const json_t *top = json_object_get(self->parameters, "top");
    return top ? (size_t)json_integer_value(top) : DEFAULT_TOP;
}

static bool varies_only_k(const probe *wanted, const survey *cells, const cell *candidate)
{
    if (!g_str_equal(candidate->structure, wanted->structure) ||
        !g_str_equal(candidate->workload, wanted->workload) || cell_is_shared(candidate))
        return false;
    size_t top = top_of(candidate);
    g_autoptr(GString) expected = g_string_new(NULL);
    if (wanted->bounded)
        g_string_printf(expected, "capacity=%zu ", top);
    if (top != DEFAULT_TOP)
        g_string_append_printf(expected, "top=%zu", top);
    g_autofree char *variant = survey_variant(cells, candidate);
    return top <= candidate->players && g_str_equal(variant, g_strchomp(expected->str));
}

static int by_size_then_top(gconstpointer first, gconstpointer second)
{
    const cell *a = *(const cell *const *)first, *b = *(const cell *const *)second;
    if (a->players != b->players)
        return a->players < b->players ? -1 : 1;
    return (top_of(a) > top_of(b)) - (top_of(a) < top_of(b));
}

static void sweep_over_k(sweep *self, const survey *cells)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (guint i = 0; i < cells->run->cells->len; i++)
        if (varies_only_k(self->probe, cells, cells->run->cells->pdata[i]))
            g_ptr_array_add(found, cells->run->cells->pdata[i]);
    g_ptr_array_sort(found, by_size_then_top);

    /* The board with the most counts, and failing that the most cells. */
    const cell *const *sorted = (const cell *const *)found->pdata;
    guint best_start = 0, best_end = 0, best_counted = 0;
    for (guint start = 0, end = 0; start < found->len; start = end) {
        guint counted = 0;
        for (; end < found->len && sorted[end]->players == sorted[start]->players; end++)
            counted += cell_has(sorted[end], METRIC_INSTRUCTIONS);
        if (counted > best_counted ||
            (counted == best_counted && end - start >= best_end - best_start))
            best_start = start, best_end = end, best_counted = counted;
    }
    for (guint i = best_start; i < best_end; i++)
        add_cell(self, sorted[i], top_of(sorted[i]));
}

sweep *sweep_new(const probe *wanted, const survey *cells)
{
    sweep *self = g_new(sweep, 1);
    const char *variant = wanted->bounded ? "capacity=K" : wanted->variant;
    *self = (sweep){.probe = wanted,
                    .variable = wanted->over_k ? 'K' : 'N',
                    .title = g_strjoin(" ", wanted->structure,
                                       wanted->over_k ? "top K" : wanted->workload, variant, NULL),
                    .sizes = g_array_new(false, false, sizeof(double)),
                    .costs = g_array_new(false, false, sizeof(double))};
    (wanted->over_k ? sweep_over_k : sweep_over_n)(self, cells);
    self->fitted = fit_growth((const double *)self->sizes->data, (const double *)self->costs->data,
                              self->sizes->len);
    return self;
}

void sweep_free(sweep *self)
{
    g_free(self->title);
    g_array_unref(self->sizes);
    g_array_unref(self->costs);
    g_free(self);
}

const char *sweep_lack(const sweep *self)
{
    if (self->cells == 0)
        return "not run";
    if (self->sizes->len == 0)
        return "no instruction counts";
    if (!fit_has_enough((const double *)self->sizes->data, self->sizes->len))
        return "counted at too few sizes";
    return self->fitted.most - self->fitted.least == ORDERS - 1 ? "no order fits" : NULL;
}

short_text sweep_outcome(const sweep *self)
{
    short_text result = format_growth(self->fitted, self->variable);
    if (sweep_lack(self))
        g_strlcpy(result.text, sweep_lack(self), sizeof result.text);
    return result;
}
