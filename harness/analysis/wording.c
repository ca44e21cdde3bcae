#include "harness/analysis/wording.h"

#include "harness/analysis/survey.h"

short_text format_players(size_t players)
{
    return format_count((double)players);
}

short_text format_sizes(size_t least, size_t most)
{
    short_text result = format_players(least);
    if (least != most)
        g_snprintf(result.text, sizeof result.text, "%s to %s", format_players(least).text,
                   format_players(most).text);
    return result;
}

static double to_three_digits(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.3g", value), NULL);
}

/* "24,300", with `before` and `after` around it. */
static short_text format_grouped(const char *before, double value, const char *after)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    g_string_printf(digits, "%.0f", to_three_digits(value));
    for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
        g_string_insert_c(digits, at, ',');
    short_text result;
    g_snprintf(result.text, sizeof result.text, "%s%s%s", before, digits->str, after);
    return result;
}

short_text format_ratio(double ratio)
{
    if (ratio < 0.05)
        return format_grouped("1/", 1 / ratio, "");
    if (ratio >= 99.95)
        return format_grouped("", ratio, "x");
    short_text result;
    g_snprintf(result.text, sizeof result.text, "%.*fx", ratio < 9.995 ? 2 : 1,
               to_three_digits(ratio));
    return result;
}

short_text format_figure(metric which, double value)
{
    if (which == METRIC_BYTES)
        return format_bytes(value);
    return g_str_equal(metric_infos[which].unit, "ns") ? format_duration(value)
                                                       : format_count(value);
}

short_text format_cell(const cell *self, metric which)
{
    short_text result = {""};
    if (cell_has(self, which))
        return format_figure(which, self->metrics[which]);
    if (self && self->status != CELL_OK)
        g_strlcpy(result.text, cell_status_names[self->status], sizeof result.text);
    return result;
}

double cell_rate(const cell *self)
{
    return 1e9 / self->metrics[METRIC_TIME];
}

GPtrArray *words_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void words_add(GPtrArray *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *phrase = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(words, phrase, g_str_equal, NULL))
        g_ptr_array_add(words, g_steal_pointer(&phrase));
}

int words_compare(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static char *join(const GPtrArray *words, const char *separator, const char *last_separator)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++) {
        if (i > 0)
            g_string_append(text, i + 1 < words->len ? separator : last_separator);
        g_string_append(text, words->pdata[i]);
    }
    return g_string_free(text, false);
}

char *words_list(const GPtrArray *words)
{
    return join(words, ", ", " and ");
}

char *words_join(const GPtrArray *words, const char *separator)
{
    return join(words, separator, separator);
}

bool name_is_chosen(char **chosen, const char *name)
{
    return !chosen || g_strv_contains((const char *const *)chosen, name);
}

char *structure_list(const GPtrArray *cells)
{
    g_autoptr(GPtrArray) names = words_new();
    for (guint i = 0; i < cells->len; i++) {
        const cell *each = cells->pdata[i];
        if (cell_detail(each, "top_only") > 0)
            words_add(names, "%s of the top %.0f", each->structure, cell_detail(each, "top_only"));
        else
            words_add(names, "%s", each->structure);
    }
    return words_list(names);
}
