#include <string.h>

#include "common/scan.h"
#include "common/tests/check.h"

TEST(malformed_json_is_refused)
{
    static const char *const texts[] = {
        "",           "[]",          "{",           "{\"a\"}",         "{\"a\":}",       "{\"a\":1,}",
        "{\"a\":01}", "{\"a\":1.}",  "{\"a\":-}",   "{\"a\":\"\\x\"}", "{\"a\":\"\n\"}", "{\"a\":\"\\u12\"}",
        "{} {}",      "{\"a\":[1}}", "{\"a\":tru}", "{a:1}",
    };

    for (size_t i = 0; i < COUNT(texts); i++) {
        if (scan_check(str_from(texts[i])))
            fail_msg("accepted %s", texts[i]);
    }
}

TEST(every_proper_prefix_is_refused)
{
    struct str whole = STR("{\"a\": [1.5e+3, -Infinity, true, null, {\"b\": \"\\ud83d\\ude00\\n\"}]}");

    assert_true(scan_check(whole));
    for (size_t len = 0; len < whole.len; len++) {
        char *exact = memcpy(xmalloc(len), whole.ptr, len);

        assert_false(scan_check((struct str){ exact, len }));
        free(exact);
    }
}

TEST(values_keep_their_spelling_and_become_valid_text)
{
    static const struct {
        const char *json, *text;
    } rows[] = {
        { "[0.1, 1e400, 123456789012345678901234567890]", "[0.1,1e400,123456789012345678901234567890]" },
        { "{ \"k\" :\n [NaN, -Infinity, -1, 1e-3, \"a b NaN\"] }",
          "{\"k\":[null,null,-1,1e-3,\"a b NaN\"]}" },
        { "\"\\u00e9\\ud83d\\ude00\\t\\\"\\/\"", "\xC3\xA9\xF0\x9F\x98\x80\t\"/" },
        { "\"a\\ud800b\\udc00\xFF\"", "a\xEF\xBF\xBD"
                                      "b\xEF\xBF\xBD\xEF\xBF\xBD" },
        { "[\"\\ud800\"]", "[\"\xEF\xBF\xBD\"]" },
    };
    struct arena *arena = arena_new();

    for (size_t i = 0; i < COUNT(rows); i++) {
        struct str object =
            str_from(arena_printf(arena, " {\"other\": {\"v\": 1}, \"v\": %s} ", rows[i].json));

        assert_true(scan_check(object));
        assert_str(scan_text(arena, scan_get(object, "v")), rows[i].text);
        assert_str(scan_get(object, "absent"), "");
    }
    arena_free(arena);
}

TEST(depth_is_limited)
{
    char text[2 * SCAN_MAX_DEPTH + 16];

    for (size_t depth = SCAN_MAX_DEPTH; depth <= SCAN_MAX_DEPTH + 1; depth++) {
        char *at = stpcpy(text, "{\"a\":");

        memset(at, '[', depth);
        memset(at + depth, ']', depth);
        stpcpy(at + 2 * depth, "}");
        assert_int_equal(scan_check(str_from(text)), depth == SCAN_MAX_DEPTH);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(malformed_json_is_refused),
        cmocka_unit_test(every_proper_prefix_is_refused),
        cmocka_unit_test(values_keep_their_spelling_and_become_valid_text),
        cmocka_unit_test(depth_is_limited),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
