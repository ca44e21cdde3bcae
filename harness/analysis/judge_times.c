/* Verdicts on throughput. */
#include "harness/analysis/judges.h"
#include "harness/analysis/noise.h"
#include "harness/analysis/wording.h"

/* In how many cases a claim held, and the range of the figure that decided them. */
typedef struct {
    unsigned held, cases;
    double least, most;
} tally;

#define NO_CASES ((tally){.least = NAN, .most = NAN})

static void count_case(tally *self, bool held, double figure)
{
    self->held += held;
    self->cases++;
    self->least = fmin(self->least, figure);
    self->most = fmax(self->most, figure);
}

static verdict verdict_of(unsigned held, unsigned cases)
{
    return cases == 0 ? INCONCLUSIVE : held == cases ? CONFIRMED : held == 0 ? REFUTED : DEPENDS;
}

static short_text format_range(tally counted, short_text (*format)(double))
{
    short_text result = format(counted.least);
    if (!g_str_equal(result.text, format(counted.most).text))
        g_snprintf(result.text, sizeof result.text, "%s to %s", format(counted.least).text,
                   format(counted.most).text);
    return result;
}

write_limit write_limit_at(const survey *cells, size_t index)
{
    static const char *const forms[ARRAY_FORMS] = {"lazy-array", "sorted-array"};
    static const char *const patterns[WRITE_PATTERNS][2] = {
        {"set", "no reads"},
        {"set-rank", "a rank after each write"},
        {"set-top", "the top 100 after each write"}};
    const char *const *pattern = patterns[index % WRITE_PATTERNS];
    write_limit limit = {.structure = forms[index / WRITE_PATTERNS], .pattern = pattern[1]};
    const task *writes = survey_task(cells, pattern[0], NULL);
    for (guint i = 0; writes && i < writes->contests->len && !limit.first_slow; i++) {
        const cell *each = contest_cell(writes->contests->pdata[i], limit.structure);
        if (cell_has(each, METRIC_TIME) && cell_rate(each) >= KEEP_UP_WRITES)
            limit.last_fast = each;
        else if (cell_has(each, METRIC_TIME) || (each && each->status == CELL_OVER_BUDGET))
            limit.first_slow = each;
    }
    return limit;
}

void judge_keeping_up(claim *self, const survey *cells)
{
    unsigned measured = 0, always_slow = 0, slow = 0;
    size_t all_keep_up_to = SIZE_MAX;
    for (size_t i = 0; i < WRITE_LIMITS; i++) {
        write_limit limit = write_limit_at(cells, i);
        bool is_measured = limit.last_fast || limit.first_slow;
        measured += is_measured;
        slow += limit.first_slow != NULL;
        always_slow += limit.first_slow && !limit.last_fast;
        all_keep_up_to = MIN(all_keep_up_to, limit.last_fast ? limit.last_fast->players : 0);
        self->attempted |= is_measured && i % WRITE_PATTERNS != 0;
    }
    if (measured < WRITE_LIMITS) {
        g_string_assign(self->finding, "It needs times for set, set-rank and set-top on both "
                                       "lazy-array and sorted-array.");
        return;
    }
    self->verdict = always_slow == measured ? CONFIRMED : slow == 0 ? REFUTED : DEPENDS;
    if (all_keep_up_to > 0)
        g_string_printf(self->finding, "Both forms keep up, reads or not, to %s players. ",
                        format_players(all_keep_up_to).text);
    g_string_append_printf(self->finding,
                           "%u of the %u cases of form and reads fall behind at a size measured.",
                           slow, measured);
}

static bool is_timed_in(const cell *self, const char *sharing)
{
    return cell_figure(self, METRIC_TIME) > 0 && cell_pace(self) == 0 &&
           g_str_equal(self->sharing, sharing);
}

static bool same_load(const cell *a, const cell *b)
{
    return a->threads == b->threads && a->players == b->players &&
           g_str_equal(a->workload, b->workload) && json_equal(a->parameters, b->parameters);
}

static bool is_other_mode(const cell *candidate, const cell *of)
{
    return g_str_equal(candidate->structure, of->structure) &&
           !g_str_equal(candidate->sharing, of->sharing);
}

static bool is_a_channel(const cell *candidate, const cell *of)
{
    return !g_str_equal(candidate->structure, of->structure) &&
           g_str_equal(candidate->sharing, "channel");
}

