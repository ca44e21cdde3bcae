#include "harness/report/document.h"

#include <stdbool.h>

struct document {
    bool markdown;
    bool in_list;
    char *(*escape)(const char *);
    GString *text;
};

document *document_new(document_format format)
{
    document *self = g_new0(document, 1);
    self->markdown = format == DOCUMENT_MARKDOWN;
    self->escape = self->markdown ? markdown_escape : printable;
    self->text = g_string_new(NULL);
    return self;
}

void document_free(document *self)
{
    g_string_free(self->text, true);
    g_free(self);
}

const char *document_text(const document *self)
{
    return self->text->str;
}

/* A blank line parts blocks, except the items of one list. */
static GString *begin_block(document *self, bool is_item)
{
    if (self->text->len > 0 && !(is_item && self->in_list))
        g_string_append_c(self->text, '\n');
    self->in_list = is_item;
    return self->text;
}

static void finish_block(document *self, const char *text, size_t indent)
{
    text_append_wrapped(self->text, text, indent, self->markdown ? G_MAXSIZE : TERMINAL_COLUMNS);
    g_string_append_c(self->text, '\n');
}

void document_heading(document *self, unsigned level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = text_vformat(self->escape, format, arguments);
    va_end(arguments);
    GString *out = begin_block(self, false);
    if (self->markdown)
        g_string_append_printf(out, "%.*s ", (int)level, "######");
    finish_block(self, text, 0);
    if (!self->markdown && level <= 2) {
        size_t width = MIN(text_width(text), (size_t)TERMINAL_COLUMNS);
        g_autofree char *rule = g_strnfill(width, level == 1 ? '=' : '-');
        finish_block(self, rule, 0);
    }
}

void document_paragraph(document *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = text_vformat(self->escape, format, arguments);
    va_end(arguments);
    begin_block(self, false);
    finish_block(self, text, 0);
}

void document_item(document *self, const char *lead, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = text_vformat(self->escape, format, arguments);
    va_end(arguments);
    g_autofree char *opening = self->escape(lead ? lead : "");
    const char *stress = self->markdown ? "**" : "";
    g_autofree char *whole =
        *opening ? g_strconcat(stress, opening, stress, " ", text, NULL) : g_strdup(text);
    g_string_append(begin_block(self, true), "- ");
    finish_block(self, whole, 2);
}

void document_code(document *self, const char *language, const char *lines)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(lines));
    g_auto(GStrv) each = g_strsplit(trimmed, "\n", -1);
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(lines, fence->str))
        g_string_append_c(fence, '`');

    GString *out = begin_block(self, false);
    if (self->markdown)
        g_string_append_printf(out, "%s%s\n", fence->str, language ? language : "");
    for (char **line = each; *line; line++) {
        g_autofree char *text = printable(*line);
        g_string_append_printf(out, "%s%s\n", self->markdown || !*text ? "" : "    ", text);
    }
    if (self->markdown)
        finish_block(self, fence->str, 0);
}

void document_image(document *self, const char *path, const char *description)
{
    if (!self->markdown)
        return;
    g_autofree char *text = markdown_escape(description);
    g_autofree char *link = g_uri_escape_string(path, "/", false);
    g_string_append_printf(begin_block(self, false), "![%s](%s)\n", text, link);
}

void document_fold(document *self, const char *summary)
{
    if (!self->markdown) {
        document_paragraph(self, "%s:", summary);
        return;
    }
    g_autofree char *plain = printable(summary);
    g_autofree char *text = g_markup_escape_text(plain, -1);
    g_string_append_printf(begin_block(self, false), "<details><summary>%s</summary>\n", text);
}

void document_unfold(document *self)
{
    if (self->markdown)
        g_string_append(begin_block(self, false), "</details>\n");
}

void document_table(document *self, const table *rows)
{
    if (table_rows(rows) == 0)
        return;
    GString *out = begin_block(self, false);
    if (self->markdown)
        table_write_markdown(rows, out);
    else
        table_write_terminal(rows, out);
}

void document_folded_table(document *self, const char *summary, const table *rows)
{
    if (table_rows(rows) == 0)
        return;
    document_fold(self, summary);
    document_table(self, rows);
    document_unfold(self);
}
