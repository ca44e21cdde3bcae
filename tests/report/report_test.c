/* The report, the summary and the plots, with a real gnuplot. */
#include "harness/analysis/wording.h"
#include "harness/report/document.h"
#include "harness/report/html.h"
#include "harness/report/report.h"
#include "tests/report/invented.h"

#include <glib/gstdio.h>

static const char *saved(results *run, const char *name)
{
    assert_true(results_save(run, scratch_path(name), NULL));
    return scratch_path(name);
}

static bool exists(const char *name)
{
    return g_file_test(scratch_path(name), G_FILE_TEST_EXISTS);
}

static void assert_succeeds(outcome result)
{
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    outcome_clear(&result);
}

static void assert_file_contains(const char *name, const char *part)
{
    g_autofree char *text = read_file(scratch_path(name));
    assert_contains(text, part);
}

/* Something for every section. */
static results *whole_run(void)
{
    results *run = empty_run();
    add_curve(run, "btree", "rank", logarithmic);
    add_curve(run, "skiplist", "rank", linear);
    add_curve(run, "rbtree", "rank", sorting);
    for (size_t players = 10; players <= 1000000; players *= 10) {
        const double times[] = {200, linear((double)players), 204, 1400};
        const char *const structures[] = {"btree", "sorted-array", "heap", "pbds"};
        for (size_t i = 0; i < G_N_ELEMENTS(structures); i++) {
            cell *added = add_cell(run, structures[i], "mixed", players, times[i]);
            added->metrics[METRIC_BYTES] = i == 1 ? 20 : 30;
            added->metrics[METRIC_P99] = 3 * times[i];
            if (i == 1 && players == 1000000)
                cell_fail(added, CELL_OVER_BUDGET, "it would take an hour");
        }
    }
    add_shared(run, "btree", "mutex", "even", 2, 300);
    add_shared(run, "btree", "concurrent", "even", 2, 100);
    return run;
}

static void the_sections_come_in_order_with_computed_sentences(void **state)
{
    (void)state;
    static const char *const parts[] = {
        "## Which structure to use",
        "**Use btree.** It is the fastest, or tied for it, on 2 of the 2",
        "| mixed | 10 | **sorted-array** | 80 ns | btree, 2.50x as long |",
        "| mixed | 1M | **btree and heap (tie)** | 200 ns |",
        "## The complexity table",
        "| Rank | O(log N) | O(N), at worst O(N log N) | **refuted** | 6.64 ms at 100k |",
        "| mixed 1M | 200 ns | **best** |  |  | **tie** | slow | 7.0 |",
        "**sorted-array, over-budget:** it would take an hour (mixed at 1M)",
        "](plots/time-mixed.svg)",
        "| mixed | 10: sorted-array; 100 to 1M: btree and heap (tie) |",
        "| mixed | 10 | sorted-array | 2.50x as long as sorted-array at 10 |",
        "## Memory against time",
        "## Tail latency",
        "Cores in this run: 2.",
        "| even 100k | 2 | 3.33M | **10M** |",
        "**C1, confirmed.**",
        "| mixed 1M | 200 ns | 1.4 us (7.00x) |",
        "**A2, confirmed.**",
        "| btree mixed at 1M against pbds | ≥ 6.50x | ≥ 9.00x | 7.00x | floor met, goal missed |",
        "## Method, machine and limits",
    };
    g_autoptr(results) run = whole_run();
    g_autofree char *markdown = report_markdown(run, "plots");
    const char *rest = markdown;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_contains(rest, parts[i]);
        rest = strstr(rest, parts[i]);
    }
}

