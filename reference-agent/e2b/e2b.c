/* Finds each request's route and sandbox, and checks its token. */
#include "e2b/e2b.h"

#include <string.h>

#include "common/bytes.h"
#include "common/mem.h"
#include "e2b/answer.h"
#include "e2b/rpc.h"
#include "e2b/signature.h"
#include "http/cors.h"
#include "http/query.h"

#define ENVD_PORT "49983"

/* The servers that share the port. They differ in their token and in the shape of their errors. */
enum api { API_OPEN, API_INTERPRETER, API_ENVD, API_FILES, API_CONTROL };

struct route {
    const char *method; /* NULL for any */
    const char *path;   /* a * is one segment, or at the end of a route with no method, all the rest */
    enum api api;
    void (*serve)(const struct exchange *exchange);
};

static void route_health(const struct exchange *exchange)
{
    if (str_is(http_header(exchange->call, "E2b-Sandbox-Port"), ENVD_PORT))
        exchange->outlet->finish(exchange->outlet, 204, STR(""));
    else
        exchange->outlet->finish(exchange->outlet, 200, STR("\"OK\""));
}

static void route_index(const struct exchange *exchange)
{
    if (exchange->e2b->flavor->has_index_page)
        outlet_finish_json(exchange->outlet, 200,
                           json_pack("{s:b,s:s}", "ok", 1, "service", "cellcheck-agent"));
    else
        outlet_finish_json(exchange->outlet, 404, json_pack("{s:s}", "detail", "Not Found"));
}

/* A 404 would make the SDKs report a missing file or sandbox. */
static void route_unserved(const struct exchange *exchange)
{
    answer_api_error(exchange->outlet, 501, "cellcheck-agent does not serve this part of E2B's API");
}

static void route_unserved_method(const struct exchange *exchange)
{
    rpc_end(&(struct rpc){ exchange->outlet, connect_codec(exchange->call) }, GRPC_UNIMPLEMENTED,
            "cellcheck-agent does not serve this method");
}

static const struct route routes[] = {
    { "POST", "/execute", API_INTERPRETER, route_execute },
    { "GET", "/health", API_OPEN, route_health },
    { "GET", "/", API_OPEN, route_index },
    { "POST", "/contexts", API_INTERPRETER, route_create_context },
    { "GET", "/contexts", API_INTERPRETER, route_list_contexts },
    { "POST", "/contexts/*/restart", API_INTERPRETER, route_restart_context },
    { "DELETE", "/contexts/*", API_INTERPRETER, route_remove_context },

    { "POST", "/process.Process/Start", API_ENVD, route_start_process },
    { "POST", "/process.Process/Connect", API_ENVD, route_connect_process },
    { "POST", "/process.Process/SendSignal", API_ENVD, route_signal_process },
    { "POST", "/process.Process/SendInput", API_ENVD, route_send_input },
    { "POST", "/process.Process/CloseStdin", API_ENVD, route_close_stdin },
    { "POST", "/process.Process/List", API_ENVD, route_list_processes },
    { NULL, "/process.Process/*", API_ENVD, route_unserved_method },
    { "POST", "/filesystem.Filesystem/Stat", API_ENVD, route_stat },
    { "POST", "/filesystem.Filesystem/ListDir", API_ENVD, route_list_dir },
    { "POST", "/filesystem.Filesystem/MakeDir", API_ENVD, route_make_dir },
    { "POST", "/filesystem.Filesystem/Move", API_ENVD, route_move },
    { "POST", "/filesystem.Filesystem/Remove", API_ENVD, route_remove },
    { NULL, "/filesystem.Filesystem/*", API_ENVD, route_unserved_method },
    { "GET", "/files", API_FILES, route_download },
    { "POST", "/files", API_FILES, route_upload },
    { NULL, "/files*", API_ENVD, route_unserved },
    { NULL, "/metrics*", API_ENVD, route_unserved },

    { "POST", "/sandboxes", API_CONTROL, route_create_sandbox },
    { "POST", "/v2/sandboxes", API_CONTROL, route_create_sandbox },
    { "GET", "/sandboxes", API_CONTROL, route_list_sandboxes },
    { "GET", "/v2/sandboxes", API_CONTROL, route_list_sandboxes },
    { "GET", "/sandboxes/*", API_CONTROL, route_get_sandbox },
    { "DELETE", "/sandboxes/*", API_CONTROL, route_kill_sandbox },
    { "POST", "/sandboxes/*/connect", API_CONTROL, route_connect_sandbox },
    { "POST", "/v2/sandboxes/*/connect", API_CONTROL, route_connect_sandbox },
    { "POST", "/sandboxes/*/timeout", API_CONTROL, route_set_sandbox_timeout },
    { "POST", "/sandboxes/*/pause", API_CONTROL, route_pause_sandbox },
    { "POST", "/sandboxes/*/resume", API_CONTROL, route_resume_sandbox },
    { NULL, "/sandboxes*", API_CONTROL, route_unserved },
    { NULL, "/v2/sandboxes*", API_CONTROL, route_unserved },
};

