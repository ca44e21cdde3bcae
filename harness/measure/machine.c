/* What a reader needs to know about the machine and the build behind a result. */
#include "harness/measure/measure.h"

#include "build_commit.h"
#include "build_flags.h"

#include <gnu/libc-version.h>
#include <jemalloc/jemalloc.h>
#include <sys/utsname.h>

static char *cpu_name(const struct utsname *system)
{
    g_autofree char *text = NULL;
    g_autoptr(GRegex) line = g_regex_new("^model name\\s*: (.+)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL) &&
        g_regex_match(line, text, 0, &match))
        return g_match_info_fetch(match, 1);
    return g_strdup(system->machine);
}

static const char *allocator_setting(const char *name)
{
    const char *value = "unknown";
    size_t size = sizeof value;
    mallctl(name, &value, &size, NULL, 0);
    return value;
}

results *results_for_this_machine(void)
{
    struct utsname system;
    uname(&system);
    g_autofree char *cpu = cpu_name(&system);
    g_autofree char *distribution = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    const char *version = allocator_setting("version");

    results *made = results_new();
    json_object_update_new(
        made->machine,
        json_pack(
            "{ss si ss ss ss ss so so so}", "cpu", cpu, "cores", g_get_num_processors(), "compiler",
            BUILD_COMPILER, "flags", BUILD_FLAGS, "code_path", lb_code_path(), "commit",
            BUILD_COMMIT, "allocator",
            json_sprintf("jemalloc %.*s, thp:%s", (int)strcspn(version, "-"), version,
                         allocator_setting("opt.thp")),
            "libc", json_sprintf("glibc %s", gnu_get_libc_version()), "os",
            json_sprintf("%s, %s", distribution ? distribution : system.sysname, system.machine)));

    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%FT%TZ");
    json_object_set_new(made->details, "date", json_string(date));
    return made;
}
