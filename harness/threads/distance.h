/* How far apart two cores are. On a virtual machine the host may change that at any moment, and it
 * decides most of what sharing costs. */
#ifndef HARNESS_THREADS_DISTANCE_H
#define HARNESS_THREADS_DISTANCE_H

/* The time for a cache line to go to another thread and back, in ns, or INFINITY when two threads
 * did not get to run side by side. Takes 2 ms. */
double core_round_trip_ns(void);

#endif
