#include "harness/analysis/claims.h"

#include "harness/analysis/judges.h"

const char *const verdict_names[VERDICTS] = {
    [INCONCLUSIVE] = "inconclusive",
    [CONFIRMED] = "confirmed",
    [REFUTED] = "refuted",
    [DEPENDS] = "depends",
};

static const char sorted_set[] = "Sorted set", heap[] = "Top-N heap", array[] = "Hash plus array";

static const char order_rule[] =
    "Confirmed if the steepest fitted order is the claimed one, refuted if it is steeper, and "
    "depends if it is gentler.";
static const char scan_rule[] =
    "Refuted if the fitted order is gentler than O(N), and confirmed if it is O(N) or steeper.";

/* clang-format off */
#define PROBE(name, ...) {.structure = (name), .workload = __VA_ARGS__}
#define BESIDE(...) PROBE(__VA_ARGS__, .beside = true)

static const claim_terms all_terms[] = {
    {"T1", sorted_set, OPERATION_UPDATE,
     "A skiplist or a red-black tree inserts or updates a player in O(log N).",
     order_rule, judge_order, ORDER_LOG, 'N',
     {PROBE("skiplist", "insert"), PROBE("skiplist", "set"), PROBE("rbtree", "insert"),
      PROBE("rbtree", "set"), BESIDE("btree", "insert"), BESIDE("btree", "set")}},
    {"T2", sorted_set, OPERATION_RANK,
     "A skiplist or a red-black tree gives a player's rank in O(log N).",
     order_rule, judge_order, ORDER_LOG, 'N',
     {PROBE("skiplist", "rank"), PROBE("rbtree", "rank"), BESIDE("btree", "rank")}},
    {"T3", sorted_set, OPERATION_TOP,
     "A skiplist or a red-black tree gives the top K entries in O(K).",
     "Confirmed if the cost is O(K) over K and O(1) over N. Refuted if it is steeper than O(K) or "
     "than O(log N). Otherwise it depends.",
     judge_top_of_sorted_set, ORDER_LINEAR, 'K',
     {PROBE("skiplist", "top100", .over_k = true), PROBE("rbtree", "top100", .over_k = true),
      BESIDE("btree", "top100", .over_k = true), PROBE("skiplist", "top100"),
      PROBE("rbtree", "top100"), BESIDE("btree", "top100")}},
    {"T4", heap, OPERATION_UPDATE,
     "A heap inserts or updates a player in O(log N). Random scores sift only a short way, so "
     "ever-falling scores, which each sift to the root, are measured too.",
     order_rule, judge_order, ORDER_LOG, 'N',
     {PROBE("heap", "insert"), PROBE("heap", "set"), PROBE("heap", "set", "scores=falling")}},
    {"T5", heap, OPERATION_RANK,
     "A heap gives a player's rank in O(N).",
     order_rule, judge_order, ORDER_LINEAR, 'N',
     {PROBE("heap", "rank")}},
    {"T6", heap, OPERATION_TOP,
     "A heap that keeps the top K gives them in O(1).",
     "Confirmed if the cost is O(1) over both N and K, depends if only over N, and refuted if it "
     "grows with N.",
     judge_top_of_heap, ORDER_CONSTANT, 'N',
     {PROBE("heap", "top100", "capacity=100"),
      PROBE("heap", "top100", .over_k = true, .bounded = true)}},
    {"T7", array, OPERATION_UPDATE,
     "A hash table plus an array inserts or updates a player in O(1).",
     order_rule, judge_order, ORDER_CONSTANT, 'N',
     {PROBE("lazy-array", "insert"), PROBE("lazy-array", "set"), BESIDE("sorted-array", "insert"),
      BESIDE("sorted-array", "set")}},
    {"T8", array, OPERATION_RANK,
     "A hash table plus an array gives a player's rank in O(N).",
     order_rule, judge_order, ORDER_LINEAR, 'N',
     {PROBE("lazy-array", "rank"), BESIDE("sorted-array", "rank")}},
    {"T9", array, OPERATION_TOP,
     "A hash table plus an array gives the top entries after a write in O(N log N).",
     order_rule, judge_order, ORDER_N_LOG_N, 'N',
     {PROBE("lazy-array", "set-top"), BESIDE("sorted-array", "set-top")}},

    {"A1", "rank costs as much as find",
     .statement = "In a span skiplist, a rank costs the same order as finding the entry.",
     .rule = "Confirmed if both have the same fitted order, and refuted if they differ.",
     .judge = judge_same_order,
     .probes = {PROBE("skiplist", "rank"), PROBE("skiplist", "find")}},
    {"A2", "a tree must walk to rank",
     .statement = "A balanced binary tree can give a rank only by walking its entries. Here rbtree "
                  "counts its subtrees, and treemap is the same tree without the counts.",
     .rule = scan_rule,
     .judge = judge_needs_a_scan,
     .probes = {PROBE("rbtree", "rank"), BESIDE("treemap", "rank")}},
    {"A3", "a heap must scan",
     .statement = "A heap cannot update or delete an arbitrary player without a scan. This heap "
                  "keeps an index from player to position.",
     .rule = scan_rule,
     .judge = judge_needs_a_scan,
     .probes = {PROBE("heap", "set"), PROBE("heap", "remove")}},
    {"A4", "arrays cannot keep up",
     .statement = "A hash table plus an array cannot keep up with thousands of score changes a "
                  "second.",
     .rule = "A case falls behind when it makes under " G_STRINGIFY(KEEP_UP_WRITES) " writes a "
             "second or runs over its time budget. Confirmed if every case does so from the "
             "smallest board on, refuted if none ever does, and otherwise it depends.",
     .judge = judge_keeping_up},

    {"C1", "one lock hurts badly",
     .statement = "One lock around the board badly hurts concurrent throughput.",
     .rule = "The lock hurts badly where another sharing mode has " G_STRINGIFY(BADLY_FACTOR) "x "
             "its throughput or more. Confirmed if so on every workload with two or more threads, "
             "refuted if on none, and otherwise it depends.",
     .judge = judge_one_lock},
    {"C2", "a channel is a bottleneck",
     .statement = "A board that one thread owns, fed by a channel of 1,000 slots with each caller "
                  "waiting for its reply, may become the bottleneck at tens of thousands of "
                  "updates a second.",
     .rule = "Confirmed if the channel carries under " G_STRINGIFY(BOTTLENECK_THOUSANDS) "k "
             "updates a second at every thread count, refuted if at none, and otherwise it depends.",
     .judge = judge_channel},
    {"C3", "lock-free beats a channel",
     .statement = "A lock-free skiplist with a concurrent map, the design of Java's "
                  "ConcurrentSkipListMap, has more throughput than the channel.",
     .rule = "Confirmed if it is ahead beyond the noise on writes and on rank reads at every "
             "thread count, refuted if it never is, and otherwise it depends.",
     .judge = judge_lock_free},
};
/* clang-format on */

