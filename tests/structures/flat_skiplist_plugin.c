/* The library's skiplist with every node forced to height 1: a linked list that gives the right
 * answers, in linear time. The verdicts must notice. */
#include "classic/skiplist.h"
#include "registry.h"

static lb_status create_flat(const lb_setup *setup, void **self)
{
    lb_status status = lb_skiplist.create(setup, self);
    if (status == LB_OK)
        ((lb_skip_list *)*self)->forced_height = 1;
    return status;
}

const struct lb_structure *lb_plugin(void)
{
    static struct lb_structure flat;
    flat = lb_skiplist;
    flat.name = "flat-skiplist";
    flat.summary = "The skiplist with every node forced to height 1";
    flat.create = create_flat;
    return &flat;
}
