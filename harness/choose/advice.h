/* What `rankbench choose` says, to a person or to a script. */
#ifndef HARNESS_CHOOSE_ADVICE_H
#define HARNESS_CHOOSE_ADVICE_H

#include "harness/choose/contest.h"

/* The game as it is measured, a sentence for each aspect. */
GPtrArray *describe_game(const scenario *game);

/* `assumptions` holds sentences. Free the text. */
char *advice_text(const scenario *game, const GPtrArray *assumptions, const contest *outcome);
json_t *advice_json(const scenario *game, const GPtrArray *assumptions, const contest *outcome);

#endif
