#include "sdk/messages.h"

#include "common/json.h"
#include "common/utf8.h"
#include "transport/pairs.h"
#include "transport/recorder.h"

enum { CHUNK_BYTES = 64 << 10 };

static const struct {
    const char *raised;
    enum outcome outcome;
} kinds[] = {
    { "invalid_argument", OUTCOME_INVALID_ARGUMENT },
    { "unimplemented", OUTCOME_UNIMPLEMENTED },
    { "not_found", OUTCOME_NOT_FOUND },
    { "resource_exhausted", OUTCOME_RESOURCE_EXHAUSTED },
    { "unauthenticated", OUTCOME_UNAUTHENTICATED },
    { "timeout", OUTCOME_TIMED_OUT },
    { "cancelled", OUTCOME_CANCELLED },
};

json_t *connect_request(const struct endpoint *endpoint, const struct pair *envs, size_t env_count)
{
    return must(json_pack(
        "{ss ss* ss* ss so so}", "op", "connect", "url", endpoint->url, "token", endpoint->token,
        "sandbox_id", endpoint->sandbox_id ? endpoint->sandbox_id : "cellcheck", "headers",
        pairs_json(endpoint->headers, endpoint->header_count), "envs", pairs_json(envs, env_count)));
}

json_t *step_request(const struct step *step, bool notify)
{
    json_t *request = json_pack("{ss}", "op", operation_name(step->op));

    if (step->op == OP_RUN || step->op == OP_COMMAND)
        json_object_set_new(request, step->op == OP_RUN ? "code" : "command", json_text(step->code));
    if (notify)
        json_object_set_new(request, "notify", json_true());
    pairs_set(request, "language", step->language);
    pairs_set(request, "context", step->context);
    pairs_set(request, "cwd", step->cwd);
    if (step->env_count > 0)
        json_object_set_new(request, "envs", pairs_json(step->envs, step->env_count));
    if (step->timeout_ms > 0)
        json_object_set_new(request, "timeout_ms", json_integer((json_int_t)step->timeout_ms));
    return request;
}

/* The driver has joined the output, so its size says nothing about the agent's chunks. */
static void record_output(struct recorder *recorder, enum seen_kind stream, struct str text)
{
    while (text.len > 0) {
        struct str chunk = utf8_prefix(text, CHUNK_BYTES);

        recorder_output(recorder, stream, chunk);
        text = (struct str){ text.ptr + chunk.len, text.len - chunk.len };
    }
}

/* It is a real in a reply that also holds a very large integer. */
static uint64_t count_of(const json_t *reply)
{
    double count = json_number_value(json_object_get(reply, "count"));

    return count > 0 && count < (double)INT64_MAX ? (uint64_t)count : 0;
}

static void record_content(struct recorder *recorder, json_t *reply)
{
    json_t *result, *error = json_object_get(reply, "error");
    size_t i;

    recorder_started(recorder, (struct str){ 0 }, count_of(reply));
    record_output(recorder, SEEN_STDOUT, json_get_str(reply, "stdout"));
    record_output(recorder, SEEN_STDERR, json_get_str(reply, "stderr"));
    json_array_foreach(json_object_get(reply, "results"), i, result) {
        if (!json_is_object(json_object_get(result, "extra")))
            json_object_set_new(result, "extra", json_object());
        recorder_result(recorder, json_incref(result), 0);
    }
    if (json_is_object(error))
        recorder_error(recorder, json_get_str(error, "name"), json_get_str(error, "value"),
                       json_get_str(error, "traceback"));
}

static enum outcome outcome_of_exception(enum dialect dialect, struct str raised, const json_t *status)
{
    if (json_is_integer(status))
        return outcome_of_status(dialect, (int)json_integer_value(status));
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (str_is(raised, kinds[i].raised))
            return kinds[i].outcome;
    return OUTCOME_BROKEN;
}

static void record_exception(struct recorder *recorder, enum dialect dialect, json_t *reply)
{
    json_t *status = json_object_get(reply, "status");
    struct str message = json_get_str(reply, "message"), name = json_get_str(reply, "exception");

    if (json_get_str(reply, "stdout").len || json_get_str(reply, "stderr").len ||
        json_array_size(json_object_get(reply, "results")))
        record_content(recorder, reply);
    if (json_is_integer(status))
        recorder_status(recorder, (int)json_integer_value(status));
    recorder_note(recorder, '<', "the SDK raised %.*s", (int)name.len, name.ptr);
    recorder_reply(recorder, json_pack("{sO* sO}", "exception", json_object_get(reply, "exception"), "raised",
                                       json_object_get(reply, "raised")));
    recorder_stop(recorder, outcome_of_exception(dialect, json_get_str(reply, "raised"), status), "%.*s",
                  (int)message.len, message.ptr);
}

static void record_health(struct recorder *recorder, json_t *health)
{
    bool ready = json_is_true(json_object_get(health, "agent_ready")) &&
                 json_is_true(json_object_get(health, "kernel_ready"));

    json_object_set_new(health, "ready", json_boolean(ready));
    recorder_reply(recorder, json_incref(health));
}

void record_reply(struct recorder *recorder, const struct step *step, enum dialect dialect, json_t *reply)
{
    double elapsed = json_number_value(json_object_get(reply, "elapsed_ns"));

    /* In place of a time that no call can take, our own stands. */
    if (elapsed > 0 && elapsed < (double)INT64_MAX)
        recorder_elapsed(recorder, (uint64_t)elapsed);
    if (json_is_string(json_object_get(reply, "raised"))) {
        record_exception(recorder, dialect, reply);
        return;
    }
    switch (step->op) {
    case OP_RUN:
        record_content(recorder, reply);
        recorder_end(recorder, count_of(reply));
        recorder_reply(recorder, json_pack("{sO*}", "callbacks", json_object_get(reply, "callbacks")));
        break;
    case OP_COMMAND:
        record_content(recorder, reply);
        recorder_exit(recorder, json_integer_value(json_object_get(reply, "exit_code")));
        break;
    case OP_CREATE_CONTEXT:
        recorder_reply(recorder, json_incref(json_object_get(reply, "context")));
        break;
    case OP_LIST_CONTEXTS:
        recorder_reply(recorder, json_incref(json_object_get(reply, "contexts")));
        break;
    case OP_HEALTH:
        record_health(recorder, json_object_get(reply, "health"));
        break;
    default:
        break;
    }
    recorder_closed(recorder);
}
