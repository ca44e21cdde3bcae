/* The side of counting that runs under callgrind. Each fill has a process, and each cell a copy of
 * that one, so that no cell can change another's count. */
#include "harness/measure/count_job.h"

#include "harness/measure/counting.h"
#include "harness/measure/memory.h"
#include "harness/measure/worker.h"
#include "workloads/failure.h"
#include "workloads/generator.h"

#include <unistd.h>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#define HAVE_CALLGRIND 1
#else
#define HAVE_CALLGRIND 0
#define CALLGRIND_START_INSTRUMENTATION
#define CALLGRIND_STOP_INSTRUMENTATION
#define CALLGRIND_TOGGLE_COLLECT
#define CALLGRIND_DUMP_STATS
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#else
#define SANITIZED 0
#endif

static const double patience_seconds = 120;

const char *counting_unavailable(void)
{
    g_autofree char *program = g_find_program_in_path("valgrind");
    if (!program)
        return "valgrind is not installed";
    if (!HAVE_CALLGRIND)
        return "rankbench was built before valgrind was installed";
    return SANITIZED ? "valgrind cannot run a build with sanitizers" : NULL;
}

typedef struct {
    const count_job *job;
    const char *end;
    worker boards;
    count_record record;
} job_cursor;

static const count_job *after(const count_job *job)
{
    return (const count_job *)((const trace_op *)(job + 1) + job->operations + job->undoings);
}

/* The arrays stay in the mapped file: copies would shift the heap by what else is in it. */
typedef struct {
    trace whole;
    GArray ops, undo;
} mapped_trace;

static void map_trace(mapped_trace *self, const count_job *job, GArray *fill)
{
    trace_op *ops = (trace_op *)(job + 1);
    self->ops = (GArray){(char *)ops, (guint)job->operations};
    self->undo = (GArray){(char *)(ops + job->operations), (guint)job->undoings};
    self->whole = (trace){
        .rules = job->rules,
        .boards = job->boards,
        .players = job->players,
        .batch = job->batch,
        .window = job->window,
        .fill = fill ? fill : &self->ops,
        .ops = &self->ops,
        .undo = &self->undo,
    };
}

static tally count_step(worker *boards, step what)
{
    performance work = performance_begin(boards, what);
    for (size_t from = what.begin, to; from < what.end; from = to) {
        to = what.workload->window ? step_window_end(&what, from)
                                   : MIN(from + BATCH_CALLS, what.end);
        child_heartbeat();
        CALLGRIND_TOGGLE_COLLECT;
        driver_run(work.doing, from - what.begin, to - what.begin, false);
        CALLGRIND_TOGGLE_COLLECT;
        performance_undo(&work, from - what.begin, to - what.begin);
    }
    CALLGRIND_DUMP_STATS;
    return performance_end(&work);
}

static void count_cell(child *link, void *context)
{
    job_cursor *self = context;
    mapped_trace mapped;
    map_trace(&mapped, self->job, self->boards.workload->fill);
    step warm_up = {&mapped.whole, 0, self->job->warm_up, true};
    step counted = {&mapped.whole, warm_up.end, self->job->operations, false};
    count_record record = self->record;
    record.pid = getpid();
    record.warm_up =
        worker_answer(&self->boards, &(request){ASK_PERFORM, warm_up, .limit_ns = INFINITY}).sums;
    record.counted = count_step(&self->boards, counted);
    if (kinds_write(trace_kinds(&mapped.whole))) {
        CALLGRIND_STOP_INSTRUMENTATION;
        record.audit = worker_answer(&self->boards, &(request){ASK_AUDIT, .what = counted}).sums;
    }
    record.statuses = record.warm_up.statuses | record.counted.statuses | record.audit.statuses;
    child_send(link, &record, sizeof record);
}

static bool is_cell(const job_cursor *self)
{
    return (const char *)self->job < self->end && !self->job->opens_fill;
}

static count_record receive_record(child *from, double patience)
{
    count_record record = {0};
    if (!child_receive(from, &record, sizeof record, patience))
        g_strlcpy(record.failure, child_failure(from), sizeof record.failure);
    return record;
}

static void count_fill(child *link, void *context)
{
    job_cursor *self = context;
    mapped_trace mapped;
    map_trace(&mapped, self->job, NULL);
    self->boards.workload = &mapped.whole;
    self->boards.fill = mapped.whole.fill;
    self->boards.rules = mapped.whole.rules;
    memory_use_fresh_heap();
    /* Dozens of times what a tree takes, so that only an O(N) plug-in ever meets the limit. */
    request asked = {ASK_FILL, .limit_ns = 30e9 + 200e3 * mapped.ops.len};
    reply filled = worker_answer(&self->boards, &asked);
    self->record = (count_record){
        .statuses = filled.sums.statuses, .bytes = filled.full_bytes, .gave_up = filled.gave_up};
    CALLGRIND_START_INSTRUMENTATION;

    for (self->job = after(self->job); is_cell(self); self->job = after(self->job)) {
        count_record record = self->record;
        if (self->boards.set.boards && !filled.gave_up) {
            g_autoptr(child) counter = child_start(count_cell, self);
            record = receive_record(counter, patience_seconds);
            record.statuses |= filled.sums.statuses;
        }
        child_send(link, &record, sizeof record);
    }
}

bool count_job_run(const char *path, const contestant *who, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return false;
    const char *contents = g_mapped_file_get_contents(file);
    job_cursor self = {
        .job = (const count_job *)contents,
        .end = contents + g_mapped_file_get_length(file),
        .boards.who = who,
    };
    while ((const char *)self.job < self.end) {
        g_autoptr(child) filler = child_start(count_fill, &self);
        for (self.job = after(self.job); is_cell(&self); self.job = after(self.job)) {
            count_record record = receive_record(filler, 2 * patience_seconds);
            if (write(STDIN_FILENO, &record, sizeof record) != sizeof record)
                return fail_with(error, "--count-job is for rankbench's own use");
        }
    }
    return true;
}
