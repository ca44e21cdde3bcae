/* A sound structure with one fault put in on purpose, for the checks to catch. */
#ifndef TESTS_SUPPORT_FAULTY_H
#define TESTS_SUPPORT_FAULTY_H

#include <leaderboard_structure.h>

/* faulty.c has the faults' names. Valid until the next call. */
const struct lb_structure *faulty_structure(const char *fault);

#endif
