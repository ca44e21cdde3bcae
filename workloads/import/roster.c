#include "workloads/import/roster.h"

#include "workloads/failure.h"

enum { BATCH = 128 };

struct roster {
    lb_names *names;
    uint32_t *unsorted_ids; /* by id, once sorted */
    bool cut_a_name;

    GArray *ticket_ids; /* uint32_t */
    GString *waiting_text;
    lb_name waiting[BATCH]; /* only their lengths, until they are redeemed */
    size_t waiting_count;
};

roster *roster_new(void)
{
    roster *self = g_new0(roster, 1);
    must_succeed(lb_names_create(NULL, 0, &self->names));
    self->ticket_ids = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    self->waiting_text = g_string_new(NULL);
    return self;
}

void roster_free(roster *self)
{
    lb_names_destroy(self->names);
    g_free(self->unsorted_ids);
    g_array_unref(self->ticket_ids);
    g_string_free(self->waiting_text, TRUE);
    g_free(self);
}

static size_t kept_length(roster *self, span name)
{
    self->cut_a_name |= name.length > LB_LONGEST_NAME;
    return MIN(name.length, LB_LONGEST_NAME);
}

uint32_t roster_id(roster *self, span name)
{
    uint64_t player;
    must_succeed(lb_names_add(self->names, name.text, kept_length(self, name), &player));
    return (uint32_t)(player - 1);
}

uint32_t roster_ticket(roster *self, span name)
{
    if (self->waiting_count == BATCH)
        roster_redeem(self);
    name.length = self->waiting[self->waiting_count].length = kept_length(self, name);
    span_append(self->waiting_text, name);
    return (uint32_t)(self->ticket_ids->len + self->waiting_count++);
}

const uint32_t *roster_redeem(roster *self)
{
    const char *text = self->waiting_text->str;
    for (size_t i = 0; i < self->waiting_count; text += self->waiting[i++].length)
        self->waiting[i].bytes = text;
    uint64_t players[BATCH];
    uint32_t ids[BATCH];
    must_succeed(lb_names_add_many(self->names, self->waiting, self->waiting_count, players));
    for (size_t i = 0; i < self->waiting_count; i++)
        ids[i] = (uint32_t)(players[i] - 1);
    g_array_append_vals(self->ticket_ids, ids, (guint)self->waiting_count);
    g_string_truncate(self->waiting_text, 0);
    self->waiting_count = 0;
    return (const uint32_t *)self->ticket_ids->data;
}

bool roster_check(const roster *self, const char *file, size_t line, GError **error)
{
    return !self->cut_a_name ||
           fail_with(error, "%s:%zu: a name is longer than the limit of %d KiB", file, line,
                     (LB_LONGEST_NAME + 1) >> 10);
}

span roster_name(const roster *self, size_t id)
{
    span name;
    uint64_t player = 1 + (self->unsorted_ids ? self->unsorted_ids[id] : id);
    must_succeed(lb_names_get(self->names, player, &name.text, &name.length));
    return name;
}

size_t roster_size(const roster *self)
{
    return lb_names_size(self->names);
}

/* Most comparisons end at `prefix`, without a visit to the name. */
typedef struct {
    uint64_t prefix;
    const char *text;
    uint32_t length;
    uint32_t id;
} sorted_name;

static int compare_names(const void *a, const void *b)
{
    const sorted_name *first = a, *second = b;
    if (first->prefix != second->prefix)
        return first->prefix < second->prefix ? -1 : 1;
    return span_compare((span){first->text, first->length}, (span){second->text, second->length});
}

static size_t shared_prefix_length(const roster *self)
{
    span shared = roster_size(self) ? roster_name(self, 0) : span_of("");
    for (size_t id = 1; id < roster_size(self) && shared.length; id++) {
        span name = roster_name(self, id);
        size_t length = 0;
        while (length < MIN(shared.length, name.length) && shared.text[length] == name.text[length])
            length++;
        shared.length = length;
    }
    return shared.length;
}

static uint64_t prefix_of(span name, size_t shared, roster_order order)
{
    guint64 prefix = 0;
    if (order == ROSTER_NUMBERS_THEN_BYTES)
        return g_ascii_string_to_unsigned(name.text, 10, 0, UINT64_MAX, &prefix, NULL) ? prefix
                                                                                       : UINT64_MAX;
    memcpy(&prefix, name.text + shared, MIN(name.length - shared, sizeof prefix));
    return GUINT64_FROM_BE(prefix);
}

void roster_sort(roster *self, roster_order order)
{
    roster_redeem(self);
    size_t count = roster_size(self), shared = shared_prefix_length(self);
    g_autofree sorted_name *sorted = g_new(sorted_name, count + 1);
    for (uint32_t id = 0; id < count; id++) {
        span name = roster_name(self, id);
        sorted[id] =
            (sorted_name){prefix_of(name, shared, order), name.text, (uint32_t)name.length, id};
    }
    qsort(sorted, count, sizeof *sorted, compare_names);

    g_autofree uint32_t *new_ids = g_new(uint32_t, count);
    self->unsorted_ids = g_new(uint32_t, count);
    for (uint32_t id = 0; id < count; id++) {
        self->unsorted_ids[id] = sorted[order == ROSTER_BYTES_REVERSED ? count - 1 - id : id].id;
        new_ids[self->unsorted_ids[id]] = id;
    }
    uint32_t *ids = (uint32_t *)self->ticket_ids->data;
    for (size_t ticket = 0; ticket < self->ticket_ids->len; ticket++)
        ids[ticket] = new_ids[ids[ticket]];
}
