/* Everything that rankbench can measure: the library's structures, peers and plug-ins. */
#ifndef HARNESS_CONTESTANTS_CONTESTANT_H
#define HARNESS_CONTESTANTS_CONTESTANT_H

#include <glib.h>
#include <leaderboard_structure.h>

typedef enum {
    CONTESTANT_LIBRARY,  /* in libleaderboard */
    CONTESTANT_BASELINE, /* noop: its answers are not checked, and it never wins */
    CONTESTANT_STUDY,    /* in rankbench only, to test a claim */
    CONTESTANT_PEER,     /* an outside implementation */
    CONTESTANT_PLUGIN
} contestant_kind;

/* The extra steps for a structure that lives in another process. Each takes `context`. */
typedef struct {
    const char *label;                            /* a note for its cells */
    bool (*start)(void *context, GError **error); /* before any child starts; may be repeated */
    void (*prepare)(void *context, bool double_scores); /* in the child, before it makes boards */
    double (*busy_ns)(void *context); /* in the child: the server's own time so far, or NAN */
    double (*bytes)(void *context);   /* in the child: its boards' memory, or NAN */
    void (*sweep)(void *context);     /* after a child has ended, however it ended */
} contestant_server;

/* For an order that cannot count: looks up the player's score, then finds the entry by it. */
typedef lb_status (*contestant_search)(lb_board *board, uint64_t player, int64_t *score);

typedef struct {
    const char *name;
    contestant_kind kind;
    const struct lb_structure *structure; /* NULL when unavailable */
    void *context;                        /* for lb_create_with() */
    const char *unavailable;              /* why it cannot run here, or NULL */
    contestant_search search;             /* NULL: a find is lb_score(), then lb_count_better() */
    const contestant_server *server;      /* NULL: it runs in this process */
    /* The kinds of operation (1 << op_kind) that take it O(N) or more. This only sizes the work:
     * fewer of them are counted, and a board with such writes is filled in rank order. */
    unsigned linear_ops;
    const char *plugin_path; /* the file that it was loaded from, or NULL */
    bool top_n;              /* meant to keep only the top of a board */
} contestant;

/* Every known contestant (const contestant *), in the order that reports show them. */
const GPtrArray *contestants_all(void);
/* The library's own structures. Free the array, not its members. */
GPtrArray *contestants_of_library(void);
const contestant *contestant_find(const char *name, GError **error);
/* The contestants in a comma-separated list. Free the array, not its members. */
GPtrArray *contestants_parse(const char *names, GError **error);
/* Appends those of `more` that `chosen` lacks. */
void contestants_join(GPtrArray *chosen, const GPtrArray *more);
/* Adds one at run time, such as a plug-in. Refuses a name that is taken. */
const contestant *contestant_register(const contestant *added, GError **error);

#endif
