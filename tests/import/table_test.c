#include "tests/import/replaying.h"
#include "workloads/import/decimal.h"
#include "workloads/text_input.h"

#include <math.h>

static const char two_players[] = "1,bob,20\n2,ann,10.5\n";

static outcome standings_of_bytes(const char *bytes, size_t size, const char *options)
{
    const char *path = scratch_path("bytes");
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    return replay_file(path, options);
}

static void layouts_give_the_same_standings(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "player,score\nann,10.5\nbob,20\n",
        "\xef\xbb\xbf\"PLAYER\",\"Score \"\r\n\"ann\",\"10.5\"\r\n\r\n  \r\nbob , 20\r\n,,\r\n",
        "Points\tUser Name\r10.5\tann\r20\tbob",
        "sep=;\nSpieler;Punkte\nann;10,5\nbob;20\n",
        "Cup, week 4\nMade on, Friday\nname;score\nann;10,5\nbob;20\n",
        "Name,Spring cup,,\n,,,\nrank,name,score,\n1,ann,1.05e1,\n2,bob,+20.000,\n",
        "id,player,note,score\n1,ann,\"two\n\"\"lines\"\"\",0:10.5\n2,bob,5\" nails,0:00:20\n",
        "player,score\nann,10.5\nbob,20\nTotal,30.5\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        assert_standings(standings_of(tables[i], ""), two_players);
}

static void columns_are_named_or_numbered(void **state)
{
    (void)state;
    const char *table = "Results\nhome,away,Home Elo,2024\nann,x,10.5,1\nbob,y,20,2\n";
    assert_standings(standings_of(table, "--player HOME --score home_elo"), two_players);
    assert_standings(standings_of(table, "--player 1 --score 3"), two_players);
    assert_standings(standings_of(table, "--player away --score 2024"), "1,y,2\n2,x,1\n");
    assert_standings(standings_of("1,ann,10.5\n2,bob,20\n", "--no-header --player 2 --score 3"),
                     two_players);
    assert_standings(standings_of("ann,10.5\nbob,20\n", "--no-header"), two_players);

    assert_refused(standings_of(table, ""), "input:2: choose --player and --score from these "
                                            "columns: 1 'home', 2 'away', 3 'Home Elo', 4 '2024'");
    assert_refused(standings_of(table, "--player home --score elo"), "no column is 'elo'");
    assert_refused(standings_of(table, "--player 1 --score 1"), "both --player and --score");
    assert_refused(standings_of("name,a,a\nx,1,2\n", "--score a"), "more than one column is 'a'");
    assert_refused(standings_of("ann,10\nbob,2\n", "--player 1 --score 2"), "--no-header");
}

static void encodings_are_decoded(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"UTF-16", "Zoë 玩家"},
                                           {"WINDOWS-1252", "José"},
                                           {"WINDOWS-1251", "Александр Петрович Иванов"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *table = g_strdup_printf("player,score\r\n%s,1\r\n", cases[i][1]);
        g_autofree char *rows = g_strdup_printf("1,%s,1\n", cases[i][1]);
        gsize size;
        g_autofree char *bytes = g_convert(table, -1, cases[i][0], "UTF-8", NULL, &size, NULL);
        assert_standings(standings_of_bytes(bytes, size, "--standings"), rows);
    }
    const char *polish = "player,score\nMicha\xb3,1\n";
    assert_standings_noting(standings_of(polish, ""), "1,Micha³,1\n", "read as WINDOWS-1252");
    assert_standings(standings_of(polish, "--encoding CP1250"), "1,Michał,1\n");
    assert_refused(standings_of(polish, "--encoding klingon"), "unknown encoding");
    assert_standings(standings_of("player,score\nZoë,1\nZoe\xcc\x88,2\n", "--mode add"),
                     "1,Zoë,3\n");
}

/* Lines of 7 and 10 bytes put every kind of seam at the end of some chunk. */
static void chunks_join_without_a_seam(void **state)
{
    (void)state;
    enum { LINES = 300000 };
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < LINES; i++)
        g_string_append(text, "a😀\r\n");
    gsize size;
    g_autofree char *wide = g_convert(text->str, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    const span files[] = {span_of_string(text), {wide, size}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(text_input) input = text_input_from_memory("in", files[i].text, files[i].length);
        size_t right = 0, all = 0;
        for (text_line line; text_input_next(input, &line, NULL); all++)
            right += span_compare(line.bytes, span_of("a😀")) == 0 && line.number == all + 1;
        assert_int_equal(right, LINES);
        assert_int_equal(all, LINES);
    }
}

