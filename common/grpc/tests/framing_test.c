#include "common/grpc/message.h"
#include "common/grpc/status.h"
#include "common/tests/check.h"

TEST(messages_come_out_whole_however_the_bytes_arrive)
{
    static const char wire[] = "\0\0\0\0\3abc"
                               "\0\0\0\0\0"
                               "\0\0\0\0\1z";

    for (size_t step = 1; step < sizeof(wire); step++) {
        struct evbuffer *in = buffer_new(), *out = buffer_new();

        for (size_t at = 0; at < sizeof(wire) - 1; at += step) {
            evbuffer_add(in, wire + at, at + step < sizeof(wire) ? step : sizeof(wire) - 1 - at);
            while (grpc_unframe(in, 3, out) == GRPC_MESSAGE)
                buffer_add(out, STR("|"));
        }
        assert_str(buffer_str(out), "abc||z|");
        evbuffer_free(in);
        evbuffer_free(out);
    }
}

TEST(a_bad_prefix_is_reported_before_its_message_arrives)
{
    static const struct {
        const char *prefix;
        enum grpc_unframed want;
    } rows[] = {
        { "\0\0\0\0\4", GRPC_TOO_LARGE },
        { "\0\xff\xff\xff\xff", GRPC_TOO_LARGE },
        { "\1\0\0\0\1", GRPC_COMPRESSED },
        { "\0\0\0\0\3", GRPC_NEED_MORE },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        struct evbuffer *in = buffer_new();

        evbuffer_add(in, rows[i].prefix, GRPC_PREFIX_BYTES);
        assert_int_equal(grpc_unframe(in, 3, NULL), rows[i].want);
        assert_int_equal(evbuffer_get_length(in), GRPC_PREFIX_BYTES);
        evbuffer_free(in);
    }
}

TEST(text_keeps_its_nul_and_an_empty_optional_its_presence)
{
    Rayito__ExecuteRequest sent = RAYITO__EXECUTE_REQUEST__INIT;
    struct evbuffer *bytes = buffer_new();
    struct arena *arena = arena_new();
    struct str value;

    sent.code = pb_bytes(STR("a\0b"));
    pb_set_optional(&sent.base, 5, STR(""));
    pb_encode(bytes, &sent.base);
    assert_true(str_eq(buffer_str(bytes), STR("\x12\3a\0b\x2a\0")));

    const Rayito__ExecuteRequest *got = pb_decode(arena, sent.base.descriptor, buffer_str(bytes));
    assert_true(str_eq(pb_str(got->code), STR("a\0b")));
    assert_true(pb_get_optional(&got->base, 5, &value));
    assert_false(pb_get_optional(&got->base, 1, &value));
    assert_null(pb_decode(arena, sent.base.descriptor, STR("\x12\3a")));
    arena_free(arena);
    evbuffer_free(bytes);
}

TEST(status_messages_are_percent_encoded)
{
    char *encoded = grpc_message_encode(STR(" 5% m\xc3\xa1s\n "));
    char *decoded = grpc_message_decode(str_from(encoded), NULL);
    char *malformed = grpc_message_decode(STR("%zz %4a %4"), NULL);

    assert_string_equal(encoded, "%205%25 m%C3%A1s%0A%20");
    assert_string_equal(decoded, " 5% m\xc3\xa1s\n ");
    assert_string_equal(malformed, "%zz J %4");
    assert_string_equal(grpc_status_name(16), "UNAUTHENTICATED");
    assert_string_equal(grpc_status_name(17), "UNKNOWN");
    free(encoded);
    free(decoded);
    free(malformed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_come_out_whole_however_the_bytes_arrive),
        cmocka_unit_test(a_bad_prefix_is_reported_before_its_message_arrives),
        cmocka_unit_test(text_keeps_its_nul_and_an_empty_optional_its_presence),
        cmocka_unit_test(status_messages_are_percent_encoded),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
