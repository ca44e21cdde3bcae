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

typedef struct {
    const char *name;
    contestant_kind kind;
    const struct lb_structure *structure; /* NULL when unavailable */
    void *context;                        /* for lb_create_with() */
    const char *unavailable;              /* why it cannot run here, or NULL */
} contestant;

/* Every known contestant (const contestant *), in the order that reports show them. */
const GPtrArray *contestants_all(void);
const contestant *contestant_find(const char *name, GError **error);
/* The contestants in a comma-separated list. Free the array, not its members. */
GPtrArray *contestants_parse(const char *names, GError **error);
/* Adds one at run time, such as a plug-in. Refuses a name that is taken. */
const contestant *contestant_register(const contestant *added, GError **error);

#endif
