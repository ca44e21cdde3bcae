/* Which structure wins, at which sizes, and where the default loses. */
#include "harness/analysis/noise.h"
#include "harness/report/page.h"

static bool has_rivals(const contest *self)
{
    unsigned usable = 0;
    for (guint i = 0; i < self->cells->len; i++)
        usable += contest_admits(self, self->cells->pdata[i], ROLES_USABLE);
    return usable > 1 && contest_best(self, METRIC_TIME, ROLES_USABLE);
}

static char *winners_text(const contest *self, structure_role roles)
{
    g_autoptr(GPtrArray) winners = contest_winners(self, roles);
    g_autofree char *names = structure_list(winners);
    return g_strconcat(names, winners->len > 1 ? " (tie)" : "", NULL);
}

static bool wins(const contest *self, const char *structure)
{
    const cell *entered = contest_cell(self, structure);
    return cell_has(entered, METRIC_TIME) && contest_admits(self, entered, ROLES_USABLE) &&
           times_tie(entered, contest_best(self, METRIC_TIME, ROLES_USABLE));
}

static unsigned count_wins(const GPtrArray *contests, const char *structure)
{
    unsigned count = 0;
    for (guint i = 0; i < contests->len; i++)
        count += wins(contests->pdata[i], structure);
    return count;
}

/* What a structure that wins somewhere costs on the workload that is most like a game. */
static void append_price(GString *text, const page *self, const char *rival, const char *leader)
{
    const contest *typical = task_headline(page_typical_task(self, METRIC_TIME), METRIC_TIME);
    const cell *theirs = contest_cell(typical, rival), *ours = contest_cell(typical, leader);
    if (theirs && theirs->status != CELL_OK)
        g_string_append_printf(text, " On %s it is %s.", typical->title,
                               cell_status_names[theirs->status]);
    else if (time_ratio(theirs, ours) > 1 && !times_tie(theirs, ours))
        g_string_append_printf(text, " On %s it takes %s as long as %s.", typical->title,
                               format_ratio(time_ratio(theirs, ours)).text, leader);
}

static void write_exception(page *self, const GPtrArray *contests, const char *rival,
                            const char *leader)
{
    g_autoptr(GPtrArray) won = words_new();
    double most = NAN;
    for (guint i = 0; i < contests->len; i++) {
        const contest *each = contests->pdata[i];
        const cell *best = contest_best(each, METRIC_TIME, ROLES_USABLE);
        if (wins(each, leader) || !g_str_equal(best->structure, rival))
            continue;
        if (cell_detail(best, "top_only") > 0)
            words_add(won, "%s (keeping only the top %.0f)", each->task->title,
                      cell_detail(best, "top_only"));
        else
            words_add(won, "%s", each->task->title);
        most = fmax(most, time_ratio(contest_cell(each, leader), best));
    }
    if (won->len == 0)
        return;
    g_autofree char *list = words_list(won);
    g_autoptr(GString) text = g_string_new(list);
    if (!isnan(most))
        g_string_append_printf(text, ", %s%s as fast as %s", won->len > 1 ? "up to " : "",
                               format_ratio(most).text, leader);
    append_price(g_string_append_c(text, '.'), self, rival, leader);
    document_item(self->out, rival, "wins %s", text->str);
}

/* The structures that win the most contests. Free the array. */
static GPtrArray *find_leaders(const page *self, const GPtrArray *contests)
{
    GPtrArray *leaders = words_new();
    unsigned most = 0;
    for (guint i = 0; i < self->cells->structures->len; i++) {
        const char *structure = self->cells->structures->pdata[i];
        unsigned count = count_wins(contests, structure);
        if (count > most)
            g_ptr_array_set_size(leaders, 0);
        most = MAX(most, count);
        if (count == most)
            words_add(leaders, "%s", structure);
    }
    return leaders;
}

static void write_leaders(page *self, const GPtrArray *contests, const GPtrArray *leaders)
{
    g_autofree char *names = words_join(leaders, " or ");
    g_autofree char *lead = g_strdup_printf("Use %s.", names);
    const char *subject = leaders->len > 1 ? "Each" : "It";
    const char *field = "among the library's structures and plug-ins";
    if (contests->len == 1)
        document_item(self->out, lead, "%s is the fastest, or tied for it, on %s, %s.", subject,
                      ((const contest *)contests->pdata[0])->title, field);
    else
        document_item(self->out, lead,
                      "%s is the fastest, or tied for it, on %u of the %u workloads and scenarios "
                      "in the grid below, %s.",
                      subject, count_wins(contests, leaders->pdata[0]), contests->len, field);
    for (guint i = 0; leaders->len == 1 && i < self->cells->structures->len; i++)
        write_exception(self, contests, self->cells->structures->pdata[i], leaders->pdata[0]);
}

static void add_choice(table *rows, const contest *shown)
{
    if (!shown || !has_rivals(shown))
        return;
    const cell *best = contest_best(shown, METRIC_TIME, ROLES_USABLE), *next = NULL;
    for (guint i = 0; i < shown->cells->len; i++) {
        const cell *each = shown->cells->pdata[i];
        if (cell_has(each, METRIC_TIME) && contest_admits(shown, each, ROLES_USABLE) &&
            !times_tie(each, best) && (!next || time_ratio(each, next) < 1))
            next = each;
    }
    g_autofree char *winners = winners_text(shown, ROLES_USABLE);
    table_add(rows, "%s", shown->task->title);
    table_add(rows, "%s", format_players(shown->players).text);
    table_add(rows, "%s", winners);
    table_stress(rows);
    table_add(rows, "%s", format_cell(best, METRIC_TIME).text);
    if (!next || isnan(time_ratio(next, best)))
        table_add(rows, "%s", "");
    else
        table_add(rows, "%s, %s as long", next->structure,
                  format_ratio(time_ratio(next, best)).text);
}

