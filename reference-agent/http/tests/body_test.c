#include <string.h>

#include "common/tests/check.h"
#include "http/framing.h"
#include "http/multipart.h"

/* Each of these feeds its parser in pieces of every size. */

static void check_chunks(const char *wire, enum body_state want, const char *body, const char *rest)
{
    for (size_t piece = 1, len = strlen(wire); piece <= len; piece++) {
        struct framing framing = framing_start((struct str){ 0 }, STR("Chunked"));
        struct evbuffer *in = buffer_new(), *out = buffer_new();

        for (size_t at = 0; at < len; at += piece) {
            evbuffer_add(in, wire + at, at + piece < len ? piece : len - at);
            framing_take(&framing, in, out);
        }
        assert_int_equal(framing.state, want);
        assert_str(buffer_str(out), body);
        assert_str(buffer_str(in), rest);
        evbuffer_free(in);
        evbuffer_free(out);
    }
}

TEST(chunks_are_joined_and_the_next_request_is_left)
{
    check_chunks("2;x=y\r\nab\r\nA\r\n0\r\n\r\n56789\r\n0\r\nT: 1\r\n\r\nGET", BODY_WHOLE, "ab0\r\n\r\n56789",
                 "GET");
    check_chunks("2\r\nab\r\n", BODY_ARRIVING, "ab", "");
    check_chunks("2\r\nabc\r\n", BODY_MALFORMED, "ab", "");
    check_chunks("-1\r\n", BODY_MALFORMED, "", "");
    check_chunks("10000000000000000\r\n", BODY_MALFORMED, "", "");
}

TEST(a_body_has_one_clear_length)
{
    const struct str absent = { 0 };

    assert_int_equal(framing_start(absent, absent).state, BODY_WHOLE);
    assert_int_equal(framing_start(STR("5000000000"), absent).left_bytes, 5000000000);
    assert_int_equal(framing_start(STR("-1"), absent).state, BODY_MALFORMED);
    assert_int_equal(framing_start(STR("1"), STR("chunked")).state, BODY_MALFORMED);
    assert_int_equal(framing_start(absent, STR("gzip")).state, BODY_MALFORMED);
}

/* In `want`, a part is <DISPOSITION|CONTENT>, and ! is a fault. */
static void check_form(const char *wire, const char *want, bool ends)
{
    static const char *const shapes[] = { [MULTIPART_BEGIN] = "<%.*s|",
                                          [MULTIPART_DATA] = "%.*s",
                                          [MULTIPART_END] = ">%.*s",
                                          [MULTIPART_MALFORMED] = "!%.*s" };

    for (size_t piece = 1, len = strlen(wire); piece <= len; piece++) {
        struct multipart form;
        struct evbuffer *seen = buffer_new();
        struct str in = { wire, 0 };
        enum multipart_event event = MULTIPART_NEED_MORE;

        assert_true(multipart_start(&form, STR("multipart/form-data; charset=x; Boundary=\"b;b\"")));
        for (size_t at = 0; event != MULTIPART_MALFORMED && (at < len || event != MULTIPART_NEED_MORE);) {
            struct str text = STR("");

            for (size_t i = 0; event == MULTIPART_NEED_MORE && i < piece && at < len; i++, at++)
                in.len++;
            event = multipart_next(&form, &in, &text);
            if (event != MULTIPART_NEED_MORE)
                evbuffer_add_printf(seen, shapes[event], event == MULTIPART_END ? 0 : (int)text.len,
                                    text.ptr);
        }
        assert_str(buffer_str(seen), want);
        assert_int_equal(form.place == MULTIPART_AT_END, ends);
        evbuffer_free(seen);
    }
}

TEST(a_form_is_split_only_at_whole_delimiters)
{
    check_form("--b;b\r\ncontent-disposition: one\r\nA: b\r\n\r\nx\r\n--b;\r\n\r\n--b;b\r\nA: b\r\n"
               "Content-Disposition: two\r\n\r\n\r\n--b;b--\r\nafter",
               "<one|x\r\n--b;\r\n><two|>", true);
    check_form("before\r\n--b;b\r\nContent-Disposition: one\r\n\r\nx\r\n--b;b", "<one|x>", false);
    check_form("--b;b\r\nA: b\r\n\r\nx\r\n--b;b--", "!", false);
}

TEST(a_parameter_is_found_outside_quotes_and_unquoted)
{
    char *name =
        header_parameter(STR("form-data; name=\"a; filename=no\"; filename=\"d/\\\"e\\\\f\\g\""), "filename");

    assert_string_equal(name, "d/\"e\\f\\g");
    assert_null(header_parameter(STR("form-data; filename=a"), "name"));
    free(name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_are_joined_and_the_next_request_is_left),
        cmocka_unit_test(a_body_has_one_clear_length),
        cmocka_unit_test(a_form_is_split_only_at_whole_delimiters),
        cmocka_unit_test(a_parameter_is_found_outside_quotes_and_unquoted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