static void the_default_is_recommended_only_when_it_wins(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    add_cell(run, "noop", "set", 1000, 1);
    add_cell(run, "btree", "set", 1000, 300);
    add_cell(run, "rbtree", "set", 1000, 100);
    cell_fail(add_cell(run, "heap", "set", 1000, 10), CELL_LOSSY, "it lost the top");
    cell_fail(add_cell(run, "skiplist", "set", 1000, 10), CELL_WRONG, "rank 3 for 4");
    g_autofree char *markdown = report_markdown(run, NULL);
    assert_contains(markdown, "Warning: skiplist gave a wrong answer");
    assert_contains(markdown, "**Use rbtree.**");
    assert_contains(markdown, "3.00x as long as rbtree at 1k");
    assert_contains(markdown, "| heap | lossy |  |  |\n");
}

static void a_structure_that_is_wrong_anywhere_is_not_recommended(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    add_cell(run, "btree", "set", 1000, 300);
    add_cell(run, "rbtree", "set", 1000, 900);
    add_cell(run, "mine", "set", 1000, 100);
    add_cell(run, "btree", "rank", 1000, 30);
    add_cell(run, "rbtree", "rank", 1000, 90);
    cell_fail(add_cell(run, "mine", "rank", 1000, 10), CELL_WRONG, "rank 3 for 4");
    g_autofree char *markdown = report_markdown(run, NULL);
    const char *left_out = "Left out for a wrong answer or a crash: mine.";
    assert_contains(markdown, left_out);
    char *advice = strstr(markdown, left_out) + strlen(left_out);
    *strstr(advice, "\n## ") = '\0';
    assert_contains(advice, "**Use btree.** It is the fastest, or tied for it, on 2 of the 2");
    assert_null(strstr(advice, "mine"));
}

static void large_ratios_are_grouped_in_thousands(void **state)
{
    (void)state;
    assert_string_equal(format_ratio(99.94).text, "99.9x");
    assert_string_equal(format_ratio(999.6).text, "1,000x");
    assert_string_equal(format_ratio(1234567).text, "1,230,000x");
    assert_string_equal(format_ratio(1 / 1360.0).text, "1/1,360");
}

static void a_specialist_is_shown_with_its_price(void **state)
{
    (void)state;
    g_autoptr(results) run = whole_run();
    add_cell(run, "btree", "set", 1000000, 300);
    add_cell(run, "sorted-array", "set", 1000000, 100);
    add_cell(run, "heap", "set", 1000000, 900);
    g_autofree char *markdown = report_markdown(run, NULL);
    assert_contains(
        markdown,
        "- **sorted-array** wins set, 3.00x as fast as btree. On mixed 1M it is over-budget.");
}

static void assert_fits_a_terminal(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        assert_in_range(text_width(*line), 0, TERMINAL_COLUMNS);
}

/* Random subsets of the cells, with random failures and missing figures. */
static void any_selection_of_cells_reads_cleanly(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    g_autoptr(GRegex) nonsense =
        g_regex_new("\\b(nan|inf)x?\\b|\\(null\\)|^#+ .*\\n\\n## ", G_REGEX_MULTILINE, 0, NULL);
    for (int round = 0; round < 200; round++) {
        g_autoptr(results) run = whole_run();
        double kept = round / 199.0;
        for (guint i = run->cells->len; i-- > 0;) {
            cell *each = run->cells->pdata[i];
            if (g_rand_double(random) >= kept)
                g_ptr_array_remove_index(run->cells, i);
            else if (g_rand_double(random) < 0.1)
                cell_fail(each, (cell_status)g_rand_int_range(random, 1, CELL_STATUSES), "why");
            else
                each->metrics[g_rand_int_range(random, 0, METRIC_COUNT)] = NAN;
        }
        g_autofree char *markdown = report_markdown(run, "plots");
        g_autofree char *summary = report_summary(run);
        if (g_regex_match(nonsense, markdown, 0, NULL) || g_regex_match(nonsense, summary, 0, NULL))
            fail_msg("%s%s", markdown, summary);
        assert_fits_a_terminal(summary);
    }
}

