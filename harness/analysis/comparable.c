#include "harness/analysis/comparable.h"

#include "harness/analysis/survey.h"
#include "harness/report/document.h"
#include "workloads/failure.h"

static bool check_same_field(const json_t *before, const json_t *after, const char *key,
                             const char *name, GError **error)
{
    g_autofree char *old_text = json_value_text(json_object_get(before, key));
    g_autofree char *new_text = json_value_text(json_object_get(after, key));
    /* Only the fields that both files record can be told apart. */
    if (!old_text || !new_text || g_str_equal(old_text, new_text))
        return true;
    g_autofree char *old_shown = printable(old_text);
    g_autofree char *new_shown = printable(new_text);
    return fail_with(error, "different %s: '%s', then '%s'", name, old_shown, new_shown);
}

bool check_same_conditions(const results *before, const results *after, GError **error)
{
    static const struct {
        const char *key, *name;
    } conditions[] = {{"compiler", "compiler"},
                      {"flags", "flags"},
                      {"code_path", "code path"},
                      {"libc", "C library"},
                      {"allocator", "allocator"}};
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        if (!check_same_field(before->machine, after->machine, conditions[i].key,
                              conditions[i].name, error))
            return false;
    return check_same_field(before->details, after->details, "seed", "trace seed", error);
}

bool same_trace(const cell *before, const cell *after)
{
    const json_t *old_digest = json_object_get(before->details, "trace");
    const json_t *new_digest = json_object_get(after->details, "trace");
    return !old_digest || !new_digest || json_equal(old_digest, new_digest);
}

bool repeats_exactly(const cell *self, metric which)
{
    if (which != METRIC_BYTES)
        return which == METRIC_INSTRUCTIONS;
    /* Threads interleave differently each time, and a server draws its own random numbers. */
    return !cell_is_shared(self) && !cell_has(self, METRIC_SERVER_TIME);
}
