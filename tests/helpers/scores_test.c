#include "tests/support/testing.h"

#include <float.h>
#include <leaderboard.h>
#include <math.h>

static int64_t from_double(double value)
{
    int64_t score = -1;
    assert_int_equal(lb_score_from_double(value, &score), LB_OK);
    return score;
}

static void assert_keeps_order(double one, double other)
{
    assert_int_equal(from_double(one) < from_double(other), one < other);
    assert_true(lb_score_to_double(from_double(one)) == one);
}

static void doubles_keep_their_order_and_value(void **state)
{
    (void)state;
    const double edges[] = {-INFINITY, -DBL_MAX,     -3,      -2,  -DBL_TRUE_MIN,   -0.0,
                            0,         DBL_TRUE_MIN, DBL_MIN, 1.0, 1 + DBL_EPSILON, DBL_MAX,
                            INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(edges); j++)
            assert_keeps_order(edges[i], edges[j]);

    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    double previous = 0;
    for (int i = 0; i < 10000; i++) {
        double value = ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -99, 99));
        assert_keeps_order(value, previous);
        previous = value;
    }
}

static void nan_stays_out_of_the_order(void **state)
{
    (void)state;
    int64_t score = 7;
    assert_int_equal(lb_score_from_double(NAN, &score), LB_INVALID);
    assert_int_equal(lb_score_from_double(-NAN, &score), LB_INVALID);
    assert_int_equal(score, 7);
    assert_int_equal(lb_score_from_double(1, NULL), LB_INVALID);
    assert_true(lb_score_to_double(INT64_MAX) == INFINITY);
    assert_true(lb_score_to_double(INT64_MIN) == -INFINITY);
    assert_false(signbit(lb_score_to_double(from_double(-0.0))));
}

static int64_t pack(const lb_key *keys, size_t count, const uint64_t *values)
{
    int64_t score = 0;
    uint64_t back[3];
    assert_int_equal(lb_pack(keys, count, values, &score), LB_OK);
    assert_int_equal(lb_unpack(keys, count, score, back), LB_OK);
    assert_memory_equal(back, values, count * sizeof *back);
    return score;
}

static void later_keys_break_ties_in_their_own_direction(void **state)
{
    (void)state;
    const lb_key keys[] = {{2, false}, {3, true}, {1, false}};
    int64_t expected = 0;
    for (uint64_t level = 0; level < 4; level++)
        for (uint64_t time = 8; time-- > 0;)
            for (uint64_t bonus = 0; bonus < 2; bonus++)
                assert_int_equal(pack(keys, 3, (uint64_t[]){level, time, bonus}), expected++);
}

static void keys_can_fill_all_64_bits(void **state)
{
    (void)state;
    const lb_key halves[] = {{32, false}, {32, true}};
    assert_int_equal(pack(halves, 2, (uint64_t[]){0, UINT32_MAX}), INT64_MIN);
    assert_int_equal(pack(halves, 2, (uint64_t[]){UINT32_MAX, 0}), INT64_MAX);
    assert_int_equal(pack(&(lb_key){64, false}, 1, (uint64_t[]){UINT64_MAX}), INT64_MAX);
    assert_int_equal(pack(&(lb_key){64, true}, 1, (uint64_t[]){UINT64_MAX}), INT64_MIN);
}

static void what_does_not_fit_is_refused(void **state)
{
    (void)state;
    const lb_key keys[] = {{8, false}, {8, true}};
    uint64_t values[] = {0, 0};
    int64_t score = 7;
    assert_int_equal(lb_pack(keys, 2, (uint64_t[]){256, 0}, &score), LB_OVERFLOW);
    assert_int_equal(lb_pack(keys, 2, (uint64_t[]){0, 256}, &score), LB_OVERFLOW);
    assert_int_equal(lb_unpack(keys, 2, 65536, values), LB_OVERFLOW);
    assert_int_equal(lb_unpack(keys, 2, -1, values), LB_OVERFLOW);
    assert_int_equal(lb_pack((lb_key[]){{33, false}, {32, false}}, 2, values, &score), LB_INVALID);
    assert_int_equal(lb_pack((lb_key[]){{8, false}, {0, false}}, 2, values, &score), LB_INVALID);
    assert_int_equal(lb_pack(keys, 0, values, &score), LB_INVALID);
    assert_int_equal(lb_pack(NULL, 2, values, &score), LB_INVALID);
    assert_int_equal(lb_unpack(keys, 2, 0, NULL), LB_INVALID);
    assert_int_equal(score, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(doubles_keep_their_order_and_value),
        cmocka_unit_test(nan_stays_out_of_the_order),
        cmocka_unit_test(later_keys_break_ties_in_their_own_direction),
        cmocka_unit_test(keys_can_fill_all_64_bits),
        cmocka_unit_test(what_does_not_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
