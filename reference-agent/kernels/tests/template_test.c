#include "common/tests/check.h"
#include "kernels/template.h"

TEST(a_template_never_searches_what_it_put_in)
{
    char *escaped = template_escape("'\n\xC3"),
         *filled = FILL("${{a}} {b} {c}", "{a}", "{b}", "{b}", escaped);

    assert_string_equal(filled, "${{b}} \\x27\\x0a\\xc3 {c}");
    free(escaped);
    free(filled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_template_never_searches_what_it_put_in),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
