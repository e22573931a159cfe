/* Faults that change the bytes of a request or an answer. */
#include <event2/http.h>
#include <string.h>

#include "common/grpc/status.h"
#include "common/json.h"
#include "faults/layer.h"

enum { BAD_GATEWAY = 502, ECHO_BYTES = 1024 };

static void repeat_end(struct exchange *exchange, struct evbuffer *message)
{
    exchange_send(exchange, buffer_str(message));
    if (exchange_is_end(exchange, message))
        exchange_send(exchange, buffer_str(message));
}

/* `from` is the message for gRPC, and `to` the one for HTTP. */
static void insert_before_end(struct exchange *exchange, struct evbuffer *message)
{
    const struct fault *fault = exchange->layer->fault;

    if (exchange_is_end(exchange, message))
        exchange_send(exchange, str_from(exchange_is_grpc(exchange) ? fault->from : fault->to));
    exchange_send(exchange, buffer_str(message));
}

static void add_field(struct exchange *exchange, struct evbuffer *message)
{
    if (exchange->carries_cell && exchange_is_grpc(exchange)) {
        buffer_add(message, STR("\x98\x06\x01")); /* field 99, the number 1 */
    } else if (exchange->carries_cell && str_starts(buffer_str(message), "{")) {
        evbuffer_drain(message, 1);
        evbuffer_prepend(message, "{\"novelty\":1,", strlen("{\"novelty\":1,"));
    }
    exchange_send(exchange, buffer_str(message));
}

static void zero_timestamp(struct tap *tap, struct cell_event event)
{
    event.unix_ns = 0;
    tap_emit(tap, event);
}

static void rename_timestamp(struct exchange *exchange, struct evbuffer *message)
{
    exchange_send(exchange, text_replace(exchange->arena, buffer_str(message), "\"timestamp\"", "\"time\""));
}

static void drop_keepalive(struct exchange *exchange, struct evbuffer *message)
{
    if (!exchange_is_event(exchange, message, RAYITO__EXECUTE_EVENT__EVENT_KEEPALIVE, "keepalive"))
        exchange_send(exchange, buffer_str(message));
}

/* Sends an output chunk as two, parted inside its first character of several bytes. */
static void split_character(struct exchange *exchange, struct evbuffer *message)
{
    Rayito__ExecuteEvent *event =
        pb_decode(exchange->arena, &rayito__execute_event__descriptor, buffer_str(message));

    if (!event) {
        exchange_send(exchange, buffer_str(message));
        return;
    }
    struct str text =
        event->event_case == RAYITO__EXECUTE_EVENT__EVENT_OUT ? pb_str(event->out->text) : STR("");
    size_t at = 0;

    event->seq += event->seq ? exchange->added : 0;
    while (at < text.len && (text.ptr[at] & 0xc0) != 0x80)
        at++;
    if (at < text.len) {
        event->out->text.len = at;
        exchange_send(exchange, exchange_encode(exchange, &event->base));
        event->out->text = pb_bytes((struct str){ text.ptr + at, text.len - at });
        event->seq++;
        exchange->added++;
    }
    exchange_send(exchange, exchange_encode(exchange, &event->base));
}

/* Stops after the first output or, if there is none, in place of the end. With `number`, abruptly. */
static void stop_early(struct exchange *exchange, struct evbuffer *message)
{
    struct outlet *inner = exchange->inner;

    if (!exchange_is_end(exchange, message)) {
        exchange_send(exchange, buffer_str(message));
        if (!exchange_is_event(exchange, message, RAYITO__EXECUTE_EVENT__EVENT_OUT, "stdout") &&
            !exchange_is_event(exchange, message, RAYITO__EXECUTE_EVENT__EVENT_ERR, "stderr"))
            return;
    }
    exchange->inner = NULL;
    if (exchange->layer->fault->number)
        inner->cut(inner);
    else
        inner->finish(inner, exchange_is_grpc(exchange) ? GRPC_OK : HTTP_OK, STR(""));
}

static void swap_status(struct exchange *exchange)
{
    const struct fault *fault = exchange->layer->fault;

    if (exchange_is_grpc(exchange) && exchange->status == fault->grpc.from &&
        fault->grpc.from != fault->grpc.to) {
        exchange->status = fault->grpc.to;
        if (exchange->status == GRPC_OK)
            exchange_send(exchange, STR(""));
    } else if (exchange->protocol == WIRE_HTTP && exchange->status == fault->http.from) {
        exchange->status = fault->http.to;
    }
}

static bool is_refusal(const struct exchange *exchange)
{
    return exchange_is_grpc(exchange)
               ? exchange->status != GRPC_OK
               : exchange->protocol == WIRE_HTTP && exchange->status >= HTTP_BADREQUEST;
}