static void a_wide_table_is_cut_to_the_terminal(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    for (int i = 0; i < 20; i++) {
        g_autofree char *name = g_strdup_printf("順位表-%02d", i);
        add_curve(run, name, "set", flat);
        add_curve(run, name, "rank", flat);
    }
    g_autofree char *summary = report_summary(run);
    assert_fits_a_terminal(summary);
    assert_contains(summary, "順位表-00");
    assert_contains(summary, "順位表-19");
}

static void the_command_writes_a_page_that_stands_alone(void **state)
{
    (void)state;
    g_autoptr(results) run = whole_run();
    assert_succeeds(run_rankbench("report", saved(run, "whole.json"), "--out",
                                  scratch_path("site/run"), "--copy", scratch_path("site/TOP.md")));
    g_autofree char *expected = report_markdown(run, "plots");
    g_autofree char *written = read_file(scratch_path("site/run/REPORT.md"));
    assert_string_equal(written, expected);
    assert_file_contains("site/TOP.md", "](run/plots/time-mixed.svg)");
    assert_file_contains("site/run/plots/time-mixed.svg", "sorted-array");
    g_autofree char *html = read_file(scratch_path("site/run/report.html"));
    assert_contains(html, "<img src=\"data:image/svg+xml;base64,");
    assert_contains(html, "<table>");
    assert_false(g_regex_match_simple("(src|href)=\"(?!data:)|<script", html, 0, 0));

    scratch_file("site/run/plots/mine.svg", "");
    g_autoptr(results) smaller = empty_run();
    add_cell(smaller, "btree", "set", 10, 10);
    assert_succeeds(
        run_rankbench("report", saved(smaller, "one.json"), "--out", scratch_path("site/run")));
    assert_false(exists("site/run/plots/time-mixed.svg"));
    assert_true(exists("site/run/plots/mine.svg"));
}

static void without_gnuplot_the_rest_is_written(void **state)
{
    (void)state;
    g_autoptr(results) run = whole_run();
    const char *path = saved(run, "whole.json"), *program = RANKBENCH;
    g_auto(outcome) result = run_program("env", "PATH=/nonexistent", program, "report", path,
                                         "--out", scratch_path("bare"));
    assert_int_equal(result.status, 0);
    assert_string_equal(result.err,
                        "rankbench: the report has no plots, because gnuplot is not installed\n");
    g_autofree char *markdown = read_file(scratch_path("bare/REPORT.md"));
    assert_null(strstr(markdown, "!["));
    assert_file_contains("bare/report.html", "Use btree.");
    assert_refused(run_program("env", "PATH=/nonexistent", program, "plot", path, "--out",
                               scratch_path("bare.svg")),
                   "need gnuplot");
}

static void the_committed_report_is_that_of_the_committed_results(void **state)
{
    (void)state;
    const char *path = SOURCE_DIR "/results/reference/results.json";
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        skip();
    g_autoptr(results) run = results_load(path, NULL);
    assert_non_null(run);
    g_autofree char *expected = report_markdown(run, "results/reference/plots");
    g_autofree char *committed = read_file(SOURCE_DIR "/REPORT.md");
    if (!g_str_equal(committed, expected))
        fail_msg("REPORT.md is stale; run: rankbench report results/reference/results.json "
                 "--out results/reference --copy REPORT.md");
}

static const char *const awkward_names[] = {
    "`touch ran`",
    "\"; !touch ran #",
    "''it's",
    "a\\",
    "skip_list^2 {x} @y",
    "<b>&amp;&#x41]]>",
    "![x](y) *z* | ~~w~~",
    "100%s%n",
    "1. <!--",
    "http://a.test www.a.test a@a.test",
    "\\U+221E",
};

