#include "e2b/connect.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "common/bytes.h"
#include "common/grpc/message.h"
#include "common/utf8.h"
#include "reference-agent/e2b/process.pb-c.h"

enum { END_OF_STREAM = 2 };

struct codec connect_codec(const struct http_call *call)
{
    static const struct codec codecs[] = {
        { "application/connect+json", .streaming = true },
        { "application/connect+proto", .streaming = true, .protobuf = true },
        { "application/json", .streaming = false },
        { "application/proto", .protobuf = true },
    };
    const char *type = http_header(call, "Content-Type").ptr;
    size_t len = type ? strcspn(type, "; ") : 0;

    for (size_t i = 0; type && i < COUNT(codecs); i++)
        if (len == strlen(codecs[i].content_type) && strncasecmp(type, codecs[i].content_type, len) == 0)
            return codecs[i];
    return (struct codec){ 0 };
}

/* NULL unless it is UTF-8, which makes json_pack fail. */
static json_t *text_json(ProtobufCBinaryData bytes)
{
    return utf8_valid(pb_str(bytes)) ? json_text(pb_str(bytes)) : NULL;
}

static json_t *start_json(const Envd__StartRequest *request)
{
    static const Envd__Config no_config = ENVD__CONFIG__INIT;
    const Envd__Config *config = request->process ? request->process : &no_config;
    json_t *args = must(json_array()), *envs = must(json_object());
    bool failed = false;

    for (size_t i = 0; i < config->n_args; i++)
        failed |= json_array_append_new(args, text_json(config->args[i])) != 0;
    for (size_t i = 0; i < config->n_envs; i++) {
        struct str key = pb_str(config->envs[i]->key);

        failed |= str_has_nul(key) || json_object_setn_new(envs, key.len ? key.ptr : "", key.len,
                                                           text_json(config->envs[i]->value)) != 0;
    }

    json_t *body = json_pack("{s:{s:o,s:o,s:o,s:o},s:o*,s:b}", "process", "cmd", text_json(config->cmd),
                             "args", args, "envs", envs, "cwd", text_json(config->cwd), "pty",
                             request->pty ? json_object() : NULL, "stdin", request->stdin);
    if (!failed)
        return body;
    json_decref(body);
    return NULL;
}

static json_t *select_json(const Envd__SelectRequest *request)
{
    return json_pack("{s:{s:I},s:I}", "process", "pid",
                     (json_int_t)(request->process ? request->process->pid : 0), "signal",
                     (json_int_t)request->signal);
}

json_t *connect_decode(struct codec codec, struct str body, bool starts, struct problem *problem)
{
    if (codec.streaming) {
        uint32_t len = 0;

        if (body.len >= GRPC_PREFIX_BYTES)
            memcpy(&len, body.ptr + 1, sizeof(len));
        if (body.len != GRPC_PREFIX_BYTES + (size_t)ntohl(len) || body.ptr[0] != 0) {
            fields_refuse(problem, 400, NULL, NULL, "must be one uncompressed envelope");
            return NULL;
        }
        body = (struct str){ body.ptr + GRPC_PREFIX_BYTES, ntohl(len) };
    }
    if (!codec.protobuf)
        return fields_parse(body, problem);

    struct arena *arena = arena_new();
    void *message =
        pb_decode(arena, starts ? &envd__start_request__descriptor : &envd__select_request__descriptor, body);
    json_t *request = !message ? NULL : starts ? start_json(message) : select_json(message);
    arena_free(arena);
    if (!request)
        fields_refuse(problem, 400, NULL, NULL, "is not this method's protobuf message, with text in UTF-8");
    return request;
}

static void put_envelope(struct evbuffer *out, unsigned char flags, struct evbuffer *message)
{
    uint32_t len = htonl((uint32_t)evbuffer_get_length(message));

    evbuffer_add(out, &flags, 1);
    evbuffer_add(out, &len, sizeof(len));
    evbuffer_add_buffer(out, message);
    evbuffer_free(message);
}

/* How a command ended, as envd words it. */
struct ending {
    int exit_code;
    char status[64];
    bool failed;
};