static void free_claim(void *data)
{
    claim *self = data;
    g_string_free(self->finding, true);
    g_ptr_array_unref(self->sweeps);
    g_free(self);
}

static claim *judge(const claim_terms *terms, const survey *cells)
{
    claim *self = g_new(claim, 1);
    *self = (claim){.terms = terms,
                    .finding = g_string_new(NULL),
                    .sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)sweep_free)};
    for (size_t i = 0; i < MOST_PROBES && terms->probes[i].structure; i++)
        g_ptr_array_add(self->sweeps, sweep_new(&terms->probes[i], cells));
    terms->judge(self, cells);
    return self;
}

GPtrArray *claims_judge(const survey *cells)
{
    GPtrArray *claims = g_ptr_array_new_with_free_func(free_claim);
    for (size_t i = 0; i < G_N_ELEMENTS(all_terms); i++)
        g_ptr_array_add(claims, judge(&all_terms[i], cells));
    return claims;
}

void claims_record(results *run)
{
    g_autoptr(survey) cells = survey_new(run);
    g_autoptr(GPtrArray) claims = claims_judge(cells);
    json_t *recorded = json_array();
    for (guint i = 0; i < claims->len; i++) {
        const claim *each = claims->pdata[i];
        json_array_append_new(recorded, json_pack("{ss,ss,ss,ss,ss}", "id", each->terms->id,
                                                  "verdict", verdict_names[each->verdict], "claim",
                                                  each->terms->statement, "rule", each->terms->rule,
                                                  "finding", each->finding->str));
    }
    json_object_set_new(run->details, "claims", recorded);
}