static bool path_matches(const struct route *route, const char *path, struct str *id)
{
    size_t fixed = strcspn(route->path, "*");

    if (!route->path[fixed])
        return strcmp(route->path, path) == 0;
    if (strncmp(route->path, path, fixed) != 0)
        return false;
    *id = (struct str){ path + fixed, strcspn(path + fixed, "/") };
    return !route->method || (id->len > 0 && strcmp(route->path + fixed + 1, id->ptr + id->len) == 0);
}

/* On NULL, `known_path` says whether another method would have had a route. */
static const struct route *find_route(const struct http_call *call, struct str *id, bool *known_path)
{
    for (const struct route *route = routes; route < routes + COUNT(routes); route++) {
        if (!path_matches(route, call->path, id))
            continue;
        if (!route->method || strcmp(route->method, call->method) == 0)
            return route;
        *known_path = true;
    }
    return NULL;
}

static struct http_types types_of(const struct e2b *e2b, const struct route *route,
                                  const struct http_call *call)
{
    struct http_types types = http_json_types;

    if (route && route->api == API_INTERPRETER && !e2b->flavor->detail_errors)
        types.failure = "text/plain; charset=utf-8";
    if (route && route->serve == route_execute)
        types.success = e2b->flavor->stream_type;
    if (route && route->api == API_ENVD)
        types.success = connect_codec(call).content_type;
    if (route && route->serve == route_download)
        types.success = "application/octet-stream";
    return types;
}

/* From E2b-Sandbox-Id, or else from a Host of the form PORT-ID.DOMAIN. */
static struct str sandbox_id(const struct http_call *call)
{
    struct str id = http_header(call, "E2b-Sandbox-Id");
    const char *host = http_header(call, "Host").ptr, *dash = host ? strchr(host, '-') : NULL;

    return id.len > 0 || !dash ? id : (struct str){ dash + 1, strcspn(dash + 1, ".") };
}

/* A signed URL names no sandbox, so each one's token is tried. */
static int admit_signed(struct exchange *exchange, const char **why)
{
    const struct e2b *e2b = exchange->e2b;
    enum signature_verdict verdict = signature_check(exchange->arena, exchange->call, e2b->token);

    for (struct lease *lease = LIST_FIRST(&e2b->leases.live); lease && verdict == SIGNATURE_WRONG;
         lease = LIST_NEXT(lease, link)) {
        verdict = signature_check(exchange->arena, exchange->call, &lease->token);
        exchange->lease = lease;
    }
    if (verdict != SIGNATURE_OK) {
        *why = verdict == SIGNATURE_EXPIRED ? "signature is already expired" : "invalid signature";
        return 401;
    }
    exchange->tenant = exchange->lease ? exchange->lease->tenant : e2b->agent->tenant;
    return exchange->lease && exchange->lease->paused ? 502 : 0;
}

/* Sets the exchange's sandbox. Returns 0, or the status that refuses it and `*why`. */
static int admit(struct exchange *exchange, enum api api, const char **why)
{
    const struct e2b *e2b = exchange->e2b;
    struct str id = sandbox_id(exchange->call);
    struct str offered = http_header(exchange->call, api == API_CONTROL ? "X-API-Key" : "X-Access-Token");
    const struct token *token = e2b->token;

    *why = SANDBOX_GONE;
    if (e2b->closed)
        return 502;
    if (api == API_FILES && query_get(exchange->arena, exchange->call->query, "signature").ptr)
        return admit_signed(exchange, why);
    if (api != API_CONTROL) {
        if (offered.len == 0)
            offered = http_header(exchange->call, "E2B-Traffic-Access-Token");
        exchange->lease =
            lease_id_valid(id) ? lease_by_id(&e2b->leases, id) : lease_by_token(&e2b->leases, offered);
        if (exchange->lease ? exchange->lease->paused : lease_id_valid(id))
            return 502;
        exchange->tenant = exchange->lease ? exchange->lease->tenant : e2b->agent->tenant;
        if (exchange->lease && token->state != TOKEN_DISABLED)
            token = &exchange->lease->token;
    }

    enum token_verdict verdict = api == API_OPEN ? TOKEN_OK : token_check(token, offered);
    *why = token_message(verdict);
    return verdict == TOKEN_OK ? 0 : 401;
}

