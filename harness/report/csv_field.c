#include "harness/report/csv_field.h"

#include <csv.h>

bool csv_is_formula(const char *text)
{
    const char *start = text + strspn(text, " \t\r\n");
    if (*start == '-' && start[1 + strspn(start + 1, "0123456789.")] == '\0')
        return false;
    return *start && strchr("=+-@", *start);
}

/* Semicolons and tabs separate fields in some locales, where they could start a formula. */
static bool needs_quotes(const char *text, size_t length)
{
    return strcspn(text, ",;\"\t\r\n") < length ||
           (length && (text[0] == ' ' || text[length - 1] == ' '));
}

void csv_append_exactly(GString *line, const char *text, size_t length)
{
    if (!needs_quotes(text, length)) {
        g_string_append_len(line, text, (gssize)length);
        return;
    }
    size_t start = line->len;
    size_t quoted = csv_write(NULL, 0, text, length);
    g_string_set_size(line, start + quoted);
    csv_write(line->str + start, quoted, text, length);
}

void csv_append_field(GString *line, const char *text)
{
    g_autofree char *defused = csv_is_formula(text) ? g_strconcat("'", text, NULL) : NULL;
    if (defused)
        text = defused;
    csv_append_exactly(line, text, strlen(text));
}
