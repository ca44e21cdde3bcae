#include "harness/report/gnuplot_script.h"

#include "harness/report/text.h"
#include "workloads/quantity.h"

#include <math.h>

/* In the SVG's pixels, and in characters. */
enum { WIDTH = 600, PLOT_HEIGHT = 320, LINE_HEIGHT = 21 };
enum { LONGEST_TITLE = 60, LONGEST_KEY = 52, LONGEST_NAME = 16, KEY_ROOM = 63, KEY_SAMPLE = 8 };
enum { MOST_NAMES = 26, MOST_LEVEL_CHARACTERS = 56 };

typedef struct {
    const char *structure;
    const char *colour;
    int marker; /* gnuplot's point type */
} look;

/* Okabe and Ito's colours, then Paul Tol's muted ones; both sets are made for colour-blind readers.
 * The arrays' markers are crosses, which leave visible the lines that they often lie on. */
static const look looks[] = {
    {"btree", "#0072B2", 7},        {"skiplist", "#E69F00", 9},
    {"rbtree", "#D55E00", 5},       {"treemap", "#CC79A7", 11},
    {"heap", "#009E73", 13},        {"lazy-array", "#56B4E9", 2},
    {"sorted-array", "#000000", 3}, {"lockfree-skiplist", "#999933", 8},
    {"pbds", "#882255", 4},         {"boost-ranked", "#117733", 10},
    {"abseil-btree", "#332288", 6}, {"redis", "#CC6677", 12},
    {"noop", "#888888", 1},
};

static look look_of(const char *structure)
{
    for (size_t i = 0; i < G_N_ELEMENTS(looks); i++)
        if (g_str_equal(looks[i].structure, structure))
            return looks[i];
    /* By its name, so that a plug-in looks the same in every plot. */
    static const char *const colours[] = {"#AA4499", "#44AA99", "#661100", "#6699CC", "#555555"};
    static const int markers[] = {15, 14, 1};
    guint hash = g_str_hash(structure);
    return (look){structure, colours[hash % G_N_ELEMENTS(colours)],
                  markers[hash % G_N_ELEMENTS(markers)]};
}

static char *quote_shortened(const char *text, size_t most)
{
    g_autofree char *plain = printable(text);
    g_autofree char *shortened = text_shorten(plain, most);
    return gnuplot_quote(shortened);
}

static void write_label(GString *out, const char *setting, const char *text)
{
    g_autofree char *quoted = quote_shortened(text ? text : "", LONGEST_TITLE);
    g_string_append_printf(out, "set %s %s\n", setting, quoted);
}

typedef struct {
    double least, most;
} extent;

static extent extent_of(const chart *drawn, char axis)
{
    extent all = {INFINITY, -INFINITY};
    for (guint i = 0; i < drawn->series->len; i++) {
        const GArray *points = ((const chart_series *)drawn->series->pdata[i])->points;
        for (guint k = 0; k < points->len; k++) {
            chart_point point = g_array_index(points, chart_point, k);
            all.least = fmin(all.least, axis == 'x' ? point.x : fmin(point.y, point.low));
            all.most = fmax(all.most, axis == 'x' ? point.x : fmax(point.y, point.high));
        }
    }
    return all;
}

static void write_log_axis(GString *out, char axis, axis_scale scale, extent data)
{
    double decades = log10(data.most / data.least);
    double margin = pow(10, fmax(decades * 0.04, (0.75 - decades) / 2));
    extent range = {data.least / margin, data.most * margin};
    g_string_append_printf(out, "set logscale %c\nset %crange [%e:%e]\nset %ctics (", axis, axis,
                           range.least, range.most, axis);
    int stride = (int)ceil((decades + 1) / 10);
    const char *separator = "";
    for (int power = (int)floor(log10(range.least)); power <= log10(range.most); power++)
        for (int digit = 1; digit <= (decades < 5 ? 9 : 1); digit++) {
            double value = digit * pow(10, power);
            bool named = digit == 1
                             ? power % stride == 0
                             : decades < 0.9 || (decades < 2.2 && (digit == 2 || digit == 5));
            short_text label =
                scale == AXIS_LOG_TIME ? format_duration(value) : format_count(value);
            g_string_append_printf(out, "%s\"%s\" %e %d", separator, named ? label.text : "", value,
                                   !named);
            separator = ", ";
        }
    g_string_append(out, ")\n");
}

