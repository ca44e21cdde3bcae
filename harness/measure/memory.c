#include "harness/measure/memory.h"

#include "workloads/failure.h"
#include "workloads/quantity.h"

#include <jemalloc/jemalloc.h>
#include <math.h>
#include <sys/resource.h>

static const uint64_t *thread_counter(const char *name)
{
    static const uint64_t absent;
    const uint64_t *counter = &absent;
    size_t size = sizeof counter;
    mallctl(name, &counter, &size, NULL, 0);
    return counter;
}

int64_t memory_live_bytes(void)
{
    static _Thread_local const volatile uint64_t *taken, *returned;
    if (!taken) {
        taken = thread_counter("thread.allocatedp");
        returned = thread_counter("thread.deallocatedp");
    }
    return (int64_t)(*taken - *returned);
}

void memory_use_fresh_heap(void)
{
    unsigned arena;
    size_t size = sizeof arena;
    if (mallctl("arenas.create", &arena, &size, NULL, 0) == 0)
        mallctl("thread.arena", NULL, NULL, &arena, size);
    mallctl("thread.tcache.flush", NULL, NULL, NULL, 0);
}

/* The number after `label` in a file of the kernel's; infinite when there is none. */
static double number_in(const char *path, const char *label)
{
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    double number = found ? g_ascii_strtod(found + strlen(label), NULL) : 0;
    return number > 0 ? number : INFINITY;
}

/* A group is bound by its ancestors' limits too. */
static double cgroup_limit(const char *mount, char *group, const char *file)
{
    double least = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_build_filename(mount, group, file, NULL);
        least = fmin(least, number_in(path, ""));
    }
    return least;
}

static double cgroups_limit(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
        return INFINITY;
    double least = INFINITY;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number:controllers:group */
        if (g_strv_length(fields) < 3)
            continue;
        if (!*fields[1])
            least = fmin(least, cgroup_limit("/sys/fs/cgroup", fields[2], "memory.max"));
        else if (g_str_equal(fields[1], "memory"))
            least = fmin(least,
                         cgroup_limit("/sys/fs/cgroup/memory", fields[2], "memory.limit_in_bytes"));
    }
    return least;
}

double memory_available(void)
{
    double least = fmin(number_in("/proc/meminfo", "MemAvailable:") * 1024, cgroups_limit());
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        least = fmin(least, (double)limit.rlim_cur);
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        least = fmin(least, (double)limit.rlim_cur);
    return least;
}

/* The largest structures take 110 bytes a player. A slow one takes half of that, but parts company
 * with the others and needs a referee of its own. */
static double memory_of_contestant(size_t players, size_t boards)
{
    return 130 * (double)players + 1000 * (double)boards + 8e6;
}

double memory_needed(size_t players, size_t boards)
{
    return memory_of_contestant(players, boards) + 450 * (double)players + 2000 * (double)boards +
           200e6;
}

size_t memory_wave_size(size_t players, size_t boards, double extra, size_t contestants)
{
    double spare = memory_available() - memory_needed(players, boards);
    double each = memory_of_contestant(players, boards) + extra;
    return (size_t)fmax(1, fmin(1 + spare / each, (double)contestants));
}

bool memory_check(double bytes, const char *what, GError **error)
{
    double available = memory_available();
    return bytes <= available ||
           fail_with(error, "%s would need about %s of memory, and %s is available", what,
                     format_bytes(bytes).text, format_bytes(available).text);
}
