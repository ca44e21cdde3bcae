/* Verdicts on orders of growth. */
#include "harness/analysis/judges.h"
#include "harness/analysis/wording.h"

/* The fastest growth among the deciding sweeps over that variable. */
static growth steepest(const claim *self, char variable)
{
    growth worst = {ORDER_CONSTANT, ORDER_CONSTANT};
    for (guint i = 0; i < self->sweeps->len; i++) {
        const sweep *each = self->sweeps->pdata[i];
        if (!each->probe->beside && each->variable == variable)
            worst =
                (growth){MAX(worst.least, each->fitted.least), MAX(worst.most, each->fitted.most)};
    }
    return worst;
}

/* Groups the deciding sweeps by what they showed: "O(1) for a and b; not run for c." */
static void describe_sweeps(claim *self)
{
    g_autoptr(GPtrArray) outcomes = words_new();
    for (guint i = 0; i < self->sweeps->len; i++) {
        const sweep *each = self->sweeps->pdata[i];
        if (each->probe->beside)
            continue;
        words_add(outcomes, "%s", sweep_outcome(each).text);
        self->attempted |= each->cells >= FIT_FEWEST_SIZES;
    }
    g_autoptr(GPtrArray) groups = words_new();
    for (guint i = 0; i < outcomes->len; i++) {
        const char *outcome = outcomes->pdata[i];
        g_autoptr(GPtrArray) titles = words_new();
        for (guint k = 0; k < self->sweeps->len; k++) {
            const sweep *each = self->sweeps->pdata[k];
            if (!each->probe->beside && g_str_equal(sweep_outcome(each).text, outcome))
                words_add(titles, "%s", each->title);
        }
        g_autofree char *list = words_list(titles);
        words_add(groups, "%s for %s", outcome, list);
    }
    g_autofree char *text = words_join(groups, "; ");
    g_string_printf(self->finding, "%c%s.", g_ascii_toupper(*text), text + 1);
}

static verdict against_order(growth fitted, growth_order claimed)
{
    if (fitted.least > claimed)
        return REFUTED;
    if (fitted.most < claimed)
        return DEPENDS;
    return growth_is(fitted, claimed) ? CONFIRMED : INCONCLUSIVE;
}

void judge_order(claim *self, const survey *cells)
{
    (void)cells;
    describe_sweeps(self);
    self->verdict = against_order(steepest(self, 'N'), self->terms->claimed);
    if (self->verdict == DEPENDS)
        g_string_append(self->finding, " The claim holds only as an upper bound.");
}

void judge_top_of_sorted_set(claim *self, const survey *cells)
{
    (void)cells;
    describe_sweeps(self);
    growth in_n = steepest(self, 'N');
    self->verdict = against_order(steepest(self, 'K'), self->terms->claimed);
    if (in_n.least > ORDER_LOG)
        self->verdict = REFUTED;
    else if (self->verdict != REFUTED && in_n.most > ORDER_LOG)
        self->verdict = INCONCLUSIVE;
    else if (self->verdict == CONFIRMED && in_n.most == ORDER_LOG)
        self->verdict = DEPENDS;
}

void judge_top_of_heap(claim *self, const survey *cells)
{
    (void)cells;
    describe_sweeps(self);
    growth in_k = steepest(self, 'K');
    self->verdict = against_order(steepest(self, 'N'), self->terms->claimed);
    if (self->verdict != CONFIRMED || growth_is(in_k, ORDER_CONSTANT))
        return;
    self->verdict = in_k.least > ORDER_CONSTANT ? DEPENDS : INCONCLUSIVE;
    if (self->verdict == DEPENDS)
        g_string_append(self->finding, " The cost is constant in the number of players, but not in "
                                       "the number of entries read.");
}

/* Adds how the first two sweeps' counts compare on the largest board, if they share it. */
static void compare_largest(claim *self)
{
    const sweep *a = self->sweeps->pdata[0], *b = self->sweeps->pdata[1];
    if (sweep_lack(a) || sweep_lack(b))
        return;
    guint last_a = a->sizes->len - 1, last_b = b->sizes->len - 1;
    double size = g_array_index(a->sizes, double, last_a);
    if (size == g_array_index(b->sizes, double, last_b))
        g_string_append_printf(self->finding, " At %s players %s takes %s instructions and %s %s.",
                               format_count(size).text, a->title,
                               format_count(g_array_index(a->costs, double, last_a)).text, b->title,
                               format_count(g_array_index(b->costs, double, last_b)).text);
}

void judge_same_order(claim *self, const survey *cells)
{
    (void)cells;
    describe_sweeps(self);
    compare_largest(self);
    const sweep *a = self->sweeps->pdata[0], *b = self->sweeps->pdata[1];
    if (a->fitted.least > b->fitted.most || b->fitted.least > a->fitted.most)
        self->verdict = REFUTED;
    else if (growth_is(a->fitted, b->fitted.least) && growth_is(b->fitted, a->fitted.least))
        self->verdict = CONFIRMED;
}

void judge_needs_a_scan(claim *self, const survey *cells)
{
    (void)cells;
    describe_sweeps(self);
    compare_largest(self);
    growth worst = steepest(self, 'N');
    if (worst.most < ORDER_LINEAR)
        self->verdict = REFUTED;
    else if (worst.least >= ORDER_LINEAR)
        self->verdict = CONFIRMED;
}
