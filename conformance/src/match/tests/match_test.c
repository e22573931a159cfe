#include "common/tests/check.h"

#include <string.h>

#include "common/json.h"
#include "match/match.h"
#include "match/show.h"

static struct arena *arena;

/* `expect` is "FIELD: MATCHER". Returns the loader's error, or the mismatch, or NULL. */
static const char *judge(const char *expect, const char *json)
{
    struct yaml_file *file = yaml_parse(arena, "f", str_from(expect));
    const struct yaml *root = yaml_root(file);

    assert_non_null(root);
    const char *field = root->keys[0]->text.ptr;

    matcher_check(root->items[0], shape_find(view_fields, field), YAML_KEYS("made"));
    if (file->error)
        return file->error;

    json_t *view = json_pack("{s:o*}", field, json ? must(json_parse(str_from(json), NULL)) : NULL);
    json_t *earlier = json_pack("{s:{s:s,s:s,s:[i,i]}}", "made", "id", "c1", "stdout", "7", "reply", 1, 2);
    struct endpoint endpoint = { .token = "hunter2hunter2" };
    struct match match = { .arena = arena, .time_scale = 2, .endpoint = &endpoint, .earlier = earlier };
    bool held = match_field(&match, root->items[0], view, field);

    json_decref(view);
    json_decref(earlier);
    return held ? NULL : arena_printf(arena, "%s: %s / %s", match.field, match.expected, match.observed);
}

TEST(each_matcher_can_hold_and_fail)
{
    static const struct {
        const char *expect, *good, *bad;
    } rows[] = {
        { "stdout: \"a\\n\"", "\"a\\n\"", "\"a\"" },
        { "stdout: \"a\\0b\"", "\"a\\u0000b\"", "\"a\\u0000c\"" },
        { "text: ''", "\"\"", NULL },
        { "text: 1", "\"1\"", "\"1.0\"" },
        { "text: null", NULL, "\"x\"" },
        { "text: 'null'", "\"null\"", NULL },
        { "count: 2", "2", "3" },
        { "reply: {ready: true}", "{\"ready\":true}", "{\"ready\":false}" },
        { "reply: {}", "{}", "{\"a\":1}" },
        { "reply: {members: {min: 1}}", "{\"min\":1}", "{\"min\":2}" },
        { "error: {name: {absent: true}}", "{}", NULL },
        { "stdout: {equals: [a, {repeat: b, times: 2}, {hex: '63'}, {from: made.id}]}", "\"abbcc1\"",
          "\"abcc1\"" },
        { "stdout: {contains: [a, c]}", "\"abc\"", "\"ab\"" },
        { "stdout: {not_contains: [x, c]}", "\"ab\"", "\"abc\"" },
        { "stdout: {starts_with: a, ends_with: c}", "\"abc\"", "\"abcd\"" },
        { "stdout: {regex: '^a.b$'}", "\"a\\nb\"", "\"a\\nb\\n\"" },
        { "stdout: {min: 2, max: 3}", "\"3\\n\"", "\"3x\"" },
        { "count: {max: 5}", "5", NULL },
        { "elapsed_ms: {max: 100}", "200", "201" },
        { "elapsed_ms: {min: 100}", "100", "99" },
        { "stdout: {length: 3, lines: {min: 1}}", "\"ab\\n\"", "\"abc\"" },
        { "results: {length: 0}", "[]", NULL },
        { "outcome: {one_of: [ok, error]}", "\"error\"", "\"broken\"" },
        { "text: {all_of: [{contains: a}, {not: ab}]}", "\"a\"", "\"ab\"" },
        { "results: [{text: a}]", "[{\"text\":\"a\"}]", "[{\"text\":\"a\"},{}]" },
        { "results: {every: {is_main: false}}", "[{\"is_main\":false}]", "[{\"is_main\":false},{}]" },
        { "events: {first: started, last: end}", "[\"started\",\"end\"]", "[]" },
        { "contexts: {contains: {id: {same_as: made.id}}}", "[{},{\"id\":\"c1\"}]", "[{\"id\":\"c2\"}]" },
        { "stdout: {differs_from: made}", "\"8\"", "\"7\"" },
        { "id: {differs_from: made}", "\"c2\"", NULL },
        { "count: {same_as: made.reply.last}", "2", "1" },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        if (judge(rows[i].expect, rows[i].good))
            fail_msg("%s: %s", rows[i].expect, judge(rows[i].expect, rows[i].good));
        if (!judge(rows[i].expect, rows[i].bad))
            fail_msg("%s holds for %s", rows[i].expect, rows[i].bad);
    }
}

