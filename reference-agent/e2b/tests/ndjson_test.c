#include "e2b/ndjson.h"

#include <string.h>

#include "common/json.h"
#include "common/tests/check.h"

static void assert_line(const char *flavor, struct cell_event event, const char *want)
{
    struct evbuffer *out = buffer_new();

    ndjson_event(out, flavor_find(flavor), &event);
    assert_str(buffer_str(out), want);
    evbuffer_free(out);
}

/* jansson is the judge of what the line says. */
static void assert_round_trip(const char *flavor, struct str text)
{
    struct evbuffer *out = buffer_new();

    ndjson_event(out, flavor_find(flavor), &(struct cell_event){ .kind = EVENT_STDOUT, .text = text });

    struct str line = buffer_str(out);
    json_t *parsed = json_parse(line, NULL);
    assert_true(str_eq(json_get_str(parsed, "text"), text));
    for (size_t i = 0; i + 1 < line.len; i++)
        assert_in_range((unsigned char)line.ptr[i], ' ', flavor_find(flavor)->raw_utf8 ? 255 : 127);
    json_decref(parsed);
    evbuffer_free(out);
}

TEST(every_ascii_byte_survives_at_every_place_in_a_word)
{
    for (int byte = 0; byte < 128; byte++) {
        for (size_t at = 0; at < 17; at++) {
            char text[17];

            memset(text, '#', sizeof(text));
            text[at] = (char)byte;
            assert_round_trip(NULL, (struct str){ text, sizeof(text) });
        }
    }
}

TEST(wide_characters_survive_the_edges_of_slices)
{
    struct evbuffer *text = buffer_new();

    for (int i = 0; i < 5000; i++)
        buffer_add(text, STR("\xc2\x85\xe2\x80\xa8\xf0\x9f\x98\x80\xf4\x8f\xbf\xbf"));
    assert_round_trip(NULL, buffer_str(text));
    assert_round_trip("cube", buffer_str(text));
    evbuffer_free(text);
}

TEST(json_values_stay_json_only_where_the_sdks_expect_it)
{
    const struct result_value values[] = {
        { RESULT_EXTRA, STR("x/y"), STR("[1]"), true },
        { RESULT_JSON, STR("application/json"), STR("{\"a\":\"\\n\xe2\x80\xa8\"}"), true },
        { RESULT_HTML, STR("text/html"), STR("[\"b\"]"), true },
        { RESULT_TEXT, STR("text/plain"), STR("'it'"), false },
        { RESULT_EXTRA, STR("x/z"), STR("[1]"), false },
    };

    assert_line(NULL,
                (struct cell_event){ .kind = EVENT_RESULT, .values = values, .value_count = COUNT(values) },
                "{\"type\": \"result\", \"text\": \"it\", \"html\": \"[\\\"b\\\"]\", "
                "\"json\": {\"a\":\"\\n\\u2028\"}, \"extra\": {\"x/y\": [1], \"x/z\": \"[1]\"}, "
                "\"is_main_result\": false}\n");
}

TEST(a_late_refusal_is_an_error_and_an_end)
{
    assert_line(NULL, (struct cell_event){ .kind = EVENT_REFUSED, .refusal = REFUSED_SUSPENDING },
                "{\"type\": \"error\", \"name\": \"ExecutionAborted\", \"value\": \"suspending\", "
                "\"traceback\": \"\"}\n{\"type\": \"end_of_execution\"}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_ascii_byte_survives_at_every_place_in_a_word),
        cmocka_unit_test(wide_characters_survive_the_edges_of_slices),
        cmocka_unit_test(json_values_stay_json_only_where_the_sdks_expect_it),
        cmocka_unit_test(a_late_refusal_is_an_error_and_an_end),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
