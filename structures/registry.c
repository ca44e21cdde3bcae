#include "registry.h"

#include "platform.h"

#include <string.h>

/* The first is the default. */
static const struct lb_structure *const structures[] = {
    &lb_btree, &lb_skiplist, &lb_rbtree, &lb_treemap, &lb_heap, &lb_lazy_array, &lb_sorted_array,
};

static const struct lb_structure *structure_at(size_t index)
{
#if LB_HAVE_AVX2
    if (index == 0 && lb_use_avx2())
        return &lb_btree_avx2;
#endif
    return index < sizeof structures / sizeof *structures ? structures[index] : NULL;
}

const char *lb_structure_name(size_t index)
{
    const struct lb_structure *structure = structure_at(index);
    return structure ? structure->name : NULL;
}

const struct lb_structure *lb_find_structure(const char *name)
{
    for (size_t i = 0; structure_at(i); i++)
        if (!name || strcmp(structures[i]->name, name) == 0)
            return structure_at(i);
    return NULL;
}
