/* Faults in plain processes. Over HTTP they act on Connect's JSON, which E2B's SDKs send. */
#include <event2/http.h>
#include <string.h>

#include "common/json.h"
#include "faults/layer.h"

enum { PREFIX_BYTES = 5 };

/* The JSON in a Connect envelope, or NULL. */
static json_t *open_envelope(struct str bytes)
{
    return bytes.len > PREFIX_BYTES && bytes.ptr[0] == 0
               ? json_parse((struct str){ bytes.ptr + PREFIX_BYTES, bytes.len - PREFIX_BYTES }, NULL)
               : NULL;
}

/* Takes over `value`, and puts it in place of what `out` holds. */
static void seal_envelope(struct evbuffer *out, json_t *value)
{
    struct evbuffer *text = buffer_new();

    json_append(text, value, 0);
    evbuffer_drain(out, evbuffer_get_length(out));
    grpc_frame(out, text);
    evbuffer_free(text);
    json_decref(value);
}

static void edit_grpc_start(struct exchange *exchange, struct wire_request *request, const char *part)
{
    Rayito__StartRequest *start =
        pb_decode(exchange->arena, &rayito__start_request__descriptor, exchange->body);

    if (!start || !start->process)
        return;
    if (strcmp(part, "envs") == 0)
        start->process->n_envs = 0;
    else if (strcmp(part, "cwd") == 0)
        start->process->cwd.len = 0;
    else
        start->timeout_ms = 0;
    request_set_body(request, exchange_encode(exchange, &start->base));
}

/* `from` names the part of the request that is lost. */
static void edit_start(struct exchange *exchange, struct wire_request *request)
{
    const char *part = exchange->layer->fault->from;
    json_t *start = exchange_is_grpc(exchange) ? NULL : open_envelope(exchange->body);

    if (exchange_is_grpc(exchange))
        edit_grpc_start(exchange, request, part);
    if (!start)
        return;
    if (strcmp(part, "timeout") == 0)
        evhttp_remove_header(request->headers, "Connect-Timeout-Ms");
    json_object_del(json_object_get(start, "process"), part);
    seal_envelope(request->body, start);
}

static void zero_exit_code(struct exchange *exchange, struct evbuffer *message)
{
    if (exchange_is_grpc(exchange)) {
        Rayito__ProcessEvent *event =
            pb_decode(exchange->arena, &rayito__process_event__descriptor, buffer_str(message));

        if (event->event_case == RAYITO__PROCESS_EVENT__EVENT_END)
            event->end->exit_code = 0;
        exchange_send(exchange, exchange_encode(exchange, &event->base));
        return;
    }
    json_t *frame = open_envelope(buffer_str(message));

    json_object_del(json_object_get(json_object_get(frame, "event"), "end"), "exitCode");
    if (frame)
        seal_envelope(message, frame);
    exchange_send(exchange, buffer_str(message));
}

const struct fault command_faults[] = {
    { "command-exit-ignored", "Every command exits with 0.", .message = zero_exit_code, .path = "/Start" },
    { "command-env-ignored", "A command's variables are ignored.", .request = edit_start, .path = "/Start",
      .from = "envs" },
    { "command-cwd-ignored", "A command's working directory is ignored.", .request = edit_start,
      .path = "/Start", .from = "cwd" },
    { "command-timeout-ignored", "A command's timeout is ignored.", .request = edit_start, .path = "/Start",
      .from = "timeout" },
    { 0 },
};
