/* The checks that every call passes, in Rayito's order, and the way to its method. */
#include <event2/http.h>
#include <unistd.h>

#include "common/bytes.h"
#include "common/utf8.h"
#include "http/guard.h"
#include "rayito/dialect.h"
#include "relay/status.h"

static const struct method {
    const char *path;
    const ProtobufCMessageDescriptor *request;
    void (*serve)(const struct call *call);
    bool is_open; /* it needs no token */
} methods[] = {
    { "/rayito.v1.CodeService/Execute", &rayito__execute_request__descriptor, serve_execute, false },
    { "/rayito.v1.CodeService/Reattach", &rayito__reattach_request__descriptor, serve_reattach, false },
    { "/rayito.v1.CodeService/CreateContext", &rayito__create_context_request__descriptor,
      serve_create_context, false },
    { "/rayito.v1.CodeService/ListContexts", &rayito__empty__descriptor, serve_list_contexts, false },
    { "/rayito.v1.CodeService/RestartContext", &rayito__context_id__descriptor, serve_restart_context,
      false },
    { "/rayito.v1.CodeService/DestroyContext", &rayito__context_id__descriptor, serve_destroy_context,
      false },
    { "/rayito.v1.HealthService/Health", &rayito__empty__descriptor, serve_health, true },
    { "/rayito.v1.ProcessService/Start", &rayito__start_request__descriptor, serve_start, false },
    { "/rayito.v1.ProcessService/Connect", &rayito__connect_request__descriptor, serve_connect, false },
    { "/rayito.v1.ProcessService/SendSignal", &rayito__send_signal_request__descriptor, serve_send_signal,
      false },
    { "/rayito.v1.ProcessService/SendInput", &rayito__send_input_request__descriptor, serve_send_input,
      false },
    { "/rayito.v1.ProcessService/CloseStdin", &rayito__close_stdin_request__descriptor, serve_close_stdin,
      false },
    { "/rayito.v1.ProcessService/List", &rayito__empty__descriptor, serve_list_processes, false },
    { "/rayito.v1.FilesystemService/Read", &rayito__stat_request__descriptor, serve_read, false },
    { "/rayito.v1.FilesystemService/Write", &rayito__write_request__descriptor, serve_write, false },
    { "/rayito.v1.FilesystemService/Stat", &rayito__stat_request__descriptor, serve_stat, false },
    { "/rayito.v1.FilesystemService/ListDir", &rayito__list_dir_request__descriptor, serve_list_dir, false },
    { "/rayito.v1.FilesystemService/MakeDir", &rayito__stat_request__descriptor, serve_make_dir, false },
    { "/rayito.v1.FilesystemService/Move", &rayito__move_request__descriptor, serve_move, false },
    { "/rayito.v1.FilesystemService/Remove", &rayito__remove_request__descriptor, serve_remove, false },
    { "/rayito.v1.LifecycleService/SetTimeout", &rayito__set_timeout_request__descriptor, serve_set_timeout,
      false },
};

void finish_status(struct outlet *outlet, enum grpc_status status, const char *text)
{
    outlet->finish(outlet, (int)status, str_from(text));
}

void finish_with(struct outlet *outlet, const ProtobufCMessage *message)
{
    struct evbuffer *bytes = buffer_new();

    pb_encode(bytes, message);
    outlet->send(outlet, bytes);
    evbuffer_free(bytes);
    finish_status(outlet, GRPC_OK, "");
}

void finish_refused(struct outlet *outlet, enum refusal_kind kind, const char *text)
{
    finish_status(outlet, status_of_kind(kind), text);
}

bool admit_user(struct outlet *outlet, const Rayito__User *user)
{
    struct str name = user ? pb_str(user->username) : STR("");

    if (name.len == 0 || str_is(name, "user"))
        return true;
    if (str_is(name, "root"))
        finish_status(outlet, GRPC_PERMISSION_DENIED, "a call cannot ask to run as root");
    else
        finish_status(outlet, GRPC_INVALID_ARGUMENT,
                      "the only user is `user`, which stands for the agent's own account");
    return false;
}

