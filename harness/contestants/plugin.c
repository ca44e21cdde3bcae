#include "harness/contestants/plugin.h"

#include "harness/measure/child.h"
#include "harness/report/text.h"
#include "workloads/failure.h"

#include <errno.h>
#include <gmodule.h>
#include <sys/stat.h>

enum { LONGEST_NAME = 100, PATIENCE_SECONDS = 10 };

G_DEFINE_QUARK(plugin_crash, plugin_crash)

static const char *missing_method(const struct lb_structure *structure)
{
    const struct {
        const char *name;
        bool is_present;
    } required[] = {{"create", structure->create}, {"destroy", structure->destroy},
                    {"clear", structure->clear},   {"count", structure->count},
                    {"submit", structure->submit}, {"remove", structure->remove},
                    {"score", structure->score}};
    for (size_t i = 0; i < G_N_ELEMENTS(required); i++)
        if (!required[i].is_present)
            return required[i].name;
    return NULL;
}

static bool validate(const struct lb_structure *structure, GError **error)
{
    if (!structure)
        return fail_with(error, "lb_plugin() returned NULL");
    if (structure->size < sizeof *structure)
        return fail_with(
            error, "its vtable's size is %zu, not %zu; set .size = sizeof(struct lb_structure)",
            structure->size, sizeof *structure);
    const char *name = structure->name;
    if (!name || !*name || strlen(name) > LONGEST_NAME || !g_utf8_validate(name, -1, NULL))
        return fail_with(error, "its .name must be 1 to %d bytes of UTF-8", LONGEST_NAME);
    if (missing_method(structure))
        return fail_with(error, "it lacks the required method .%s", missing_method(structure));
    if (!(structure->features & (LB_HAS_TIES_EARLIEST | LB_HAS_TIES_PLAYER)))
        return fail_with(error,
                         "its .features has neither LB_HAS_TIES_EARLIEST nor LB_HAS_TIES_PLAYER");
    return true;
}

static const struct lb_structure *open_structure(const char *path, GError **error)
{
    /* Given a bare name, the loader would search the system's folders instead. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    GModule *module = g_module_open(strchr(path, '/') ? path : absolute, G_MODULE_BIND_LOCAL);
    if (!module) {
        fail_with(error, "not a loadable shared object: %s", g_module_error());
        return NULL;
    }
    const struct lb_structure *(*entry)(void) = NULL;
    if (!g_module_symbol(module, "lb_plugin", (void **)&entry) || !entry) {
        fail_with(error, "it does not export lb_plugin()");
        return NULL;
    }
    const struct lb_structure *structure = entry();
    return validate(structure, error) ? structure : NULL;
}

static void try_opening(child *self, void *path)
{
    open_structure(path, NULL);
    child_send(self, "", 1);
}

/* Loading runs the file's code, so a child goes first. */
static bool is_safe_to_open(const char *path, GError **error)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return fail_with(error, "%s", g_strerror(errno));
    if (!S_ISREG(info.st_mode))
        return fail_with(error, "not a file");
    g_autoptr(child) scout = child_start(try_opening, (void *)path);
    if (child_receive(scout, &(char){0}, 1, PATIENCE_SECONDS))
        return true;
    g_set_error(error, plugin_crash_quark(), 0, "it failed while loading: %s",
                child_failure(scout));
    return false;
}

static const contestant *load(const char *path, GError **error)
{
    const struct lb_structure *structure =
        is_safe_to_open(path, error) ? open_structure(path, error) : NULL;
    if (!structure)
        return NULL;
    return contestant_register(&(contestant){.name = structure->name,
                                             .kind = CONTESTANT_PLUGIN,
                                             .structure = structure,
                                             .plugin_path = g_intern_string(path)},
                               error);
}

const contestant *plugin_load(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const contestant *loaded = load(path, &cause);
    if (!loaded) {
        g_autofree char *message = g_strdup_printf("plug-in %s: %s", path, cause->message);
        g_autofree char *line = printable(message);
        g_set_error_literal(error, cause->domain, cause->code, line);
    }
    return loaded;
}