static void names_stay_text_in_markdown_and_html(void **state)
{
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(awkward_names); i++) {
        const char *name = awkward_names[i];
        g_autoptr(document) page = document_new(DOCUMENT_MARKDOWN);
        g_autoptr(table) rows = table_new("Name", NULL);
        table_add(rows, "%s", name);
        document_heading(page, 1, "%s", name);
        document_paragraph(page, "%s", name);
        document_item(page, NULL, "%s", name);
        document_table(page, rows);
        g_autofree char *html = html_page("", document_text(page), ".", NULL);
        g_autoptr(GString) shown = g_string_new(html);
        g_string_replace(shown, "\u2060", "", 0);
        g_autofree char *escaped = g_markup_escape_text(name, -1);
        g_autoptr(GString) text = g_string_new(escaped);
        g_string_replace(text, "&apos;", "'", 0);
        static const char *const tags[] = {"h1", "p", "li", "td"};
        for (size_t k = 0; k < G_N_ELEMENTS(tags); k++) {
            g_autofree char *element = g_strdup_printf("<%s>%s</%s>", tags[k], text->str, tags[k]);
            assert_contains(shown->str, element);
        }
    }
    g_autofree char *cleaned = printable("a\033[2J\nb\xff");
    assert_string_equal(cleaned, "a\uFFFD[2J b\uFFFD");
}

static void collect_text(GMarkupParseContext *context, const char *text, gsize length, gpointer all,
                         GError **error)
{
    (void)context, (void)error;
    g_string_append_len(all, text, (gssize)length);
}

/* The text that a well-formed SVG file shows. */
static GString *text_of_svg(const char *name)
{
    g_autofree char *svg = read_file(scratch_path(name));
    GString *shown = g_string_new(NULL);
    const GMarkupParser parser = {.text = collect_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, shown, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_markup_parse_context_parse(context, svg, -1, &error))
        fail_msg("%s", error->message);
    assert_null(strstr(svg, "]]>"));
    g_string_replace(shown, "\u200B", "", 0);
    return shown;
}

static void names_stay_text_in_gnuplot(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    for (size_t i = 0; i < G_N_ELEMENTS(awkward_names); i++)
        add_cell(run, awkward_names[i], "%s `touch ran`", 10, 100 + (double)i);
    add_cell(run, "line\nbreak\001", "w", 10, 10);
    assert_int_equal(g_chdir(scratch_path("")), 0);
    assert_succeeds(run_rankbench("plot", saved(run, "names.json"), "--out", "|touch ran.svg",
                                  "--keep-script"));
    assert_int_equal(g_remove("|touch ran.svg"), 0);
    assert_succeeds(run_program("env", "LC_ALL=C.UTF-8", "gnuplot", "./|touch ran.gp"));
    assert_succeeds(run_rankbench("report", "names.json", "--out", "names"));
    assert_refused(run_rankbench("plot", "names.json", "--structure", "x", "--out", "x.svg"),
                   "line break\uFFFD");
    assert_false(exists("ran") || exists("ran.svg"));

    g_autoptr(GString) shown = text_of_svg("|touch ran.svg");
    for (size_t i = 0; i < G_N_ELEMENTS(awkward_names); i++)
        assert_contains(shown->str, awkward_names[i]);
    assert_contains(shown->str, "%s `touch ran`");
    assert_contains(shown->str, "line break");
}

static void plot_draws_what_is_asked_for(void **state)
{
    (void)state;
    g_autoptr(results) run = whole_run();
    const char *old = saved(run, "old.json"), *new = saved(run, "new.json");
    assert_succeeds(run_rankbench("plot", old, new, "--structure", "btree,heap", "--metric",
                                  "p99_ns", "--out", scratch_path("two.svg")));
    g_autoptr(GString) shown = text_of_svg("two.svg");
    assert_contains(shown->str, "btree (old.json)");
    assert_contains(shown->str, "heap (new.json)");
    assert_contains(shown->str, "99th percentile");
    assert_null(strstr(shown->str, "pbds"));

    with(add_cell(run, "btree", "mixed", 10, 50), "scores", json_string("rising"));
    assert_succeeds(run_rankbench("plot", saved(run, "varied.json"), "--parameter",
                                  "scores=rising,ties=player", "--out",
                                  scratch_path("varied.svg")));
    assert_file_contains("varied.svg", "btree scores=rising");

    assert_succeeds(
        run_rankbench("plot", old, "--over", "threads", "--out", scratch_path("t.PDF")));
    assert_file_contains("t.PDF", "%PDF");
    assert_succeeds(run_rankbench("plot", old, "--players", "1k", "--out", scratch_path("w.png")));
    assert_file_contains("w.png", "PNG");
}