static struct ending ending_of(const struct command_event *event)
{
    struct ending ending = { .exit_code = event->signal ? -1 : event->exit_code,
                             .failed = event->exit_code != 0 };

    if (event->signal)
        snprintf(ending.status, sizeof(ending.status), "signal: %s", strsignal(event->signal));
    else
        snprintf(ending.status, sizeof(ending.status), "exit status %d", event->exit_code);
    return ending;
}

static void encode_protobuf(struct evbuffer *out, const struct command_event *event)
{
    Envd__Response response = ENVD__RESPONSE__INIT;
    Envd__Event wrapper = ENVD__EVENT__INIT;
    Envd__Empty keepalive = ENVD__EMPTY__INIT;
    Envd__Started start = ENVD__STARTED__INIT;
    Envd__Data data = ENVD__DATA__INIT;
    Envd__End end = ENVD__END__INIT;
    struct ending ending;

    if (!event) {
        wrapper.keepalive = &keepalive;
    } else if (event->kind == COMMAND_STARTED) {
        start.pid = (uint32_t)event->pid;
        wrapper.start = &start;
    } else if (event->kind == COMMAND_END) {
        ending = ending_of(event);
        end.exit_code = ending.exit_code;
        end.exited = !event->signal;
        end.status = pb_bytes(str_from(ending.status));
        end.error = pb_bytes(str_from(ending.failed ? ending.status : NULL));
        wrapper.end = &end;
    } else {
        *(event->kind == COMMAND_STDOUT ? &data.stdout : &data.stderr) = pb_bytes(event->bytes);
        wrapper.data = &data;
    }
    response.event = &wrapper;
    pb_encode(out, &response.base);
}

static void encode_json(struct evbuffer *out, const struct command_event *event)
{
    buffer_add(out, STR("{\"event\":"));
    if (!event) {
        buffer_add(out, STR("{\"keepalive\":{}}"));
    } else if (event->kind == COMMAND_STARTED) {
        evbuffer_add_printf(out, "{\"start\":{\"pid\":%d}}", event->pid);
    } else if (event->kind == COMMAND_END) {
        struct ending ending = ending_of(event);
        json_t *end =
            json_pack("{s:{s:i,s:b,s:s,s:s*}}", "end", "exitCode", ending.exit_code, "exited", !event->signal,
                      "status", ending.status, "error", ending.failed ? ending.status : NULL);

        json_append(out, end, 0);
        json_decref(end);
    } else {
        char *text = base64_encode(event->bytes);

        buffer_add(out, event->kind == COMMAND_STDOUT ? STR("{\"data\":{\"stdout\":\"")
                                                      : STR("{\"data\":{\"stderr\":\""));
        buffer_add(out, str_from(text));
        buffer_add(out, STR("\"}}"));
        free(text);
    }
    buffer_add(out, STR("}"));
}

void connect_event(struct evbuffer *out, struct codec codec, const struct command_event *event)
{
    struct evbuffer *message = buffer_new();

    (codec.protobuf ? encode_protobuf : encode_json)(message, event);
    put_envelope(out, 0, message);
}

void connect_end(struct evbuffer *out, json_t *error)
{
    struct evbuffer *message = buffer_new();
    json_t *end = must(json_pack("{s:o*}", "error", error));

    json_append(message, end, 0);
    json_decref(end);
    put_envelope(out, END_OF_STREAM, message);
}

json_t *connect_error(const char *code, const char *message)
{
    return must(json_pack("{s:s,s:s}", "code", code, "message", message));
}

const char *connect_code(enum refusal_kind kind)
{
    static const char *const codes[] = {
        [KIND_NONE] = "unknown",
        [KIND_INVALID_ARGUMENT] = "invalid_argument",
        [KIND_NOT_FOUND] = "not_found",
        [KIND_UNIMPLEMENTED] = "unimplemented",
        [KIND_RESOURCE_EXHAUSTED] = "resource_exhausted",
        [KIND_FAILED_PRECONDITION] = "failed_precondition",
        [KIND_ABORTED] = "aborted",
        [KIND_OUT_OF_RANGE] = "out_of_range",
        [KIND_UNAVAILABLE] = "unavailable",
    };

    return codes[kind];
}
