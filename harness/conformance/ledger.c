#include "harness/conformance/ledger.h"

#include <stdlib.h>

enum { NEW_JUNK = 0xa5, RELEASED_JUNK = 0xdd };

typedef struct {
    void *start;
    size_t size;
} block;

static void block_free(void *freed)
{
    free(((block *)freed)->start);
    g_free(freed);
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    ledger *self = context;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    (void)locker;
    if (!alignment || (alignment & (alignment - 1))) {
        self->misuse = "it asked for an alignment that is not a power of two";
        return NULL;
    }
    block made = {.size = size};
    if (!self->allowance || size > SIZE_MAX / 2 ||
        posix_memalign(&made.start, MAX(2 * alignment, sizeof(void *)), alignment + size) != 0) {
        self->refusals++;
        return NULL;
    }
    self->allowance--;
    self->bytes += size;
    void *memory = memset((char *)made.start + alignment, NEW_JUNK, size);
    g_hash_table_insert(self->blocks, memory, g_memdup2(&made, sizeof made));
    return memory;
}

static void release(void *context, void *memory, size_t size)
{
    ledger *self = context;
    g_mutex_lock(&self->lock);
    const block *held = g_hash_table_lookup(self->blocks, memory);
    if (!held) {
        self->misuse = "it released memory that it did not hold";
    } else {
        if (size != held->size)
            self->misuse = "it released a block with another size than it asked for";
        self->bytes -= held->size;
        memset(memory, RELEASED_JUNK, held->size);
        g_hash_table_remove(self->blocks, memory);
    }
    g_mutex_unlock(&self->lock);
}

ledger *ledger_new(void)
{
    ledger *self = g_new0(ledger, 1);
    self->allocator = (lb_allocator){allocate, release, self};
    self->allowance = SIZE_MAX;
    self->blocks = g_hash_table_new_full(NULL, NULL, NULL, block_free);
    g_mutex_init(&self->lock);
    return self;
}

void ledger_free(ledger *self)
{
    g_hash_table_unref(self->blocks);
    g_mutex_clear(&self->lock);
    g_free(self);
}