TEST(mistakes_are_found_before_any_call)
{
    static const char *const rows[][2] = {
        { "stdout: {contians: a}", "f:1: unknown key 'contians'; did you mean 'contains'?" },
        { "error: {not: {nmae: a}}", "f:1: unknown key 'nmae'; did you mean 'name'?" },
        { "outcome: {not: timedout}", "f:1: unknown outcome 'timedout'; did you mean 'timed_out'?" },
        { "id: {same_as: mad.id}", "f:1: unknown earlier step 'mad'; did you mean 'made'?" },
        { "stdout: {contains: []}", "f:1: 'contains' needs at least one value" },
        { "stdout: {regex: '('}", "f:1: bad regex at offset 1: missing closing parenthesis" },
        { "stdout: {equals: {repeat: ab, times: 200000000}}", "f:1: this value comes to more than 256 MiB" },
    };

    for (size_t i = 0; i < COUNT(rows); i++)
        assert_string_equal(judge(rows[i][0], NULL), rows[i][1]);
}

TEST(a_mismatch_names_the_member)
{
    assert_string_equal(judge("results: [{text: a}]", "[{\"text\":\"b\\u001b[2J\\u009b\"}]"),
                        "results.0.text: \"a\" / \"b\\x1b[2J\\u009b\"");
}

TEST(a_long_text_is_shown_where_it_differs)
{
    const char *json = arena_printf(arena, "\"%05000dX%05000d\"", 0, 0);
    const char *told = judge("stdout: {equals: {repeat: '0', times: 10001}}", json);

    assert_non_null(strstr(told, "0X0"));
    assert_non_null(strstr(told, "(10001 bytes, shown from byte 4940)"));
    assert_true(strlen(told) < 700);
}

TEST(a_secret_is_matched_but_not_shown)
{
    assert_null(judge("stdout: {contains: hunter2}", "\"hunter2hunter2\""));
    assert_string_equal(judge("stdout: a", "\"is hunter2hunter2\""), "stdout: \"a\" / \"is <secret>\"");
    assert_string_equal(judge("results: []", "[\"hunter2hunter2\"]"), "results: [] / [\"<secret>\"]");
}

TEST(a_pattern_that_gives_up_does_not_pass)
{
    const char *json = arena_printf(arena, "\"%060d!\"", 0);

    assert_non_null(judge("stdout: {not: {regex: '^(0+)+$'}}", json));
}

TEST(bytes_that_are_not_text_are_escaped)
{
    assert_string_equal(show_text(arena, STR("a\xff\0\xc3\xa9\""), 0), "\"a\\xff\\x00\xc3\xa9\\\"\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_matcher_can_hold_and_fail),
        cmocka_unit_test(mistakes_are_found_before_any_call),
        cmocka_unit_test(a_mismatch_names_the_member),
        cmocka_unit_test(a_long_text_is_shown_where_it_differs),
        cmocka_unit_test(a_secret_is_matched_but_not_shown),
        cmocka_unit_test(a_pattern_that_gives_up_does_not_pass),
        cmocka_unit_test(bytes_that_are_not_text_are_escaped),
    };

    arena = arena_new();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(arena);
    return failed;
}
