#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    unsigned choices = data[0];
    span log = {(const char *)data + 1, size - 1};

    /* What follows a # is the dump for --initial. */
    const char *mark = memchr(log.text, '#', log.length);
    g_autoptr(text_input) dump = NULL;
    if (mark) {
        size_t before = (size_t)(mark - log.text);
        dump = text_input_from_memory("dump", mark + 1, log.length - before - 1);
        log.length = before;
    }
    import_options options = {.lowest_first = choices & 1,
                              .skip_bad = choices & 2,
                              .key = choices & 4 ? "lb" : NULL,
                              .has_database = choices & 8,
                              .has_ties = choices & 16,
                              .initial = dump};
    fuzz_import(log, &options);
    return 0;
}
