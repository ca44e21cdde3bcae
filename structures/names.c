/* The table between names and players.
 *
 * Each name is one record, reached from its bytes through a hash table and from its player through
 * a paged array. The hash table is split into shards, so that growing moves few names at a time.
 *
 * A player is a cell of the array (the low 32 bits, from 1) and how often that cell has been used
 * before (the bits above). A vacant cell holds the player that the next vacant one will give. */
#include "leaderboard_structure.h"
#include "platform.h"
#include "siphash.h"

enum { SHARD_BITS = 8, SHARDS = 1 << SHARD_BITS, LEAST_SLOTS = 4, PAGE_CELLS = 1024 };
enum { STAGE_NAMES = 32 };

static const uint64_t one_use = UINT64_C(1) << 32;

typedef struct {
    uint64_t player;
    uint16_t length;
    char bytes[];
} record;

/* Linear probing. The two arrays share one block, and a lookup's misses in them overlap. */
typedef struct {
    record **records;
    uint32_t *hashes; /* 0: an empty slot */
    uint32_t slots;   /* 0 or a power of two */
    uint32_t count;
} shard;

typedef uint64_t cell; /* a record's address, or 1 plus twice the next vacant player */

struct lb_names {
    lb_setup setup; /* for its allocator */
    uint64_t key[2];
    size_t count;
    cell **pages;
    size_t page_room;
    uint32_t cells;
    uint64_t vacant_player; /* 0: none */
    shard shards[SHARDS];
};

typedef struct {
    size_t shard;
    uint32_t hash;
} digest;

static size_t record_size(size_t length)
{
    size_t size = offsetof(record, bytes) + length + 1;
    return size < sizeof(record) ? sizeof(record) : size;
}

static size_t shard_size(uint32_t slots)
{
    return slots * (sizeof(record *) + sizeof(uint32_t));
}

/* From names to records */

static digest digest_name(const lb_names *names, const void *name, size_t length)
{
    uint64_t hash = lb_siphash(names->key, name, length);
    return (digest){(size_t)(hash >> (64 - SHARD_BITS)), (uint32_t)hash | UINT32_C(1) << 31};
}

static record *find_record(const lb_names *names, digest sought, const void *name, size_t length,
                           uint32_t *slot)
{
    const shard *table = &names->shards[sought.shard];
    if (!table->slots)
        return NULL;
    uint32_t mask = table->slots - 1;
    __builtin_prefetch(&table->records[sought.hash & mask]);
    for (*slot = sought.hash & mask; table->hashes[*slot]; *slot = (*slot + 1) & mask) {
        if (table->hashes[*slot] != sought.hash)
            continue;
        record *found = table->records[*slot];
        __builtin_prefetch(found->bytes + length);
        if (found->length == length && (!length || memcmp(found->bytes, name, length) == 0))
            return found;
    }
    return NULL;
}

static void fill_slot(shard *table, uint32_t hash, record *added)
{
    uint32_t slot = hash & (table->slots - 1);
    while (table->hashes[slot])
        slot = (slot + 1) & (table->slots - 1);
    table->hashes[slot] = hash;
    table->records[slot] = added;
    table->count++;
}

/* Later records of the run move back, so that no probe meets a gap before its record. */
static void empty_slot(shard *table, uint32_t gap)
{
    uint32_t mask = table->slots - 1;
    for (uint32_t slot = (gap + 1) & mask; table->hashes[slot]; slot = (slot + 1) & mask) {
        if (((slot - table->hashes[slot]) & mask) >= ((slot - gap) & mask)) {
            table->hashes[gap] = table->hashes[slot];
            table->records[gap] = table->records[slot];
            gap = slot;
        }
    }
    table->hashes[gap] = 0;
    table->count--;
}

static bool resize_shard(const lb_setup *setup, shard *table, uint32_t slots)
{
    shard resized = {lb_allocate(setup, shard_size(slots), _Alignof(record *)), .slots = slots};
    if (!resized.records)
        return false;
    resized.hashes = memset(resized.records + slots, 0, slots * sizeof(uint32_t));
    for (uint32_t slot = 0; slot < table->slots; slot++)
        if (table->hashes[slot])
            fill_slot(&resized, table->hashes[slot], table->records[slot]);
    lb_release(setup, table->records, shard_size(table->slots));
    *table = resized;
    return true;
}

static bool reserve_slot(const lb_setup *setup, shard *table)
{
    return table->count < table->slots / 4 * 3 ||
           resize_shard(setup, table, table->slots ? 2 * table->slots : LEAST_SLOTS);
}

