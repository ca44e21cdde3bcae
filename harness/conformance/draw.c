#include "harness/conformance/draw.h"

enum { IDS_SEQUENTIAL, IDS_DESCENDING, IDS_SHIFTED, IDS_HIGH_BITS, IDS_SCATTERED, ID_PATTERNS };

enum {
    SCORES_EQUAL,
    SCORES_FEW,
    SCORES_HUNDRED,
    SCORES_RISING,
    SCORES_FALLING,
    SCORES_SPREAD,
    SCORES_ANY,
    SCORES_EXTREME,
    SCORE_PATTERNS
};

drawer drawer_new(uint64_t seed)
{
    const guint32 halves[] = {(guint32)seed, (guint32)(seed >> 32)};
    drawer self = {.random = g_rand_new_with_seed_array(halves, G_N_ELEMENTS(halves))};
    self.id_pattern = (unsigned)draw_below(&self, ID_PATTERNS);
    drawer_change_scores(&self);
    return self;
}

void drawer_clear(drawer *self)
{
    g_rand_free(self->random);
}

void drawer_change_scores(drawer *self)
{
    self->score_pattern = (unsigned)draw_below(self, SCORE_PATTERNS);
}

size_t draw_below(drawer *self, size_t limit)
{
    return (size_t)((g_rand_int(self->random) * (uint64_t)limit) >> 32);
}

bool draw_one_in(drawer *self, size_t odds)
{
    return draw_below(self, odds) == 0;
}

uint64_t draw_newcomer(drawer *self)
{
    static const uint64_t extremes[] = {0, UINT64_MAX, UINT64_C(1) << 63, INT64_MAX, UINT32_MAX};
    uint64_t index = self->players_drawn++;
    if (draw_one_in(self, 16 + index))
        return extremes[draw_below(self, G_N_ELEMENTS(extremes))];
    switch (self->id_pattern) {
    case IDS_SEQUENTIAL:
        return index;
    case IDS_DESCENDING:
        return UINT64_MAX - index;
    case IDS_SHIFTED:
        return index << 32;
    case IDS_HIGH_BITS:
        return GUINT64_SWAP_LE_BE(index);
    default:
        return index * 0x9e3779b97f4a7c15U;
    }
}

int64_t draw_extreme_score(drawer *self)
{
    static const int64_t centres[] = {INT64_MIN + 1,    INT64_MAX - 1,    0,
                                      INT64_C(1) << 60, INT64_C(1) << 53, INT64_C(1) << 32,
                                      INT32_MAX,        INT32_MIN};
    int64_t centre = centres[draw_below(self, G_N_ELEMENTS(centres))];
    return centre + ((int64_t)draw_below(self, 3) - 1);
}

int64_t draw_score(drawer *self)
{
    self->scores_drawn++;
    switch (self->score_pattern) {
    case SCORES_EQUAL:
        return 5;
    case SCORES_FEW:
        return (int64_t)draw_below(self, 3) - 1;
    case SCORES_HUNDRED:
        return (int64_t)draw_below(self, 100);
    case SCORES_RISING:
        return self->scores_drawn;
    case SCORES_FALLING:
        return -self->scores_drawn;
    case SCORES_SPREAD:
        return (int64_t)draw_below(self, 2000000) - 1000000;
    case SCORES_ANY: {
        uint64_t high = g_rand_int(self->random);
        return (int64_t)(high << 32 | g_rand_int(self->random));
    }
    default:
        return draw_extreme_score(self);
    }
}

size_t draw_length(drawer *self)
{
    if (draw_one_in(self, 64))
        return SIZE_MAX - draw_below(self, 2);
    return draw_below(self, draw_one_in(self, 8) ? 200 : 8);
}