static void modes_and_ties_decide_the_order(void **state)
{
    (void)state;
    const char *table = "player,score\n10,5\n9,7\nb,7\n10,7\n9,7\nb,1\n";
    assert_standings(standings_of(table, "--mode set"), "1,9,7\n2,10,7\n3,b,1\n");
    assert_standings(standings_of(table, "--mode best"), "1,9,7\n2,b,7\n3,10,7\n");
    assert_standings(standings_of(table, "--mode best --ties player"), "1,9,7\n2,10,7\n3,b,7\n");
    assert_standings(standings_of(table, "--mode best --lowest-first"), "1,b,1\n2,10,5\n3,9,7\n");
    assert_standings(standings_of(table, "--mode add"), "1,9,14\n2,10,12\n3,b,8\n");
    assert_standings(standings_of("player,score\na,0.1\na,0.2\n", "--mode add"), "1,a,0.3\n");
    assert_refused(standings_of(table, ""),
                   "input:5: '10' is also on line 2; say which score counts with --mode");
}

static void large_scores_stay_distinct(void **state)
{
    (void)state;
    assert_standings(standings_of("player,score\na,1152921504606846977\nb,1152921504606846978\n"
                                  "c,-9223372036854775808\nd,9223372036854775807\n",
                                  ""),
                     "1,d,9223372036854775807\n2,b,1152921504606846978\n"
                     "3,a,1152921504606846977\n4,c,-9223372036854775808\n");
    assert_refused(standings_of("player,score\na,9223372036854775807\na,1\n", "--mode add"),
                   "input:3: the sum of 'a' overflows");
    assert_refused(standings_of("player,score\na,9223372036854775808\n", ""), "--decimals -1");
}

static void negative_zero_ties_with_zero(void **state)
{
    (void)state;
    assert_standings(standings_of("player,score\na,-0.0\nb,0\nc,-2\nd,-3\ne,1\n", ""),
                     "1,e,1\n2,a,0\n3,b,0\n4,c,-2\n5,d,-3\n");
}

static void decimals_that_do_not_fit_are_rounded_on_request(void **state)
{
    (void)state;
    const char *table = "player,score\na,0.30000000000000004\nb,500\nc,-123456.785\n";
    assert_refused(standings_of(table, ""),
                   "input:4: the score does not fit in 64 bits with the 17 "
                   "decimals of line 2; --decimals 13");
    assert_standings(standings_of(table, "--decimals 13"), "1,b,500\n2,a,0.3\n3,c,-123456.785\n");
    assert_standings(standings_of(table, "--decimals 2"), "1,b,500\n2,a,0.3\n3,c,-123456.79\n");
    assert_standings(standings_of(table, "--decimals -3"), "1,b,1000\n2,a,0\n3,c,-123000\n");
}

static void the_whole_column_settles_the_decimal_mark(void **state)
{
    (void)state;
    assert_standings(standings_of("p;score\na;1,234\nb;2,5\n", ""), "1,b,2.5\n2,a,1.234\n");
    assert_standings(standings_of("p;score\na;1,200\nb;2.5\n", ""), "1,a,1200\n2,b,2.5\n");
    assert_standings(standings_of("p;score\na;1.234\nb;2,5\n", ""), "1,a,1234\n2,b,2.5\n");
    assert_standings(standings_of("p,score\na,1.234\nb,2\n", ""), "1,b,2\n2,a,1.234\n");
    assert_standings(standings_of("p;score\na;−1\u202f234,5\n", ""), "1,a,-1234.5\n");
    assert_standings_noting(standings_of("p\tscore\na\t1.234\n", ""), "1,a,1.234\n",
                            "--decimal-mark");

    const char *open = "p;score\na;900\nb;1,234\n";
    assert_refused(standings_of(open, ""), "input:3: '1,234' is ambiguous");
    assert_refused(standings_of("p\tscore\na\t900\nb\t1.234\n", ""), "'1.234' is ambiguous");
    assert_standings(standings_of(open, "--decimal-mark point"), "1,b,1234\n2,a,900\n");
    assert_refused(standings_of("p;score\na;1,5\nb;2.5\n", "--skip-bad"),
                   "'2.5' and '1,5' on line 2 disagree");
}

static void numbers_are_read_exactly(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"1:23.456", "83.456"},
        {"2:03:04", "7384"},
        {"-.50", "-0.5"},
        {"007.", "7"},
        {"1,234,567.8", "1234567.8"},
        {"12,34,567", "1234567"},
        {"1'000", "1000"},
        {"1.5E-3", "0.0015"},
        {"100e2", "10000"},
        {"0e9", "0"},
        {"10.01000000000000000000000000000000000000000", "10.01"},
        {"1:60"},
        {"1:2"},
        {"1:00:00:00"},
        {"12,34"},
        {"0,123"},
        {"1234,567"},
        {"1,234e1"},
        {"."},
        {"-"},
        {"1e"},
        {"1e999"},
        {"0x10"},
        {"nan"},
        {"inf"},
        {"1 2"},
        {"2024-01-31"},
        {"1.2.3"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        decimal number;
        if (decimal_parse(cases[i][0], strlen(cases[i][0]), '.', &number) != (cases[i][1] != NULL))
            fail_msg("%s", cases[i][0]);
        if (!cases[i][1])
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        append_fixed(text, (int64_t)number.digits, -number.exponent);
        assert_string_equal(text->str, cases[i][1]);
    }
}

