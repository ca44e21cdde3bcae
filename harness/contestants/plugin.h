/* Structures that users bring as shared objects. */
#ifndef HARNESS_CONTESTANTS_PLUGIN_H
#define HARNESS_CONTESTANTS_PLUGIN_H

#include "harness/contestants/contestant.h"

/* The domain of the error when the file's own code crashed or hung while it was loaded. */
GQuark plugin_crash_quark(void);

/* Loads the file for good, and registers its structure as a contestant. A bare file name means
 * the current folder. */
const contestant *plugin_load(const char *path, GError **error);

#endif