void section_choice(page *self)
{
    g_autoptr(GPtrArray) contests = page_headlines(self, METRIC_TIME);
    for (guint i = contests->len; i-- > 0;)
        if (!has_rivals(contests->pdata[i]))
            g_ptr_array_remove_index(contests, i);
    document_heading(self->out, 2, "Which structure to use");
    if (self->cells->broken->len) {
        g_autofree char *broken = words_list(self->cells->broken);
        document_paragraph(self->out, "Left out for a wrong answer or a crash: %s.", broken);
    }
    if (contests->len == 0) {
        document_paragraph(self->out, "This run timed no two of the library's structures or "
                                      "plug-ins side by side, so it recommends none.");
        return;
    }
    g_autoptr(GPtrArray) leaders = find_leaders(self, contests);
    write_leaders(self, contests, leaders);

    g_autoptr(table) rows = table_new("Workload", ">Players", "Use", ">Time", "Next best", NULL);
    const task *typical = page_typical_task(self, METRIC_TIME);
    for (guint i = 0; i < typical->contests->len; i++)
        add_choice(rows, typical->contests->pdata[i]);
    for (guint i = 0; i < contests->len; i++) {
        const contest *each = contests->pdata[i];
        if (each->task->is_scenario && each->task != typical)
            add_choice(rows, each);
    }
    document_table(self->out, rows);
    const char *mixed = "The mixed workload is 50% score updates, 35% ranks, 10% pages around a "
                        "player and 5% the top 100; rankbench list describes the others. ";
    document_paragraph(self->out,
                       "Times are for one operation on one thread. %sTo measure your own game on "
                       "your own machine, run rankbench choose.",
                       g_str_equal(typical->workload, "mixed") ? mixed : "");
}

/* "10 to 100: heap; 1k to 1M: btree". Returns how many sizes were timed. */
static unsigned list_reigns(const task *self, GPtrArray *reigns)
{
    g_autofree char *reigning = NULL;
    size_t since = 0;
    unsigned sizes = 0;
    for (guint i = 0; i < self->contests->len; i++) {
        const contest *each = self->contests->pdata[i];
        if (!has_rivals(each))
            continue;
        sizes++;
        char *winners = winners_text(each, ROLES_USABLE);
        if (g_strcmp0(winners, reigning) == 0)
            g_ptr_array_set_size(reigns, (int)reigns->len - 1);
        else
            since = each->players;
        g_free(reigning);
        reigning = winners;
        words_add(reigns, "%s: %s", format_sizes(since, each->players).text, reigning);
    }
    return sizes;
}

static void add_losses(table *rows, const task *self)
{
    g_autoptr(GPtrArray) sizes = words_new();
    g_autoptr(GPtrArray) victors = words_new();
    const cell *worst = NULL;
    double worst_ratio = 0;
    for (guint i = 0; i < self->contests->len; i++) {
        const contest *each = self->contests->pdata[i];
        const cell *ours = contest_cell(each, DEFAULT_STRUCTURE);
        const cell *best = contest_best(each, METRIC_TIME, ROLES_COMPETING);
        if (isnan(time_ratio(ours, best)) || times_tie(ours, best))
            continue;
        words_add(sizes, "%s", format_players(each->players).text);
        words_add(victors, "%s", best->structure);
        if (time_ratio(ours, best) > worst_ratio) {
            worst = best;
            worst_ratio = time_ratio(ours, best);
        }
    }
    if (!worst)
        return;
    g_autofree char *where = words_join(sizes, ", ");
    g_autofree char *who = words_join(victors, ", ");
    table_add(rows, "%s", self->title);
    table_add(rows, "%s", where);
    table_add(rows, "%s", who);
    table_add(rows, "%s as long as %s at %s", format_ratio(worst_ratio).text, worst->structure,
              format_players(worst->players).text);
}

void section_crossovers(page *self)
{
    g_autoptr(table) winners = table_new("Workload", "Players and the fastest structure", NULL);
    for (guint i = 0; i < self->main_tasks->len; i++) {
        const task *each = self->main_tasks->pdata[i];
        g_autoptr(GPtrArray) reigns = words_new();
        if (list_reigns(each, reigns) < 2)
            continue;
        g_autofree char *text = words_join(reigns, "; ");
        table_add(winners, "%s", each->title);
        table_add(winners, "%s", text);
    }
    if (table_rows(winners) > 0) {
        document_heading(self->out, 2, "Where the winner changes");
        document_paragraph(self->out, "Among the library's structures and plug-ins. A change lies "
                                      "somewhere between two sizes that were measured.");
        document_table(self->out, winners);
    }

    g_autoptr(table) losses = table_new("Workload", "Players", "Beaten by", "At worst", NULL);
    for (guint i = 0; i < self->cells->tasks->len; i++)
        add_losses(losses, self->cells->tasks->pdata[i]);
    if (table_rows(losses) > 0) {
        document_heading(self->out, table_rows(winners) > 0 ? 3 : 2, "Where %s loses",
                         DEFAULT_STRUCTURE);
        document_paragraph(self->out,
                           "Every workload on which any contestant, peers included, beat "
                           "the library's default by more than the noise.");
        document_table(self->out, losses);
    }
}
