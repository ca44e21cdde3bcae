#include "harness/report/text.h"

#include <stdbool.h>

enum { ZERO_WIDTH_NON_JOINER = 0x200C, ZERO_WIDTH_JOINER = 0x200D, REPLACEMENT = 0xFFFD };

char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (g_unichar_isspace(letter))
            letter = ' ';
        else if (!g_unichar_isprint(letter) && letter != ZERO_WIDTH_NON_JOINER &&
                 letter != ZERO_WIDTH_JOINER)
            letter = REPLACEMENT;
        g_string_append_unichar(out, letter);
    }
    return g_string_free(out, false);
}

/* Punctuation is escaped only where it could mean something, so that the source reads well. */
static bool is_markup(const char *start, const char *at)
{
    bool numbers_a_list =
        at > start && at == start + strspn(start, "0123456789") && (at[1] == ' ' || at[1] == '\0');
    switch (*at) {
    case '_':
        return at == start || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    case '-':
    case '+':
    case '=':
        return at == start && !g_ascii_isdigit(at[1]);
    case ':':
        return at[1] == '/';
    case '.':
        return numbers_a_list || (at - start >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0);
    case ')':
        return numbers_a_list;
    default:
        return strchr("\\`*[]<>&|~#$", *at) != NULL;
    }
}

char *markdown_escape(const char *text)
{
    g_autofree char *plain = g_strstrip(printable(text));
    GString *out = g_string_new(NULL);
    for (const char *at = plain; *at; at++) {
        if (is_markup(plain, at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
        if (*at == '@') /* No backslash stops an address or a mention from becoming a link. */
            g_string_append(out, "&#8288;");
    }
    return g_string_free(out, false);
}

char *gnuplot_quote(const char *text)
{
    g_autofree char *plain = printable(text);
    GString *out = g_string_new(plain);
    g_string_replace(out, "\\", "\\\\", 0);
    g_string_replace(out, "\"", "\\\"", 0);
    /* Backquotes run a command, even within quotes. */
    g_string_replace(out, "`", "\\140", 0);
    /* The SVG terminal copies these two as they are, which is not XML. */
    g_string_replace(out, "&#", "&\u200B#", 0);
    g_string_replace(out, "]]>", "]]\u200B>", 0);
    g_string_prepend_c(out, '"');
    return g_string_free(g_string_append_c(out, '"'), false);
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (!g_unichar_iszerowidth(letter))
            width += g_unichar_iswide(letter) ? 2 : 1;
    }
    return width;
}

char *text_shorten(const char *text, size_t most)
{
    glong length = g_utf8_strlen(text, -1), kept = ((glong)most - 1) / 2;
    if (length <= (glong)most)
        return g_strdup(text);
    g_autofree char *head = g_utf8_substring(text, 0, kept);
    return g_strconcat(head, "…", g_utf8_offset_to_pointer(text, length - kept), NULL);
}

void text_append_wrapped(GString *out, const char *text, size_t indent, size_t columns)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    size_t column = indent;
    for (char **word = words; *word; word++) {
        size_t width = text_width(*word);
        if (word != words && column + 1 + width > columns) {
            g_string_append_printf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (word != words) {
            g_string_append_c(out, ' ');
            column++;
        }
        g_string_append(out, *word);
        column += width;
    }
}

char *text_vformat(char *(*escape)(const char *), const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return escape(text);
}
