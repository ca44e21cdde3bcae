/* The examples in README.md, docs/ and --help. What happens to a block depends on its fence:
 *
 *   c        With an #include, a whole file: compiled, and run if it has main. Without one, the
 *            body of a function that has `board`, holding players 1 to 5 at 9, 7, 7, 7 and 1.
 *   output   What the c block before it prints. A function body is run only when it has one.
 *   sh       Each rankbench command and option in it must be in --help.
 *   sh run   Also run, in a folder of the page's own that has examples/ and workloads/. */
#include "tests/support/testing.h"

#include <cmark-gfm.h>
#include <glob.h>
#include <unistd.h>

static const char body_template[] =
    "#include <inttypes.h>\n#include <leaderboard_structure.h>\n#include <stdio.h>\n"
    "#include <stdlib.h>\n#include <string.h>\n"
    "static int example(lb_board *board) { (void)board; {\n#line %d \"%s\"\n%s} return 0; }\n"
    "int main(void) {\n"
    "    lb_board *board;\n"
    "    const lb_entry entries[] = {{1, 9}, {2, 7}, {3, 7}, {4, 7}, {5, 1}};\n"
    "    if (lb_create(NULL, &board) || lb_submit_many(board, entries, 5, LB_SET, NULL))\n"
    "        return 1;\n"
    "    int status = example(board);\n"
    "    lb_destroy(board);\n"
    "    return status;\n"
    "}\n";

typedef struct {
    const char *page;
    int line;
    const char *text;
} excerpt;

/* Returns what the program printed. Free it. */
static char *expect_success(excerpt source, outcome result)
{
    if (result.status != 0)
        fail_msg("%s:%d: status %d\n%.700s", source.page, source.line, result.status, result.err);
    g_free(result.err);
    return result.out;
}

/* Without `program`, only compiles. */
static void compile(excerpt source, const char *compiler, const char *flags, const char *program)
{
    g_autofree char *command = g_strdup_printf(
        "\"$0\" %s -Wall -Wextra -Werror -I\"$1\" \"$2\" %s", flags,
        program ? SANITIZE_FLAG " -x none \"$3\" -pthread -o \"$4\"" : "-fsyntax-only");
    g_free(expect_success(
        source, run_program("sh", "-c", command, compiler, (SOURCE_DIR "/structures/include"),
                            scratch_file("example.c", source.text), LIBRARY, program)));
}

static void check_c(excerpt source, const char *output)
{
    bool is_file = strstr(source.text, "#include");
    bool runs = output || (is_file && strstr(source.text, " main("));
    g_autofree char *code =
        is_file ? g_strdup_printf("#line %d \"%s\"\n%s", source.line + 1, source.page, source.text)
                : g_strdup_printf(body_template, source.line + 1, source.page, source.text);
    source.text = code;
    const char *program = runs ? scratch_path("example") : NULL;
    compile(source, C_COMPILER,
            is_file ? "-std=gnu11" : "-std=gnu11 -Wno-unused -Wno-unused-parameter", program);
    if (!runs)
        return;
    g_autofree char *printed =
        expect_success(source, run_program("env", "--chdir", scratch_path(""), program));
    if (output)
        assert_string_equal(printed, output);
}

static const char *help_of(excerpt source, const char *command)
{
    static GData *helps;
    if (!g_datalist_get_data(&helps, command))
        g_datalist_set_data(&helps, command,
                            expect_success(source, run_rankbench(command, "--help")));
    return g_datalist_get_data(&helps, command);
}

static void check_options(excerpt source, const char *command, const char *arguments)
{
    const char *help = help_of(source, command);
    g_auto(GStrv) words = g_regex_split_simple("[\\s=]+", arguments, 0, 0);
    for (char **word = words; *word; word++) {
        g_autofree char *listed = g_strdup_printf("^  (-., )?\\Q%s\\E[ =]", *word);
        if (g_str_has_prefix(*word, "--") &&
            !g_regex_match_simple(listed, help, G_REGEX_MULTILINE, 0))
            fail_msg("%s:%d: rankbench %s has no %s", source.page, source.line, command, *word);
    }
}

/* Returns how many commands there were. */
static unsigned check_commands(excerpt source)
{
    /* rankbench where a command can start, up to where one ends. */
    g_autoptr(GRegex) pattern = g_regex_new(
        "(?:^|[|;&(])[ $]*(?:\\w+=\\S* +)*(?:\\S*/)?rankbench +([a-z]+)((?:\\\\\\n|[^\\n|;&#)])*)",
        G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned found = 0;
    for (g_regex_match(pattern, source.text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), found++) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        check_options(source, parts[1], parts[2]);
    }
    return found;
}