static void blank_refusal(struct exchange *exchange)
{
    if (is_refusal(exchange))
        exchange->text = STR("");
}

static void echo_request(struct exchange *exchange)
{
    struct str start = { exchange->body.ptr,
                         exchange->body.len < ECHO_BYTES ? exchange->body.len : ECHO_BYTES };
    json_t *text = json_text(text_join(exchange->arena, STR("cannot serve "), start));

    if (is_refusal(exchange))
        exchange->text = text_replace(exchange->arena, json_str(text), "\n", " ");
    json_decref(text);
}

static void replace_in_json(struct exchange *exchange, struct wire_request *request)
{
    const struct fault *fault = exchange->layer->fault;

    if (exchange->protocol == WIRE_HTTP)
        request_set_body(request, text_replace(exchange->arena, exchange->body, fault->from, fault->to));
}

static void spoil_aliases(struct exchange *exchange, struct wire_request *request)
{
    struct arena *arena = exchange->arena;

    if (exchange->protocol == WIRE_HTTP)
        request_set_body(request, text_replace(arena, text_replace(arena, exchange->body, "\"js\"", "\"j\""),
                                               "\"ts\"", "\"t\""));
}

static void replace_in_text(struct exchange *exchange)
{
    const struct fault *fault = exchange->layer->fault;

    exchange->text = text_replace(exchange->arena, exchange->text, fault->from, fault->to);
}

static void replace_in_status(struct exchange *exchange)
{
    if (exchange_is_grpc(exchange))
        replace_in_text(exchange);
}

/* `from` and `to` are of one length, so the protobuf stays whole. */
static void replace_in_message(struct exchange *exchange, struct evbuffer *message)
{
    const struct fault *fault = exchange->layer->fault;
    struct str bytes = buffer_str(message);

    exchange_send(exchange, exchange_is_grpc(exchange) && !exchange->carries_cell
                                ? text_replace(exchange->arena, bytes, fault->from, fault->to)
                                : bytes);
}

static void replace_back(struct exchange *exchange, struct wire_request *request)
{
    const struct fault *fault = exchange->layer->fault;

    if (exchange_is_grpc(exchange))
        request_set_body(request, text_replace(exchange->arena, exchange->body, fault->to, fault->from));
}

/* Puts the right token in every request: the agent's own, or else the last good one that it saw. */
static void supply_token(struct exchange *exchange, struct wire_request *request)
{
    struct layer *layer = exchange->layer;
    const char *offered = evhttp_find_header(request->headers, "x-access-token");

    if (offered && token_check(layer->token, str_from(offered)) == TOKEN_OK) {
        free(layer->text);
        layer->text = xstrdup(offered);
    }
    evhttp_remove_header(request->headers, "x-access-token");
    evhttp_add_header(request->headers, "x-access-token", layer->text ? layer->text : layer->token->text);
}

static void demand_token(struct exchange *exchange, struct wire_request *request)
{
    struct str offered = str_from(evhttp_find_header(request->headers, "x-access-token"));
    enum token_verdict verdict = token_check(exchange->layer->token, offered);

    if (verdict != TOKEN_OK)
        exchange_refuse(exchange, request, GRPC_UNAUTHENTICATED, str_from(token_message(verdict)));
}

/* Sets the version to `to`, or without that takes the lifecycle out. */
static void edit_health(struct exchange *exchange, struct evbuffer *message)
{
    Rayito__HealthResponse *health =
        pb_decode(exchange->arena, &rayito__health_response__descriptor, buffer_str(message));

    if (exchange->layer->fault->to)
        health->agent_version = pb_bytes(str_from(exchange->layer->fault->to));
    else
        health->lifecycle = NULL;
    exchange_send(exchange, exchange_encode(exchange, &health->base));
}

static Rayito__ExecuteRequest *decode_execute(struct exchange *exchange)
{
    return pb_decode(exchange->arena, &rayito__execute_request__descriptor, exchange->body);
}

static void refuse_language(struct exchange *exchange, struct wire_request *request)
{
    const Rayito__ExecuteRequest *execute = decode_execute(exchange);

    if (execute && execute->language.len > 0)
        exchange_refuse(exchange, request, GRPC_INVALID_ARGUMENT, STR("unknown field 5"));
}

static void drop_foreign_envs(struct exchange *exchange, struct wire_request *request)
{
    Rayito__ExecuteRequest *execute = decode_execute(exchange);
    const struct tenant *tenant = exchange->layer->agent->tenant;
    struct context_info context;

    if (!execute || !tenant)
        return;
    if (!sandbox_find_context(tenant->sandbox, pb_str(execute->context_id), pb_str(execute->language),
                              &context) ||
        strcmp(context.language, "python") != 0)
        execute->n_envs = 0;
    request_set_body(request, exchange_encode(exchange, &execute->base));
}

