/* A run's cells, and the same as a JSON value. */
#include "harness/results/results.h"

#include "workloads/failure.h"

results *results_new(void)
{
    results *self = g_new(results, 1);
    *self = (results){.machine = json_object(),
                      .details = json_object(),
                      .cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_free)};
    return self;
}

void results_free(results *self)
{
    if (!self)
        return;
    json_decref(self->machine);
    json_decref(self->details);
    g_ptr_array_unref(self->cells);
    g_free(self);
}

cell *results_find(const results *self, const cell *like)
{
    for (guint i = 0; i < self->cells->len; i++) {
        cell *each = self->cells->pdata[i];
        if (cell_same_identity(each, like))
            return each;
    }
    return NULL;
}

const char *results_machine_text(const results *self, const char *key)
{
    return json_string_value(json_object_get(self->machine, key));
}

json_t *results_to_json(const results *self)
{
    json_t *root = json_pack("{s:i, s:b, s:O}", "format", RESULTS_FORMAT, "complete",
                             self->complete, "machine", self->machine);
    json_object_update_missing(root, self->details);
    json_t *cells = json_array();
    for (guint i = 0; i < self->cells->len; i++)
        json_array_append_new(cells, cell_to_json(self->cells->pdata[i]));
    json_object_set_new(root, "cells", cells);
    return root;
}

/* The format comes first: a newer file may differ in everything else. */
static bool check_outline(const json_t *root, GError **error)
{
    const json_t *format = json_object_get(root, "format");
    if (json_number_value(format) > RESULTS_FORMAT)
        return fail_with(error, "format %g is newer than this rankbench, which reads format %d",
                         json_number_value(format), RESULTS_FORMAT);
    if (json_number_value(format) != RESULTS_FORMAT)
        return fail_with(error, "not a rankbench results file: \"format\": %d is missing",
                         RESULTS_FORMAT);
    if (!json_is_array(json_object_get(root, "cells")))
        return fail_with(error, "not a rankbench results file: it has no array of \"cells\"");
    if (!json_is_boolean(json_object_get(root, "complete")))
        return fail_with(error, "\"complete\" must be true or false");
    if (!json_is_object(json_object_get(root, "machine")))
        return fail_with(error, "\"machine\" must be an object");
    return true;
}

results *results_from_json(json_t *root, GError **error)
{
    if (!check_outline(root, error))
        return NULL;
    g_autoptr(results) self = results_new();
    self->complete = json_is_true(json_object_get(root, "complete"));
    json_object_update(self->machine, json_object_get(root, "machine"));
    json_object_update(self->details, root);
    static const char *const known[] = {"format", "complete", "machine", "cells"};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        json_object_del(self->details, known[i]);

    const json_t *cells = json_object_get(root, "cells");
    for (size_t i = 0; i < json_array_size(cells); i++) {
        cell *each = cell_from_json(json_array_get(cells, i), error);
        if (!each) {
            g_prefix_error(error, "cell %zu: ", i + 1);
            return NULL;
        }
        g_ptr_array_add(self->cells, each);
    }
    return g_steal_pointer(&self);
}
