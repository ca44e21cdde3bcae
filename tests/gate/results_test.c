#include "harness/results/results.h"
#include "tests/gate/fixtures.h"

#define export_as(path, format) run_rankbench("export", path, "--format", format)

static results *load(const char *path)
{
    g_autoptr(GError) error = NULL;
    results *run = results_load(path, &error);
    if (!run)
        fail_msg("%s", error->message);
    return run;
}

static json_t *exported_json(const char *format)
{
    g_auto(outcome) result = export_as(FORMAT_1_RESULTS, format);
    json_t *root = json_loads(result.out, 0, NULL);
    assert_non_null(root);
    return root;
}

static void format_1_opens(void **state)
{
    (void)state;
    g_autoptr(results) run = load(FORMAT_1_RESULTS);
    assert_true(run->complete);
    assert_int_equal(run->cells->len, 9);
    g_autoptr(cell) like = cell_new("btree", "rank", 1000);
    assert_null(results_find(run, like));
    json_object_set_new(like->parameters, "ties", json_string("player"));
    const cell *found = results_find(run, like);
    assert_true(found->metrics[METRIC_TIME] == 20.5 && found->metrics[METRIC_P999] == 120);
    assert_true(cell_has(found, METRIC_LL_MISSES) && !cell_has(found, METRIC_SERVER_TIME));
    for (cell_status status = CELL_UNSUPPORTED; status < CELL_STATUSES; status++)
        assert_int_equal(((cell *)run->cells->pdata[3 + status])->status, status);
}

static void labels_tell_cells_apart(void **state)
{
    (void)state;
    g_autoptr(results) run = load(FORMAT_1_RESULTS);
    ((cell *)run->cells->pdata[0])->players = 1234567;
    const char *expected[] = {"btree rank 1234567", "btree set 1M scores=rising ties=earliest",
                              "btree read-heavy 100k sharing=concurrent threads=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_autofree char *label = cell_label(run->cells->pdata[i]);
        assert_string_equal(label, expected[i]);
    }
}

static void unknown_fields_are_kept(void **state)
{
    (void)state;
    const char *path = json_file(
        "more.json", "{'format':1,'complete':true,'machine':{'fan':[1]},'big':1152921504606846977,"
                     "'cells':[" OK("a", "'ns_per_op':{'median':2.5,'samples':[2.5],'min':1},"
                                         "'colour':{'red':null}") "]}");
    json_auto_t *original = json_load_file(path, 0, NULL);
    g_autoptr(results) run = load(path);
    assert_true(results_save(run, path, NULL));
    json_auto_t *saved = json_load_file(path, 0, NULL);
    assert_true(json_equal(original, saved));
}

static void loading_gives_back_what_was_saved(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    g_autoptr(results) run = results_new();
    for (size_t players = 0; players < 200; players++) {
        cell *each = cell_new("bad \xff name", "set", players);
        for (int i = g_rand_int_range(random, 0, 5); i > 0; i--)
            cell_add_sample(each, exp(g_rand_double_range(random, -5, 25)));
        each->metrics[METRIC_BYTES] = g_rand_double(random);
        json_object_set_new(each->details, "share", json_real(g_rand_double(random)));
        g_ptr_array_add(run->cells, each);
    }
    assert_true(results_save(run, scratch_path("saved.json"), NULL));
    g_autoptr(results) loaded = load(scratch_path("saved.json"));
    json_auto_t *expected = results_to_json(run);
    json_auto_t *actual = results_to_json(loaded);
    assert_true(json_equal(expected, actual));

    g_autofree char *text = read_file(scratch_path("saved.json"));
    g_auto(GStrv) cell_lines = g_strsplit(text, "\n    {\"structure\"", -1);
    assert_int_equal(g_strv_length(cell_lines), 1 + 200);
    assert_false(results_save(run, scratch_path("absent/saved.json"), NULL));
}

static void a_file_cut_anywhere_is_called_truncated(void **state)
{
    (void)state;
    g_autofree char *text = read_file(FORMAT_1_RESULTS);
    for (size_t length = strlen(text) - 2; length > 0; length--) {
        text[length] = '\0';
        g_autoptr(GError) error = NULL;
        assert_null(results_parse(text, length, NULL, &error));
        assert_contains(error->message, "truncated");
    }
}