static void write_linear_axis(GString *out, char axis, extent data)
{
    double margin = fmax((data.most - data.least) * 0.1, fabs(data.most) * 0.02);
    if (margin == 0)
        margin = 1;
    g_string_append_printf(out, "set %crange [%.9e:%.9e]\n", axis, data.least - margin,
                           data.most + margin);
}

/* Returns how many lines of height the names need beyond the first. */
static int write_named_axis(GString *out, const GPtrArray *names)
{
    guint stride = MAX(1, (names->len + MOST_NAMES - 1) / MOST_NAMES);
    size_t widest = 0;
    g_string_append_printf(out, "set xrange [-0.5:%u-0.5]\nset xtics (", MAX(names->len, 1));
    for (guint i = 0; i < names->len; i += stride) {
        g_autofree char *quoted = quote_shortened(names->pdata[i], LONGEST_NAME);
        widest = MAX(widest, MIN(text_width(quoted), (size_t)LONGEST_NAME + 2));
        g_autoptr(GString) format = g_string_new(quoted);
        g_string_replace(format, "%", "%%", 0);
        g_string_append_printf(out, "%s%s %u", i ? ", " : "", format->str, i);
    }
    g_string_append(out, ")\n");
    if (widest * names->len <= MOST_LEVEL_CHARACTERS)
        return 0;
    /* Beneath upright names, gnuplot would put the label into the key. */
    g_string_append(out, "set xtics rotate by 90 right\nunset xlabel\n");
    return MAX((int)widest / 3 - 2, 0);
}

static int write_axis(GString *out, const chart *drawn, char axis, axis_scale scale)
{
    if (scale == AXIS_NAMED)
        return write_named_axis(out, drawn->names);
    if (axis_is_logarithmic(scale))
        write_log_axis(out, axis, scale, extent_of(drawn, axis));
    else
        write_linear_axis(out, axis, extent_of(drawn, axis));
    return 0;
}

static int key_rows(const chart *drawn)
{
    size_t widest = drawn->ring_title ? text_width(drawn->ring_title) : 0;
    for (guint i = 0; i < drawn->series->len; i++) {
        g_autofree char *title = printable(((const chart_series *)drawn->series->pdata[i])->title);
        widest = MAX(widest, text_width(title));
    }
    guint columns = MAX(1, KEY_ROOM / (guint)(widest + KEY_SAMPLE));
    return (int)((drawn->series->len + (drawn->ring_title != NULL) + columns - 1) / columns);
}

/* The key lies under the plot, where it covers nothing. Left to itself, gnuplot would put it over
 * the axis's label. Returns the picture's height. */
static int write_layout(GString *out, int rows, int extra_lines)
{
    int key = rows * LINE_HEIGHT + LINE_HEIGHT / 2;
    int margin = key + (3 + extra_lines) * LINE_HEIGHT;
    double height = PLOT_HEIGHT + margin;
    g_string_append_printf(out,
                           "set bmargin at screen %.4f\nset rmargin 4\n"
                           "set key at screen 0.5,%.4f center top vertical maxrows %d Left reverse "
                           "samplen 3\n",
                           margin / height, key / height, rows);
    return (int)height;
}

static void write_points(GString *out, const GArray *points)
{
    for (guint i = 0; i < points->len; i++) {
        chart_point point = g_array_index(points, chart_point, i);
        g_string_append_printf(out, "%.9g %.9g %.9g %.9g\n", point.x, point.y, point.low,
                               point.high);
    }
}

