#include "harness/results/output_file.h"

#include "workloads/failure.h"

#include <errno.h>

bool make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail_with(error, "cannot create %s: %s", path, g_strerror(errno));
}

bool write_whole_file(const char *path, const char *bytes, gssize length, GError **error)
{
    /* The rename would put a plain file in the place of a device or a pipe. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail_with(error, "cannot write %s: it is not a plain file", path);
    g_autoptr(GError) failure = NULL;
    if (g_file_set_contents(path, bytes, length, &failure))
        return true;
    /* GLib names its temporary file, and ends with the system's reason. */
    const char *reason = g_strrstr(failure->message, ": ");
    return fail_with(error, "cannot write %s: %s", path, reason ? reason + 2 : failure->message);
}
