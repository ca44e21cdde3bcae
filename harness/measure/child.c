#include "harness/measure/child.h"

#include "harness/measure/progress.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 50 };

struct child {
    pid_t pid; /* 0 in the child itself; -1 once it is gone */
    int socket;
    atomic_bool *pulse;
    bool has_hung;
    char failure[96];
};

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t was_interrupted;
static atomic_bool *own_pulse;

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    was_interrupted = 1;
}

void catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    struct sigaction hang_up;
    sigaction(SIGHUP, NULL, &hang_up);
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        if (stop_signals[i] != SIGHUP || hang_up.sa_handler != SIG_IGN) /* under nohup, go on */
            sigaction(stop_signals[i], &action, NULL);
}

bool interrupted(void)
{
    return was_interrupted;
}

void *shared_memory_new(size_t size)
{
    void *memory =
        mmap(NULL, MAX(size, 1), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        g_error("cannot map %zu bytes: %s", size, g_strerror(errno));
    return memory;
}

void shared_memory_free(void *memory, size_t size)
{
    if (memory)
        munmap(memory, MAX(size, 1));
}

void child_heartbeat(void)
{
    if (own_pulse)
        atomic_store_explicit(own_pulse, true, memory_order_relaxed);
}

static void become_child(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        signal(stop_signals[i], SIG_IGN);
    /* A test framework's handlers would carry on as the parent. */
    const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        signal(faults[i], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(STDERR_FILENO, STDOUT_FILENO); /* a plug-in's prints are not results */
}

child *child_start(void (*body)(child *self, void *context), void *context)
{
    child *self = g_new(child, 1);
    *self = (child){.pid = -1, .socket = -1, .pulse = shared_memory_new(sizeof *self->pulse)};
    int ends[2] = {-1, -1};
    pid_t parent = getpid();
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0)
        self->pid = fork();
    if (self->pid < 0)
        g_snprintf(self->failure, sizeof self->failure, "cannot start: %s", g_strerror(errno));

    bool inside = self->pid == 0;
    self->socket = ends[inside];
    close(ends[!inside]);
    if (!inside)
        return self;
    become_child(parent);
    if (!own_pulse) /* a grandchild shows life to the first parent */
        own_pulse = self->pulse;
    body(self, context);
    _exit(0);
}

void child_exec(child *self, const char *const *argv)
{
    dup2(self->socket, STDIN_FILENO);
    execv(argv[0], (char *const *)argv);
    _exit(127);
}

static int reap(child *self)
{
    int status = 0;
    if (self->pid > 0) {
        kill(self->pid, SIGKILL);
        waitpid(self->pid, &status, 0);
    }
    self->pid = -1;
    return status;
}

void child_free(child *self)
{
    reap(self);
    close(self->socket);
    shared_memory_free(self->pulse, sizeof *self->pulse);
    g_free(self);
}

void child_send(child *self, const void *message, size_t size)
{
    for (const char *next = message; size > 0;) {
        ssize_t sent = send(self->socket, next, size, MSG_NOSIGNAL);
        if (sent < 0)
            return;
        next += sent;
        size -= (size_t)sent;
    }
}

static bool note_end(child *self)
{
    if (self->pid <= 0)
        return false;
    int status = reap(self);
    if (WIFSIGNALED(status))
        g_strlcpy(self->failure, g_strsignal(WTERMSIG(status)), sizeof self->failure);
    else
        g_snprintf(self->failure, sizeof self->failure, "exited with status %d",
                   WEXITSTATUS(status));
    return false;
}

/* Ticks are counted rather than the clock read, so that a suspended run is not a hang. */
static bool await_bytes(child *self, double patience)
{
    for (double silence = 0; silence < patience && !interrupted(); silence += TICK_MS / 1e3) {
        if (poll(&(struct pollfd){.fd = self->socket, .events = POLLIN}, 1, TICK_MS) > 0)
            return true;
        progress_refresh();
        if (atomic_exchange(self->pulse, false))
            silence = 0;
    }
    reap(self);
    self->has_hung = !interrupted();
    if (self->has_hung)
        g_snprintf(self->failure, sizeof self->failure, "no answer in %.3g s", patience);
    else
        g_strlcpy(self->failure, "interrupted", sizeof self->failure);
    return false;
}

bool child_receive(child *self, void *message, size_t size, double patience)
{
    for (char *next = message; size > 0;) {
        if (self->pid < 0 || (self->pid > 0 && !await_bytes(self, patience)))
            return false;
        ssize_t received = recv(self->socket, next, size, 0);
        if (received <= 0)
            return note_end(self);
        next += received;
        size -= (size_t)received;
    }
    return true;
}

bool child_has_hung(const child *self)
{
    return self->has_hung;
}

const char *child_failure(const child *self)
{
    return self->failure;
}
