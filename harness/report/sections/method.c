/* How the figures were made, where, and what they do not show. */
#include "harness/analysis/noise.h"
#include "harness/report/page.h"

void write_warnings(page *self)
{
    const results *run = self->cells->run;
    unsigned broken = self->cells->broken_cells;
    g_autofree char *names = words_list(self->cells->broken);
    if (broken > 0)
        document_paragraph(self->out, "Warning: %s gave a wrong answer or crashed, in %u cell%s.",
                           names, broken, plural(broken));
    if (run->cells->len == 0)
        document_paragraph(self->out, "This run has no cells.");
    else if (!run->complete)
        document_paragraph(self->out, "Warning: this run was interrupted. It has only the cells "
                                      "that had finished.");
}

void write_notes(page *self)
{
    g_autoptr(GPtrArray) notes = words_new();
    const GPtrArray *all = self->cells->run->cells;
    for (guint i = 0; i < all->len; i++) {
        const cell *each = all->pdata[i];
        const char *note = json_string_value(json_object_get(each->details, "note"));
        if (note)
            words_add(notes, "%s: %s", each->structure, note);
        if (cell_detail(each, "top_only") > 0)
            words_add(notes, "On %s, %s keeps only the top %.0f players.", each->workload,
                      each->structure, cell_detail(each, "top_only"));
    }
    for (guint i = 0; i < notes->len; i++)
        document_item(self->out, NULL, "%s", (const char *)notes->pdata[i]);
}

static void add_fact(table *rows, const char *name, const json_t *value)
{
    g_autofree char *text = json_value_text(value);
    if (!text)
        return;
    table_add(rows, "%s", name);
    table_add(rows, "%s", text);
}

static void write_machine(page *self)
{
    static const char *const facts[][2] = {
        {"Processor", "cpu"},     {"Cores", "cores"},         {"System", "os"},
        {"Compiler", "compiler"}, {"Flags", "flags"},         {"Code path", "code_path"},
        {"Commit", "commit"},     {"Allocator", "allocator"},
    };
    const results *run = self->cells->run;
    g_autoptr(table) rows = table_new("Setting", "This run", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        add_fact(rows, facts[i][0], json_object_get(run->machine, facts[i][1]));
    add_fact(rows, "Date", json_object_get(run->details, "date"));
    add_fact(rows, "Seed", json_object_get(run->details, "seed"));
    table_add(rows, "Ties, unless stated");
    table_add(rows, "%s", self->cells->ties);
    table_add(rows, "Cells");
    table_add(rows, "%u", run->cells->len);
    document_table(self->out, rows);
}

static void write_overhead(page *self)
{
    const contest *typical = task_headline(page_typical_task(self, METRIC_TIME), METRIC_TIME);
    const cell *idle = contest_cell(typical, "noop");
    if (cell_has(idle, METRIC_TIME))
        document_item(self->out, "Overhead.",
                      "The harness's own cost, which no time has had subtracted, is %s an "
                      "operation on %s.",
                      format_cell(idle, METRIC_TIME).text, typical->title);
}

static void write_gaps(page *self)
{
    static const struct {
        char letter;
        const char *ids;
    } groups[] = {{'T', "T1 to T9"}, {'A', "A1 to A4"}, {'C', "C1 to C3"}};
    g_autoptr(GPtrArray) untested = words_new();
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (!any_claim_attempted(self, groups[i].letter))
            words_add(untested, "%s", groups[i].ids);
    g_autofree char *ids = words_list(untested);
    if (untested->len > 0)
        document_item(self->out, "Not in this run.",
                      "It lacks the cells to test the claims %s, which are inconclusive.", ids);
}

void section_method(page *self)
{
    document *out = self->out;
    document_heading(out, 2, "Method, machine and limits");
    write_machine(self);
    document_item(
        out, "Fairness.",
        "Every structure replays the same trace, made before the clock starts. A cell has "
        "figures only if its answers match those of a simple model.");
    document_item(
        out, "Times.",
        "Each is the median of its repetitions. Two tie when they are within %d%% of each "
        "other, or when the middle halves of their repetitions overlap.",
        NOISE_FLOOR_PERCENT);
    write_overhead(self);
    if (any_claim_attempted(self, 'T') || any_claim_attempted(self, 'A'))
        document_item(
            out, "Orders.",
            "Instruction counts, which need valgrind and --count-instructions, are fitted "
            "to a + b f(N) on relative error. An order needs %d sizes that span %dx and "
            "an error of at most %d%%.",
            FIT_FEWEST_SIZES, FIT_LEAST_SPAN, FIT_WORST_ERROR_PERCENT);
    document_item(
        out, "Limits.",
        "These are one machine's figures, with each structure alone in its process. Ratios "
        "carry over to other machines better than times do. Nothing is extrapolated: a "
        "cell over its time budget has no figure.");
    write_gaps(self);
    write_notes(self);
}
