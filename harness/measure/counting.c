/* Starts a copy of rankbench under callgrind for each contestant, and checks what it reports. */
#include "harness/measure/counting.h"

#include "harness/measure/child.h"
#include "harness/measure/count_job.h"
#include "harness/measure/lane.h"
#include "harness/measure/memory.h"
#include "harness/measure/progress.h"
#include "workloads/failure.h"

#include <glib/gstdio.h>

/* How many entries all the O(N) operations of one cell may pass between them, about. */
enum { LINEAR_WORK = 2000 * 1000, LEAST_LINEAR_OPERATIONS = 8 };

static const double patience_seconds = 1800; /* the copy notices hangs itself */
static const double bytes_a_copy = 300e6;

/* Each fill's boards as the referee has them. */
typedef struct {
    const GArray *rows;
    referee *judge;
} counted_fill;

typedef struct {
    const contestant *who;
    const char *folder;
    char *job_path;
    child *link;
} counter;

static const session_row *row_at(const counted_fill *fill, guint index)
{
    return &g_array_index(fill->rows, session_row, index);
}

/* A trace that starts empty means something only whole, which O(N) operations soon rule out. */
static bool row_lists(const session_row *row, const contestant *who)
{
    const trace *workload = row->workload;
    bool is_endless = !workload->fill->len && who->linear_ops & trace_kinds(workload) &&
                      (double)workload->ops->len * (double)workload->players > 100.0 * LINEAR_WORK;
    return !is_endless && g_ptr_array_find((GPtrArray *)row->contestants, who, NULL);
}

static bool row_is_run(const session_row *row, const contestant *who)
{
    g_autoptr(cell) trial = row_cell_new(row, who);
    return row_lists(row, who) &&
           check_support(trial, who, row->workload->rules, trace_kinds(row->workload));
}

/* Fixed by the sizes alone. */
static step counted_step(const trace *workload, const contestant *who)
{
    size_t length = workload->ops->len;
    if (!workload->fill->len)
        return (step){workload, .end = length};
    size_t warm_up = COUNTED_WARM_UP;
    size_t counted = COUNTED_OPERATIONS;
    if (who->linear_ops & trace_kinds(workload)) {
        size_t period = workload->batch > 1 ? 1 : MAX(workload->period, 1);
        counted = CLAMP(LINEAR_WORK / MAX(workload->players, 1), LEAST_LINEAR_OPERATIONS, counted);
        counted = (counted + period - 1) / period * period;
        warm_up = period;
    }
    warm_up = MIN(warm_up, length / 2);
    return (step){workload, warm_up, MIN(warm_up + counted, length), false};
}

static void append_job(GByteArray *file, count_job job, const GArray *ops, const GArray *undo)
{
    job.undoings = undo && job.window ? job.operations : 0;
    g_byte_array_append(file, (const guint8 *)&job, sizeof job);
    g_byte_array_append(file, (guint8 *)ops->data, (guint)(job.operations * sizeof(trace_op)));
    if (job.undoings)
        g_byte_array_append(file, (guint8 *)undo->data, (guint)(job.undoings * sizeof(trace_op)));
}

static count_job job_of(const trace *workload)
{
    return (count_job){.rules = workload->rules,
                       .boards = workload->boards,
                       .players = workload->players,
                       .batch = workload->batch,
                       .window = workload->window};
}

static void append_fill(GByteArray *file, counted_fill *fill, const contestant *who)
{
    bool opened = false;
    for (guint i = 0; i < fill->rows->len; i++) {
        const trace *workload = row_at(fill, i)->workload;
        if (!row_is_run(row_at(fill, i), who))
            continue;
        count_job job = job_of(workload);
        if (!opened) {
            bool ranked = who->linear_ops & 1U << OP_SET;
            g_autoptr(GArray) ops =
                ranked ? referee_standings(fill->judge) : g_array_ref(workload->fill);
            count_job opening = job;
            opening.opens_fill = opened = true;
            opening.operations = ops->len;
            append_job(file, opening, ops, NULL);
        }
        step counted = counted_step(workload, who);
        job.warm_up = counted.begin;
        job.operations = counted.end;
        append_job(file, job, workload->ops, workload->undo);
    }
}

