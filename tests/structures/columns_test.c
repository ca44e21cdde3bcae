/* The arrays' sort and count, on the orders and the values that trip such code. */
#include "classic/columns.h"
#include "platform.h"
#include "tests/support/testing.h"

typedef enum { RISING, FALLING, EQUAL, ORGAN_PIPE, SAWTOOTH, ONE_MOVED, SCATTERED, SHAPES } shape;

static int64_t key_in(shape order, int64_t index, int64_t count)
{
    const int64_t keys[SHAPES] = {
        [RISING] = index,
        [FALLING] = -index,
        [EQUAL] = INT64_MIN,
        [ORGAN_PIPE] = MIN(index, count - index),
        [SAWTOOTH] = index % 7,
        [ONE_MOVED] = index == count / 2 ? INT64_MAX : index,
        [SCATTERED] = (int64_t)lb_mix((uint64_t)index + test_seed()),
    };
    return keys[order];
}

/* Ties cover the whole unsigned range, which a signed vector comparison would get wrong. */
static lb_row row_in(shape order, uint64_t player, size_t count)
{
    return (lb_row){{key_in(order, (int64_t)player, (int64_t)count), lb_mix(player)}, player};
}

static void sort_and_count(shape order, size_t count)
{
    const lb_setup setup = {.allocator = lb_system_allocator};
    lb_columns rows = {0};
    for (uint64_t player = 0; player < count; player++) {
        assert_true(lb_columns_reserve(&rows, &setup));
        lb_put_row(&rows, rows.count++, row_in(order, player, count));
    }
    lb_sort_rows(&rows, test_seed());
    assert_true(lb_rows_are_sorted(&rows));
    for (size_t i = 0; i < count; i++) {
        lb_row row = lb_row_at(&rows, i);
        lb_row original = row_in(order, row.player, count);
        assert_memory_equal(&row, &original, sizeof row);
        if (i % (count / 50 + 1) == 0)
            assert_int_equal(lb_count_preceding(&rows, 0, count, row.standing), i);
    }
    lb_columns_clear(&rows, &setup);
}

static void every_shape_sorts_and_counts(void **state)
{
    (void)state;
    for (shape order = 0; order < SHAPES; order++) {
        for (size_t count = 0; count < 70; count++)
            sort_and_count(order, count);
        sort_and_count(order, 20011);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_shape_sorts_and_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
