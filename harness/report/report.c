#include "harness/report/report.h"

#include "harness/report/html.h"
#include "harness/report/page.h"
#include "harness/results/output_file.h"
#include "workloads/failure.h"

#include <glib/gstdio.h>

#define TITLE "Which data structure should a leaderboard use?"
#define PLOTS "plots"

/* More contests than this, and the terminal shows one size of each task. */
enum { MOST_TERMINAL_ROWS = 24 };

bool report_check_size(const results *run, GError **error)
{
    g_autoptr(survey) cells = survey_new(run);
    g_autoptr(GPtrArray) contests = survey_contests(cells);
    size_t rows = contests->len + cells->shared->len;
    if (rows * cells->structures->len > REPORT_MOST_GRID_ENTRIES)
        return fail_with(
            error, "%u structures in %zu rows are too many for a report; the limit is %d entries",
            cells->structures->len, rows, REPORT_MOST_GRID_ENTRIES);
    if (cells->shared->len > REPORT_MOST_SHARED_CELLS)
        return fail_with(error,
                         "%u cells of shared boards are too many for a report; the limit is %d",
                         cells->shared->len, REPORT_MOST_SHARED_CELLS);
    return true;
}

static void summarise_contests(page *self)
{
    g_autoptr(GPtrArray) all = survey_contests(self->cells);
    if (all->len <= MOST_DETAILED_CONTESTS) {
        for (guint i = 0; i < all->len; i++)
            write_contest(self, all->pdata[i]);
        write_order_grid(self);
        return;
    }
    g_autoptr(GPtrArray) headlines = page_headlines(self, METRIC_TIME);
    g_autoptr(GPtrArray) rivals = page_entrants(self, headlines, ROLES_COMPETING);
    if (rivals->len < 2 || all->len <= MOST_TERMINAL_ROWS) {
        write_figure_grid(self, all, METRIC_INSTRUCTIONS, "at every size");
        write_order_grid(self);
        write_figure_grid(self, all, METRIC_TIME, "at every size");
    }
    if (headlines->len > 0)
        write_ratio_grid(self, all->len <= MOST_TERMINAL_ROWS ? all : headlines);
}

char *report_summary(const results *run)
{
    g_autoptr(page) self = page_new(run, DOCUMENT_TERMINAL, NULL);
    bool has_complexity = any_claim_attempted(self, 'T');
    if (has_complexity)
        write_complexity_table(self);
    write_verdicts(self);
    summarise_contests(self);
    write_throughput(self);
    write_shared_latency(self, true);
    if (!has_complexity)
        write_shared_latency(self, false);
    write_notes(self);
    write_cells_without_figures(self);
    write_warnings(self);
    return g_strdup(document_text(self->out));
}

static page *compose(const results *run, const char *plot_folder)
{
    static void (*const sections[])(page *) = {
        write_warnings,       section_choice,  section_complexity, section_grid,    section_curves,
        section_crossovers,   section_memory,  section_latency,    section_threads, section_peers,
        section_other_claims, section_targets, section_method,
    };
    page *self = page_new(run, DOCUMENT_MARKDOWN, plot_folder);
    const char *cpu = results_machine_text(run, "cpu");
    document_heading(self->out, 1, TITLE);
    document_paragraph(self->out,
                       "Measured by rankbench%s%s. Every figure and verdict here is computed from "
                       "the run's results.json.",
                       cpu ? " on " : "", cpu ? cpu : "");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        sections[i](self);
    return self;
}

char *report_markdown(const results *run, const char *plot_folder)
{
    g_autoptr(page) self = compose(run, plot_folder);
    return g_strdup(document_text(self->out));
}

static bool draw_plots(const page *self, const char *folder, GError **error)
{
    GHashTableIter each;
    gpointer name, drawn;
    g_hash_table_iter_init(&each, self->plots);
    while (g_hash_table_iter_next(&each, &name, &drawn)) {
        g_autofree char *plots = g_build_filename(folder, PLOTS, NULL);
        g_autofree char *path = g_build_filename(plots, name, NULL);
        if (!make_folder(plots, error) || !chart_save(drawn, path, false, error))
            return false;
    }
    return true;
}

/* Only what an earlier report linked to is ours to remove. */
static void remove_stale_plots(const page *self, const char *earlier, const char *folder)
{
    g_autoptr(GRegex) link =
        g_regex_new("\\]\\(" PLOTS "/([a-z0-9-]+\\.svg)\\)\\n", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(link, earlier, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *path = g_build_filename(folder, PLOTS, name, NULL);
        if (!g_hash_table_contains(self->plots, name))
            g_remove(path);
    }
}

bool report_write(const results *run, const char *folder, GError **error)
{
    bool can_plot = gnuplot_is_installed();
    g_autoptr(page) self = compose(run, can_plot ? PLOTS : NULL);
    if (!make_folder(folder, error) || !draw_plots(self, folder, error))
        return false;

    g_autofree char *markdown_path = g_build_filename(folder, "REPORT.md", NULL);
    g_autofree char *html_path = g_build_filename(folder, "report.html", NULL);
    g_autofree char *html = html_page(TITLE, document_text(self->out), folder, error);
    g_autofree char *earlier = NULL;
    g_file_get_contents(markdown_path, &earlier, NULL, NULL);
    if (!html || !write_whole_file(html_path, html, -1, error) ||
        !write_whole_file(markdown_path, document_text(self->out), -1, error))
        return false;
    if (earlier)
        remove_stale_plots(self, earlier, folder);
    if (!can_plot)
        fputs("rankbench: the report has no plots, because gnuplot is not installed\n", stderr);
    return true;
}