static void run_callgrind(child *link, void *context)
{
    const counter *self = context;
    g_autofree char *valgrind = g_find_program_in_path("valgrind");
    g_autofree char *rankbench = g_file_read_link("/proc/self/exe", NULL);
    /* Callgrind expands % in the name, so the folder comes from the environment. */
    g_setenv("RANKBENCH_DUMPS", self->folder, TRUE);
    /* No decay by the clock, and no collection timed by earlier allocations. */
    g_setenv("MALLOC_CONF",
             "dirty_decay_ms:-1,muzzy_decay_ms:-1,narenas:1,"
             "tcache_gc_incr_bytes:1099511627776",
             TRUE);
    g_setenv("LD_BIND_NOW", "1", TRUE);
    const char *argv[] = {valgrind,
                          "--tool=callgrind",
                          "--command-line-only=yes",
                          "--quiet",
                          "--vgdb=no",
                          "--read-inline-info=no",
                          "--instr-atstart=no",
                          "--collect-atstart=no",
                          "--cache-sim=yes",
                          "--I1=32768,8,64",
                          "--D1=32768,8,64",
                          "--LL=8388608,16,64",
                          "--separate-recs=1",
                          "--compress-strings=no",
                          "--compress-pos=no",
                          "--log-file=/dev/null",
                          "--callgrind-out-file=%q{RANKBENCH_DUMPS}/%p",
                          rankbench,
                          "run",
                          "--count-job",
                          self->job_path,
                          "--structure",
                          self->who->name,
                          self->who->plugin_path ? "--plugin" : NULL,
                          self->who->plugin_path,
                          NULL};
    child_exec(link, argv);
}

static bool start_counter(counter *self, const GArray *fills, GError **error)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    for (guint i = 0; i < fills->len; i++)
        append_fill(file, &g_array_index(fills, counted_fill, i), self->who);
    if (!file->len)
        return true;
    if (!g_file_set_contents_full(self->job_path, (const char *)file->data, file->len,
                                  G_FILE_SET_CONTENTS_NONE, 0600, error))
        return false;
    self->link = child_start(run_callgrind, self);
    return true;
}

static bool answers_are_right(const count_record *record, step counted, const contestant *who,
                              referee *filled)
{
    bool writes = kinds_write(trace_kinds(counted.workload));
    g_autoptr(referee) judge = writes ? referee_copy(filled) : referee_ref(filled);
    tally warm_up = step_expect(&(step){counted.workload, 0, counted.begin, true}, judge);
    tally during = step_expect(&counted, judge);
    g_autoptr(GArray) reads = audit_new(counted.workload, writes ? counted.end : 0, who, 0);
    tally audit = audit_expect(reads, judge);
    return tally_matches(&record->warm_up, &warm_up, who) &&
           tally_matches(&record->counted, &during, who) &&
           tally_matches(&record->audit, &audit, who);
}

static json_t *functions_of(GHashTable *functions, double operations)
{
    json_t *listed = json_object();
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(functions), (GCompareFunc)g_strcmp0);
    for (const GList *name = names; name; name = name->next) {
        double instructions = *(double *)g_hash_table_lookup(functions, name->data);
        if (instructions > 0)
            json_object_set_new(listed, name->data, json_real(instructions / operations));
    }
    return listed;
}

static bool record_profile(cell *into, const counter *self, const count_record *record,
                           step counted, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%d.1", self->folder, record->pid);
    callgrind_profile profile;
    double operations = step_operations(&counted);
    bool is_read = callgrind_read(path, &profile, error);
    if (is_read) {
        into->metrics[METRIC_INSTRUCTIONS] = profile.instructions / operations;
        into->metrics[METRIC_L1_MISSES] = profile.l1_misses / operations;
        into->metrics[METRIC_LL_MISSES] = profile.ll_misses / operations;
        g_autofree char *digest = trace_digest(counted.workload, counted.end);
        json_object_set_new(into->details, "trace", json_string(digest));
        json_object_set_new(into->details, "functions",
                            functions_of(profile.functions, operations));
        if (counted.workload->fill->len) /* the boards were weighed after the fill */
            record_bytes(into, counted.workload, record->bytes);
    }
    g_hash_table_unref(profile.functions);
    return is_read;
}

