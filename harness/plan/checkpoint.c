/* Runs a plan's stages in order, and lets a long one go on from where it was interrupted. */
#include "harness/plan/plan.h"

#include "harness/measure/child.h"
#include "harness/measure/progress.h"

#include <glib/gstdio.h>

static void add_file(GChecksum *sum, const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file)
        g_checksum_update(sum, (const guchar *)g_mapped_file_get_contents(file),
                          (gssize)g_mapped_file_get_length(file));
}

/* Changes with the plan, its seed, the machine, and any byte of the program or of a plug-in. */
static char *run_key(const plan *self, const results *run)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *digest = plan_digest(self);
    g_autofree char *machine = json_value_text(run->machine);
    g_checksum_update(sum, (const guchar *)digest, -1);
    g_checksum_update(sum, (const guchar *)machine, -1);
    add_file(sum, "/proc/self/exe");
    for (guint i = 0; i < self->guests->len; i++)
        if (((contestant *)self->guests->pdata[i])->plugin_path)
            add_file(sum, ((contestant *)self->guests->pdata[i])->plugin_path);
    return g_strdup(g_checksum_get_string(sum));
}

/* Returns how many stages the checkpoint has done, and moves their cells into `into`. */
static size_t restore(const char *path, const char *key, size_t stages, results *into)
{
    g_autoptr(results) saved = results_load(path, NULL);
    if (!saved)
        return 0;
    json_int_t done = json_integer_value(json_object_get(saved->details, "stages_done"));
    if (g_strcmp0(json_string_value(json_object_get(saved->details, "run_key")), key) != 0 ||
        done < 0 || (size_t)done > stages) {
        progress_note("Starting over: %s is from another build, seed or plan.", path);
        return 0;
    }
    progress_note("Resuming, with %u cells already measured.", saved->cells->len);
    g_ptr_array_extend_and_steal(into->cells, saved->cells);
    saved->cells = g_ptr_array_new();
    return (size_t)done;
}

static void save(const char *path, const char *key, size_t done, const results *run)
{
    json_auto_t *details = json_pack("{ss sI}", "run_key", key, "stages_done", (json_int_t)done);
    results checkpoint = {.machine = run->machine, .details = details, .cells = run->cells};
    g_autoptr(GError) error = NULL;
    if (!results_save(&checkpoint, path, &error))
        progress_note("This run cannot be resumed: %s", error->message);
}

static char *checkpoint_path(const char *folder)
{
    return g_build_filename(folder, "rankbench-checkpoint.json", NULL);
}

void plan_run(const plan *self, const char *folder, results *into)
{
    g_autofree char *path = checkpoint_path(folder);
    g_autofree char *key = self->resumable ? run_key(self, into) : NULL;
    size_t stages = plan_stages(self);
    size_t stage = key ? restore(path, key, stages, into) : 0;
    double seconds = 0;
    for (size_t i = stage; i < stages; i++)
        seconds += plan_stage_seconds(self, i);

    catch_interrupts();
    progress_begin(seconds);
    for (; stage < stages && !interrupted() && plan_run_stage(self, stage, into); stage++)
        if (key && plan_stage_seconds(self, stage) > 0)
            save(path, key, stage + 1, into);
    progress_end();
    into->complete = stage == stages;
}

void plan_forget_checkpoint(const plan *self, const char *folder)
{
    g_autofree char *path = checkpoint_path(folder);
    if (self->resumable)
        g_unlink(path);
}
