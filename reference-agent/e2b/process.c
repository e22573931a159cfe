/* The methods of envd's process.Process that stream a command's events: Start and Connect. */
#include <string.h>

#include "e2b/rpc.h"
#include "files/path.h"
#include "reference-agent/e2b/process.pb-c.h"
#include "relay/relay.h"
#include "relay/status.h"

enum { KEEPALIVE_MS = 30 * 1000 };

/* A call that streams a command's events. */
struct watch {
    struct feed feed;
    struct e2b *e2b;
    struct rpc rpc;
    json_t *body;
    uint64_t timeout_ms;
    struct envd_waiter waiter;
    bool hung_up; /* while it waited for envd */
    struct command_stream *stream;
};

struct ending {
    enum grpc_status status;
    const char *message;
};

/* GRPC_OK for an event that is to be sent. */
static struct ending ending_of(const struct command_event *event)
{
    static const struct ending endings[] = {
        [COMMAND_TIMED_OUT] = { GRPC_DEADLINE_EXCEEDED, "the command ran out of time and was killed" },
        [COMMAND_SUSPENDING] = { GRPC_UNAVAILABLE, "suspending" },
        [COMMAND_TRUNCATED] = { GRPC_RESOURCE_EXHAUSTED,
                                "this reader fell too far behind the command's output" },
        /* In the words that the SDKs use for this themselves. */
        [COMMAND_TERMINATING] = { GRPC_UNAVAILABLE, "the sandbox was killed or reached its end of life" },
    };

    if (event->kind == COMMAND_REFUSED)
        return (struct ending){ status_of_kind(event->refusal.kind), event->refusal.message };
    return endings[event->kind == COMMAND_END ? event->end : COMMAND_EXITED];
}

static enum feed_step step(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch)
{
    struct watch *watch = CONTAINER_OF(feed, struct watch, feed);
    const struct command_event *event = command_stream_next(watch->stream);

    if (!event)
        return FEED_EMPTY;

    struct ending ending = ending_of(event);
    if (ending.status == GRPC_OK) {
        connect_event(scratch, watch->rpc.codec, event);
        outlet->send(outlet, scratch);
        if (event->kind != COMMAND_END)
            return FEED_WROTE;
    }
    rpc_end(&watch->rpc, ending.status, ending.message);
    return FEED_FINISHED;
}

static void keepalive(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch)
{
    connect_event(scratch, CONTAINER_OF(feed, struct watch, feed)->rpc.codec, NULL);
    outlet->send(outlet, scratch);
}

static void watch_free(struct feed *feed, UNUSED bool hang_up)
{
    struct watch *watch = CONTAINER_OF(feed, struct watch, feed);

    if (watch->stream)
        command_stream_close(watch->stream);
    json_decref(watch->body);
    free(watch);
}

/* In gRPC's form: a number and the letter of its unit. */
static bool read_grpc_timeout(struct str text, uint64_t *ms)
{
    static const char letters[] = "HMSmun";
    static const double unit_ms[] = { 3600e3, 60e3, 1e3, 1, 1e-3, 1e-6 };
    const char *letter = strchr(letters, text.ptr[text.len - 1]);

    if (!letter || !str_to_u64((struct str){ text.ptr, text.len - 1 }, 99999999, ms))
        return false;
    *ms = (uint64_t)((double)*ms * unit_ms[letter - letters]);
    *ms += *ms == 0;
    return true;
}

/* Answers and returns NULL if the request cannot be read. */
static struct watch *watch_new(const struct exchange *exchange, const ProtobufCMessageDescriptor *type)
{
    struct rpc rpc;
    json_t *body = rpc_begin(&rpc, exchange, RPC_STREAM, type);

    if (!body)
        return NULL;

    struct str timeout =
        http_header(exchange->call, rpc.codec.grpc_web ? "Grpc-Timeout" : "Connect-Timeout-Ms");
    struct watch *watch = NEW(struct watch);
    *watch = (struct watch){
        .feed = { step, keepalive, watch_free, KEEPALIVE_MS }, .e2b = exchange->e2b, .rpc = rpc, .body = body
    };
    if (timeout.len == 0 || (rpc.codec.grpc_web ? read_grpc_timeout(timeout, &watch->timeout_ms)
                                                : str_to_u64(timeout, 9999999999, &watch->timeout_ms)))
        return watch;
    rpc_end(&rpc, GRPC_INVALID_ARGUMENT,
            rpc.codec.grpc_web ? "Grpc-Timeout: must be at most eight digits and a unit"
                               : "Connect-Timeout-Ms: must be a number of at most ten digits");
    watch_free(&watch->feed, false);
    return NULL;
}