bool decode_vars(Rayito__Entry *const *entries, size_t count, struct vars *vars)
{
    if (count > VARS_MAX_COUNT)
        return false;
    for (size_t i = 0; i < count; i++) {
        struct str name = pb_str(entries[i]->key), value = pb_str(entries[i]->value);

        if (!utf8_valid(name) || !utf8_valid(value) || !vars_add(vars, name, value))
            return false;
    }
    return true;
}

static const struct method *find_method(const char *path)
{
    for (size_t i = 0; i < COUNT(methods); i++)
        if (str_is(str_from(path), methods[i].path))
            return &methods[i];
    return NULL;
}

static void serve(struct rayito *rayito, const struct method *method, const struct grpc_request *request,
                  struct outlet *outlet)
{
    struct call call = { rayito, rayito->agent->tenant, outlet, arena_new(), NULL, request };

    call.request = pb_decode(call.arena, method->request, buffer_str(request->wire.body));
    if (!call.request)
        finish_status(outlet, GRPC_INTERNAL, "the request is not this method's protobuf message");
    else if (!call.tenant && !method->is_open)
        finish_status(outlet, GRPC_UNAVAILABLE, refusal_message(REFUSED_TERMINATING));
    else if (rayito->deadline.expired && !method->is_open && method->serve != serve_set_timeout)
        finish_status(outlet, GRPC_FAILED_PRECONDITION, refusal_message(REFUSED_SANDBOX_TIMEOUT));
    else
        method->serve(&call);
    arena_free(call.arena);
}

static void on_request(void *arg, struct grpc_request *request, struct outlet *outlet)
{
    struct rayito *rayito = arg;
    const struct evkeyvalq *headers = request->wire.headers;
    const char *host = evhttp_find_header(headers, ":authority");
    const char *forbidden =
        guard_refusal(rayito->agent->options, host ? host : evhttp_find_header(headers, "host"),
                      evhttp_find_header(headers, "origin"));

    if (forbidden) {
        finish_status(outlet, GRPC_PERMISSION_DENIED, forbidden);
        return;
    }
    outlet = wire_open(rayito->wire, &request->wire, outlet);

    const struct method *method = find_method(request->wire.path);
    enum token_verdict verdict = TOKEN_OK;

    if (!method || !method->is_open)
        verdict = token_check(rayito->token, str_from(evhttp_find_header(headers, "x-access-token")));
    if (verdict != TOKEN_OK)
        finish_status(outlet, GRPC_UNAUTHENTICATED, token_message(verdict));
    else if (!method)
        finish_status(outlet, GRPC_UNIMPLEMENTED, "this agent does not serve this method");
    else if (request->flaw.status != GRPC_OK)
        finish_status(outlet, request->flaw.status, request->flaw.text);
    else
        serve(rayito, method, request, outlet);
}

struct rayito *rayito_new(struct agent *agent, struct service *service, struct wire *wire,
                          struct token *token, int grpc_fd, int hooks_fd)
{
    struct rayito *rayito = NEW(struct rayito);

    *rayito = (struct rayito){
        .agent = agent,
        .service = service,
        .wire = wire,
        .token = token,
        .generation = generation_find(agent->options->emulate),
        .cpu_count = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN),
        .memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
    };
    rayito->language_rule = generation_language_rule(rayito->generation, agent->tenant->sandbox);
    if (grpc_fd >= 0)
        rayito->server = grpc_server_new(agent->loop, grpc_fd, on_request, rayito);
    if (hooks_fd >= 0) {
        rayito->hooks = hooks_new(rayito, hooks_fd);
    } else {
        char digits[16 + 1];

        random_hex(digits, sizeof(digits) - 1);
        rayito->payload.sandbox_id = xasprintf("cellcheck-%s", digits);
        lifecycle_run(&rayito->lifecycle);
    }
    return rayito;
}

void rayito_free(struct rayito *rayito)
{
    if (!rayito)
        return;
    grpc_server_free(rayito->server);
    hooks_free(rayito->hooks);
    deadline_stop(rayito);
    payload_clear(&rayito->payload);
    free(rayito->language_rule);
    free(rayito);
}
