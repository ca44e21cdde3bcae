#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    unsigned choices = data[0];
    import_options options = {.has_mode = choices % 4 != 3,
                              .mode = (lb_mode)(choices % 4 % 3),
                              .lowest_first = choices & 4,
                              .has_ties = choices & 4,
                              .ties = LB_TIES_PLAYER,
                              .skip_bad = choices & 8,
                              .rounds = choices & 16,
                              .decimals = choices & 4 ? -1 : 2,
                              .no_header = choices & 32,
                              .player_column = choices & 64 ? "1" : NULL,
                              .score_column = choices & 128 ? "2" : NULL};
    fuzz_import((span){(const char *)data + 1, size - 1}, &options);
    return 0;
}
