/* The gRPC side of vectors/. */
#include <openssl/crypto.h>

#include "common/bytes.h"
#include "common/grpc/message.h"
#include "core/tests/vectors.h"
#include "rayito/encode.h"

static void check_event(const struct cell_event *event, const json_t *row)
{
    struct evbuffer *out = buffer_new();

    if (event)
        encode_cell_event(event, out);
    else
        encode_cell_keepalive(out);

    struct str bytes = buffer_str(out);
    char *hex = xmalloc(2 * bytes.len + 1);

    hex_encode(bytes.ptr, bytes.len, hex);
    assert_str(json_get_str(row, "grpc"), hex);
    free(hex);
    evbuffer_free(out);
}

TEST(events_are_encoded_as_the_vectors_say)
{
    vectors_each_event(check_event);
}

static void *decode(struct arena *arena, const ProtobufCMessageDescriptor *type, const json_t *row)
{
    struct str hex = json_get_str(row, "grpc");
    unsigned char *bytes = arena_alloc(arena, hex.len + 1, 1);
    size_t len = 0;

    assert_true(OPENSSL_hexstr2buf_ex(bytes, hex.len + 1, &len, hex.ptr, '\0'));
    return must(pb_decode(arena, type, (struct str){ (char *)bytes, len }));
}

static void check_optional(const ProtobufCMessage *message, unsigned number, const json_t *wanted)
{
    struct str found;

    assert_int_equal(pb_get_optional(message, number, &found), wanted != NULL);
    assert_true(!wanted || str_eq(found, json_str(wanted)));
}

static void check_envs(Rayito__Entry **entries, size_t count, const json_t *wanted)
{
    assert_int_equal(count, json_object_size(wanted));
    for (size_t i = 0; i < count; i++) {
        struct str key = pb_str(entries[i]->key);

        assert_true(str_eq(pb_str(entries[i]->value), json_str(json_object_getn(wanted, key.ptr, key.len))));
    }
}

static void check_execute(const json_t *row)
{
    struct arena *arena = arena_new();
    const json_t *wanted = json_object_get(row, "request");
    Rayito__ExecuteRequest *found = decode(arena, &rayito__execute_request__descriptor, row);

    assert_true(str_eq(pb_str(found->code), json_get_str(wanted, "code")));
    assert_int_equal(found->timeout_ms, json_integer_value(json_object_get(wanted, "timeout_ms")));
    check_optional(&found->base, 1, json_object_get(wanted, "context_id"));
    check_optional(&found->base, 5, json_object_get(wanted, "language"));
    check_envs(found->envs, found->n_envs, json_object_get(wanted, "envs"));
    arena_free(arena);
}

static void check_create_context(const json_t *row)
{
    struct arena *arena = arena_new();
    const json_t *wanted = json_object_get(row, "request");
    Rayito__CreateContextRequest *found = decode(arena, &rayito__create_context_request__descriptor, row);

    assert_true(str_eq(pb_str(found->language), json_get_str(wanted, "language")));
    check_optional(&found->base, 2, json_object_get(wanted, "cwd"));
    check_envs(found->envs, found->n_envs, json_object_get(wanted, "envs"));
    arena_free(arena);
}

TEST(requests_are_decoded_as_the_vectors_say)
{
    vectors_each_request("execute", check_execute);
    vectors_each_request("create_context", check_create_context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_are_encoded_as_the_vectors_say),
        cmocka_unit_test(requests_are_decoded_as_the_vectors_say),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
