#include "common/buffer.h"
#include "common/bytes.h"
#include "common/tests/check.h"
#include "common/utf8.h"

#define BAD "\xEF\xBF\xBD"

TEST(each_maximal_ill_formed_run_becomes_one_replacement)
{
    static const char *const rows[][2] = {
        { "plain text \xF0\x9F\x98\x80", "plain text \xF0\x9F\x98\x80" },
        { "x\xFFz", "x" BAD "z" },
        { "\xC0\xAF", BAD BAD },
        { "\xED\xA0\x80", BAD BAD BAD },
        { "\xF4\x90\x80\x80", BAD BAD BAD BAD },
        { "\xF0\x9F\x98z\xE2\x82", BAD "z" BAD },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        struct evbuffer *out = buffer_new();

        utf8_repair(out, str_from(rows[i][0]));
        assert_str(buffer_str(out), rows[i][1]);
        assert_int_equal(utf8_valid(str_from(rows[i][0])), i == 0);
        evbuffer_free(out);
    }
}

TEST(a_prefix_never_splits_a_character)
{
    static const size_t lengths[] = { 0, 1, 1, 3, 3, 3, 3, 7, 7 };

    for (size_t max = 0; max < COUNT(lengths); max++)
        assert_int_equal(utf8_prefix(STR("a\xC3\xA9\xF0\x9F\x98\x80"), max).len, lengths[max]);
}

TEST(numbers_are_digits_within_their_limit)
{
    uint64_t value;

    assert_true(str_to_u64(STR("255"), 255, &value));
    assert_int_equal(value, 255);
    assert_false(str_to_u64(STR("256"), 255, &value));
    assert_false(str_to_u64(STR(""), 255, &value));
    assert_false(str_to_u64(STR("-1"), 255, &value));
    assert_false(str_to_u64(STR("18446744073709551616"), UINT64_MAX, &value));
}

TEST(base64_keeps_the_exact_length)
{
    for (size_t len = 0, got; len <= 4; len++) {
        struct str bytes = { "\0\xFF\0\0", len };
        char *text = base64_encode(bytes), *back = base64_decode(str_from(text), &got);

        assert_true(str_eq((struct str){ back, got }, bytes));
        free(text);
        free(back);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_maximal_ill_formed_run_becomes_one_replacement),
        cmocka_unit_test(a_prefix_never_splits_a_character),
        cmocka_unit_test(numbers_are_digits_within_their_limit),
        cmocka_unit_test(base64_keeps_the_exact_length),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
