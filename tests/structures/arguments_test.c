/* What the public calls do with arguments that are missing, unknown or optional. */
#include "harness/conformance/ledger.h"
#include "tests/support/testing.h"

#include <leaderboard_structure.h>

#define assert_invalid(call) assert_int_equal(call, LB_INVALID)
#define assert_ok(call) assert_int_equal(call, LB_OK)
#define assert_unsupported(call) assert_int_equal(call, LB_UNSUPPORTED)

static lb_status create_status(const struct lb_structure *structure, lb_options options)
{
    lb_board *board = (lb_board *)&options;
    lb_status status =
        structure ? lb_create_with(structure, NULL, &options, &board) : lb_create(&options, &board);
    assert_int_equal(board != NULL, status == LB_OK);
    lb_destroy(board);
    return status;
}

static void bad_options_make_no_board(void **state)
{
    (void)state;
    assert_ok(create_status(NULL, (lb_options){0}));
    assert_invalid(create_status(NULL, (lb_options){.structure = "oak"}));
    assert_invalid(create_status(NULL, (lb_options){.structure = ""}));
    assert_invalid(create_status(NULL, (lb_options){.ties = (lb_ties)2}));
    assert_invalid(create_status(NULL, (lb_options){.sharing = (lb_sharing)4}));
    assert_invalid(create_status(NULL, (lb_options){.allocator = &(lb_allocator){0}}));
    for (size_t i = 0; i < 8; i++) {
        lb_options options = {0};
        options.reserved[i] = 1;
        assert_invalid(create_status(NULL, options));
    }
    assert_invalid(lb_create(NULL, NULL));
    assert_invalid(lb_create_with(NULL, NULL, NULL, &(lb_board *){NULL}));
}

static void any_capacity_is_only_a_limit(void **state)
{
    (void)state;
    for (size_t i = 0; lb_structure_name(i); i++) {
        g_autoptr(ledger) memory = ledger_new();
        lb_board *board;
        assert_ok(lb_create(&(lb_options){.structure = lb_structure_name(i),
                                          .capacity = SIZE_MAX,
                                          .allocator = &memory->allocator},
                            &board));
        assert_ok(lb_submit(board, 1, 1, LB_SET, NULL));
        assert_in_range(memory->bytes, 1, 1 << 20);
        lb_destroy(board);
    }
}

static void a_structure_gets_only_what_it_declares(void **state)
{
    (void)state;
    struct lb_structure partial = *lb_find_structure(NULL);
    partial.features = LB_HAS_TIES_EARLIEST;
    assert_unsupported(create_status(&partial, (lb_options){.lowest_first = true}));
    assert_unsupported(create_status(&partial, (lb_options){.ties = LB_TIES_PLAYER}));
    memset(&partial.rank, 0, sizeof partial - offsetof(struct lb_structure, rank));
    assert_unsupported(create_status(&partial, (lb_options){.capacity = 5}));

    for (lb_sharing sharing = LB_UNSHARED; sharing <= LB_CONCURRENT; sharing++) {
        lb_board *board;
        lb_entry entry = {1, 1};
        size_t number;
        assert_ok(lb_create_with(&partial, NULL, &(lb_options){.sharing = sharing}, &board));
        assert_ok(lb_submit_many(board, &entry, 1, LB_SET, NULL));
        assert_unsupported(lb_rank(board, 1, &number));
        assert_unsupported(lb_rank_many(board, &entry.player, 1, &number));
        assert_unsupported(lb_count_better(board, 1, &number));
        assert_unsupported(lb_range(board, 1, 1, &entry, &number));
        assert_unsupported(lb_around(board, 1, 0, 0, &entry, &number, NULL));
        lb_destroy(board);
    }

    partial.size--;
    assert_invalid(create_status(&partial, (lb_options){0}));
    partial.size++;
    partial.score = NULL;
    assert_invalid(create_status(&partial, (lb_options){0}));
}

static void options_and_allocator_are_copied(void **state)
{
    (void)state;
    g_autoptr(ledger) memory = ledger_new();
    lb_allocator allocator = memory->allocator;
    lb_options options = {.capacity = 100, .allocator = &allocator};
    lb_board *board;
    assert_ok(lb_create(&options, &board));
    memset(&allocator, 0, sizeof allocator);
    options.capacity = 1;
    for (uint64_t player = 0; player < 200; player++)
        assert_ok(lb_submit(board, player, (int64_t)player, LB_SET, NULL));
    assert_int_equal(lb_size(board), 100);
    lb_destroy(board);
    assert_int_equal(memory->bytes, 0);
}

