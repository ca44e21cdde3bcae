#include "harness/conformance/watchdog.h"

#include "harness/measure/child.h"

typedef struct {
    const watched_job *job;
    verdict *result;
} assignment;

typedef struct {
    uint64_t operations;
    uint64_t has_more;
} step_report;

static void run_steps(child *self, void *context)
{
    const assignment *work = context;
    for (step_report done = {.has_more = true}; done.has_more;) {
        done.has_more = work->job->step(work->result, work->job->context);
        done.operations = work->result->operations;
        child_send(self, &done, sizeof done);
    }
}

static void record_failure(verdict *result, const child *worker)
{
    bool has_hung = child_has_hung(worker);
    result->fault = has_hung ? FAULT_HANG : FAULT_CRASH;
    g_strlcpy(result->expected, "it to return", sizeof result->expected);
    g_snprintf(result->actual, sizeof result->actual, "a %s: %s", has_hung ? "hang" : "crash",
               child_failure(worker));
}

verdict watchdog_run(const watched_job *job)
{
    verdict *shared = shared_memory_new(sizeof *shared);
    g_autoptr(child) worker = child_start(run_steps, &(assignment){job, shared});
    for (step_report done = {.has_more = true}; done.has_more;) {
        if (!child_receive(worker, &done, sizeof done, job->patience)) {
            record_failure(shared, worker);
            break;
        }
        if (job->on_progress)
            job->on_progress(done.operations, job->listener);
    }
    verdict result = *shared;
    shared_memory_free(shared, sizeof *shared);
    return result;
}
