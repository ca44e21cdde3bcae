#include "harness/commands/measuring.h"

#include "harness/analysis/claims.h"
#include "harness/contestants/plugin.h"
#include "harness/contestants/redis/redis.h"
#include "harness/report/report.h"
#include "workloads/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum { ROOM_FOR_RESULTS = 64 * 1024 };

GPtrArray *load_guests(char *const *plugins, const char *redis_url, GError **error)
{
    g_autoptr(GPtrArray) guests = g_ptr_array_new();
    if (redis_url) {
        if (!redis_use_url(redis_url, error))
            return NULL;
        g_ptr_array_add(guests, (gpointer)contestant_find("redis", NULL));
    }
    for (char *const *path = plugins; path && *path; path++) {
        const contestant *loaded = plugin_load(*path, error);
        if (!loaded)
            return NULL;
        g_ptr_array_add(guests, (gpointer)loaded);
    }
    return g_steal_pointer(&guests);
}

bool output_prepare(const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_with(error, "cannot create '%s': %s", folder, g_strerror(errno));
    g_autofree char *path = g_build_filename(folder, "results.json", NULL);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_with(error, "cannot write %s: it is a folder", path);

    g_autofree char *trial = g_strconcat(path, ".XXXXXX", NULL);
    int file = g_mkstemp(trial);
    int failure = file < 0 ? errno : posix_fallocate(file, 0, ROOM_FOR_RESULTS);
    if (file >= 0) {
        close(file);
        g_unlink(trial);
    }
    return !failure || fail_with(error, "cannot write in %s: %s", folder, g_strerror(failure));
}

bool output_write(results *run, const char *folder, bool wants_report, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "results.json", NULL);
    g_autofree char *report = g_build_filename(folder, "report.html", NULL);
    claims_record(run);
    if (!results_save(run, path, error))
        return false;
    return !(wants_report || g_file_test(report, G_FILE_TEST_EXISTS)) ||
           report_write(run, folder, error);
}

exit_status status_of_results(const results *run)
{
    if (!run->complete)
        return EXIT_INTERRUPTED;
    for (guint i = 0; i < run->cells->len; i++) {
        const cell *each = run->cells->pdata[i];
        if (each->status == CELL_WRONG || each->status == CELL_CRASHED)
            return EXIT_FINDING;
    }
    return EXIT_FINE;
}
