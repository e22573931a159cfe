/* Steps as requests of E2B's and CubeSandbox's HTTP dialect. */
#include <curl/curl.h>
#include <inttypes.h>

#include "common/grpc/message.h"
#include "common/json.h"
#include "transport/dialects.h"
#include "transport/http_stream.h"
#include "transport/pairs.h"
#include "transport/status.h"
#include "transport/untrusted.h"
#include "transport/web.h"

struct http {
    struct transport transport;
    const struct address *address, *commands_address;
    struct web *web;
    struct arena *arena;
};

static void set_envs(json_t *object, const char *key, const struct step *step)
{
    if (step->env_count > 0)
        json_object_set_new(object, key, pairs_json(step->envs, step->env_count));
}

static void describe_run(json_t *request, const struct step *step)
{
    pairs_set(request, "code", step->code);
    pairs_set(request, "context_id", step->context);
    pairs_set(request, "language", step->language);
    pairs_set(request, "cwd", step->cwd);
    set_envs(request, "env_vars", step);
    if (step->send_timeout && step->timeout_ms % 1000 == 0)
        json_object_set_new(request, "timeout", json_integer((json_int_t)(step->timeout_ms / 1000)));
    else if (step->send_timeout)
        json_object_set_new(request, "timeout", json_real((double)step->timeout_ms / 1000));
}

static void describe_context(json_t *request, const struct step *step)
{
    pairs_set(request, "language", step->language);
    pairs_set(request, "cwd", step->cwd);
}

static void describe_command(json_t *request, const struct step *step)
{
    json_t *process =
        must(json_pack("{s:s,s:[s,s,o]}", "cmd", "/bin/bash", "args", "-l", "-c", json_text(step->code)));

    set_envs(process, "envs", step);
    pairs_set(process, "cwd", step->cwd);
    json_object_set_new(request, "process", process);
    json_object_set_new(request, "stdin", json_false());
}

static bool is_context(const json_t *value)
{
    return json_is_string(json_object_get(value, "id")) &&
           json_is_string(json_object_get(value, "language")) &&
           json_is_string(json_object_get(value, "cwd"));
}

static bool is_context_list(const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!is_context(json_array_get(value, i)))
            return false;
    return json_is_array(value);
}

static const struct route {
    const char *method, *path; /* %s is the context */
    void (*describe)(json_t *request, const struct step *step);
    bool (*is_reply)(const json_t *reply);
    void (*feed)(void *stream, struct str bytes);
    void (*end)(struct http_stream *stream);
} routes[OP_COUNT] = {
    [OP_RUN] = { "POST", "/execute", describe_run, .feed = cell_lines_feed, .end = cell_lines_end },
    [OP_COMMAND] = { "POST", "/process.Process/Start", describe_command, .feed = command_frames_feed,
                     .end = command_frames_end },
    [OP_CREATE_CONTEXT] = { "POST", "/contexts", describe_context, .is_reply = is_context },
    [OP_LIST_CONTEXTS] = { "GET", "/contexts", .is_reply = is_context_list },
    [OP_RESTART_CONTEXT] = { .method = "POST", .path = "/contexts/%s/restart" },
    [OP_REMOVE_CONTEXT] = { .method = "DELETE", .path = "/contexts/%s" },
    [OP_HEALTH] = { .method = "GET", .path = "/health" },
    [OP_RAW] = { .method = "POST", .path = "/" },
};

static const char *path_of(const struct step *step, struct arena *arena)
{
    if (step->op == OP_RAW && step->path)
        return step->path;

    char *context =
        must(curl_easy_escape(NULL, step->context.len ? step->context.ptr : "", (int)step->context.len));
    const char *path = arena_printf(arena, routes[step->op].path, context);

    curl_free(context);
    return path;
}

/* Borrows from `body`. */
static struct str encode(const struct step *step, const char *method, struct evbuffer *body)
{
    const struct route *route = &routes[step->op];
    struct evbuffer *message = buffer_new();

