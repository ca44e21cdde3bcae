/* A report while it is being written, and the sections that write it. */
#ifndef HARNESS_REPORT_PAGE_H
#define HARNESS_REPORT_PAGE_H

#include "harness/analysis/claims.h"
#include "harness/analysis/wording.h"
#include "harness/report/chart.h"
#include "harness/report/document.h"

/* Up to this many contests each get a table of their own, in place of a grid. */
enum { MOST_DETAILED_CONTESTS = 4 };
enum { MOST_PLOTS_IN_A_SECTION = 40 };

typedef struct {
    document *out;
    survey *cells;
    GPtrArray *claims;       /* claim */
    GPtrArray *main_tasks;   /* task */
    const char *plot_folder; /* as links spell it; NULL: a page without plots */
    GHashTable *plots;       /* file name -> chart */
} page;

page *page_new(const results *run, document_format format, const char *plot_folder);
void page_free(page *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(page, page_free)

/* Takes the chart, and shows it unless it is empty. `name` suggests its file's name. */
void page_plot(page *self, const char *name, chart *drawn);
/* The task that best stands for a game and has that figure, or NULL. */
const task *page_typical_task(const page *self, metric which);
/* Each main task at the size that stands for it (contest). Free the array. */
GPtrArray *page_headlines(const page *self, metric which);
/* The structures in those roles that entered any of the contests. Free the array. */
GPtrArray *page_entrants(const page *self, const GPtrArray *contests, structure_role roles);

enum { PERCENTILES = METRIC_MAX - METRIC_P50 + 1 };
extern const char *const percentile_names[PERCENTILES];
/* One entry for each percentile. */
void add_percentiles(table *rows, const cell *shown);

/* A section whose cells the run lacks writes nothing. In the order of the report: */
void section_choice(page *self);
void section_complexity(page *self);
void section_grid(page *self);
void section_curves(page *self);
void section_crossovers(page *self);
void section_memory(page *self);
void section_latency(page *self);
void section_threads(page *self);
void section_peers(page *self);
void section_other_claims(page *self);
void section_targets(page *self);
void section_method(page *self);

/* Parts that the terminal shows too. */
void write_warnings(page *self);
void write_complexity_table(page *self);
void write_verdicts(page *self);
void write_ratio_grid(page *self, const GPtrArray *contests);
void write_figure_grid(page *self, const GPtrArray *contests, metric which, const char *scope);
void write_order_grid(page *self);
void write_contest(page *self, const contest *shown);
void write_cells_without_figures(page *self);
void write_throughput(page *self);
void write_shared_latency(page *self, bool paced);
void write_notes(page *self);

/* The claims whose ids start with `letter`, each with its verdict, figures and rule. */
bool any_claim_attempted(const page *self, char letter);
void write_claims(page *self, char letter);

#endif
