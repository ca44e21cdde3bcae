#include "harness/contestants/contestant.h"

#include "harness/contestants/lockfree_skiplist.h"
#include "harness/contestants/noop.h"
#include "harness/contestants/peers/peers.h"
#include "harness/contestants/redis/redis.h"
#include "workloads/failure.h"
#include "workloads/trace.h"

enum {
    RANKING_OPS = 1 << OP_RANK | 1 << OP_FIND | 1 << OP_COUNT_BETTER | 1 << OP_AROUND,
    ORDERED_READS = RANKING_OPS | 1 << OP_RANGE,
    MOVING_OPS = 1 << OP_SET | 1 << OP_BEST | 1 << OP_ADD | 1 << OP_REMOVE,
};

/* What the harness knows of a structure beyond its vtable. Most need no line here. */
static const contestant traits[] = {
    {.name = "treemap", .linear_ops = ORDERED_READS},
    {.name = "heap", .linear_ops = ORDERED_READS, .top_n = true},
    {.name = "lazy-array", .linear_ops = ORDERED_READS},
    {.name = "sorted-array", .linear_ops = MOVING_OPS},
    {.name = "lockfree-skiplist", .linear_ops = ORDERED_READS},
    {.name = "abseil-btree", .search = abseil_btree_find},
};

static const contestant *add(GPtrArray *all, const contestant *added)
{
    contestant *kept = g_memdup2(added, sizeof *added);
    kept->name = g_intern_string(added->name);
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        if (g_str_equal(traits[i].name, kept->name)) {
            kept->linear_ops = traits[i].linear_ops;
            kept->top_n = traits[i].top_n;
            kept->search = traits[i].search;
        }
    g_ptr_array_add(all, kept);
    return kept;
}

static void add_structure(GPtrArray *all, contestant_kind kind,
                          const struct lb_structure *structure)
{
    add(all, &(contestant){.name = structure->name, .kind = kind, .structure = structure});
}

static GPtrArray *registry(void)
{
    static GPtrArray *all;
    if (all)
        return all;
    all = g_ptr_array_new();
    for (size_t i = 0; lb_structure_name(i); i++)
        add_structure(all, CONTESTANT_LIBRARY, lb_find_structure(lb_structure_name(i)));
    add(all, &lockfree_skiplist_contestant);
    add(all, &pbds_contestant);
    add(all, &boost_ranked_contestant);
    add(all, &abseil_btree_contestant);
    g_ptr_array_add(all, (gpointer)redis_contestant()); /* no copy: a URL can make it available */
    add_structure(all, CONTESTANT_BASELINE, &noop_structure);
    return all;
}

const GPtrArray *contestants_all(void)
{
    return registry();
}

GPtrArray *contestants_of_library(void)
{
    GPtrArray *library = g_ptr_array_new();
    for (size_t i = 0; lb_structure_name(i); i++)
        g_ptr_array_add(library, registry()->pdata[i]);
    return library;
}

const contestant *contestant_find(const char *name, GError **error)
{
    const GPtrArray *all = registry();
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++) {
        const contestant *candidate = all->pdata[i];
        if (g_ascii_strcasecmp(candidate->name, name) == 0)
            return candidate;
        g_string_append_printf(known, "%s%s", i ? ", " : "", candidate->name);
    }
    fail_with(error, "unknown structure '%s'; there are %s", name, known->str);
    return NULL;
}

GPtrArray *contestants_parse(const char *names, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_auto(GStrv) parts = g_strsplit(*names ? names : " ", ",", -1);
    for (char **part = parts; *part; part++) {
        const contestant *found = contestant_find(g_strstrip(*part), error);
        if (!found)
            return NULL;
        if (!g_ptr_array_find(chosen, found, NULL))
            g_ptr_array_add(chosen, (gpointer)found);
    }
    return g_steal_pointer(&chosen);
}

void contestants_join(GPtrArray *chosen, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        if (!g_ptr_array_find(chosen, more->pdata[i], NULL))
            g_ptr_array_add(chosen, more->pdata[i]);
}

const contestant *contestant_register(const contestant *added, GError **error)
{
    if (!contestant_find(added->name, NULL))
        return add(registry(), added);
    fail_with(error, "there is already a structure named '%s'", added->name);
    return NULL;
}
