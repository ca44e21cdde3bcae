/* Scenario files, and the shipped ones that are built into the program. */
#include "workloads/failure.h"
#include "workloads/quantity.h"
#include "workloads/scenario.h"
#include "workloads/text_input.h"

#include <ini.h>
#include <math.h>

/* Made by scenario.cmake: shipped_names and shipped_texts. */
#include "shipped_scenarios.h"

enum { MAX_FILE_BYTES = 1 << 20 };
static const double mix_tolerance_percent = 0.11; /* three shares of 33.3% will do */

const char *const *scenario_names(void)
{
    return shipped_names;
}

const char *scenario_text(const char *name)
{
    for (size_t i = 0; shipped_names[i]; i++)
        if (g_ascii_strcasecmp(shipped_names[i], name) == 0)
            return shipped_texts[i];
    return NULL;
}

bool is_scenario(const char *name_or_path)
{
    return scenario_text(name_or_path) || strpbrk(name_or_path, "./") ||
           g_str_equal(name_or_path, "-") || g_file_test(name_or_path, G_FILE_TEST_IS_REGULAR);
}

typedef struct {
    scenario *into;
    const char *file;
    char **lines;
    int line; /* the one being read, from 1 */
    int last_share_line;
    GHashTable *first_lines; /* by key */
    GError *error;
} ini_reading;

/* Takes off comments and indents, so that inih sees no continuation lines. */
static char *next_line(char *buffer, int size, void *context)
{
    ini_reading *self = context;
    if (self->error || !self->lines[self->line])
        return NULL;
    g_auto(GStrv) parts = g_regex_split_simple("(^|\\s)[#;]", self->lines[self->line++], 0, 0);
    if (g_strlcpy(buffer, parts[0] ? g_strstrip(parts[0]) : "", (size_t)size) < (size_t)size)
        return buffer;
    fail_with(&self->error, "%s:%d: the line is longer than %d bytes", self->file, self->line,
              size - 1);
    return NULL;
}

static char *unquote(const char *value)
{
    size_t length = strlen(value);
    bool quoted = length >= 2 && strchr("\"'", *value) && value[length - 1] == *value;
    return quoted ? g_strndup(value + 1, length - 2) : g_strdup(value);
}

/* No two sections share a key, so their names are only for the reader. */
static int take_setting(void *context, const char *section, const char *key, const char *value)
{
    (void)section;
    ini_reading *self = context;
    g_autofree char *name = plain_spelling(key);
    g_autofree char *shown = g_strescape(key, NULL);
    g_autofree char *where = g_strdup_printf("%s:%d: %s", self->file, self->line, shown);
    int earlier = GPOINTER_TO_INT(g_hash_table_lookup(self->first_lines, name));
    if (earlier)
        return fail_with(&self->error, "%s: already set on line %d", where, earlier);
    if (g_strv_contains(action_names, name))
        self->last_share_line = self->line;
    g_hash_table_insert(self->first_lines, g_strdup(name), GINT_TO_POINTER(self->line));
    g_autofree char *text = unquote(value);
    return scenario_set(self->into, name, text, where, &self->error);
}

static bool check_mix(const ini_reading *self, GError **error)
{
    if (!self->last_share_line)
        return fail_with(error, "%s: no mix; add lines such as 'submit = 60%%' and 'rank = 40%%'",
                         self->file);
    double total = scenario_total_share(self->into);
    return fabs(total - 100) <= mix_tolerance_percent ||
           fail_with(error, "%s:%d: the mix adds up to %g%%, not 100%%", self->file,
                     self->last_share_line, total);
}

static bool parse(scenario *into, const char *file, const char *text, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GHashTable) first_lines =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ini_reading reading = {.into = into, .file = file, .lines = lines, .first_lines = first_lines};
    int bad_line = ini_parse_stream(next_line, &reading, take_setting, &reading);
    g_autoptr(GError) refusal = reading.error;
    if (bad_line && (!refusal || bad_line < reading.line))
        return fail_with(error, "%s:%d: expected 'key = value', a [section] or a # comment", file,
                         bad_line);
    if (refusal)
        return fail_with(error, "%s", refusal->message);
    if (!check_mix(&reading, error))
        return false;
    return scenario_check(into, &refusal) || fail_with(error, "%s: %s", file, refusal->message);
}

static char *name_of_file(const char *path)
{
    char *name = g_path_get_basename(g_str_equal(path, "-") ? "stdin" : path);
    char *extension = strrchr(name, '.');
    if (extension && extension != name)
        *extension = '\0';
    return name;
}

scenario *scenario_load(const char *name_or_path, GError **error)
{
    if (!is_scenario(name_or_path)) {
        g_autofree char *known = g_strjoinv(", ", (char **)shipped_names);
        fail_with(error, "'%s' is neither a file nor one of the scenarios %s", name_or_path, known);
        return NULL;
    }
    const char *shipped = scenario_text(name_or_path);
    g_autoptr(GString) text =
        shipped ? g_string_new(shipped) : read_text_file(name_or_path, MAX_FILE_BYTES, error);
    if (!text)
        return NULL;
    g_autofree char *name =
        shipped ? g_ascii_strdown(name_or_path, -1) : name_of_file(name_or_path);
    g_autoptr(scenario) self = scenario_new(name);
    return parse(self, name_or_path, text->str, error) ? g_steal_pointer(&self) : NULL;
}
