#include "common/tests/check.h"

#include <string.h>

#include "common/buffer.h"
#include "common/spelling.h"
#include "common/yaml/yaml.h"

static struct arena *arena;

static struct yaml_file *parse(const char *text)
{
    return yaml_parse(arena, "f.yaml", str_from(text));
}

static void assert_error(const struct yaml_file *file, const char *start)
{
    if (!str_starts(str_from(file->error), start))
        fail_msg("\"%s\" does not start with \"%s\"", file->error, start);
}

TEST(the_schema_decides_a_type)
{
    struct yaml_file *file = parse("a: no\nb: 010\nc: \"x\\0y\"\nd:\n");
    const struct yaml *root = yaml_root(file);

    assert_string_equal(yaml_text(yaml_get(root, "a"), ""), "no");
    assert_false(yaml_bool(yaml_get(root, "a"), true));
    assert_string_equal(yaml_text(yaml_get(root, "b"), ""), "010");
    assert_int_equal(yaml_uint(yaml_get(root, "b"), 99, 0), 10);
    assert_int_equal(yaml_bytes(yaml_get(root, "c")).len, 3);
    assert_non_null(yaml_map(yaml_get(root, "d"), YAML_KEYS("e")));
    assert_null(file->error);
    yaml_text(yaml_get(root, "c"), "");
    assert_error(file, "f.yaml:3: this value cannot hold a NUL");
}

TEST(a_misspelt_key_gets_the_nearest_name)
{
    struct yaml_file *file = parse("id: 1\ntitel: 2\n");

    yaml_need(yaml_map(yaml_root(file), YAML_KEYS("id", "steps", "title")), "title");
    assert_string_equal(file->error, "f.yaml:2: unknown key 'titel'; did you mean 'title'?");
}

TEST(a_name_is_suggested_only_if_it_is_close)
{
    static const char *const rows[][2] = {
        { "pyhton", "; did you mean 'python'?" },         { "BASH", "; did you mean 'bash'?" },
        { "java", "; did you mean 'javascript'?" },       { "js", " (one of: python, bash, javascript, r)" },
        { "", " (one of: python, bash, javascript, r)" },
    };
    const char *many[200] = { 0 };

    for (size_t i = 0; i < COUNT(rows); i++)
        assert_string_equal(spelling_hint(rows[i][0], YAML_KEYS("python", "bash", "javascript", "r")).text,
                            rows[i][1]);
    for (size_t i = 0; i + 1 < COUNT(many); i++)
        many[i] = "python";
    assert_string_equal(spelling_hint("js", many).text, "");
}

TEST(each_error_is_told_once_in_the_order_of_lines)
{
    struct yaml_file *file = parse("a: x\nb: [y, z]\n");
    const struct yaml *root = yaml_root(file);

    for (size_t i = 0; i < 4; i++)
        yaml_bool(yaml_item(yaml_get(root, "b"), i % 2), false);
    yaml_need(root, "c");
    yaml_need(root, "d");
    yaml_need(root, "c");
    assert_string_equal(file->error, "f.yaml:1: 'c' is missing\n"
                                     "f.yaml:1: 'd' is missing\n"
                                     "f.yaml:2: expected true or false, found 'y'\n"
                                     "f.yaml:2: expected true or false, found 'z'");
}

TEST(errors_are_bounded)
{
    struct yaml_file *file = parse("a");

    for (int line = 1; line < 1000; line++)
        yaml_fail(&(struct yaml){ .file = file, .line = line }, "bad");
    assert_non_null(strstr(file->error, "f.yaml:50: bad\nf.yaml: only its first 50 errors are shown"));
    assert_null(strstr(file->error, "f.yaml:51"));
}

TEST(bad_files_are_refused_with_their_line)
{
    static const char *const rows[][2] = {
        { "a: 1\nb: 2\na: 3\n", "f.yaml:3: 'a' is repeated; it is first on line 1" },
        { "a: 1\nb: caf\xe9\n\n\n", "f.yaml:2: invalid trailing UTF-8 octet; save the file as UTF-8" },
        { "a:\n\t- b\n", "f.yaml:2: not valid YAML" },
        { "a:\n\tb: 1\n", "f.yaml:2: not valid YAML: found character that cannot start any token while "
                          "scanning for the next token that starts on line 2; indent with spaces, not tabs" },
        { "a:\u00a01\nb: 2\n", "f.yaml:2: not valid YAML: mapping values are not allowed in this context; "
                               "line 1 has a no-break space" },
        { "a: !ls\n", "f.yaml:1: tags are not supported" },
        { "a: &x [*x]\n", "f.yaml:1: no anchor is named 'x'" },
        { "[a]: 1\n", "f.yaml:1: expected a single value" },
        { "# nothing\n", "f.yaml:1: the file is empty" },
        { "a: 1\n---\nb: 2\n", "f.yaml:3: the file must hold one document" },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        struct yaml_file *file = parse(rows[i][0]);

        assert_null(yaml_root(file));
        assert_error(file, rows[i][1]);
    }
}

TEST(a_file_saved_on_windows_reads_the_same)
{
    struct yaml_file *file =
        parse("\xef\xbb\xbf---\r\na: |  \r\n  caf\xc3\xa9\r\n  x\r\nb: 1  \r\n\r\n---\r\n");
    const struct yaml *root = yaml_root(file);

    assert_str(yaml_bytes(yaml_get(root, "a")), "caf\xc3\xa9\nx\n");
    assert_int_equal(yaml_uint(yaml_get(root, "b"), 1, 0), 1);
    assert_null(file->error);
}

static struct yaml_file *parse_buffer(struct evbuffer *text)
{
    return parse(arena_adopt(arena, buffer_finish(text)));
}

TEST(aliases_cannot_blow_a_file_up)
{
    struct evbuffer *wide = buffer_new(), *deep = buffer_new();

    evbuffer_add_printf(wide, "- &a0 [x, x]\n");
    evbuffer_add_printf(deep, "- &a0 [x]\n");
    for (int i = 1; i < 40; i++) {
        evbuffer_add_printf(wide, "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
        evbuffer_add_printf(deep, "- &a%d [*a%d]\n", i, i - 1);
    }
    assert_error(parse_buffer(wide), "f.yaml:16: more than 200000 values");
    assert_error(parse_buffer(deep), "f.yaml:31: nested more than 32 deep");
}

TEST(deep_nesting_is_refused)
{
    char *text = arena_alloc(arena, 1 << 20, 1);

    memset(text, '[', (1 << 20) - 1);
    assert_error(parse(text), "f.yaml:1: nested more than 32 deep");
}

TEST(an_endless_file_is_refused)
{
    assert_error(yaml_load(arena, "/dev/zero"), "/dev/zero: larger than 4 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_decides_a_type),
        cmocka_unit_test(a_misspelt_key_gets_the_nearest_name),
        cmocka_unit_test(a_name_is_suggested_only_if_it_is_close),
        cmocka_unit_test(each_error_is_told_once_in_the_order_of_lines),
        cmocka_unit_test(errors_are_bounded),
        cmocka_unit_test(bad_files_are_refused_with_their_line),
        cmocka_unit_test(a_file_saved_on_windows_reads_the_same),
        cmocka_unit_test(aliases_cannot_blow_a_file_up),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(an_endless_file_is_refused),
    };

    arena = arena_new();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(arena);
    return failed;
}
