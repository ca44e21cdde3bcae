/* The design of Java's ConcurrentSkipListMap, with a concurrent player map. */
#ifndef HARNESS_CONTESTANTS_LOCKFREE_SKIPLIST_H
#define HARNESS_CONTESTANTS_LOCKFREE_SKIPLIST_H

#include "harness/contestants/contestant.h"

/* Threads call an LB_UNSHARED board of it directly. That board must have no capacity, and its
 * allocator must be thread-safe. */
extern const contestant lockfree_skiplist_contestant;

#endif
