#include "harness/measure/progress.h"

#include "harness/measure/latency.h"
#include "harness/report/document.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static struct {
    unsigned depth;
    pid_t owner;
    double total, done, step;
    int64_t started, step_started;
    char *label;
} progress;

static bool on_terminal(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void erase_line(void)
{
    if (progress.label && on_terminal())
        fputs("\r\033[K", stderr);
}

void progress_begin(double work)
{
    if (progress.depth++ > 0)
        return;
    progress.owner = getpid();
    progress.total = work;
    progress.done = progress.step = 0;
    progress.started = progress.step_started = now_ns();
}

void progress_end(void)
{
    if (--progress.depth > 0)
        return;
    erase_line();
    g_clear_pointer(&progress.label, g_free);
}

static int percent_done(void)
{
    return (int)MIN(99, 100 * progress.done / MAX(progress.total, 1e-9));
}

/* The estimates are scaled by how they have fared, after a start that takes them on trust. */
static int seconds_left(void)
{
    double trust = 0.05 * progress.total + 1e-9;
    double spent = (double)(progress.step_started - progress.started) / 1e9;
    double pace = (spent + trust) / (progress.done + trust);
    double in_step = (double)(now_ns() - progress.step_started) / 1e9;
    double left = (progress.total - progress.done) * pace - MIN(in_step, progress.step * pace);
    return (int)ceil(MAX(left, 1));
}

void progress_refresh(void)
{
    if (!progress.label || getpid() != progress.owner || !on_terminal())
        return;
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    int left = seconds_left();
    g_autofree char *line = g_strdup_printf("%2d%%  %d:%02d left  %s", percent_done(), left / 60,
                                            left % 60, progress.label);
    glong room = (window.ws_col ? window.ws_col : 80) - 1;
    g_autofree char *fitted = g_utf8_substring(line, 0, MIN(room, g_utf8_strlen(line, -1)));
    fprintf(stderr, "\r\033[K%s", fitted);
}

void progress_step(double work, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *label = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(progress.label);
    progress.label = printable(label);
    progress.done += progress.step;
    progress.step = work;
    progress.step_started = now_ns();
    if (on_terminal())
        progress_refresh();
    else
        fprintf(stderr, "[%2d%%] %s\n", percent_done(), progress.label);
}

void progress_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = printable(text);
    erase_line();
    fprintf(stderr, "%s\n", line);
    progress_refresh();
}
