#include "tests/support/testing.h"
#include "workloads/quantity.h"

typedef bool integer_parser(const char *, const char *, uint64_t *, GError **);
typedef bool real_parser(const char *, const char *, double *, GError **);

static uint64_t integer_of(integer_parser *parse, const char *text)
{
    uint64_t value = 0;
    g_autoptr(GError) error = NULL;
    if (!parse("--option", text, &value, &error))
        fail_msg("%s", error->message);
    return value;
}

static double real_of(real_parser *parse, const char *text)
{
    double value = 0;
    assert_true(parse("--option", text, &value, NULL));
    return value;
}

static void counts_are_exact(void **state)
{
    (void)state;
    const char *millions[] = {"1000000",   "1M",        "1m",    " 1000 K ",  "1e6", "1,000,000",
                              "1_000_000", "1 000 000", ".001G", "1000000.0", "+1M", "1.00E+06"};
    for (size_t i = 0; i < G_N_ELEMENTS(millions); i++)
        assert_int_equal(integer_of(parse_count, millions[i]), 1000000);
    assert_int_equal(integer_of(parse_count, "0"), 0);
    assert_int_equal(integer_of(parse_count, "1.1k"), 1100);
    assert_int_equal(integer_of(parse_count, "1.234M"), 1234000);
    assert_int_equal(integer_of(parse_count, "18446744073709551615"), UINT64_MAX);
}

static void bad_counts_name_the_cause(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"", "not a count"},    {"-1", "not a count"},   {"k", "not a count"},
        {"nan", "not a count"}, {"0x10", "not a count"}, {"1,5M", "not a count"},
        {"1\n2", "'1\\n2'"},    {"\xff", "not a count"}, {"2.5", "not a whole number"},
        {"1.000", "ambiguous"}, {"1,500k", "ambiguous"}, {"18446744073709551616", "too large"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        uint64_t count;
        g_autoptr(GError) error = NULL;
        assert_false(parse_count("--players", cases[i][0], &count, &error));
        assert_contains(error->message, "--players: ");
        assert_contains(error->message, cases[i][1]);
    }
}

static void units_scale(void **state)
{
    (void)state;
    assert_int_equal(integer_of(parse_bytes, "512"), 512);
    assert_int_equal(integer_of(parse_bytes, "64MiB"), 64 << 20);
    assert_int_equal(integer_of(parse_bytes, "1.5 gb"), 1500000000);
    assert_true(real_of(parse_duration, "50us") == 50e3);
    assert_true(real_of(parse_duration, "50 \u00b5s") == 50e3);
    assert_true(real_of(parse_duration, "1.5ms") == 1.5e6);
    assert_true(real_of(parse_percent, "2.5%") == 2.5);
    assert_true(real_of(parse_percent, "40") == 40);
    assert_true(real_of(parse_rate, "0.5") == 0.5);
    assert_true(real_of(parse_rate, "50k/s") == 50e3);
    double ns;
    assert_false(parse_duration("--p99", "50", &ns, NULL));
}

static void three_digits_are_shown(void **state)
{
    (void)state;
    assert_string_equal(format_count(0).text, "0");
    assert_string_equal(format_count(100000).text, "100k");
    assert_string_equal(format_count(999999).text, "1M");
    assert_string_equal(format_count(1500000).text, "1.5M");
    assert_string_equal(format_bytes(31512345).text, "31.5 MB");
    assert_string_equal(format_duration(1.8).text, "1.8 ns");
    assert_string_equal(format_duration(1238000).text, "1.24 ms");
    assert_string_equal(format_duration(3600e9).text, "3600 s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_exact),
        cmocka_unit_test(bad_counts_name_the_cause),
        cmocka_unit_test(units_scale),
        cmocka_unit_test(three_digits_are_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
