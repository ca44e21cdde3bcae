/* Reads callgrind's dumps. */
#include "harness/measure/count_job.h"

#include "workloads/failure.h"

/* The columns of a cost line under --cache-sim=yes. Zeros at its end are left out. */
enum { POSITION, IR, DR, DW, I1MR, D1MR, D1MW, ILMR, DLMR, DLMW, COLUMNS };

static void add_costs(callgrind_profile *profile, const char *function, char *line)
{
    double costs[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        costs[i] = g_ascii_strtod(line, &line);
    profile->instructions += costs[IR];
    profile->l1_misses += costs[D1MR] + costs[D1MW];
    profile->ll_misses += costs[DLMR] + costs[DLMW];

    double *own = g_hash_table_lookup(profile->functions, function);
    if (!own) {
        own = g_new0(double, 1);
        g_hash_table_insert(profile->functions, g_strdup(function), own);
    }
    *own += costs[IR];
}

bool callgrind_read(const char *path, callgrind_profile *profile, GError **error)
{
    *profile = (callgrind_profile){
        .functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const char *function = "";
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "fn="))
            function = *line + strlen("fn=");
        else if (g_str_has_prefix(*line, "calls=") && line[1])
            line++; /* the callee's cost, which is also listed under its own name */
        else if (g_ascii_isdigit(**line))
            add_costs(profile, function, *line);
        else if (g_str_has_prefix(*line, "totals:") && profile->instructions > 0)
            return true;
    }
    return fail_with(error, "%s is cut short or counts nothing", path);
}
