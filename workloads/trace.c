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

char *trace_digest(const trace *self, size_t count)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(sum, (guchar *)self->fill->data,
                      (gssize)(self->fill->len * sizeof(trace_op)));
    g_checksum_update(sum, (guchar *)self->ops->data, (gssize)(count * sizeof(trace_op)));
    return g_strndup(g_checksum_get_string(sum), 16);
}