static void run_shell(excerpt source)
{
    static const char script[] = "mkdir -p \"$1\" && cd \"$1\" &&"
                                 "ln -sf \"$2/examples\" \"$2/workloads\" . &&"
                                 "PATH=\"$3:$PATH\" sh -ec \"$0\"";
    g_autofree char *folder = g_path_get_basename(source.page);
    g_free(expect_success(source, run_program("sh", "-c", script, source.text, scratch_path(folder),
                                              SOURCE_DIR, (BUILD_DIR "/bin"))));
}

static GPtrArray *code_blocks(cmark_node *document)
{
    GPtrArray *blocks = g_ptr_array_new();
    cmark_iter *walk = cmark_iter_new(document);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE)
        if (cmark_node_get_type(cmark_iter_get_node(walk)) == CMARK_NODE_CODE_BLOCK)
            g_ptr_array_add(blocks, cmark_iter_get_node(walk));
    cmark_iter_free(walk);
    return blocks;
}

static bool has_fence(const GPtrArray *blocks, guint index, const char *fence)
{
    return index < blocks->len &&
           g_str_equal(cmark_node_get_fence_info(blocks->pdata[index]), fence);
}

static void page_examples_work(void **state)
{
    g_autofree char *text = read_file(*state);
    cmark_node *document = cmark_parse_document(text, strlen(text), CMARK_OPT_DEFAULT);
    g_autoptr(GPtrArray) blocks = code_blocks(document);
    for (guint i = 0; i < blocks->len; i++) {
        excerpt source = {*state, cmark_node_get_start_line(blocks->pdata[i]),
                          cmark_node_get_literal(blocks->pdata[i])};
        bool has_output = has_fence(blocks, i + 1, "output");
        if (has_fence(blocks, i, "c"))
            check_c(source, has_output ? cmark_node_get_literal(blocks->pdata[i + 1]) : NULL);
        else if (has_output)
            fail_msg("%s:%d: only a c block can have an output block", source.page, source.line);
        if (has_fence(blocks, i, "sh") || has_fence(blocks, i, "sh run"))
            check_commands(source);
        if (has_fence(blocks, i, "sh run"))
            run_shell(source);
    }
    cmark_node_free(document);
}

static void every_help_has_a_valid_example(void **state)
{
    (void)state;
    g_auto(outcome) usage = run_rankbench("--help");
    assert_true(check_commands((excerpt){"--help", 0, usage.out}) > 0);
    const char *list = strstr(usage.out, "Commands:\n");
    assert_non_null(list);
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    assert_true(g_str_has_prefix(lines[1], "  "));
    for (char **line = lines + 1; g_str_has_prefix(*line, "  "); line++) {
        g_autofree char *command = g_strndup(*line + 2, strcspn(*line + 2, " "));
        excerpt source = {.page = command};
        source.text = strstr(help_of(source, command), "Example:\n");
        g_autofree char *use = g_strconcat("rankbench ", command, NULL);
        assert_contains(source.text, use);
        assert_true(check_commands(source) > 0);
    }
}

static void the_headers_work_from_cpp(void **state)
{
    (void)state;
    excerpt source = {"C++", 1,
                      "#include <leaderboard_structure.h>\n"
                      "int main() {\n"
                      "    lb_options options{};\n"
                      "    lb_board *board;\n"
                      "    lb_status status = lb_create(&options, &board);\n"
                      "    bool is_sound = !lb_check(board);\n"
                      "    lb_destroy(board);\n"
                      "    return status == LB_OK && is_sound ? 0 : 1;\n"
                      "}\n"};
    compile(source, CXX_COMPILER, "-x c++ -std=c++11 -pedantic -Wconversion", scratch_path("cpp"));
    g_free(expect_success(source, run_program(scratch_path("cpp"))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_help_has_a_valid_example),
                                       cmocka_unit_test(the_headers_work_from_cpp)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    glob_t pages;
    if (chdir(SOURCE_DIR) != 0 || glob("{README,docs/*}.md", GLOB_BRACE, NULL, &pages) != 0)
        return 1;
    for (char **page = pages.gl_pathv; *page; page++) {
        const struct CMUnitTest test[] = {{*page, page_examples_work, .initial_state = *page}};
        failed += cmocka_run_group_tests(test, NULL, NULL);
    }
    globfree(&pages);
    return failed;
}
