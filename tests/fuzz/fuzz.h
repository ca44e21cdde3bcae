/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "workloads/import/import.h"

/* The first byte of an input chooses the options, and the rest is the file. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Imports `file`, and aborts unless it is refused in one clean line or gives a trace whose
 * standings a real board agrees with. */
void fuzz_import(span file, const import_options *options);

#endif