static void doubles_print_plainly_and_read_back(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (int i = 0; i < 3000; i++) {
        double value =
            ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -1074, 1024));
        g_autoptr(GString) text = g_string_new(NULL);
        append_double(text, value);
        assert_true(g_ascii_strtod(text->str, NULL) == value);
        assert_null(strchr(text->str, 'e'));
    }
}

static void bad_rows_are_named_or_skipped(void **state)
{
    (void)state;
    const char *table = "player,score\nann,10.5\ncy,\n\"d\ne\",DNF\nbob,20\n";
    assert_refused(standings_of(table, ""),
                   "input:4: 'DNF' in column score is not a number; --skip-bad");
    assert_standings_noting(standings_of(table, "--skip-bad"), two_players,
                            "Skipped 1 row with an empty score, on line 3.\nSkipped 1 bad row");
    assert_refused(standings_of("player,score\na,1\nb,nan\n", ""), "input:3: 'nan'");
    assert_refused(standings_of("player,score\na,1\nb,2\nc,1,234\n", ""), "input:4: 3 cells");
    assert_refused(standings_of("player,score\na,1\n,2\n", ""),
                   "input:3: the score '2' has no player");
    assert_refused(standings_of("player,score\na,1\n\"b,2\nc,3\n", ""), "input:3: a quote");
    assert_refused(standings_of("player,score\na,1\n\"b,2\n\"c\",3\n", ""), "input:3: a quote");
    assert_refused(standings_of("player,score\na,\x1b[2J\n", ""), "'\\x1b[2J'");
}

static void other_files_are_refused_with_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"player,score\n", "no usable row"},
        {"one\ntwo\n", "no rows of players and scores"},
        {"[\n {\"player\": \"a\", \"score\": 1},\n", "is JSON"},
        {"PK\3\4,a\n", "a workbook"},
        {"*2\r\n$6\r\nSELECT\r\n", "append-only file"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(standings_of(cases[i][0], ""), cases[i][1]);
    assert_refused(standings_of_bytes("a,b\nc,1\0\n", 9, ""), "bytes:2: a NUL byte");
    assert_refused(replay_file(scratch_path("absent"), ""), "No such file");
    assert_refused(standings_of("a,b\nc,1\n", "--key lb"), "not a MONITOR log");
}

static void limits_are_enforced(void **state)
{
    (void)state;
    g_autofree char *name = g_strnfill(70000, 'x'), *cell = g_strnfill(1 << 20, 'x');
    g_autofree char *long_name = g_strdup_printf("player,score\na,1\n%s,2\n", name);
    g_autofree char *long_row = g_strdup_printf("player,score\na,1\n%s,2\n", cell);
    assert_refused(standings_of(long_name, ""),
                   "input:3: a name is longer than the limit of 64 KiB");
    assert_refused(standings_of(long_row, ""),
                   "input:3: the row is longer than the limit of 1 MiB");
}

static void names_stay_text(void **state)
{
    (void)state;
    const char *table = "player,score\n=1+1,4\n\"a,\"\"b\"\"\",3\n-7,2\n\x1b[31m,1\n";
    assert_standings_noting(standings_of(table, ""),
                            "1,'=1+1,4\n2,\"a,\"\"b\"\"\",3\n3,-7,2\n4,\x1b[31m,1\n",
                            "--exact-names");
    assert_standings(standings_of("player,score\n=1+1,4\n", "--exact-names"), "1,=1+1,4\n");
    assert_standings_noting(standings_of("player,score\nAnn,2\nann,1\n", ""), "1,Ann,2\n2,ann,1\n",
                            "'Ann' and 'ann' are two players");
}

static void standard_input_is_read(void **state)
{
    (void)state;
    assert_standings(run_program("sh", "-c",
                                 "printf 'a,b\\nann,10.5\\nbob,20' | \"$0\" replay - --standings",
                                 RANKBENCH),
                     two_players);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layouts_give_the_same_standings),
        cmocka_unit_test(columns_are_named_or_numbered),
        cmocka_unit_test(encodings_are_decoded),
        cmocka_unit_test(chunks_join_without_a_seam),
        cmocka_unit_test(modes_and_ties_decide_the_order),
        cmocka_unit_test(large_scores_stay_distinct),
        cmocka_unit_test(negative_zero_ties_with_zero),
        cmocka_unit_test(decimals_that_do_not_fit_are_rounded_on_request),
        cmocka_unit_test(the_whole_column_settles_the_decimal_mark),
        cmocka_unit_test(numbers_are_read_exactly),
        cmocka_unit_test(doubles_print_plainly_and_read_back),
        cmocka_unit_test(bad_rows_are_named_or_skipped),
        cmocka_unit_test(other_files_are_refused_with_the_cause),
        cmocka_unit_test(limits_are_enforced),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(standard_input_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
