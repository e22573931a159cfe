#include "e2b/connect.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "common/bytes.h"
#include "common/grpc/message.h"
#include "e2b/proto_json.h"
#include "reference-agent/e2b/process.pb-c.h"

enum { END_OF_STREAM = 2, TRAILERS = 0x80 };

struct codec connect_codec(const struct http_call *call)
{
    static const struct codec codecs[] = {
        { "application/connect+json", .enveloped = true },
        { "application/connect+proto", .enveloped = true, .protobuf = true },
        { "application/json", .enveloped = false },
        { "application/proto", .protobuf = true },
        { "application/grpc-web", .enveloped = true, .protobuf = true, .grpc_web = true },
        { "application/grpc-web+proto", .enveloped = true, .protobuf = true, .grpc_web = true },
        { "application/grpc-web+json", .enveloped = true, .grpc_web = true },
    };
    const char *type = http_header(call, "Content-Type").ptr;
    size_t len = type ? strcspn(type, "; ") : 0;

    for (size_t i = 0; type && i < COUNT(codecs); i++)
        if (len == strlen(codecs[i].content_type) && strncasecmp(type, codecs[i].content_type, len) == 0)
            return codecs[i];
    return (struct codec){ 0 };
}

json_t *connect_decode(struct codec codec, struct str body, const ProtobufCMessageDescriptor *type,
                       struct problem *problem)
{
    if (codec.enveloped) {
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
    const ProtobufCMessage *message = pb_decode(arena, type, body);
    json_t *request = message ? proto_json(message) : NULL;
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

void connect_end(struct evbuffer *out, struct codec codec, enum grpc_status status, const char *message)
{
    struct evbuffer *last = buffer_new();

    if (codec.grpc_web) {
        char *encoded = grpc_message_encode(str_from(message));

        evbuffer_add_printf(last, "grpc-status: %d\r\n", status);
        if (status != GRPC_OK)
            evbuffer_add_printf(last, "grpc-message: %s\r\n", encoded);
        free(encoded);
    } else {
        json_t *end =
            must(json_pack("{s:o*}", "error", status == GRPC_OK ? NULL : connect_error(status, message)));

        json_append(last, end, 0);
        json_decref(end);
    }
    put_envelope(out, codec.grpc_web ? TRAILERS : END_OF_STREAM, last);
}

json_t *connect_error(enum grpc_status status, const char *message)
{
    char *code = xstrdup(grpc_status_name(status));

    for (char *letter = code; *letter; letter++)
        *letter = (char)tolower(*letter);

    json_t *error = must(json_pack("{s:s,s:s}", "code", code, "message", message));
    free(code);
    return error;
}
