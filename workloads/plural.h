#ifndef WORKLOADS_PLURAL_H
#define WORKLOADS_PLURAL_H

#include <stddef.h>

/* The ending of "1 row" and "2 rows". */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