/* Returns false when callgrind itself has failed, which says nothing about the contestant. */
static bool collect_cell(const counter *self, const session_row *row, referee *filled,
                         results *into, GError **error)
{
    g_autoptr(cell) made = row_cell_new(row, self->who);
    if (check_support(made, self->who, row->workload->rules, trace_kinds(row->workload))) {
        count_record record;
        if (!child_receive(self->link, &record, sizeof record, patience_seconds))
            return fail_with(error, "valgrind, running %s: %s", self->who->name,
                             child_failure(self->link));
        step counted = counted_step(row->workload, self->who);
        if (*record.failure)
            cell_fail(made, CELL_CRASHED, "%s", record.failure);
        else if (record.gave_up)
            cell_fail(made, CELL_OVER_BUDGET, "filling the board under callgrind takes too long");
        else if (check_statuses(made, record.statuses) &&
                 !answers_are_right(&record, counted, self->who, filled))
            mark_wrong(made);
        if (made->status == CELL_OK && !record_profile(made, self, &record, counted, error))
            return false;
    }
    results_merge(into, g_steal_pointer(&made));
    return true;
}

static bool collect(const counter *self, const GArray *fills, results *into, GError **error)
{
    for (guint i = 0; i < fills->len; i++) {
        const counted_fill *fill = &g_array_index(fills, counted_fill, i);
        for (guint j = 0; j < fill->rows->len; j++)
            if (row_lists(row_at(fill, j), self->who) &&
                !collect_cell(self, row_at(fill, j), fill->judge, into, error))
                return false;
    }
    return true;
}

static void remove_folder(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

/* Nothing here is timed, so as many run at once as fit in memory. */
static bool run_counters(const GPtrArray *contestants, const GArray *fills, const char *folder,
                         double seconds, results *into, GError **error)
{
    size_t largest = 0;
    for (guint i = 0; i < fills->len; i++)
        largest =
            MAX(largest, row_at(&g_array_index(fills, counted_fill, i), 0)->workload->fill->len);
    double fit = memory_available() / (bytes_a_copy + memory_needed(largest, 1));
    guint count = contestants->len, at_once = (guint)CLAMP(fit, 1, count);

    g_autofree counter *counters = g_new0(counter, count);
    for (guint i = 0; i < count; i++)
        counters[i] = (counter){contestants->pdata[i], folder,
                                .job_path = g_strdup_printf("%s/job%u", folder, i)};
    bool fine = true;
    for (guint next = 0, started = 0; next < count; next++) {
        for (; started < MIN(next + at_once, count); started++)
            fine = fine && !interrupted() && start_counter(&counters[started], fills, error);
        counter *each = &counters[next];
        if (fine && !interrupted()) {
            progress_step(seconds / count, "counting the instructions of %s", each->who->name);
            fine = collect(each, fills, into, error);
        }
        g_clear_pointer(&each->link, child_free);
        g_free(each->job_path);
    }
    return fine;
}

static void clear_fill(void *fill)
{
    referee_unref(((counted_fill *)fill)->judge);
}

bool count_instructions(const GPtrArray *fills, double seconds, results *into)
{
    catch_interrupts();
    g_autoptr(GPtrArray) contestants = g_ptr_array_new();
    g_autoptr(GArray) judged = g_array_new(FALSE, FALSE, sizeof(counted_fill));
    g_array_set_clear_func(judged, clear_fill);
    for (guint i = 0; i < fills->len; i++) {
        counted_fill fill = {.rows = fills->pdata[i]};
        const trace *workload = row_at(&fill, 0)->workload;
        fill.judge = referee_after_fill(workload, workload->rules);
        g_array_append_val(judged, fill);
        add_contestants_of(contestants, row_at(&fill, 0), fill.rows->len);
    }

    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("rankbench-counts-XXXXXX", &error);
    if (folder) {
        run_counters(contestants, judged, folder, seconds, into, &error);
        remove_folder(folder);
    }
    if (error && !interrupted())
        progress_note("Instruction counts are missing: %s", error->message);
    return !error && !interrupted();
}
