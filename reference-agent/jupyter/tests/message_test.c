#include "common/tests/check.h"

#include "jupyter/message.h"

#define HEADER "{\"msg_type\":\"stream\"}"

static struct jupyter_message *parse(const char *key, const char *signature, const char *header,
                                     const char *content, const char **why)
{
    const char *parts[] = { "topic", "<IDS|MSG>", signature, header, "{}", "{}", content };
    struct frames *frames = frames_new();

    for (size_t i = 0; i < COUNT(parts) && parts[i]; i++)
        frames_add(frames, str_from(parts[i]));
    return jupyter_parse(frames, key, why);
}

TEST(a_reply_carries_its_parent_and_content)
{
    struct jupyter_session session;
    char id[JUPYTER_ID_SIZE];
    const char *why;

    jupyter_session_init(&session, "key");
    struct frames *frames = jupyter_build(&session, (struct jupyter_draft){ .type = "a_request" }, id);
    struct jupyter_message *request = jupyter_parse(frames, "key", &why);
    struct jupyter_draft draft = { .type = "a_reply",
                                   .parent = request,
                                   .content = json_pack("{ss}", "a", "b") };
    struct jupyter_message *reply = jupyter_parse(jupyter_build(&session, draft, NULL), "key", &why);

    assert_string_equal(request->parent_id, "");
    assert_string_equal(reply->type, "a_reply");
    assert_string_equal(reply->parent_id, id);
    assert_str(reply->content, "{\"a\":\"b\"}");
    jupyter_message_free(request);
    jupyter_message_free(reply);
}

TEST(the_signature_is_that_of_pythons_hmac)
{
    const char *signature = "f96217d8dba1c85cde49549d16d3ec700221aa77733b01caa660a0755c13ddd4", *why;
    struct jupyter_message *message = parse("key", signature, HEADER, "{}", &why);

    assert_non_null(message);
    assert_str(frames_at(message->route, 0), "topic");
    jupyter_message_free(message);
    assert_null(parse("other", signature, HEADER, "{}", &why));
    assert_null(parse("key", signature, HEADER, "{ }", &why));
    assert_null(parse("key", "", HEADER, "{}", &why));
    assert_string_equal(why, "the signature is wrong");
}

TEST(garbage_is_reported)
{
    const char *headers[] = { NULL, "", "[]", "{\"a\":", "\xff", "{\"msg_type\":1}" }, *why = NULL;

    for (size_t i = 0; i < COUNT(headers); i++) {
        assert_null(parse("", "", headers[i], "{}", &why));
        assert_non_null(why);
    }
    assert_null(jupyter_parse(frames_new(), "", &why));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reply_carries_its_parent_and_content),
        cmocka_unit_test(the_signature_is_that_of_pythons_hmac),
        cmocka_unit_test(garbage_is_reported),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