/* Fills in the program and its arguments, for the caller to free. */
static struct str *read_program(const json_t *config, struct command_request *request,
                                struct problem *problem)
{
    const json_t *list = json_object_get(config, "args");
    struct str *arguments = xcalloc(json_array_size(list) + 1, sizeof(*arguments));

    if (list && !json_is_array(list) && !json_is_null(list))
        fields_refuse(problem, 400, NULL, "args", "must be an array of strings");
    for (size_t i = 0; i < json_array_size(list); i++) {
        arguments[i] = json_str(json_array_get(list, i));
        if (!json_is_string(json_array_get(list, i)))
            fields_refuse(problem, 400, NULL, "args", "must be an array of strings");
    }
    request->program = field_string(config, "cmd", problem);
    request->arguments = arguments;
    request->argument_count = json_array_size(list);
    return arguments;
}

static void start(struct watch *watch, const struct tenant *tenant)
{
    const json_t *config = json_object_get(watch->body, "process");
    struct problem problem = { 0 };
    struct vars own = { 0 }, environment = sandbox_environment(tenant->sandbox);
    struct command_request request = { .environment = &environment,
                                       .timeout_ms = watch->timeout_ms,
                                       .kill_tree = true,
                                       .open_stdin = json_is_true(json_object_get(watch->body, "stdin")),
                                       .own_vars = &own,
                                       .tag = field_string(watch->body, "tag", &problem) };
    struct str *arguments = read_program(config, &request, &problem);
    char *cwd = path_resolve(field_string(config, "cwd", &problem), sandbox_workdir(tenant->sandbox));

    request.cwd = str_from(cwd);
    field_vars(config, "envs", &own, &problem);
    vars_merge(&environment, &own);
    if (!cwd)
        fields_refuse(&problem, 400, NULL, "cwd", "must not hold NUL");
    if (json_is_object(json_object_get(watch->body, "pty")))
        fields_refuse(&problem, 501, NULL, "pty", "this agent has no terminals");

    if (problem.status) {
        rpc_end_with_problem(&watch->rpc, &problem);
        watch_free(&watch->feed, false);
    } else {
        struct relay *relay = relay_start(watch->e2b->agent->loop, &watch->feed, watch->rpc.outlet);

        watch->stream = commands_start(tenant->commands, &request, relay_wake, relay);
    }
    free(cwd);
    free(arguments);
    vars_clear(&own);
    vars_clear(&environment);
}

static void on_news(void *watch, enum outlet_news news)
{
    ((struct watch *)watch)->hung_up |= news == OUTLET_HUNG_UP;
}

static void on_envd(struct envd_waiter *waiter, const char *error)
{
    struct watch *watch = CONTAINER_OF(waiter, struct watch, waiter);

    if (error || watch->hung_up) {
        rpc_end(&watch->rpc, GRPC_UNAVAILABLE, error ? error : "the caller has left");
        watch_free(&watch->feed, false);
    } else {
        start(watch, watch->e2b->agent->tenant);
    }
}

void route_start_process(const struct exchange *exchange)
{
    struct watch *watch = watch_new(exchange, &envd__start_request__descriptor);

    if (!watch)
        return;
    if (!exchange->e2b->envd || exchange->lease) {
        start(watch, exchange->tenant);
        return;
    }
    exchange->outlet->notify = on_news;
    exchange->outlet->writer = watch;
    watch->waiter.done = on_envd;
    envd_refresh(exchange->e2b->envd, http_header(exchange->call, "X-Access-Token"), &watch->waiter);
}

void route_connect_process(const struct exchange *exchange)
{
    struct watch *watch = watch_new(exchange, &envd__select_request__descriptor);

    if (!watch)
        return;

    struct relay *relay = relay_start(exchange->e2b->agent->loop, &watch->feed, watch->rpc.outlet);
    watch->stream = commands_connect(exchange->tenant->commands, selected_pid(exchange->tenant, watch->body),
                                     0, relay_wake, relay);
}