/* The HTTP dialect refuses the pair before the core hears of it. */
static void drop_language_beside_context(struct exchange *exchange, struct wire_request *request)
{
    json_t *body = json_parse(exchange->body, NULL);

    if (json_get_str(body, "context_id").len > 0 && json_object_del(body, "language") == 0) {
        request_set_body(request, STR(""));
        json_append(request->body, body, 0);
    }
    json_decref(body);
}

static void prefer_context(struct tap *tap)
{
    if (tap->request.context_id.len > 0)
        tap->request.language = STR("");
}

static void refuse_on_demand(struct exchange *exchange, struct wire_request *request)
{
    const Rayito__ExecuteRequest *execute = exchange_is_grpc(exchange) ? decode_execute(exchange) : NULL;
    json_t *json = exchange_is_grpc(exchange) ? NULL : json_parse(exchange->body, NULL);
    char *code = arena_dup(exchange->arena, execute ? pb_str(execute->code) : json_get_str(json, "code"));

    json_decref(json);
    if (!exchange->carries_cell || !str_starts(str_from(code), "refuse "))
        return;

    char *rest;
    long status = strtol(code + strlen("refuse "), &rest, 10);
    bool valid = exchange_is_grpc(exchange) ? status > GRPC_OK && status <= GRPC_UNAUTHENTICATED
                                            : status >= HTTP_BADREQUEST && status < 600;

    if (valid && (*rest == ' ' || *rest == '\0'))
        exchange_refuse(exchange, request, (int)status, str_trim(str_from(rest)));
}

static void refuse_if_tripped(struct exchange *exchange, struct wire_request *request)
{
    if (exchange->layer->tripped)
        exchange_refuse(exchange, request, BAD_GATEWAY, STR("envd failed earlier"));
}

static void trip_on_bad_gateway(struct exchange *exchange)
{
    exchange->layer->tripped |= exchange->status == BAD_GATEWAY;
}

static void restart_all(struct exchange *exchange)
{
    struct layer *layer = exchange->layer;
    const struct tenant *tenant = layer->agent->tenant;
    struct context_info contexts[SANDBOX_MAX_CONTEXTS];

    for (size_t i = 0;
         tenant && i < layer->inner_service->list_contexts(layer->inner_service, tenant->sandbox, contexts);
         i++)
        layer_restart(layer, tenant->sandbox, contexts[i].id);
}

static void restart_clock(struct exchange *exchange)
{
    const struct tenant *tenant = exchange->layer->agent->tenant;

    if (tenant)
        sandbox_resume(tenant->sandbox, false);
}

#define HEALTH "HealthService/Health"

