#include "workloads/trace.h"

trace *trace_new(const char *name, board_rules rules)
{
    trace *self = g_new(trace, 1);
    *self = (trace){
        .name = g_strdup(name),
        .rules = rules,
        .boards = 1,
        .batch = 1,
        .fill = g_array_new(FALSE, FALSE, sizeof(trace_op)),
        .ops = g_array_new(FALSE, FALSE, sizeof(trace_op)),
        .undo = g_array_new(FALSE, FALSE, sizeof(trace_op)),
    };
    return self;
}

void trace_free(trace *self)
{
    g_free(self->name);
    g_array_unref(self->fill);
    g_array_unref(self->ops);
    g_array_unref(self->undo);
    g_free(self);
}