/* From players to records */

static cell *cell_of(const lb_names *names, uint64_t player)
{
    uint32_t index = (uint32_t)player - 1;
    return &names->pages[index / PAGE_CELLS][index % PAGE_CELLS];
}

static record *record_in(cell held)
{
    return held & 1 ? NULL : (record *)(uintptr_t)held;
}

static record *record_of(const lb_names *names, uint64_t player)
{
    if ((uint32_t)player - 1 >= names->cells)
        return NULL;
    record *found = record_in(*cell_of(names, player));
    return found && found->player == player ? found : NULL;
}

static bool reserve_page(lb_names *names, size_t page)
{
    if (page < names->page_room)
        return true;
    size_t room = page ? 2 * page : 1;
    cell **pages = lb_allocate(&names->setup, room * sizeof *pages, _Alignof(cell *));
    if (!pages)
        return false;
    for (size_t i = 0; i < room; i++)
        pages[i] = i < page ? names->pages[i] : NULL;
    lb_release(&names->setup, names->pages, page * sizeof *pages);
    names->pages = pages;
    names->page_room = room;
    return true;
}

/* Makes sure that there is a vacant player. */
static lb_status reserve_player(lb_names *names)
{
    if (names->vacant_player)
        return LB_OK;
    if (names->cells == UINT32_MAX)
        return LB_OVERFLOW;
    size_t page = names->cells / PAGE_CELLS;
    if (!reserve_page(names, page))
        return LB_NO_MEMORY;
    if (!names->pages[page])
        names->pages[page] = lb_allocate(&names->setup, PAGE_CELLS * sizeof(cell), _Alignof(cell));
    if (!names->pages[page])
        return LB_NO_MEMORY;
    names->vacant_player = ++names->cells;
    *cell_of(names, names->vacant_player) = 1;
    return LB_OK;
}

static uint64_t occupy_cell(lb_names *names, const record *added)
{
    uint64_t player = names->vacant_player;
    cell *taken = cell_of(names, player);
    names->vacant_player = *taken >> 1;
    *taken = (uintptr_t)added;
    return player;
}

/* A cell whose count of uses would wrap stays vacant for good. */
static void vacate_cell(lb_names *names, uint64_t player)
{
    *cell_of(names, player) = names->vacant_player << 1 | 1;
    if (player + one_use <= INT64_MAX)
        names->vacant_player = player + one_use;
}

/* The public calls */

lb_status lb_names_create(const lb_allocator *allocator, uint64_t seed, lb_names **names)
{
    if (!names)
        return LB_INVALID;
    *names = NULL;
    lb_setup setup = {.allocator = allocator ? *allocator : lb_system_allocator};
    if (!setup.allocator.allocate || !setup.allocator.release)
        return LB_INVALID;
    *names = lb_allocate(&setup, sizeof **names, _Alignof(lb_names));
    if (!*names)
        return LB_NO_MEMORY;
    uint64_t key = lb_choose_seed(seed);
    **names = (lb_names){.setup = setup, .key = {key, lb_mix(key)}};
    return LB_OK;
}

void lb_names_destroy(lb_names *names)
{
    if (!names)
        return;
    const lb_setup *setup = &names->setup;
    for (uint64_t player = 1; player <= names->cells; player++) {
        record *held = record_in(*cell_of(names, player));
        if (held)
            lb_release(setup, held, record_size(held->length));
    }
    for (size_t page = 0; page < names->page_room; page++)
        lb_release(setup, names->pages[page], PAGE_CELLS * sizeof(cell));
    lb_release(setup, names->pages, names->page_room * sizeof *names->pages);
    for (size_t i = 0; i < SHARDS; i++)
        lb_release(setup, names->shards[i].records, shard_size(names->shards[i].slots));
    lb_release(setup, names, sizeof *names);
}

size_t lb_names_size(const lb_names *names)
{
    return names ? names->count : 0;
}

static lb_status check_name(const void *name, size_t length)
{
    return length && !name ? LB_INVALID : length > LB_LONGEST_NAME ? LB_OVERFLOW : LB_OK;
}

static lb_status look_up(const lb_names *names, digest sought, const void *name, size_t length,
                         uint64_t *player)
{
    uint32_t slot;
    const record *found = find_record(names, sought, name, length, &slot);
    if (!found)
        return LB_NOT_FOUND;
    *player = found->player;
    return LB_OK;
}

