/* The conformance suite, as a test. */
#ifndef TESTS_SUPPORT_CONFORMING_H
#define TESTS_SUPPORT_CONFORMING_H

#include "harness/conformance/conformance.h"

/* One round, with the tests' seed and boards of up to `players`. */
conformance_plan quick_plan(const struct lb_structure *structure, size_t players);
/* Fails the test with the shrunk sequence of calls. */
verdict assert_conforms(conformance_plan plan);

#endif
