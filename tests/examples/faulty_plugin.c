/* A plug-in with the fault that PLUGIN_FAULT names; by default its ranks are off by one. */
#include "tests/support/faulty.h"

#include <stdlib.h>

const struct lb_structure *lb_plugin(void)
{
    const char *fault = getenv("PLUGIN_FAULT");
    return faulty_structure(fault ? fault : "off-by-one");
}