static void on_call(struct http_call *call, void *arg)
{
    struct exchange exchange = { .e2b = arg, .call = call };
    bool known_path = false;
    const struct route *route = find_route(call, &exchange.id, &known_path);
    struct http_types types = types_of(exchange.e2b, route, call);
    const char *why;

    exchange.outlet = http_outlet(call, exchange.e2b->wire, WIRE_HTTP, &types);
    cors_add_headers(call);
    if (cors_is_preflight(call)) {
        exchange.outlet->finish(exchange.outlet, 204, STR(""));
        return;
    }
    if (!route) {
        outlet_finish_json(exchange.outlet, known_path ? 405 : 404,
                           json_pack("{s:s}", "detail", known_path ? "Method Not Allowed" : "Not Found"));
        return;
    }

    exchange.arena = arena_new();

    int status = admit(&exchange, route->api, &why);
    if (status && route->api == API_INTERPRETER) {
        answer_error(exchange.outlet, exchange.e2b->flavor, status, why);
    } else if (status) {
        answer_api_error(exchange.outlet, status, why);
    } else {
        exchange.body = http_body(call);
        route->serve(&exchange);
    }
    arena_free(exchange.arena);
}

struct e2b *e2b_new(struct agent *agent, struct service *service, struct wire *wire,
                    const struct token *token, const struct listener *listener)
{
    struct e2b *e2b = NEW(struct e2b);

    *e2b = (struct e2b){
        .agent = agent,
        .service = service,
        .wire = wire,
        .token = token,
        .flavor = flavor_find(agent->options->emulate),
        .server = http_server_new(agent->loop, listener->fd, agent->options, on_call, e2b),
        .envd = agent->options->envd ? envd_new(agent) : NULL,
        .leases = { .agent = agent },
        .url = xasprintf("http://%s", listener->address),
    };
    http_server_admit_origins(e2b->server);
    http_server_stream_posts(e2b->server, "/files");
    random_hex(e2b->salt, sizeof(e2b->salt) - 1);
    return e2b;
}

void e2b_close(struct e2b *e2b)
{
    if (!e2b)
        return;
    e2b->closed = true;
    envd_free(e2b->envd);
    e2b->envd = NULL;
    leases_end_all(&e2b->leases);
}

void e2b_free(struct e2b *e2b)
{
    if (!e2b)
        return;
    e2b_close(e2b);
    http_server_free(e2b->server);
    free(e2b->url);
    free(e2b);
}

json_t *e2b_sdk_variables(const struct e2b *e2b)
{
    /* The SDKs want a key even where none is checked. */
    const char *key = e2b->token->state == TOKEN_DISABLED ? "e2b_0000000000000000000000000000000000000000"
                      : e2b->token->state == TOKEN_TEXT   ? e2b->token->text
                                                          : NULL;

    return must(json_pack("{s:s,s:s,s:s*}", "E2B_API_URL", e2b->url, "E2B_SANDBOX_URL", e2b->url,
                          "E2B_API_KEY", key));
}

json_t *e2b_cube_variables(const struct e2b *e2b)
{
    const char *address = e2b->url + strlen("http://");
    json_t *e2b_variables = e2b_sdk_variables(e2b);
    struct str port;
    char *host = address_split(address, &port);
    json_t *variables = json_pack("{s:s,s:O*,s:s,s:s,s:s,s:s}", "CUBE_API_URL", e2b->url, "CUBE_API_KEY",
                                  json_object_get(e2b_variables, "E2B_API_KEY"), "CUBE_TEMPLATE_ID",
                                  "cellcheck", "CUBE_PROXY_NODE_IP", host, "CUBE_PROXY_PORT_HTTP", port.ptr,
                                  "CUBE_SANDBOX_DOMAIN", GUEST_SANDBOX_DOMAIN);

    json_decref(e2b_variables);
    free(host);
    return must(variables);
}