static const cell *fastest_rival(const survey *cells, const cell *of,
                                 bool (*is_rival)(const cell *, const cell *))
{
    const cell *fastest = NULL;
    for (guint i = 0; i < cells->shared->len; i++) {
        const cell *each = cells->shared->pdata[i];
        if (cell_has(each, METRIC_TIME) && same_load(each, of) && is_rival(each, of) &&
            (!fastest || time_ratio(each, fastest) < 1))
            fastest = each;
    }
    return fastest;
}

void judge_one_lock(claim *self, const survey *cells)
{
    tally hurt = NO_CASES;
    const cell *worst = NULL, *worst_rival = NULL;
    for (guint i = 0; i < cells->shared->len; i++) {
        const cell *locked = cells->shared->pdata[i];
        if (!is_timed_in(locked, "mutex") || locked->threads < 2)
            continue;
        const cell *rival = fastest_rival(cells, locked, is_other_mode);
        double gain = time_ratio(locked, rival);
        if (isnan(gain))
            continue;
        count_case(&hurt, gain >= BADLY_FACTOR && !times_tie(locked, rival), gain);
        if (gain == hurt.most)
            worst = locked, worst_rival = rival;
    }
    self->verdict = verdict_of(hurt.held, hurt.cases);
    self->attempted = worst != NULL;
    if (!worst) {
        g_string_assign(self->finding, "It needs mutex and another mode on two or more threads.");
        return;
    }
    g_string_printf(self->finding,
                    "The lock hurts badly in %u of %u case%s. The best other mode has %s its "
                    "throughput; the most is %s on %s with %u threads.",
                    hurt.held, hurt.cases, plural(hurt.cases),
                    format_range(hurt, format_ratio).text, worst_rival->sharing, worst->workload,
                    worst->threads);
}

void judge_channel(claim *self, const survey *cells)
{
    tally slow = NO_CASES;
    for (guint i = 0; i < cells->shared->len; i++) {
        const cell *each = cells->shared->pdata[i];
        if (is_timed_in(each, "channel") && g_str_equal(each->workload, "set"))
            count_case(&slow, cell_rate(each) < BOTTLENECK_THOUSANDS * 1e3, cell_rate(each));
    }
    self->verdict = verdict_of(slow.held, slow.cases);
    self->attempted = slow.cases > 0;
    if (self->attempted)
        g_string_printf(self->finding, "The channel carries %s updates a second, over %u case%s.",
                        format_range(slow, format_count).text, slow.cases, plural(slow.cases));
    else
        g_string_assign(self->finding, "It needs the workload set through a channel.");
}

static tally lock_free_against_channel(const survey *cells, const char *workload)
{
    tally ahead = NO_CASES;
    for (guint i = 0; i < cells->shared->len; i++) {
        const cell *each = cells->shared->pdata[i];
        if (!g_str_equal(each->structure, "lockfree-skiplist") ||
            !g_str_equal(each->workload, workload) || cell_pace(each) > 0)
            continue;
        const cell *channel = fastest_rival(cells, each, is_a_channel);
        double gain = time_ratio(channel, each);
        if (channel && (!isnan(gain) || each->status == CELL_OVER_BUDGET))
            count_case(&ahead, gain > 1 && !times_tie(channel, each), gain);
    }
    return ahead;
}

static void describe_lock_free(GString *finding, const char *calls, tally ahead)
{
    g_string_append_printf(finding, "%sOn %s ", finding->len ? " " : "", calls);
    if (ahead.cases == 0)
        g_string_append(finding, "it needs lockfree-skiplist and a channel side by side.");
    else if (isnan(ahead.most))
        g_string_append(finding, "it runs over its time budget.");
    else
        g_string_append_printf(
            finding, "it is ahead in %u of %u case%s, with %s the channel's throughput.",
            ahead.held, ahead.cases, plural(ahead.cases), format_range(ahead, format_ratio).text);
}

void judge_lock_free(claim *self, const survey *cells)
{
    tally writes = lock_free_against_channel(cells, "set");
    tally ranks = lock_free_against_channel(cells, "rank");
    self->attempted = writes.cases || ranks.cases;
    if (writes.cases && ranks.cases)
        self->verdict = verdict_of(writes.held + ranks.held, writes.cases + ranks.cases);
    describe_lock_free(self->finding, "writes", writes);
    describe_lock_free(self->finding, "rank reads", ranks);
}
