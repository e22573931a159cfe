#include "files/path.h"

#include "common/tests/check.h"

TEST(paths_are_taken_from_the_home_and_tidied)
{
    static const char *const rows[][2] = {
        { "", "/h/u" },
        { "~", "/h/u" },
        { "~/a", "/h/u/a" },
        { "~a", "/h/u/~a" },
        { "a/./b/", "/h/u/a/b" },
        { "../x", "/h/x" },
        { "//a//b", "/a/b" },
        { "/../..", "/" },
        { "/", "/" },
        { "/a/.../..b", "/a/.../..b" },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        char *path = path_resolve(str_from(rows[i][0]), "/h/u");

        assert_string_equal(path, rows[i][1]);
        free(path);
    }
    assert_null(path_resolve(STR("a\0b"), "/h/u"));
}

TEST(a_folder_holds_itself_and_what_lies_below_it)
{
    assert_true(path_is_within("/h/u", "/"));
    assert_true(path_is_within("/h/u", "/h"));
    assert_true(path_is_within("/h/u", "/h/u"));
    assert_false(path_is_within("/h/user", "/h/u"));
    assert_false(path_is_within("/h", "/h/u"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_taken_from_the_home_and_tidied),
        cmocka_unit_test(a_folder_holds_itself_and_what_lies_below_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