static lb_status remove_then_fail(lb_board *view, void *player)
{
    lb_remove(view, *(uint64_t *)player);
    return LB_IO;
}

static void a_missing_board_is_refused(void **state)
{
    (void)state;
    lb_entry entry = {0};
    size_t number;
    assert_invalid(lb_clear(NULL));
    assert_invalid(lb_submit(NULL, 1, 1, LB_SET, NULL));
    assert_invalid(lb_remove(NULL, 1));
    assert_invalid(lb_score(NULL, 1, &entry.score));
    assert_invalid(lb_rank(NULL, 1, &number));
    assert_invalid(lb_count_better(NULL, 1, &number));
    assert_invalid(lb_range(NULL, 1, 1, &entry, &number));
    assert_invalid(lb_around(NULL, 1, 0, 0, &entry, &number, &number));
    assert_invalid(lb_submit_many(NULL, &entry, 1, LB_SET, NULL));
    assert_invalid(lb_rank_many(NULL, &entry.player, 1, &number));
    assert_invalid(lb_transact(NULL, remove_then_fail, &entry.player));
    assert_invalid(lb_on_eviction(NULL, NULL, NULL));
    assert_int_equal(lb_size(NULL), 0);
    lb_destroy(NULL);
}

static void check_arguments(lb_board *board)
{
    lb_entry entry = {1, 5};
    size_t number = 9;
    assert_ok(lb_submit(board, 1, 5, LB_SET, NULL));
    assert_invalid(lb_submit(board, 2, 1, (lb_mode)3, NULL));
    assert_invalid(lb_submit_many(board, &entry, 1, (lb_mode)3, &number));
    assert_int_equal(number, 0);
    assert_invalid(lb_submit_many(board, NULL, 1, LB_SET, NULL));
    assert_invalid(lb_score(board, 1, NULL));
    assert_invalid(lb_rank(board, 1, NULL));
    assert_invalid(lb_count_better(board, 1, NULL));
    assert_invalid(lb_range(board, 0, 1, &entry, &number));
    assert_invalid(lb_range(board, 1, 1, NULL, &number));
    assert_invalid(lb_range(board, 1, 1, &entry, NULL));
    assert_invalid(lb_around(board, 1, 0, 0, NULL, &number, &number));
    assert_invalid(lb_around(board, 1, 0, 0, &entry, NULL, &number));
    assert_invalid(lb_rank_many(board, NULL, 1, &number));
    assert_invalid(lb_rank_many(board, &entry.player, 1, NULL));
    assert_invalid(lb_transact(board, NULL, NULL));

    assert_ok(lb_submit_many(board, NULL, 0, LB_SET, NULL));
    assert_ok(lb_rank_many(board, NULL, 0, NULL));
    assert_ok(lb_range(board, 1, 0, NULL, &number));
    assert_ok(lb_around(board, 1, 0, 0, &entry, &number, NULL));
    assert_int_equal(lb_size(board), 1);

    assert_int_equal(lb_transact(board, remove_then_fail, &entry.player), LB_IO);
    assert_int_equal(lb_size(board), 0);
}

static void arguments_are_checked_in_every_sharing_mode(void **state)
{
    (void)state;
    for (lb_sharing sharing = LB_UNSHARED; sharing <= LB_CONCURRENT; sharing++) {
        lb_board *board;
        assert_ok(lb_create(&(lb_options){.sharing = sharing}, &board));
        check_arguments(board);
        lb_destroy(board);
    }
}

static void the_library_describes_itself(void **state)
{
    (void)state;
    const char *const names[] = {"btree", "skiplist",   "rbtree",      "treemap",
                                 "heap",  "lazy-array", "sorted-array"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_non_null(lb_find_structure(names[i]));
    assert_string_equal(lb_structure_name(0), "btree");
    assert_string_equal(lb_find_structure(NULL)->name, "btree");
    assert_null(lb_structure_name(SIZE_MAX));

    for (lb_status status = LB_OK; status <= LB_IO; status++)
        assert_string_not_equal(lb_status_text(status), lb_status_text((lb_status)7));
    if (g_strcmp0(g_getenv("LEADERBOARD_PORTABLE"), "1") == 0)
        assert_string_equal(lb_code_path(), "portable");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_make_no_board),
        cmocka_unit_test(any_capacity_is_only_a_limit),
        cmocka_unit_test(a_structure_gets_only_what_it_declares),
        cmocka_unit_test(options_and_allocator_are_copied),
        cmocka_unit_test(a_missing_board_is_refused),
        cmocka_unit_test(arguments_are_checked_in_every_sharing_mode),
        cmocka_unit_test(the_library_describes_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
