#include "harness/report/table.h"

#include "harness/report/text.h"

#include <stdbool.h>

enum { GAP = 2, NARROWEST_WRAP = 24 };

typedef struct {
    char *text;
    bool right; /* in a title: how its column aligns */
    bool stressed;
} entry;

struct table {
    size_t columns;
    GArray *entries; /* entry: the titles, then row by row */
};

typedef struct {
    size_t index;
    size_t width;
    bool right;
} column;

static void clear_entry(void *self)
{
    g_free(((entry *)self)->text);
}

static void add_title(table *self, const char *title, bool right)
{
    g_assert(self->entries->len == self->columns);
    entry added = {.text = printable(title), .right = right};
    g_array_append_val(self->entries, added);
    self->columns++;
}

table *table_new(const char *title, ...)
{
    table *self = g_new0(table, 1);
    self->entries = g_array_new(false, false, sizeof(entry));
    g_array_set_clear_func(self->entries, clear_entry);
    va_list titles;
    va_start(titles, title);
    for (; title; title = va_arg(titles, const char *))
        add_title(self, title + (*title == '>'), *title == '>');
    va_end(titles);
    return self;
}

void table_free(table *self)
{
    g_array_unref(self->entries);
    g_free(self);
}

void table_add_column(table *self, const char *title)
{
    add_title(self, title, true);
}

void table_add(table *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    entry added = {.text = text_vformat(printable, format, arguments)};
    va_end(arguments);
    g_array_append_val(self->entries, added);
}

void table_stress(table *self)
{
    g_array_index(self->entries, entry, self->entries->len - 1).stressed = true;
}

size_t table_rows(const table *self)
{
    g_assert(self->entries->len % self->columns == 0);
    return self->entries->len / self->columns - 1;
}

/* Line 0 holds the titles. */
static const entry *entry_at(const table *self, size_t line, size_t index)
{
    return &g_array_index(self->entries, entry, line * self->columns + index);
}

/* Fills `shown` with the columns that have something in them, and returns how many. */
static size_t measure_columns(const table *self, column *shown)
{
    size_t count = 0;
    for (size_t index = 0; index < self->columns; index++) {
        size_t width = 0;
        for (size_t line = 1; line <= table_rows(self); line++)
            width = MAX(width, text_width(entry_at(self, line, index)->text));
        const entry *title = entry_at(self, 0, index);
        if (width > 0)
            shown[count++] = (column){index, MAX(width, text_width(title->text)), title->right};
    }
    return count;
}

void table_write_markdown(const table *self, GString *out)
{
    g_autofree column *shown = g_new(column, self->columns);
    size_t count = measure_columns(self, shown);
    for (size_t line = 0; count > 0 && line <= table_rows(self); line++) {
        for (size_t i = 0; i < count; i++) {
            const entry *at = entry_at(self, line, shown[i].index);
            g_autofree char *text = markdown_escape(at->text);
            const char *stress = at->stressed && *text ? "**" : "";
            g_string_append_printf(out, "| %s%s%s ", stress, text, stress);
        }
        g_string_append(out, "|\n");
        for (size_t i = 0; line == 0 && i < count; i++)
            g_string_append_printf(out, "|%s%s", shown[i].right ? "--:" : "---",
                                   i + 1 == count ? "|\n" : "");
    }
}

static void write_line(const table *self, size_t line, const column *shown, size_t count,
                       GString *out)
{
    size_t start = 0;
    for (size_t i = 0; i < count; start += shown[i++].width + GAP) {
        const char *text = entry_at(self, line, shown[i].index)->text;
        int padding = (int)(shown[i].width - text_width(text));
        if (shown[i].right)
            g_string_append_printf(out, "%*s%s%*s", padding, "", text, GAP, "");
        else if (i + 1 < count)
            g_string_append_printf(out, "%s%*s", text, padding + GAP, "");
        else
            text_append_wrapped(out, text, start, TERMINAL_COLUMNS);
    }
    while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

/* How many of the columns fit side by side: at least two, or nothing would be gained. */
static size_t columns_that_fit(const column *shown, size_t count)
{
    size_t used = 0;
    for (size_t i = 0; i < count; used += shown[i++].width + GAP) {
        bool wraps = i + 1 == count && !shown[i].right;
        size_t needed = wraps ? MIN(shown[i].width, (size_t)NARROWEST_WRAP) : shown[i].width;
        if (i >= 2 && used + needed > TERMINAL_COLUMNS)
            return i;
    }
    return count;
}

void table_write_terminal(const table *self, GString *out)
{
    column *all = g_new(column, self->columns);
    column *shown = all;
    for (size_t count = measure_columns(self, all); count > 0;) {
        size_t fit = columns_that_fit(shown, count);
        for (size_t line = 0; line <= table_rows(self); line++)
            write_line(self, line, shown, fit, out);
        if (fit == count)
            break;
        g_string_append_c(out, '\n');
        shown[fit - 1] = shown[0];
        shown += fit - 1;
        count -= fit - 1;
    }
    g_free(all);
}