static void bad_files_are_refused_with_the_cause(void **state)
{
    (void)state;
    static const struct {
        const char *text, *cause;
    } files[] = {
        {"", "bad.json:1: the file is empty"},
        {"{'format':2,'rows':[]}", "bad.json: format 2 is newer"},
        {"{'format':1,\n'cells':[{", "bad.json:2: truncated"},
        {"{'context':{},'benchmarks':[]}", "not a rankbench results file"},
        {"player,score\nada,5\n", "not a rankbench results file"},
        {"{'format':1,'machine':{},'cells':[]}", "\"complete\""},
        {RUN(OK("a", COUNT(1)) ",{'structure':'b'}"), "cell 2: \"workload\" is missing"},
        {RUN("{'structure':'b','workload':'w','players':-1,'status':'ok'}"), "\"players\""},
        {RUN(CELL("a", "'status':'fine'")), "\"status\""},
        {RUN(OK("a", COUNT(-1))), "\"instructions_per_op\""},
        {RUN(OK("a", COUNT(1) "," COUNT(2))), "duplicate"},
        {RUN(OK("a", COUNT(1) TIMES(1, null))), "\"samples\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_refused(export_as(json_file("bad.json", files[i].text), "csv"), files[i].cause);
    assert_refused(export_as(scratch_path("absent.json"), "csv"), "absent.json");
    assert_refused(export_as(FORMAT_1_RESULTS, "xml"), "csv, google-benchmark or github-action");
}

static void csv_keeps_every_cell_and_runs_no_formula(void **state)
{
    (void)state;
    assert_prints(
        export_as(FORMAT_1_RESULTS, "csv"), 0, "status,reason,ns_per_op,",
        "btree,rank,1000,1,unshared,\"{\"\"ties\"\":\"\"player\"\"}\",ok,,20.5,96.5,31.5,",
        ",over-budget,over 1 s,,,,,,,,,, ");
    const char *path =
        json_file("names.json", RUN(CELL("=1+1", "'status':'wrong','reason':' @x,y'") "," OK(
                                    "-2+3", COUNT(1)) "," OK("a;=b", COUNT(1))));
    assert_prints(export_as(path, "csv"), 0, " '=1+1,rank", "wrong,\"' @x,y\"", " '-2+3,rank",
                  " \"a;=b\",rank");
}

static void google_benchmark_has_a_timed_row_a_sample(void **state)
{
    (void)state;
    json_auto_t *root = exported_json("google-benchmark");
    assert_true(json_is_array(json_object_get(json_object_get(root, "context"), "caches")));
    json_t *rows = json_object_get(root, "benchmarks");
    assert_int_equal(json_array_size(rows), 7 + 4);
    const double expected[] = {21, 20.5, 20, 20.5};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        const char *name = NULL, *unit = NULL;
        double real = 0, cpu = 0;
        json_unpack(json_array_get(rows, i), "{s:s, s:s, s:f, s:f}", "name", &name, "time_unit",
                    &unit, "real_time", &real, "cpu_time", &cpu);
        assert_string_equal(name, i < 3 ? "btree/rank/1k" : "btree/rank/1k_median");
        assert_string_equal(unit, "ns");
        assert_true(real == expected[i] && cpu == real);
    }
    assert_refused(export_as(json_file("counts.json", RUN(OK("a", COUNT(1)))), "google-benchmark"),
                   "no timed cells");
}

static void github_action_has_an_entry_a_figure(void **state)
{
    (void)state;
    json_auto_t *entries = exported_json("github-action");
    json_auto_t *first = json_pack("{s:s, s:s, s:f, s:s}", "name", "btree rank 1k ns_per_op",
                                   "unit", "ns", "value", 20.5, "range", "± 0.5");
    assert_true(json_equal(json_array_get(entries, 0), first));
    assert_int_equal(json_array_size(entries), 9 + 2 + 1 + 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_opens),
        cmocka_unit_test(labels_tell_cells_apart),
        cmocka_unit_test(unknown_fields_are_kept),
        cmocka_unit_test(loading_gives_back_what_was_saved),
        cmocka_unit_test(a_file_cut_anywhere_is_called_truncated),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(csv_keeps_every_cell_and_runs_no_formula),
        cmocka_unit_test(google_benchmark_has_a_timed_row_a_sample),
        cmocka_unit_test(github_action_has_an_entry_a_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