static void bad_requests_are_refused_and_write_nothing(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"--structure", "btre", "no structure 'btre'; they have btree"},
        {"--workload", "page", "no workload 'page'"},
        {"--metric", "speed", "unknown metric"},
        {"--metric", "max_ns", "they have ns_per_op"},
        {"--players", "7", "no cell matches"},
        {"--parameter", "scores", "KEY=VALUE"},
        {"--over", "time", "--over"},
    };
    g_autoptr(results) run = whole_run();
    const char *path = saved(run, "whole.json"), *out = scratch_path("none.svg");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(run_rankbench("plot", path, cases[i][0], cases[i][1], "--out", out),
                       cases[i][2]);
    assert_false(exists("none.svg"));
    assert_refused(run_rankbench("plot", path), "--out");
    assert_refused(run_rankbench("plot", path, "--out", scratch_path("a.gif")),
                   ".svg, .png or .pdf");
    assert_refused(run_rankbench("report", scratch_path("absent.json")), "absent.json");
    assert_refused(run_rankbench("report", path, "--out", path), "cannot create");
    assert_refused(
        run_rankbench("report", path, "--out", scratch_path("a"), "--copy", scratch_path("b/R.md")),
        "--copy");
}

static void a_failed_write_names_the_file_and_replaces_nothing(void **state)
{
    (void)state;
    const char *path = SOURCE_DIR "/tests/gate/format-1/results.json";
    assert_refused(run_rankbench("plot", path, "--out", scratch_path("absent/p.svg")),
                   "absent/p.svg: No such file or directory");
    const char *fifo = scratch_path("fifo");
    assert_int_equal(mkfifo(fifo, 0600), 0);
    assert_refused(run_rankbench("export", path, "--format", "csv", "--out", fifo),
                   "fifo: it is not a plain file");
    assert_false(g_file_test(fifo, G_FILE_TEST_IS_REGULAR));
}

static void an_enormous_grid_is_refused(void **state)
{
    (void)state;
    g_autoptr(results) run = empty_run();
    for (size_t i = 1; i <= 1000; i++) {
        g_autofree char *name = g_strdup_printf("plugin-%zu", i);
        add_cell(run, name, "set", i, 10);
    }
    assert_refused(run_rankbench("report", saved(run, "enormous.json")), "too many for a report");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sections_come_in_order_with_computed_sentences),
        cmocka_unit_test(the_default_is_recommended_only_when_it_wins),
        cmocka_unit_test(a_structure_that_is_wrong_anywhere_is_not_recommended),
        cmocka_unit_test(large_ratios_are_grouped_in_thousands),
        cmocka_unit_test(a_specialist_is_shown_with_its_price),
        cmocka_unit_test(any_selection_of_cells_reads_cleanly),
        cmocka_unit_test(a_wide_table_is_cut_to_the_terminal),
        cmocka_unit_test(the_command_writes_a_page_that_stands_alone),
        cmocka_unit_test(without_gnuplot_the_rest_is_written),
        cmocka_unit_test(the_committed_report_is_that_of_the_committed_results),
        cmocka_unit_test(names_stay_text_in_markdown_and_html),
        cmocka_unit_test(names_stay_text_in_gnuplot),
        cmocka_unit_test(a_failed_write_names_the_file_and_replaces_nothing),
        cmocka_unit_test(an_enormous_grid_is_refused),
        cmocka_unit_test(plot_draws_what_is_asked_for),
        cmocka_unit_test(bad_requests_are_refused_and_write_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
