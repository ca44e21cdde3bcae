#include "workloads/span.h"

int span_compare(span a, span b)
{
    int order = memcmp(a.text, b.text, MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

span span_trim(span self)
{
    while (self.length && g_ascii_isspace(self.text[self.length - 1]))
        self.length--;
    while (self.length && g_ascii_isspace(*self.text))
        self = (span){self.text + 1, self.length - 1};
    return self;
}

bool span_is_ascii(span self)
{
    unsigned char bits = 0;
    for (size_t i = 0; i < self.length; i++)
        bits |= (unsigned char)self.text[i];
    return bits < 0x80;
}

void span_append_visible(GString *string, span bytes)
{
    for (const char *next = bytes.text, *end = next + bytes.length; next < end;) {
        gunichar character = g_utf8_get_char_validated(next, end - next);
        if (g_unichar_validate(character) && !g_unichar_iscntrl(character)) {
            g_string_append_unichar(string, character);
            next = g_utf8_next_char(next);
        } else {
            g_string_append_printf(string, "\\x%02x", (unsigned char)*next++);
        }
    }
}

excerpt_text excerpt(span bytes)
{
    excerpt_text shown;
    g_autoptr(GString) visible = g_string_new(NULL);
    span_append_visible(visible, (span){bytes.text, MIN(bytes.length, 2 * sizeof shown.text)});
    if (visible->len >= sizeof shown.text) {
        const char *cut = g_utf8_prev_char(visible->str + sizeof shown.text - strlen("..."));
        g_string_append(g_string_truncate(visible, (size_t)(cut - visible->str)), "...");
    }
    g_strlcpy(shown.text, visible->str, sizeof shown.text);
    return shown;
}
