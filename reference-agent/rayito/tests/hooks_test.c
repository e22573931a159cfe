#include <string.h>

#include "common/buffer.h"
#include "common/json.h"
#include "common/tests/check.h"
#include "rayito/lifecycle.h"
#include "rayito/payload.h"

#define DIGEST "\"token_sha256\":\"0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef\""
#define WITH(members) "{\"v\":1," DIGEST "," members "}"
#define LIFECYCLE(timeout, cap, action, resume) \
    WITH("\"lifecycle\":{\"timeout_s\":" #timeout ",\"cap_s\":" #cap ",\"on_timeout\":\"" #action \
         "\",\"auto_resume\":" #resume "}")

static const char *parse(struct payload *payload, const char *document)
{
    json_t *envelope = json_pack("{ss ss}", "microvmId", "vm-1", "runHookPayload", document);
    char *body = json_dumps(envelope, 0);
    const char *flaw = payload_parse(payload, str_from(body));

    free(body);
    json_decref(envelope);
    return flaw;
}

TEST(one_bad_field_rejects_the_whole_payload)
{
    static const struct {
        const char *document, *flaw_starts;
    } rows[] = {
        { "[]", "runHookPayload" },
        { "{\"v\":2," DIGEST "}", "v must" },
        { "{\"v\":1,\"token_sha256\":\"AB\"}", "token_sha256" },
        { WITH("\"workdir\":7"), "user and workdir" },
        { WITH("\"envs\":{\"A\":\"1\",\"B=\":\"2\"}"), "envs" },
        { WITH("\"envs\":{\"A\":1}"), "envs" },
        { WITH("\"envs\":[]"), "envs" },
        { WITH("\"metadata\":{\"A\":null}"), "metadata" },
        { WITH("\"limits\":{\"cpu_seconds\":0}"), "limits" },
        { LIFECYCLE(300, 200, kill, false), "lifecycle" },
        { LIFECYCLE(10, 119, kill, false), "lifecycle" },
        { LIFECYCLE(10, 120, kill, true), "lifecycle" },
        { LIFECYCLE(10, 120, sleep, false), "lifecycle" },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        struct payload payload = { 0 };

        assert_true(str_starts(str_from(parse(&payload, rows[i].document)), rows[i].flaw_starts));
        assert_int_equal(payload.token.state, TOKEN_AWAITED);
        assert_int_equal(payload.vars.count, 0);
        assert_string_equal(payload.sandbox_id, "vm-1");
        payload_clear(&payload);
    }
}

TEST(the_payload_limit_counts_characters)
{
    for (size_t extra = 0; extra < 2; extra++) {
        struct evbuffer *text = buffer_new();
        struct payload payload = { 0 };

        buffer_add(text, STR("{\"v\":1," DIGEST ",\"future\":\""));
        for (size_t n = evbuffer_get_length(text) + strlen("\"}"); n < PAYLOAD_MAX_CHARS + extra; n++)
            buffer_add(text, STR("\xc3\xa9"));
        buffer_add(text, STR("\"}"));

        char *document = buffer_finish(text);
        assert_int_equal(parse(&payload, document) != NULL, extra);
        payload_clear(&payload);
        free(document);
    }
}

TEST(phases_change_only_where_that_is_legal)
{
    static const struct {
        enum transition (*step)(struct lifecycle *);
        const char *transition, *phase;
    } rows[] = {
        { lifecycle_suspend, "illegal", "booting" },      { lifecycle_ready, "changed", "ready" },
        { lifecycle_ready, "unchanged", "ready" },        { lifecycle_run, "changed", "running" },
        { lifecycle_run, "unchanged", "running" },        { lifecycle_ready, "illegal", "running" },
        { lifecycle_resume, "illegal", "running" },       { lifecycle_suspend, "changed", "suspending" },
        { lifecycle_suspend, "unchanged", "suspending" }, { lifecycle_resume, "changed", "resumed" },
        { lifecycle_resume, "unchanged", "resumed" },     { lifecycle_reopen, "illegal", "resumed" },
        { lifecycle_suspend, "changed", "suspending" },   { lifecycle_reopen, "changed", "resumed" },
        { lifecycle_resume, "changed", "resumed" },       { lifecycle_resume, "unchanged", "resumed" },
    };
    struct lifecycle lifecycle = { 0 };

    for (size_t i = 0; i < COUNT(rows); i++) {
        assert_string_equal(transition_name(rows[i].step(&lifecycle)), rows[i].transition);
        assert_string_equal(phase_name(lifecycle.phase), rows[i].phase);
    }
    assert_int_equal(lifecycle.suspend_generation, 2);
    assert_int_equal(lifecycle.resume_generation, 2);
    assert_int_equal(lifecycle.anomalies, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_bad_field_rejects_the_whole_payload),
        cmocka_unit_test(the_payload_limit_counts_characters),
        cmocka_unit_test(phases_change_only_where_that_is_legal),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