    if (step->body.ptr) {
        buffer_add(message, step->body);
    } else if (route->describe || step->fields) {
        json_t *request = must(json_object());

        if (route->describe)
            route->describe(request, step);
        json_append(message, pairs_overlay(request, step), 0);
        json_decref(request);
    }
    if (step->op == OP_COMMAND && !step->unframed)
        grpc_frame(body, message);
    else
        evbuffer_add_buffer(body, message);
    evbuffer_free(message);
    return evbuffer_get_length(body) > 0 || str_is(str_from(method), "POST") ? buffer_str(body)
                                                                             : (struct str){ 0 };
}

/* Where one address serves both, the port header tells the code interpreter from envd. */
static void add_dialect_headers(struct headers *headers, const struct step *step, struct arena *arena)
{
    bool is_command = step->op == OP_COMMAND;

    headers_set(headers, "Content-Type", is_command ? "application/connect+json" : "application/json");
    headers_set(headers, "E2b-Sandbox-Port", is_command ? "49983" : "49999");
    if (is_command)
        headers_set(headers, "Connect-Protocol-Version", "1");
    if (is_command && step->timeout_ms)
        headers_set(headers, "Connect-Timeout-Ms", arena_printf(arena, "%" PRIu64, step->timeout_ms));
}

static void take_response(const struct step *step, const struct web_response *response,
                          struct http_stream *stream)
{
    const struct route *route = &routes[step->op];
    struct recorder *recorder = stream->recorder;

    if (step->op == OP_RAW) {
        recorder_output(recorder, SEEN_STDOUT, response->body);
        status_take_http(recorder, response->status, response->body);
    } else if (response->status / 100 != 2) {
        status_refuse_http(recorder, response->status, response->body);
    } else if (route->end) {
        route->end(stream);
    } else if (route->is_reply) {
        json_t *reply = untrusted_json(recorder, response->body);

        if (!route->is_reply(reply))
            untrusted_reject(recorder, "the reply does not give id, language and cwd as JSON",
                             response->body);
        recorder_reply(recorder, reply);
    } else if (step->op == OP_HEALTH) {
        recorder_reply(recorder, json_pack("{s:b}", "ready", true));
    }
    recorder_closed(recorder);
}

static void perform(struct transport *transport, const struct step *step, struct recorder *recorder)
{
    static const char *const token_names[] = { "X-Access-Token", "E2B-Traffic-Access-Token", NULL };
    struct http *http = CONTAINER_OF(transport, struct http, transport);
    const struct route *route = &routes[step->op];

    if (!route->path || (step->op == OP_CREATE_CONTEXT && step->env_count > 0)) {
        recorder_stop(recorder, OUTCOME_UNSUPPORTED, "the HTTP dialect has no %s",
                      route->path ? "variables for a context" : operation_name(step->op));
        return;
    }

    struct arena *arena = arena_new();
    struct evbuffer *body = buffer_new();
    struct headers headers = { 0 };
    struct http_stream stream = { .recorder = recorder, .pending = buffer_new() };
    struct web_request request = {
        .address = step->op == OP_COMMAND ? http->commands_address : http->address,
        .method = step->op == OP_RAW && step->method ? step->method : route->method,
        .path = path_of(step, arena),
        .headers = &headers,
        .same_connection = step->same_connection,
        .on_data = route->feed,
        .arg = &stream,
    };
    struct web_response response;

    request.body = encode(step, request.method, body);
    add_dialect_headers(&headers, step, arena);
    if (!step->send_timeout)
        recorder_keep_timeout(recorder);
    if (headers_complete(&headers, token_names, transport->endpoint, step, recorder) &&
        web_request(http->web, &request, recorder, &response))
        take_response(step, &response, &stream);
    free(headers.items);
    evbuffer_free(stream.pending);
    evbuffer_free(body);
    arena_free(arena);
}

static void close_http(struct transport *transport)
{
    struct http *http = CONTAINER_OF(transport, struct http, transport);

    web_free(http->web);
    arena_free(http->arena);
}

struct transport *http_open(const struct endpoint *endpoint, const struct address *address,
                            struct arena *arena)
{
    static const struct transport_ops ops = { .perform = perform, .close = close_http };
    struct http *http = ARENA_NEW(arena, struct http);

    *http = (struct http){
        .transport = { .ops = &ops, .endpoint = endpoint },
        .address = address,
        .commands_address = endpoint->commands_url ? address_parse(arena, endpoint->commands_url) : address,
        .web = web_new(endpoint),
        .arena = arena,
    };
    return &http->transport;
}
