/* The named runs, as tables of selections. */
#include "harness/plan/plan.h"

#include "workloads/failure.h"

#define DECADES "10,100,1k,10k,100k,1M"
#define COUNTED_SIZES "100,1k,10k,100k"
#define SORTED_SETS "btree,skiplist,rbtree"
#define ARRAYS "lazy-array,sorted-array"
#define RANKING_PEERS "pbds,boost-ranked"
#define EVERYONE SORTED_SETS ",treemap,heap," ARRAYS "," RANKING_PEERS ",abseil-btree,noop"
#define OPERATIONS "insert,set,add,remove,rank,top100,page,around,find,set-batch,rank-batch,mixed"

#define TIMES .no_latency = TRUE
#define COUNTS .counted = TRUE, .untimed = TRUE
#define TIMES_AND_COUNTS .counted = TRUE, .no_latency = TRUE

static const selection bench[] = {
    {NULL, "insert,set,rank,top100,mixed", DECADES, TIMES},
    {NULL, OPERATIONS, "1k,100k,1M", TIMES},
    {NULL, "set,rank,mixed", "1k,100k,1M", .no_latency = FALSE},
    {ARRAYS, "set-rank,set-top", DECADES, TIMES},
    {"btree", "set-rank,set-top,grow-shrink", "1M", .no_latency = FALSE},

    /* The complexity table. */
    {SORTED_SETS, "insert,set,rank,top100", COUNTED_SIZES, COUNTS},
    {"skiplist", "find", COUNTED_SIZES, COUNTS},
    {"treemap", "rank", COUNTED_SIZES, COUNTS},
    {"heap", "insert,set,remove,rank", COUNTED_SIZES, COUNTS},
    {ARRAYS, "insert,set,rank,set-top", COUNTED_SIZES, COUNTS},
    {"heap", "set", COUNTED_SIZES, .scores = "falling", TIMES_AND_COUNTS},
    {"heap", "top100", COUNTED_SIZES, .capacity = "100", TIMES_AND_COUNTS},
    {SORTED_SETS, "top100", "100k", .top = "10", TIMES_AND_COUNTS},
    {SORTED_SETS, "top100", "100k", .top = "1k", TIMES_AND_COUNTS},
    {SORTED_SETS, "top100", "100k", .top = "10k", TIMES_AND_COUNTS},
    {"heap", "top100", "100k", .top = "10", .capacity = "10", TIMES_AND_COUNTS},
    {"heap", "top100", "100k", .top = "1k", .capacity = "1k", TIMES_AND_COUNTS},
    {"heap", "top100", "100k", .top = "10k", .capacity = "10k", TIMES_AND_COUNTS},

    {NULL, "scenarios", TIMES},
    {0},
};

#define VARIATION "btree", "set,rank,mixed", "1M", TIMES

static const selection targets[] = {
    {"btree", OPERATIONS, "1M", TIMES},
    {"abseil-btree", "set,add,insert,remove,find,top100", "1M", TIMES},
    {RANKING_PEERS, "set,rank,page,around,mixed", "1M", TIMES},
    {"skiplist,rbtree", "set,rank", "1M", TIMES},
    {"noop", "set,rank,mixed", "1M", TIMES},
    {VARIATION, .scores = "equal"},
    {VARIATION, .scores = "distinct-100"},
    {VARIATION, .scores = "rising"},
    {VARIATION, .scores = "falling"},
    {VARIATION, .popularity = "zipf"},
    {VARIATION, .ids = "sequential"},
    {VARIATION, .ids = "shifted"},
    {VARIATION, .lowest_first = TRUE},
    {VARIATION, .ties = "earliest"},
    {VARIATION, .capacity = "900k"},
    {VARIATION, .churn = TRUE},
    {"btree", "set,rank", "1k,10k,100k,300k,3M,10M", TIMES},
    {"abseil-btree", "set,find", "1k,10k,100k,300k,3M,10M", TIMES},
    {"btree", "set,rank", "100", .boards = "10k", TIMES},
    {"btree", "grow-shrink", "10M", .no_latency = FALSE},
    {0},
};

static const selection reference[] = {
    {EVERYONE, OPERATIONS, DECADES, TIMES},
    {EVERYONE, "insert,set,remove,rank,find,top100,page,around,mixed", "10M", TIMES},
    {"btree", "add,set-batch,rank-batch", "10M", TIMES},
    {EVERYONE, "set,rank,mixed", "1k,100k,1M", .no_latency = FALSE},
    {EVERYONE, "set,rank,top100,mixed", "30,300,3k,30k", TIMES},
    {ARRAYS, "set-rank,set-top", "30,300,3k,30k,10M", TIMES},
    {"redis,lockfree-skiplist", "set,rank,top100,around,set-batch,rank-batch,mixed", "1k,100k,1M",
     TIMES},
    {SORTED_SETS ",heap,lazy-array," RANKING_PEERS ",abseil-btree", "grow-shrink", "100k",
     .no_latency = FALSE},
    {SORTED_SETS, "set,rank", COUNTED_SIZES, .churn = TRUE, COUNTS},
    {EVERYONE ",redis", "scenarios", TIMES},
    {0},
};

const suite suites[] = {
    {"bench", "The claims, the scenarios and threads, up to 1M players", bench, 1, true, false},
    {"targets", "btree against the outside peers, and off its tuned point", targets, 3, false,
     false},
    {"reference", "Both, with every contestant, up to 10M players; resumes", reference, 2, true,
     true},
    {0},
};

static bool add_blocks(plan *self, const suite *chosen, GError **error)
{
    for (const selection *cells = chosen->blocks; cells->workloads; cells++)
        if (!plan_add(self, cells, error))
            return false;
    return true;
}

bool plan_add_suite(plan *self, const char *name, GError **error)
{
    const suite *chosen = suites;
    while (chosen->name && g_ascii_strcasecmp(chosen->name, name) != 0)
        chosen++;
    if (!chosen->name)
        return fail_with(error, "unknown suite '%s'; see rankbench list", name);
    self->effort = chosen->effort;
    self->resumable |= chosen->is_reference;
    for (const suite *each = suites; each->name; each++)
        if ((each == chosen || chosen->is_reference) && !add_blocks(self, each, error))
            return false;
    return !chosen->has_threads || self->only ||
           plan_add_threads(self, &(selection){0},
                            (thread_request){.is_reference = chosen->is_reference}, error);
}
