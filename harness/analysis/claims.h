/* The published claims, each judged from a run's cells by a stated rule. */
#ifndef HARNESS_ANALYSIS_CLAIMS_H
#define HARNESS_ANALYSIS_CLAIMS_H

#include "harness/analysis/sweep.h"

typedef enum { INCONCLUSIVE, CONFIRMED, REFUTED, DEPENDS, VERDICTS } verdict;

extern const char *const verdict_names[VERDICTS];

enum { MOST_PROBES = 8 };

/* The columns of the complexity table. */
#define OPERATION_UPDATE "Update"
#define OPERATION_RANK "Rank"
#define OPERATION_TOP "Top-N"

typedef struct claim claim;

typedef struct {
    const char *id;
    const char *subject, *operation; /* a few words; in the complexity table, row and column */
    const char *statement;
    const char *rule;
    void (*judge)(claim *self, const survey *cells);
    growth_order claimed;
    char variable; /* of the claimed order */
    probe probes[MOST_PROBES];
} claim_terms;

struct claim {
    const claim_terms *terms;
    verdict verdict;
    bool attempted;    /* the run has cells that bear on it */
    GString *finding;  /* the figures behind the verdict, or what is missing */
    GPtrArray *sweeps; /* sweep: one for each probe */
};

/* Every claim (claim *): T1 to T9, A1 to A4, C1 to C3. `cells` must outlive them. */
GPtrArray *claims_judge(const survey *cells);
/* Puts each claim's verdict into the results' "claims". Call it before saving them. */
void claims_record(results *run);

#endif
