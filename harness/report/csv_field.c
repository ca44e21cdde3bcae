#include "harness/report/csv_field.h"

#include <csv.h>
#include <stdbool.h>

static bool is_formula(const char *text)
{
    const char *start = text + strspn(text, " \t\r\n");
    if (*start == '-' && start[1 + strspn(start + 1, "0123456789.")] == '\0')
        return false;
    return *start && strchr("=+-@", *start);
}

/* Semicolons and tabs separate fields in some locales, where they could start a formula. */
static bool needs_quotes(const char *text)
{
    size_t length = strlen(text);
    return strpbrk(text, ",;\"\t\r\n") || (length && (text[0] == ' ' || text[length - 1] == ' '));
}

void csv_append_field(GString *line, const char *text)
{
    g_autofree char *defused = is_formula(text) ? g_strconcat("'", text, NULL) : NULL;
    if (defused)
        text = defused;
    if (!needs_quotes(text)) {
        g_string_append(line, text);
        return;
    }
    size_t start = line->len, length = strlen(text);
    size_t quoted = csv_write(NULL, 0, text, length);
    g_string_set_size(line, start + quoted);
    csv_write(line->str + start, quoted, text, length);
}
