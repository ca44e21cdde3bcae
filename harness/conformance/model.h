/* The right answers: an array kept in rank order, which shares no logic with the library.
 * Each function means what the lb_ call of the same name means. */
#ifndef HARNESS_CONFORMANCE_MODEL_H
#define HARNESS_CONFORMANCE_MODEL_H

#include <glib.h>
#include <leaderboard.h>

/* Above this size, a read that follows a write sorts the whole array: make them in bursts. */
enum { MODEL_ALWAYS_SORTED = 4096 };

typedef struct model model;

/* Takes the direction, the tie rule and the capacity from `options`. */
model *model_new(const lb_options *options);
model *model_copy(model *self);
void model_free(model *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(model, model_free)

void model_on_eviction(model *self, lb_eviction_listener listener, void *context);
void model_clear(model *self);
lb_status model_submit(model *self, uint64_t player, int64_t value, lb_mode mode,
                       lb_change *change);
lb_status model_remove(model *self, uint64_t player);

size_t model_size(const model *self);
lb_status model_score(const model *self, uint64_t player, int64_t *score);
/* 0 for an absent player. */
size_t model_rank(model *self, uint64_t player);
size_t model_count_better(model *self, int64_t score);
/* `rank` is from 1 to the size. */
lb_entry model_at(model *self, size_t rank);

#endif
