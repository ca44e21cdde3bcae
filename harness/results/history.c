#include "harness/results/history.h"

#include "harness/results/output_file.h"
#include "workloads/failure.h"

#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static bool fail_on_file(GError **error, const char *action, const char *path)
{
    return fail_with(error, "cannot %s %s: %s", action, path, g_strerror(errno));
}

/* The lock lasts until the file is closed, or its process dies. */
static FILE *open_locked(const char *path, const char *mode, int lock, GError **error)
{
    g_autoptr(FILE) file = fopen(path, mode);
    struct stat info;
    if (!file || fstat(fileno(file), &info) != 0)
        fail_on_file(error, "open the history", path);
    else if (!S_ISREG(info.st_mode))
        fail_with(error, "%s: a history must be a plain file", path);
    else if (flock(fileno(file), lock) != 0)
        fail_on_file(error, "lock", path);
    else
        return g_steal_pointer(&file);
    return NULL;
}

/* False at the end of the file. Stops early in a line that is over the limit. */
static bool read_line(FILE *file, GString *line)
{
    g_string_truncate(line, 0);
    int byte = 0;
    while (line->len <= RESULTS_MAX_BYTES && (byte = getc_unlocked(file)) != EOF && byte != '\n')
        g_string_append_c(line, (char)byte);
    return byte != EOF || line->len;
}

/* A crash leaves the start of a record, or on some file systems zeros in its place. */
static bool is_torn(const GString *line)
{
    static const char start[] = "{\"format\":";
    if (strncmp(line->str, start, MIN(strlen(line->str), strlen(start))) != 0)
        return false;
    json_auto_t *whole = json_loadb(line->str, line->len, 0, NULL);
    return !whole;
}

static bool read_runs(FILE *file, const char *path, history_visitor *visit, void *context,
                      GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GString) skipped = g_string_new(NULL);
    bool more = true;
    for (size_t number = 1; more && read_line(file, line); number++) {
        if (line->len > RESULTS_MAX_BYTES)
            return fail_with(error, "%s:%zu: a run may take at most %d MiB", path, number,
                             RESULTS_MAX_BYTES >> 20);
        if (strspn(line->str, " \t\r") == line->len)
            continue;
        g_autoptr(GError) cause = NULL;
        results *run = results_parse(line->str, line->len, NULL, &cause);
        if (run)
            more = visit(run, context);
        else if (is_torn(line))
            g_string_append_printf(skipped, "%s:%zu: skipped a run that was cut short\n", path,
                                   number);
        else
            return fail_with(error, "%s:%zu: a history has one run a line: %s", path, number,
                             cause->message);
    }
    if (ferror(file))
        return fail_on_file(error, "read", path);
    fputs(skipped->str, stderr);
    return true;
}

bool history_read(const char *path, history_visitor *visit, void *context, GError **error)
{
    g_autoptr(FILE) file = open_locked(path, "r", LOCK_SH, error);
    return file && read_runs(file, path, visit, context, error);
}

static char *record_text(const results *run)
{
    json_auto_t *root = results_to_json(run);
    const json_t *cells = json_object_get(root, "cells");
    for (size_t i = 0; i < json_array_size(cells); i++)
        json_object_del(json_array_get(cells, i), "functions");
    return json_dumps(root, RESULTS_JSON_FLAGS | JSON_COMPACT);
}

static bool stop_at_first_run(results *run, void *context)
{
    (void)context;
    results_free(run);
    return false;
}

static bool write_all(int descriptor, const char *text)
{
    for (size_t left = strlen(text); left;) {
        ssize_t written = write(descriptor, text, left);
        if (written < 0)
            return false;
        text += written;
        left -= (size_t)written;
    }
    return fsync(descriptor) == 0;
}

static bool append_record(int descriptor, const char *path, const char *record, GError **error)
{
    off_t size = lseek(descriptor, 0, SEEK_END);
    char last = '\n';
    if (size < 0 || (size > 0 && pread(descriptor, &last, 1, size - 1) != 1))
        return fail_on_file(error, "read", path);
    /* After a crash the last line is unfinished, and must not swallow this one. */
    g_autofree char *text = g_strconcat(last == '\n' ? "" : "\n", record, "\n", NULL);
    if (write_all(descriptor, text))
        return true;
    fail_on_file(error, "write to", path);
    if (ftruncate(descriptor, size) != 0)
        g_prefix_error(error, "left an unfinished line, which readers skip: ");
    return false;
}

bool history_append(const char *path, const results *run, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!make_folder(folder, error))
        return false;
    g_autofree char *record = record_text(run);
    g_autoptr(FILE) file = open_locked(path, "a+", LOCK_EX, error);
    /* Reading one run first keeps a mistyped path from damaging some other file. */
    return file && read_runs(file, path, stop_at_first_run, NULL, error) &&
           append_record(fileno(file), path, record, error);
}
