/* The default structure against outside implementations, and against the project's targets. */
#include "harness/analysis/noise.h"
#include "harness/analysis/targets.h"
#include "harness/report/page.h"

static void add_peer(table *rows, const cell *peer, const cell *ours)
{
    double ratio = time_ratio(peer, ours);
    if (isnan(ratio))
        table_add(rows, "%s", format_cell(peer, METRIC_TIME).text);
    else
        table_add(rows, "%s (%s)", format_cell(peer, METRIC_TIME).text,
                  times_tie(peer, ours) ? "tie" : format_ratio(ratio).text);
}

static void describe_peer(page *self, const GPtrArray *contests, const char *peer)
{
    unsigned faster = 0, tied = 0, slower = 0;
    for (guint i = 0; i < contests->len; i++) {
        const cell *theirs = contest_cell(contests->pdata[i], peer);
        const cell *ours = contest_cell(contests->pdata[i], DEFAULT_STRUCTURE);
        double ratio = time_ratio(theirs, ours);
        if (isnan(ratio))
            continue;
        if (times_tie(theirs, ours))
            tied++;
        else if (ratio > 1)
            faster++;
        else
            slower++;
    }
    g_autofree char *lead = g_strdup_printf("Against %s,", peer);
    if (faster + tied + slower > 0)
        document_item(self->out, lead, "%s wins %u row%s, ties %u and loses %u.", DEFAULT_STRUCTURE,
                      faster, plural(faster), tied, slower);
}

static void write_peer_times(page *self, const GPtrArray *contests, const GPtrArray *peers)
{
    g_autoptr(table) rows = table_new("Workload", ">" DEFAULT_STRUCTURE, NULL);
    for (guint k = 0; k < peers->len; k++)
        table_add_column(rows, peers->pdata[k]);
    for (guint i = 0; i < contests->len; i++) {
        const contest *each = contests->pdata[i];
        const cell *ours = contest_cell(each, DEFAULT_STRUCTURE);
        table_add(rows, "%s", each->title);
        table_add(rows, "%s", format_cell(ours, METRIC_TIME).text);
        for (guint k = 0; k < peers->len; k++)
            add_peer(rows, contest_cell(each, peers->pdata[k]), ours);
    }
    document_table(self->out, rows);
}

static void write_redis(page *self, const GPtrArray *contests)
{
    g_autoptr(table) rows =
        table_new("Workload", ">With the round trip", ">In the server", ">Memory a player",
                  ">" DEFAULT_STRUCTURE " in process", NULL);
    for (guint i = 0; i < contests->len; i++) {
        const contest *each = contests->pdata[i];
        const cell *redis = contest_cell(each, "redis");
        if (!cell_has(redis, METRIC_TIME))
            continue;
        table_add(rows, "%s", each->title);
        table_add(rows, "%s", format_cell(redis, METRIC_TIME).text);
        table_add(rows, "%s", format_cell(redis, METRIC_SERVER_TIME).text);
        table_add(rows, "%s", format_cell(redis, METRIC_BYTES).text);
        table_add(rows, "%s", format_cell(contest_cell(each, DEFAULT_STRUCTURE), METRIC_TIME).text);
    }
    if (table_rows(rows) == 0)
        return;
    document_heading(self->out, 3, "Redis");
    document_paragraph(self->out, "Redis's times include the round trip to its server, and its "
                                  "memory is what MEMORY USAGE reports. It also gives what a board "
                                  "in one process does not: persistence, and sharing between "
                                  "processes.");
    document_folded_table(self->out, "Redis at every size", rows);
}

static GPtrArray *contests_with_peers(const page *self)
{
    GPtrArray *contests = g_ptr_array_new();
    for (guint i = 0; i < self->cells->tasks->len; i++) {
        const contest *chosen =
            task_headline_among(self->cells->tasks->pdata[i], METRIC_TIME, ROLE_PEER);
        if (chosen)
            g_ptr_array_add(contests, (contest *)chosen);
    }
    return contests;
}

void section_peers(page *self)
{
    g_autoptr(GPtrArray) contests = contests_with_peers(self);
    g_autoptr(GPtrArray) peers = page_entrants(self, contests, ROLE_PEER);
    if (peers->len == 0)
        return;
    document_heading(self->out, 2, "Outside peers");
    document_paragraph(self->out, "Each peer's time for one operation, and how many times as long "
                                  "that is as the default structure's.");
    write_peer_times(self, contests, peers);
    for (guint i = 0; i < peers->len; i++)
        describe_peer(self, contests, peers->pdata[i]);
    g_autoptr(GPtrArray) all = survey_contests(self->cells);
    write_redis(self, all);
}

static void add_bound(table *rows, target_bounds bounds, double limit)
{
    if (limit > 0)
        table_add(rows, "%s %s", bounds.at_most ? "≤" : "≥", bounds.format(limit).text);
    else
        table_add(rows, "%s", "");
}

static void add_target(table *rows, const target *shown)
{
    static const char *const outcomes[] = {[TARGET_MISSED] = "missed",
                                           [TARGET_SHORT_OF_GOAL] = "floor met, goal missed",
                                           [TARGET_MET] = "met",
                                           [TARGET_GOAL_MET] = "goal met"};
    target_outcome outcome = target_outcome_of(shown);
    table_add(rows, "%s", shown->what);
    add_bound(rows, shown->bounds, shown->bounds.floor);
    add_bound(rows, shown->bounds, shown->bounds.goal);
    table_add(rows, "%s", shown->bounds.format(shown->measured).text);
    table_add(rows, "%s",
              outcome == TARGET_SHORT_OF_GOAL && shown->bounds.floor == 0 ? "goal missed"
                                                                          : outcomes[outcome]);
    if (outcome == TARGET_MISSED)
        table_stress(rows);
}

void section_targets(page *self)
{
    g_autoptr(GArray) found = targets_measure(self->cells);
    const target *targets = (const target *)found->data;
    if (found->len == 0)
        return;
    unsigned floors = 0, floors_met = 0, goals = 0, goals_met = 0;
    for (guint i = 0; i < found->len; i++) {
        floors += targets[i].bounds.floor > 0;
        floors_met +=
            targets[i].bounds.floor > 0 && target_outcome_of(&targets[i]) != TARGET_MISSED;
        goals += targets[i].bounds.goal > 0;
        goals_met += target_outcome_of(&targets[i]) == TARGET_GOAL_MET;
    }
    document_heading(self->out, 2, "The project's targets");
    document_paragraph(self->out,
                       "Floors met: %u of %u. Goals met: %u of %u. Each ratio is between two cells "
                       "of this run, and a target whose cells it lacks is not listed.",
                       floors_met, floors, goals_met, goals);
    for (guint start = 0, end = 0; start < found->len; start = end) {
        g_autoptr(table) rows =
            table_new(targets[start].group, ">Floor", ">Goal", ">Measured", "Outcome", NULL);
        for (; end < found->len && targets[end].group == targets[start].group; end++)
            add_target(rows, &targets[end]);
        document_table(self->out, rows);
    }
}
