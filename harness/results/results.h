/* results.json in memory. Every analysis and report is a pure function of this. */
#ifndef HARNESS_RESULTS_RESULTS_H
#define HARNESS_RESULTS_RESULTS_H

#include <glib.h>
#include <jansson.h>
#include <math.h>
#include <stdbool.h>

enum { RESULTS_FORMAT = 1, RESULTS_MAX_BYTES = 32 << 20 };

typedef enum {
    CELL_OK,
    CELL_UNSUPPORTED,
    CELL_OVER_BUDGET,
    CELL_LOSSY,
    CELL_WRONG,
    CELL_CRASHED,
    CELL_STATUSES
} cell_status;

/* Lower is better for each. */
typedef enum {
    METRIC_TIME,         /* ns_per_op: the median of the samples */
    METRIC_INSTRUCTIONS, /* instructions_per_op */
    METRIC_BYTES,        /* bytes_per_player */
    METRIC_P50,          /* p50_ns */
    METRIC_P99,          /* p99_ns */
    METRIC_P999,         /* p999_ns */
    METRIC_MAX,          /* max_ns */
    METRIC_L1_MISSES,    /* l1_misses_per_op, simulated */
    METRIC_LL_MISSES,    /* ll_misses_per_op, simulated */
    METRIC_SERVER_TIME,  /* server_ns_per_op: without the round trip */
    METRIC_COUNT
} metric;

/* How Jansson writes results: seven significant digits tell apart counts that differ by 0.001%. */
#define RESULTS_DIGITS 7
#define RESULTS_JSON_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(RESULTS_DIGITS))

typedef struct {
    const char *key;   /* in results.json and after --metric */
    const char *label; /* "Time an operation" */
    const char *unit;  /* "ns" */
} metric_info;

extern const metric_info metric_infos[METRIC_COUNT];
extern const char *const cell_status_names[CELL_STATUSES];

typedef struct {
    /* These six identify a cell. */
    char *structure;
    char *workload;
    size_t players;
    unsigned threads;
    char *sharing;
    json_t *parameters; /* an object: "ties", and whatever else differs from the default */

    cell_status status;
    char *reason;                 /* why it is not ok, or NULL */
    GArray *samples;              /* double: ns an operation, one a repetition */
    double metrics[METRIC_COUNT]; /* NAN: not measured */
    json_t *details;              /* an object: the cell's other fields, kept as they are */
} cell;

typedef struct {
    bool complete;
    json_t *machine;  /* an object: cpu, cores, compiler, flags, code_path, commit, ... */
    json_t *details;  /* an object: the file's other fields (seed, date, claims, ...) */
    GPtrArray *cells; /* cell, owned */
} results;

/* A string as it is, any other value as JSON, NULL for NULL. Free it. */
char *json_value_text(const json_t *value);

/* The metric with this key. The error lists the keys. */
bool metric_from_key(const char *key, metric *which, GError **error);

/* One thread, unshared, ok, no parameters and nothing measured. */
cell *cell_new(const char *structure, const char *workload, size_t players);
void cell_free(cell *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cell, cell_free)

/* Also brings METRIC_TIME up to date. */
void cell_add_sample(cell *self, double ns_per_op);
void cell_add_samples(cell *self, const double *ns_per_op, size_t count);
/* Sets the status and the reason, and drops every figure. */
void cell_fail(cell *self, cell_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool cell_same_identity(const cell *a, const cell *b);
/* An empty set of cells, told apart by their identity. It does not own them. */
GHashTable *cell_set_new(void);
/* The identity in a line, without defaults: "btree set 1M scores=rising". Free it. */
char *cell_label(const cell *self);
json_t *cell_to_json(const cell *self);
cell *cell_from_json(json_t *object, GError **error);

static inline bool cell_has(const cell *self, metric which)
{
    return self && self->status == CELL_OK && !isnan(self->metrics[which]);
}

/* It gave a wrong answer or crashed. */
static inline bool cell_is_broken(const cell *self)
{
    return self && (self->status == CELL_WRONG || self->status == CELL_CRASHED);
}

results *results_new(void);
void results_free(results *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(results, results_free)

/* The cell with the identity of `like`, or NULL. A scan: to match two whole files, use a set. */
cell *results_find(const results *self, const cell *like);
json_t *results_to_json(const results *self);
results *results_from_json(json_t *root, GError **error);
/* A text field of `machine`, or NULL. */
const char *results_machine_text(const results *self, const char *key);
/* `text` ends in a NUL. A fault in the JSON itself also sets `line`, unless that is NULL. */
results *results_parse(const char *text, size_t length, int *line, GError **error);
results *results_load(const char *path, GError **error);
/* Replaces the file whole or not at all. Rounds the figures in `self` to the digits that the file
 * keeps, so that a report made after saving equals one made from the file. */
bool results_save(results *self, const char *path, GError **error);

#endif
