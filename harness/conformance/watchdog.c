#include "harness/conformance/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { TICK_MS = 50 };

typedef struct {
    verdict result;
    bool has_returned; /* an exit status of 0 could also be a plug-in's own exit() */
} shared_page;

static G_NORETURN void run_child(const watched_job *job, shared_page *shared)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL,
                                  SIGABRT, SIGSYS, SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        signal(signals[i], SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (job->is_muted)
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);

    job->body(&shared->result, job->context);
    shared->has_returned = true;
    fflush(stdout);
    _exit(0);
}

/* Counts ticks rather than reading a clock, so that being suspended is not taken for a hang. */
static bool ends_in_time(const watched_job *job, const verdict *result, int lifeline)
{
    uint64_t seen = 0;
    for (unsigned stalled_ms = 0; stalled_ms < job->patience_ms;) {
        if (g_poll(&(GPollFD){.fd = lifeline, .events = G_IO_IN}, 1, TICK_MS) > 0)
            return true;
        uint64_t operations = result->operations;
        stalled_ms = operations == seen && result->stage != STAGE_IDLE ? stalled_ms + TICK_MS : 0;
        seen = operations;
        if (job->on_progress)
            job->on_progress(operations, job->context);
    }
    return false;
}

static void record_end(verdict *result, bool has_hung, int status, unsigned patience_ms)
{
    result->fault = has_hung ? FAULT_HANG : FAULT_CRASH;
    g_strlcpy(result->expected, "it to return", sizeof result->expected);
    if (has_hung)
        g_snprintf(result->actual, sizeof result->actual, "a hang: still running after %g s",
                   patience_ms / 1000.0);
    else if (WIFSIGNALED(status))
        g_snprintf(result->actual, sizeof result->actual, "a crash: %s",
                   g_strsignal(WTERMSIG(status)));
    else
        g_snprintf(result->actual, sizeof result->actual, "a crash: it exited with status %d",
                   WEXITSTATUS(status));
}

verdict watchdog_run(const watched_job *job)
{
    shared_page *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int lifeline[2] = {-1, -1}; /* the child's end closes when it dies */
    fflush(NULL);
    pid_t child = shared != MAP_FAILED && pipe2(lifeline, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        fprintf(stderr, "rankbench: cannot start a process: %s\n", g_strerror(errno));
        exit(2);
    }
    if (child == 0)
        run_child(job, shared);

    close(lifeline[1]);
    bool has_hung = !ends_in_time(job, &shared->result, lifeline[0]);
    if (has_hung)
        kill(child, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    close(lifeline[0]);

    verdict result = shared->result;
    if (!shared->has_returned)
        record_end(&result, has_hung, status, job->patience_ms);
    munmap(shared, sizeof *shared);
    return result;
}
