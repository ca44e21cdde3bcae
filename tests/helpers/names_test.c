#include "harness/conformance/ledger.h"
#include "structures/siphash.h"
#include "tests/support/testing.h"

static uint64_t add(lb_names *names, const char *name, size_t length)
{
    uint64_t player = 0;
    assert_int_equal(lb_names_add(names, name, length, &player), LB_OK);
    return player;
}

static void assert_holds(const lb_names *names, const char *name, size_t length, uint64_t player)
{
    uint64_t found = 0;
    assert_int_equal(lb_names_find(names, name, length, &found), LB_OK);
    assert_int_equal(found, player);
    const char *stored = NULL;
    size_t stored_length = 0;
    assert_int_equal(lb_names_get(names, player, &stored, &stored_length), LB_OK);
    assert_int_equal(stored_length, length);
    assert_memory_equal(stored, name, length);
    assert_int_equal(stored[length], '\0');
}

static void destroy_and_balance(lb_names *names, const ledger *memory)
{
    lb_names_destroy(names);
    assert_int_equal(memory->bytes, 0);
    assert_null(memory->misuse);
}

static void names_are_any_bytes(void **state)
{
    (void)state;
    lb_names *names;
    assert_int_equal(lb_names_create(NULL, 0, &names), LB_OK);
    g_autofree char *long_name = g_strnfill(LB_LONGEST_NAME + 1, 'x');
    const struct {
        const char *bytes;
        size_t length;
    } cases[] = {{"", 0},     {"\0", 1},   {"a", 1},        {"A", 1},
                 {"a\0b", 3}, {"a\0c", 3}, {"\xff\xfe", 2}, {long_name, LB_LONGEST_NAME}};
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
            assert_int_equal(add(names, cases[i].bytes, cases[i].length), i + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_holds(names, cases[i].bytes, cases[i].length, i + 1);
    assert_int_equal(add(names, NULL, 0), 1);
    uint64_t player;
    assert_int_equal(lb_names_add(names, long_name, LB_LONGEST_NAME + 1, &player), LB_OVERFLOW);
    assert_int_equal(lb_names_size(names), G_N_ELEMENTS(cases));
    lb_names_destroy(names);
}

static void a_batch_is_its_names_added_in_turn(void **state)
{
    (void)state;
    enum { COUNT = 1000, DISTINCT = 21 };
    const char letters[DISTINCT] = "abcdefghijklmnopqrst";
    lb_name batch[COUNT];
    uint64_t players[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        batch[i] = (lb_name){letters, i % DISTINCT};
    g_autoptr(ledger) memory = ledger_new();
    lb_names *names;
    assert_int_equal(lb_names_create(&memory->allocator, test_seed(), &names), LB_OK);
    memory->allowance = 9;
    assert_int_equal(lb_names_add_many(names, batch, COUNT, players), LB_NO_MEMORY);
    memory->allowance = SIZE_MAX;
    assert_int_equal(lb_names_add_many(names, batch, COUNT, players), LB_OK);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(players[i], i % DISTINCT + 1);
    assert_int_equal(lb_names_add_many(names, NULL, 0, NULL), LB_OK);
    assert_int_equal(lb_names_add_many(names, &(lb_name){NULL, 1}, 1, players), LB_INVALID);
    assert_int_equal(lb_names_size(names), DISTINCT);
    destroy_and_balance(names, memory);
}

static void a_removed_player_is_never_somebody_else(void **state)
{
    (void)state;
    lb_names *names;
    assert_int_equal(lb_names_create(NULL, 0, &names), LB_OK);
    uint64_t first = add(names, "ada", 3);
    assert_int_equal(lb_names_remove(names, first), LB_OK);
    uint64_t player = add(names, "bo", 2);
    assert_int_not_equal(player, first);
    assert_int_not_equal(add(names, "ada", 3), first);

    const uint64_t strangers[] = {first, 0, 3, UINT64_C(1) << 32, UINT64_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(strangers); i++) {
        const char *name;
        assert_int_equal(lb_names_get(names, strangers[i], &name, NULL), LB_NOT_FOUND);
        assert_int_equal(lb_names_remove(names, strangers[i]), LB_NOT_FOUND);
    }
    assert_holds(names, "bo", 2, player);
    lb_names_destroy(names);
}

static void follows_an_array_through_growth_and_shrinking(void **state)
{
    (void)state;
    enum { NAMES = 8000, PHASE = 3 * NAMES };
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    g_autoptr(ledger) memory = ledger_new();
    g_autofree uint64_t *players = g_new0(uint64_t, NAMES);
    lb_names *names;
    assert_int_equal(lb_names_create(&memory->allocator, test_seed(), &names), LB_OK);
    size_t size = 0;
    for (int step = 0; step < 3 * PHASE; step++) {
        int index = g_rand_int_range(random, 0, NAMES);
        char name[32];
        size_t length = (size_t)g_snprintf(name, sizeof name, "%0*d", index % 24, index);
        uint64_t found;
        if (players[index])
            assert_holds(names, name, length, players[index]);
        else
            assert_int_equal(lb_names_find(names, name, length, &found), LB_NOT_FOUND);

        bool wanted = (g_rand_int_range(random, 0, 20) == 0) == (step / PHASE == 1);
        if (wanted && !players[index]) {
            players[index] = add(names, name, length);
            size++;
        } else if (!wanted && players[index]) {
            assert_int_equal(lb_names_remove(names, players[index]), LB_OK);
            players[index] = 0;
            size--;
        }
        assert_int_equal(lb_names_size(names), size);
    }
    destroy_and_balance(names, memory);
}

static void survives_every_refused_allocation(void **state)
{
    (void)state;
    enum { NAMES = 2100 };
    g_autoptr(ledger) memory = ledger_new();
    lb_names *names;
    memory->allowance = 0;
    assert_int_equal(lb_names_create(&memory->allocator, 1, &names), LB_NO_MEMORY);
    assert_null(names);
    memory->allowance = 1;
    assert_int_equal(lb_names_create(&memory->allocator, 1, &names), LB_OK);

    for (uint64_t name = 1, player; name <= NAMES; name++) {
        /* What a failed call reserved it keeps, so one allocation a call refuses each in turn. */
        while (lb_names_add(names, &name, sizeof name, &player) == LB_NO_MEMORY) {
            assert_int_equal(lb_names_find(names, &name, sizeof name, &player), LB_NOT_FOUND);
            assert_int_equal(lb_names_size(names), name - 1);
            memory->allowance = 1;
        }
    }
    assert_true(memory->refusals > NAMES);
    for (uint64_t name = 1; name <= NAMES; name++) {
        assert_holds(names, (const char *)&name, sizeof name, name);
        assert_int_equal(lb_names_remove(names, name), LB_OK);
    }
    destroy_and_balance(names, memory);
}

static void is_compact_and_gives_memory_back(void **state)
{
    (void)state;
    enum { NAMES = 20000, UUID_LENGTH = 36 };
    g_autoptr(ledger) memory = ledger_new();
    lb_names *names;
    assert_int_equal(lb_names_create(&memory->allocator, test_seed(), &names), LB_OK);
    for (int i = 0; i < NAMES; i++) {
        char name[UUID_LENGTH + 1];
        add(names, name, (size_t)g_snprintf(name, sizeof name, "%0*d", UUID_LENGTH, i));
    }
    assert_in_range(memory->bytes / NAMES, UUID_LENGTH, UUID_LENGTH + 52);
    for (uint64_t player = 1; player <= NAMES; player++)
        assert_int_equal(lb_names_remove(names, player), LB_OK);
    assert_in_range(memory->bytes / NAMES, 0, 10);
    destroy_and_balance(names, memory);
}

static void refuses_missing_arguments(void **state)
{
    (void)state;
    lb_names *names;
    uint64_t player;
    assert_int_equal(lb_names_create(NULL, 0, NULL), LB_INVALID);
    assert_int_equal(lb_names_create(&(lb_allocator){0}, 0, &names), LB_INVALID);
    assert_int_equal(lb_names_create(NULL, 0, &names), LB_OK);
    assert_int_equal(lb_names_add(NULL, "a", 1, &player), LB_INVALID);
    assert_int_equal(lb_names_add(names, NULL, 1, &player), LB_INVALID);
    assert_int_equal(lb_names_find(names, "a", 1, NULL), LB_INVALID);
    assert_int_equal(lb_names_get(names, 1, NULL, NULL), LB_INVALID);
    assert_int_equal(lb_names_remove(NULL, 1), LB_INVALID);
    assert_int_equal(lb_names_size(NULL), 0);
    lb_names_destroy(names);
    lb_names_destroy(NULL);
}

/* The value is CPython's hash of these bytes, which is SipHash-1-3, under PYTHONHASHSEED=0. */
static void the_hash_is_siphash(void **state)
{
    (void)state;
    const unsigned char text[] = "twenty-one bytes long";
    assert_int_equal(lb_siphash((uint64_t[]){0, 0}, text, sizeof text - 1), 0x8adc537eb3aabb94U);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_any_bytes),
        cmocka_unit_test(a_batch_is_its_names_added_in_turn),
        cmocka_unit_test(a_removed_player_is_never_somebody_else),
        cmocka_unit_test(follows_an_array_through_growth_and_shrinking),
        cmocka_unit_test(survives_every_refused_allocation),
        cmocka_unit_test(is_compact_and_gives_memory_back),
        cmocka_unit_test(refuses_missing_arguments),
        cmocka_unit_test(the_hash_is_siphash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