const struct fault wire_faults[] = {
    { "end-twice", "The end event is sent twice.", .over_http = WARNS, .message = repeat_end },
    { "garbage-message", "A message that cannot be decoded comes before the end event.",
      .message = insert_before_end, .from = "\x0a\x7fshort", .to = "{\"type\":\"stdout\",\"te\n" },
    { "unknown-event", "Legal: an event of a future kind comes before the end event.",
      .message = insert_before_end, .from = "\x7a\x02\x08\x01", .to = "{\"type\":\"novelty\"}\n" },
    { "unknown-field", "Legal: each event carries a future field.", .message = add_field },
    { "chunk-splits-character", "gRPC: a chunk of stdout ends inside a UTF-8 character.",
      .message = split_character, .path = "/Execute" },
    { "timestamp-dropped", "Output has no timestamp.", .event = zero_timestamp, .message = rename_timestamp,
      .path = "/execute" },
    { "no-keepalive", "No keepalive is sent.", .over_http = WARNS, .message = drop_keepalive },
    { "stream-cut", "A stream closes cleanly after its first output, with no end event.",
      .message = stop_early },
    { "stream-reset", "A stream is reset, or its socket closed, after its first output.",
      .message = stop_early, .number = 1 },

    { "unimplemented-as-invalid", "UNIMPLEMENTED or 501 becomes INVALID_ARGUMENT or 400.", .over_http = WARNS,
      .finish = swap_status, .grpc = { GRPC_UNIMPLEMENTED, GRPC_INVALID_ARGUMENT }, .http = { 501, 400 } },
    { "invalid-as-internal", "INVALID_ARGUMENT or 400 becomes INTERNAL or 500.", .finish = swap_status,
      .grpc = { GRPC_INVALID_ARGUMENT, GRPC_INTERNAL }, .http = { 400, 500 } },
    { "not-found-as-invalid", "NOT_FOUND or 404 becomes INVALID_ARGUMENT or 400.", .finish = swap_status,
      .grpc = { GRPC_NOT_FOUND, GRPC_INVALID_ARGUMENT }, .http = { 404, 400 } },
    { "exhausted-as-unavailable", "RESOURCE_EXHAUSTED or 429 becomes UNAVAILABLE or 503.",
      .over_http = ALLOWED, .finish = swap_status, .grpc = { GRPC_RESOURCE_EXHAUSTED, GRPC_UNAVAILABLE },
      .http = { 429, 503 } },
    { "out-of-range-as-not-found", "gRPC: OUT_OF_RANGE becomes NOT_FOUND.", .finish = swap_status,
      .grpc = { GRPC_OUT_OF_RANGE, GRPC_NOT_FOUND } },
    { "precondition-as-ok", "gRPC: the default context's removal is reported as done.", .finish = swap_status,
      .grpc = { GRPC_FAILED_PRECONDITION, GRPC_OK } },
    { "envd-failure-as-500", "HTTP: a failure of envd is a 500.", .over_http = WARNS, .finish = swap_status,
      .http = { BAD_GATEWAY, 500 } },
    { "envd-failure-sticks", "HTTP: after one failure of envd, every cell gets a 502.", .over_http = WARNS,
      .request = refuse_if_tripped, .finish = trip_on_bad_gateway, .path = "/execute" },
    { "refusal-blank", "A refusal has no message.", .over_http = ALLOWED, .finish = blank_refusal },
    { "refusal-echoes-request", "A refusal's message quotes the request.", .finish = echo_request },
    { "refuse-on-demand", "Legal: a cell `refuse N [MESSAGE]` is refused with that gRPC or HTTP status.",
      .request = refuse_on_demand },

    { "null-refused", "HTTP: a field that is null is refused.", .request = replace_in_json, .from = "null",
      .to = "[0]" },
    { "aliases-unknown", "HTTP: `js` and `ts` are unknown languages.", .request = spoil_aliases },
    { "env-alias-ignored", "HTTP: the field `env` is ignored.", .request = replace_in_json, .from = "\"env\"",
      .to = "\"unread\"" },
    { "language-field-refused", "gRPC: a cell that names a language is refused.", .request = refuse_language,
      .path = "/Execute" },
    { "language-with-context-accepted", "A cell that names a language and a context runs in the context.",
      .cell = prefer_context, .request = drop_language_beside_context, .path = "/execute" },
    { "env-dropped-outside-python", "gRPC: per-call variables for another language are dropped, not refused.",
      .request = drop_foreign_envs, .path = "/Execute" },
    { "context-id-odd", "gRPC: context ids start with `ctx_`.", .request = replace_back,
      .message = replace_in_message, .from = "ctx-", .to = "ctx_" },

    { "token-ignored", "A call with no token or a wrong one is served.", .request = supply_token },
    { "health-needs-token", "gRPC: Health is refused without the token.", .request = demand_token,
      .path = HEALTH },
    { "health-bad-version", "gRPC: Health's version is `dev`.", .message = edit_health, .path = HEALTH,
      .to = "dev" },
    { "health-no-lifecycle", "gRPC: Health has no lifecycle field.", .message = edit_health, .path = HEALTH },

    { "hooks-always-changed", "gRPC: a repeated hook reports a change.", .finish = replace_in_text,
      .from = "\"unchanged\"", .to = "\"changed\"" },
    { "validate-fails", "gRPC: `validate` reports a failure.", .finish = replace_in_text,
      .from = "\"validated\"", .to = "\"validate_failed\"" },
    { "run-twice", "gRPC: a second `run` reports that it installed its token.", .finish = replace_in_text,
      .from = "\"already_ran\"", .to = "\"installed\"" },
    { "bad-run-accepted", "gRPC: a `run` with a bad payload reports that it installed its token.",
      .finish = replace_in_text, .from = "\"tokenless\"", .to = "\"installed\"" },
    { "terminate-refused", "gRPC: `terminate` reports that it is illegal.", .finish = replace_in_text,
      .path = "/terminate", .from = "\"terminating\"", .to = "\"illegal\"" },
    { "suspend-misnamed", "gRPC: a pause ends streams with the message `paused`.",
      .finish = replace_in_status, .from = "suspending", .to = "paused" },
    { "suspend-restarts", "gRPC: `suspend` restarts every context.", .finish = restart_all,
      .path = "/suspend" },
    { "timeout-counts-pause", "gRPC: timeouts run on during a pause.", .finish = restart_clock,
      .path = "/suspend" },
    { 0 },
};
