/* results.json on disk: one field, claim or cell a line, so that two runs diff well. */
#include "harness/results/results.h"

#include "harness/results/output_file.h"
#include "workloads/failure.h"
#include "workloads/text_input.h"

results *results_parse(const char *text, size_t length, int *line, GError **error)
{
    json_error_t cause;
    json_auto_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &cause);
    if (root)
        return results_from_json(root, error);
    if (line)
        *line = cause.line;
    char first = text[strspn(text, " \t\r\n")];
    if (first == '\0') {
        fail_with(error, "the file is empty");
    } else if (first == '{' && (size_t)cause.position >= length) {
        fail_with(error, "truncated: the results end in the middle");
    } else {
        g_autofree char *shown = g_strescape(cause.text, "\"\\");
        fail_with(error, "not a rankbench results file: invalid JSON, %s", shown);
    }
    return NULL;
}

results *results_load(const char *path, GError **error)
{
    g_autoptr(GString) text = read_text_file(path, RESULTS_MAX_BYTES, error);
    if (!text)
        return NULL;
    int line = 0;
    results *self = results_parse(text->str, text->len, &line, error);
    if (line > 0)
        g_prefix_error(error, "%s:%d: ", path, line);
    else if (!self)
        g_prefix_error(error, "%s: ", path);
    return self;
}

static double as_saved(double figure)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%." G_STRINGIFY(RESULTS_DIGITS) "g", figure);
    return g_ascii_strtod(text, NULL);
}

static void round_json(json_t *value)
{
    if (json_is_real(value))
        json_real_set(value, as_saved(json_real_value(value)));
    for (size_t i = 0; i < json_array_size(value); i++)
        round_json(json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        round_json(json_object_iter_value(at));
}

static void round_cell(cell *self)
{
    for (metric which = 0; which < METRIC_COUNT; which++)
        self->metrics[which] = as_saved(self->metrics[which]);
    double *samples = (double *)self->samples->data;
    for (guint i = 0; i < self->samples->len; i++)
        samples[i] = as_saved(samples[i]);
    round_json(self->parameters);
    round_json(self->details);
}

static void append_json(GString *text, const char *before, const json_t *value)
{
    g_autofree char *dumped = json_dumps(value, RESULTS_JSON_FLAGS);
    g_string_append(g_string_append(text, before), dumped);
}

static void append_field(GString *text, const char *key, const json_t *value)
{
    json_auto_t *name = json_string(key);
    append_json(text, text->len ? ",\n  " : "{\n  ", name);
    if (json_array_size(value) == 0) {
        append_json(text, ": ", value);
        return;
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        append_json(text, i ? ",\n    " : ": [\n    ", json_array_get(value, i));
    g_string_append(text, "\n  ]");
}

bool results_save(results *self, const char *path, GError **error)
{
    round_json(self->machine);
    round_json(self->details);
    for (guint i = 0; i < self->cells->len; i++)
        round_cell(self->cells->pdata[i]);

    json_auto_t *root = results_to_json(self);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *key;
    json_t *value;
    json_object_foreach(root, key, value) append_field(text, key, value);
    g_string_append(text, "\n}\n");
    return write_whole_file(path, text->str, (gssize)text->len, error);
}
