/* A cell to JSON and back. Reading takes each known field out of a copy; the rest are details. */
#include "harness/results/results.h"

#include "workloads/failure.h"

/* Far above any measurement, and low enough that no sum or ratio of figures overflows. */
#define MAX_FIGURE 1e30
#define MIN_FIGURE 1e-30

static json_t *text_to_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *time_to_json(const cell *self)
{
    json_t *time = json_pack("{s:f}", "median", self->metrics[METRIC_TIME]);
    json_t *samples = json_array();
    for (guint i = 0; i < self->samples->len; i++)
        json_array_append_new(samples, json_real(g_array_index(self->samples, double, i)));
    json_object_set_new(time, "samples", samples);
    json_object_update_missing(time, json_object_get(self->details, metric_infos[METRIC_TIME].key));
    return time;
}

json_t *cell_to_json(const cell *self)
{
    json_t *object =
        json_pack("{s:o, s:o, s:I, s:I, s:s, s:O, s:s}", "structure", text_to_json(self->structure),
                  "workload", text_to_json(self->workload), "players", (json_int_t)self->players,
                  "threads", (json_int_t)self->threads, "sharing", self->sharing, "parameters",
                  self->parameters, "status", cell_status_names[self->status]);
    if (self->reason)
        json_object_set_new(object, "reason", text_to_json(self->reason));
    for (metric which = 0; which < METRIC_COUNT; which++)
        if (isfinite(self->metrics[which]))
            json_object_set_new(object, metric_infos[which].key,
                                which == METRIC_TIME ? time_to_json(self)
                                                     : json_real(self->metrics[which]));
    json_object_update_missing(object, self->details);
    return object;
}

static json_t *take(json_t *object, const char *key)
{
    json_t *value = json_incref(json_object_get(object, key));
    json_object_del(object, key);
    return json_is_null(value) ? NULL : value;
}

/* In the take_ functions, an absent field leaves the default in place. */
static bool take_text(json_t *object, const char *key, char **text, GError **error)
{
    json_auto_t *value = take(object, key);
    if (!value)
        return true;
    if (!json_is_string(value))
        return fail_with(error, "\"%s\" must be a string", key);
    g_free(*text);
    *text = g_strdup(json_string_value(value));
    return true;
}

static bool take_count(json_t *object, const char *key, double least, double most, size_t *count,
                       GError **error)
{
    json_auto_t *value = take(object, key);
    if (!value)
        return true;
    double number = json_number_value(value);
    if (!json_is_number(value) || number < least || number > most || number != floor(number))
        return fail_with(error, "\"%s\" must be a whole number from %.0f to %.0f", key, least,
                         most);
    *count = (size_t)number;
    return true;
}

static bool read_figure(const json_t *value, const char *key, double *figure, GError **error)
{
    double number = json_number_value(value);
    if (!json_is_number(value) || (number != 0 && (number < MIN_FIGURE || number > MAX_FIGURE)))
        return fail_with(error, "\"%s\" must be 0 or a number from %g to %g", key, MIN_FIGURE,
                         MAX_FIGURE);
    *figure = number;
    return true;
}

static bool take_figure(json_t *object, const char *key, double *figure, GError **error)
{
    json_auto_t *value = take(object, key);
    return !value || read_figure(value, key, figure, error);
}

static bool take_samples(json_t *time, cell *self, GError **error)
{
    json_auto_t *samples = take(time, "samples");
    if (samples && !json_is_array(samples))
        return fail_with(error, "\"samples\" must be an array");
    size_t count = json_array_size(samples);
    g_autofree double *figures = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        if (!read_figure(json_array_get(samples, i), "samples", &figures[i], error))
            return false;
    cell_add_samples(self, figures, count);
    return true;
}

static bool take_time(cell *self, GError **error)
{
    const char *key = metric_infos[METRIC_TIME].key;
    json_auto_t *time = take(self->details, key);
    if (time && !json_is_object(time))
        return fail_with(error, "\"%s\" must be an object with \"median\" and \"samples\"", key);
    if (!take_samples(time, self, error) ||
        !take_figure(time, "median", &self->metrics[METRIC_TIME], error))
        return false;
    if (json_object_size(time))
        json_object_set(self->details, key, time);
    return true;
}

static bool take_figures(cell *self, GError **error)
{
    for (metric which = 0; which < METRIC_COUNT; which++)
        if (which != METRIC_TIME &&
            !take_figure(self->details, metric_infos[which].key, &self->metrics[which], error))
            return false;
    return take_time(self, error);
}

static bool take_status(cell *self, GError **error)
{
    json_auto_t *name = take(self->details, "status");
    for (self->status = 0; self->status < CELL_STATUSES; self->status++)
        if (g_strcmp0(json_string_value(name), cell_status_names[self->status]) == 0)
            return take_text(self->details, "reason", &self->reason, error);
    return fail_with(error,
                     "\"status\" must be ok, unsupported, over-budget, lossy, wrong or crashed");
}

static bool take_identity(cell *self, GError **error)
{
    static const char *const required[] = {"structure", "workload", "players"};
    for (size_t i = 0; i < G_N_ELEMENTS(required); i++) {
        const json_t *value = json_object_get(self->details, required[i]);
        if (!value || json_is_null(value))
            return fail_with(error, "\"%s\" is missing", required[i]);
    }

    json_auto_t *parameters = take(self->details, "parameters");
    if (parameters && json_object_update(self->parameters, parameters) != 0)
        return fail_with(error, "\"parameters\" must be an object");

    size_t threads = self->threads;
    bool taken = take_text(self->details, "structure", &self->structure, error) &&
                 take_text(self->details, "workload", &self->workload, error) &&
                 take_count(self->details, "players", 0, 0x1p53, &self->players, error) &&
                 take_count(self->details, "threads", 1, G_MAXINT, &threads, error) &&
                 take_text(self->details, "sharing", &self->sharing, error);
    self->threads = (unsigned)threads;
    return taken;
}

cell *cell_from_json(json_t *object, GError **error)
{
    if (!json_is_object(object)) {
        fail_with(error, "a cell must be an object");
        return NULL;
    }
    g_autoptr(cell) self = cell_new("", "", 0);
    json_decref(self->details);
    self->details = json_deep_copy(object);
    if (!take_identity(self, error) || !take_status(self, error) || !take_figures(self, error))
        return NULL;
    return g_steal_pointer(&self);
}