lb_status lb_names_find(const lb_names *names, const void *name, size_t length, uint64_t *player)
{
    lb_status status = names && player ? check_name(name, length) : LB_INVALID;
    return status == LB_OK ? look_up(names, digest_name(names, name, length), name, length, player)
                           : status;
}

static lb_status add(lb_names *names, digest sought, const void *name, size_t length,
                     uint64_t *player)
{
    if (look_up(names, sought, name, length, player) == LB_OK)
        return LB_OK;
    shard *table = &names->shards[sought.shard];
    lb_status status = reserve_slot(&names->setup, table) ? reserve_player(names) : LB_NO_MEMORY;
    if (status != LB_OK)
        return status;
    record *added = lb_allocate(&names->setup, record_size(length), _Alignof(record));
    if (!added)
        return LB_NO_MEMORY;

    added->length = (uint16_t)length;
    if (length)
        memcpy(added->bytes, name, length);
    added->bytes[length] = '\0';
    *player = added->player = occupy_cell(names, added);
    fill_slot(table, sought.hash, added);
    names->count++;
    return LB_OK;
}

lb_status lb_names_add(lb_names *names, const void *name, size_t length, uint64_t *player)
{
    lb_status status = names && player ? check_name(name, length) : LB_INVALID;
    return status == LB_OK ? add(names, digest_name(names, name, length), name, length, player)
                           : status;
}

static void prefetch_slot(const lb_names *names, digest sought)
{
    const shard *table = &names->shards[sought.shard];
    if (table->slots) {
        __builtin_prefetch(&table->hashes[sought.hash & (table->slots - 1)]);
        __builtin_prefetch(&table->records[sought.hash & (table->slots - 1)]);
    }
}

static void prefetch_record(const lb_names *names, digest sought, size_t length)
{
    const shard *table = &names->shards[sought.shard];
    uint32_t mask = table->slots - 1;
    for (uint32_t slot = sought.hash & mask; table->slots && table->hashes[slot];
         slot = (slot + 1) & mask) {
        if (table->hashes[slot] == sought.hash) {
            __builtin_prefetch(table->records[slot]);
            __builtin_prefetch((const char *)table->records[slot] + record_size(length) - 1);
            return;
        }
    }
}

/* In stages over a few names at a time, so that their cache misses overlap. */
lb_status lb_names_add_many(lb_names *names, const lb_name *batch, size_t count, uint64_t *players)
{
    lb_status status = names && (!count || (batch && players)) ? LB_OK : LB_INVALID;
    for (size_t i = 0; i < count && status == LB_OK; i++)
        status = check_name(batch[i].bytes, batch[i].length);
    for (size_t done = 0; done < count && status == LB_OK; done += STAGE_NAMES) {
        const lb_name *some = batch + done;
        size_t size = count - done < STAGE_NAMES ? count - done : STAGE_NAMES;
        digest sought[STAGE_NAMES];
        for (size_t i = 0; i < size; i++) {
            sought[i] = digest_name(names, some[i].bytes, some[i].length);
            prefetch_slot(names, sought[i]);
        }
        for (size_t i = 0; i < size; i++)
            prefetch_record(names, sought[i], some[i].length);
        for (size_t i = 0; i < size && status == LB_OK; i++)
            status = add(names, sought[i], some[i].bytes, some[i].length, &players[done + i]);
    }
    return status;
}

lb_status lb_names_get(const lb_names *names, uint64_t player, const char **name, size_t *length)
{
    if (!names || !name)
        return LB_INVALID;
    const record *found = record_of(names, player);
    if (!found)
        return LB_NOT_FOUND;
    *name = found->bytes;
    if (length)
        *length = found->length;
    return LB_OK;
}

lb_status lb_names_remove(lb_names *names, uint64_t player)
{
    if (!names)
        return LB_INVALID;
    record *removed = record_of(names, player);
    if (!removed)
        return LB_NOT_FOUND;
    digest sought = digest_name(names, removed->bytes, removed->length);
    uint32_t slot = 0;
    find_record(names, sought, removed->bytes, removed->length, &slot);

    shard *table = &names->shards[sought.shard];
    empty_slot(table, slot);
    if (table->slots > LEAST_SLOTS && table->count < table->slots / 8)
        resize_shard(&names->setup, table, table->slots / 2); /* without memory, it stays large */
    vacate_cell(names, player);
    lb_release(&names->setup, removed, record_size(removed->length));
    names->count--;
    return LB_OK;
}
