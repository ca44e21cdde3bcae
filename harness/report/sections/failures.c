/* The cells that have no figure, and why. */
#include "harness/report/page.h"

/* Wrong answers and crashes come first. */
static int by_failure(const cell *a, const cell *b)
{
    if (a->status != b->status)
        return (int)b->status - (int)a->status;
    int by_structure = strcmp(a->structure, b->structure);
    return by_structure ? by_structure : g_strcmp0(a->reason, b->reason);
}

static int by_failure_then_size(gconstpointer first, gconstpointer second)
{
    const cell *a = *(const cell *const *)first, *b = *(const cell *const *)second;
    int order = by_failure(a, b);
    return order ? order : (a->players > b->players) - (a->players < b->players);
}

static void add_workload(GPtrArray *names, const page *self, const cell *failed)
{
    g_autofree char *variant = survey_variant(self->cells, failed);
    const char *shown = cell_is_scenario(failed) ? "" : variant;
    g_autofree char *name = g_strconcat(failed->workload, *shown ? " " : NULL, shown, NULL);
    if (cell_is_shared(failed))
        words_add(names, "%s (%s, %u thread%s)", name, failed->sharing, failed->threads,
                  plural(failed->threads));
    else
        words_add(names, "%s", name);
}

/* "rank and page at 10 to 1M; set at 10M", for cells in order of size. Free it. */
static char *places_of(const page *self, const cell *const *failed, guint count)
{
    g_autoptr(GPtrArray) places = words_new();
    g_autofree char *previous = NULL;
    size_t since = 0;
    for (guint start = 0, end = 0; start < count; start = end) {
        g_autoptr(GPtrArray) names = words_new();
        for (; end < count && failed[end]->players == failed[start]->players; end++)
            add_workload(names, self, failed[end]);
        g_ptr_array_sort(names, words_compare);
        char *list = words_list(names);
        if (g_strcmp0(list, previous) == 0)
            g_ptr_array_set_size(places, (int)places->len - 1);
        else
            since = failed[start]->players;
        g_free(previous);
        previous = list;
        words_add(places, "%s at %s", list, format_sizes(since, failed[start]->players).text);
    }
    return words_join(places, "; ");
}

void write_cells_without_figures(page *self)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    const GPtrArray *all = self->cells->run->cells;
    for (guint i = 0; i < all->len; i++)
        if (((const cell *)all->pdata[i])->status != CELL_OK)
            g_ptr_array_add(found, all->pdata[i]);
    if (found->len == 0)
        return;
    g_ptr_array_sort(found, by_failure_then_size);
    const cell *const *failed = (const cell *const *)found->pdata;

    document_heading(self->out, 3, "Cells without a figure");
    for (guint start = 0, end = 0; start < found->len; start = end) {
        const cell *first = failed[start];
        while (end < found->len && by_failure(first, failed[end]) == 0)
            end++;
        g_autofree char *where = places_of(self, failed + start, end - start);
        g_autofree char *lead =
            g_strdup_printf("%s, %s:", first->structure, cell_status_names[first->status]);
        document_item(self->out, lead, "%s (%s)",
                      first->reason ? first->reason : "no reason was recorded", where);
    }
}