static void write_plot(GString *out, const chart *drawn)
{
    g_autoptr(GString) plot = g_string_new("plot ");
    g_autoptr(GString) rings = g_string_new(NULL);
    for (guint i = 0; i < drawn->series->len; i++) {
        const chart_series *series = drawn->series->pdata[i];
        g_autofree char *title = quote_shortened(series->title, LONGEST_KEY);
        g_string_append_printf(out, "\n# x, y, least y, greatest y\n$series%u << END\n", i);
        write_points(out, series->points);
        g_string_append(out, "END\n");
        write_points(rings, series->ringed);

        look style = look_of(series->structure);
        g_string_append_printf(
            plot,
            "%s$series%u using 1:2:3:4 with yerrorbars lc rgb '%s' pt 0 notitle, \\\n"
            "     '' using 1:2 with %s lc rgb '%s' lw 1.8 dt %u pt %d title %s",
            i ? ", \\\n     " : "", i, style.colour,
            drawn->scatter ? "points ps 1.4 * size" : "linespoints ps size", style.colour,
            series->variant % 5 + 1, style.marker, title);
    }
    if (rings->len > 0) {
        g_autofree char *title = gnuplot_quote(drawn->ring_title ? drawn->ring_title : "");
        g_string_append_printf(out, "\n$rings << END\n%sEND\n", rings->str);
        g_string_append_printf(
            plot, ", \\\n     $rings with points lc rgb 'black' lw 1.5 pt 6 ps 2.4 * size title %s",
            title);
    }
    g_string_append_printf(out, "\n%s\n", plot->str);
}

/* An opaque background keeps a plot readable on a dark page. `size` evens out the markers. */
static char *terminal_setting(const char *format, int height)
{
    const char *common = "noenhanced background 'white'";
    if (g_ascii_strcasecmp(format, "svg") == 0)
        return g_strdup_printf("svg size %d,%d font 'Arial,14' %s\nsize = 0.75\nset xtics offset "
                               "0,0.3\nset xlabel offset 0,0.8\nset title offset 0,-0.5",
                               WIDTH, height, common);
    if (g_ascii_strcasecmp(format, "png") == 0)
        return g_strdup_printf("pngcairo size %d,%d font 'Arial,21' linewidth 2 %s\nsize = 2.6",
                               2 * WIDTH, 2 * height, common);
    if (g_ascii_strcasecmp(format, "pdf") == 0)
        return g_strdup_printf("pdfcairo size %gin,%gin font 'Arial,13' %s\nsize = 0.7",
                               WIDTH / 100.0, height / 100.0, common);
    return NULL;
}

char *gnuplot_script(const chart *drawn, const char *format, const char *output)
{
    g_autoptr(GString) body = g_string_new(NULL);
    if (output) {
        /* A name that starts with a bar would be run. */
        g_autofree char *relative = g_strconcat("./", output, NULL);
        g_autofree char *quoted = gnuplot_quote(relative);
        g_string_append_printf(body, "set output %s\n", quoted);
    }
    write_label(body, "title", drawn->title);
    write_label(body, "xlabel", drawn->x_label);
    write_label(body, "ylabel", drawn->y_label);
    g_string_append(body,
                    "set border 3\nset tics nomirror out scale 0.6,0.3\n"
                    "set grid xtics ytics lt 1 lw 0.8 lc rgb '#D8D8D8' dt 1\nset errorbars 0.8\n"
                    "set pointintervalbox 0.05\n");
    int extra_lines = write_axis(body, drawn, 'x', drawn->x_scale);
    write_axis(body, drawn, 'y', drawn->y_scale);
    int height = write_layout(body, key_rows(drawn), extra_lines);
    write_plot(body, drawn);

    g_autofree char *terminal = terminal_setting(format, height);
    if (!terminal)
        return NULL;
    return g_strdup_printf("set encoding utf8\nset terminal %s\n%s", terminal, body->str);
}
