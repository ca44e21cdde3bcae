#include "workloads/quantity.h"

#include "workloads/failure.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double holds every count exactly");

typedef struct {
    const char *suffix; /* NULL ends a list */
    double factor;
} unit;

typedef struct {
    const char *expected;
    const unit *units;
} quantity_kind;

static const quantity_kind counts = {
    "a count, such as 500, 100k or 1.5M",
    (const unit[]){{"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}, {"B", 1e9}, {0}},
};

static const quantity_kind rates = {
    "a number a second, such as 0.5, 200 or 50k",
    (const unit[]){{"", 1},
                   {"k", 1e3},
                   {"M", 1e6},
                   {"G", 1e9},
                   {"/s", 1},
                   {"k/s", 1e3},
                   {"M/s", 1e6},
                   {"G/s", 1e9},
                   {0}},
};

static const quantity_kind sizes = {
    "a size, such as 512kB, 64MiB or 2GB",
    (const unit[]){{"", 1},
                   {"B", 1},
                   {"k", 1e3},
                   {"kB", 1e3},
                   {"M", 1e6},
                   {"MB", 1e6},
                   {"G", 1e9},
                   {"GB", 1e9},
                   {"T", 1e12},
                   {"TB", 1e12},
                   {"Ki", 1024},
                   {"KiB", 1024},
                   {"Mi", 0x1p20},
                   {"MiB", 0x1p20},
                   {"Gi", 0x1p30},
                   {"GiB", 0x1p30},
                   {"Ti", 0x1p40},
                   {"TiB", 0x1p40},
                   {0}},
};

static const quantity_kind durations = {
    "a time with its unit, such as 800ns, 50us, 2ms or 1s",
    (const unit[]){{"ns", 1},
                   {"us", 1e3},
                   {"\u00b5s", 1e3},
                   {"\u03bcs", 1e3},
                   {"ms", 1e6},
                   {"s", 1e9},
                   {"min", 60e9},
                   {0}},
};

static const quantity_kind percentages = {
    "a percentage, such as 5 or 2.5%",
    (const unit[]){{"", 1}, {"%", 1}, {0}},
};

/* The digits (perhaps grouped in threes), then the fraction and exponent, then the unit. */
static const char number_pattern[] =
    "^\\s*\\+?([1-9][0-9]{0,2}(?:[,_' \u00a0\u202f][0-9]{3})+|[0-9]+|(?=\\.[0-9]))"
    "((?:\\.[0-9]+)?(?:[eE][+-]?[0-9]{1,2})?)\\s*(\\S*)\\s*$";

static const unit *find_unit(const unit *units, const char *suffix)
{
    while (units->suffix && g_ascii_strcasecmp(units->suffix, suffix) != 0)
        units++;
    return units->suffix ? units : NULL;
}

static long double read_number(const char *grouped_digits, const char *tail)
{
    g_autoptr(GString) plain = g_string_new("0");
    for (const char *c = grouped_digits; *c; c++)
        if (g_ascii_isdigit(*c))
            g_string_append_c(plain, *c);
    g_string_append(plain, tail);
    return strtold(plain->str, NULL);
}

static bool parse_quantity(const quantity_kind *kind, const char *what, const char *text,
                           long double *value, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GRegex) pattern = g_regex_new(number_pattern, 0, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(pattern, valid, 0);
    const unit *found = g_strv_length(parts) > 3 ? find_unit(kind->units, parts[3]) : NULL;
    if (!found) {
        g_autofree char *shown = g_strescape(text, NULL);
        return fail_with(error, "%s: '%.60s' is not %s", what, shown, kind->expected);
    }
    /* Half the world would read 1,500k as 1.5k, and the other half 1.000 as a thousand. */
    bool has_unit = *found->suffix;
    if (g_regex_match_simple(has_unit ? "^\\s*[0-9]+,[0-9]{3}[^,.0-9]"
                                      : "^\\s*[1-9][0-9]{0,2}\\.[0-9]{3}\\s*$",
                             valid, 0, 0))
        return fail_with(error, "%s: '%s' is ambiguous; write it without a thousands separator",
                         what, g_strstrip(valid));
    *value = read_number(parts[1], parts[2]) * found->factor;
    return true;
}

static bool round_to_integer(const char *what, const char *text, long double value,
                             uint64_t *integer, GError **error)
{
    if (roundl(value) > (long double)UINT64_MAX)
        return fail_with(error, "%s: '%.60s' is too large", what, text);
    *integer = (uint64_t)roundl(value);
    return true;
}

bool parse_count(const char *what, const char *text, uint64_t *count, GError **error)
{
    long double value = 0;
    if (!parse_quantity(&counts, what, text, &value, error))
        return false;
    if (fabsl(value - roundl(value)) > value * 4 * LDBL_EPSILON)
        return fail_with(error, "%s: '%.60s' is not a whole number", what, text);
    return round_to_integer(what, text, value, count, error);
}

bool parse_bytes(const char *what, const char *text, uint64_t *bytes, GError **error)
{
    long double value = 0;
    return parse_quantity(&sizes, what, text, &value, error) &&
           round_to_integer(what, text, value, bytes, error);
}

static bool parse_real(const quantity_kind *kind, const char *what, const char *text, double *real,
                       GError **error)
{
    long double value = 0;
    if (!parse_quantity(kind, what, text, &value, error))
        return false;
    if (value > DBL_MAX)
        return fail_with(error, "%s: '%.60s' is too large", what, text);
    *real = (double)value;
    return true;
}

bool parse_duration(const char *what, const char *text, double *ns, GError **error)
{
    return parse_real(&durations, what, text, ns, error);
}

bool parse_percent(const char *what, const char *text, double *percent, GError **error)
{
    return parse_real(&percentages, what, text, percent, error);
}

bool parse_rate(const char *what, const char *text, double *per_second, GError **error)
{
    return parse_real(&rates, what, text, per_second, error);
}

char *plain_spelling(const char *text)
{
    return g_strdelimit(g_strstrip(g_ascii_strdown(text, -1)), "_ ", '-');
}

bool parse_choice(const char *what, const char *text, const char *const *names, unsigned *choice,
                  GError **error)
{
    g_autofree char *name = plain_spelling(text);
    for (unsigned i = 0; names[i]; i++)
        if (g_str_equal(names[i], name)) {
            *choice = i;
            return true;
        }
    g_autofree char *shown = g_strescape(text, NULL);
    g_autofree char *known = g_strjoinv(", ", (char **)names);
    return fail_with(error, "%s: '%.60s' is not one of %s", what, shown, known);
}

/* Each of `suffixes` is a thousand times the one before it. */
static short_text format_scaled(double value, const char *const *suffixes)
{
    for (; fabs(value) >= 999.5 && suffixes[1]; suffixes++)
        value /= 1000;
    short_text result;
    g_snprintf(result.text, sizeof result.text, fabs(value) >= 999.5 ? "%.0f%s" : "%.3g%s", value,
               *suffixes);
    return result;
}

short_text format_count(double count)
{
    return format_scaled(count, (const char *[]){"", "k", "M", "G", "T", NULL});
}

short_text format_bytes(double bytes)
{
    return format_scaled(bytes, (const char *[]){" B", " kB", " MB", " GB", " TB", NULL});
}

short_text format_duration(double ns)
{
    return format_scaled(ns, (const char *[]){" ns", " us", " ms", " s", NULL});
}
