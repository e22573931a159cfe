/* envd's process.Process service: Start, Connect and SendSignal. */
#include <signal.h>

#include "common/mem.h"
#include "e2b/answer.h"
#include "e2b/connect.h"
#include "e2b/exchange.h"
#include "relay/relay.h"

enum { KEEPALIVE_MS = 30 * 1000 };

/* A call that streams a command's events. */
struct watch {
    struct feed feed;
    struct e2b *e2b;
    struct outlet *outlet;
    struct codec codec;
    json_t *body;
    uint64_t timeout_ms;
    struct envd_waiter waiter;
    bool hung_up; /* while it waited for envd */
    struct command_stream *stream;
};

/* Takes over `error`, which is NULL for success. */
static void end_stream(struct outlet *outlet, json_t *error)
{
    struct evbuffer *last = buffer_new();

    connect_end(last, error);
    outlet->send(outlet, last);
    outlet->finish(outlet, 200, STR(""));
    evbuffer_free(last);
}

static json_t *problem_error(const struct problem *problem)
{
    char *text = problem_text(problem);
    json_t *error = connect_error(problem->status == 501 ? "unimplemented" : "invalid_argument", text);

    free(text);
    return error;
}

/* NULL for a command that has run to its end. */
static json_t *end_error(enum command_end end)
{
    switch (end) {
    case COMMAND_TIMED_OUT:
        return connect_error("deadline_exceeded", "the command ran out of time and was killed");
    case COMMAND_SUSPENDING:
        return connect_error("unavailable", "suspending");
    case COMMAND_TRUNCATED:
        return connect_error("resource_exhausted", "this reader fell too far behind the command's output");
    case COMMAND_TERMINATING:
        return connect_error("unavailable", SANDBOX_GONE);
    default:
        return NULL;
    }
}

static enum feed_step step(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch)
{
    struct watch *watch = CONTAINER_OF(feed, struct watch, feed);
    const struct command_event *event = command_stream_next(watch->stream);
    json_t *error = NULL;

    if (!event)
        return FEED_EMPTY;
    if (event->kind == COMMAND_REFUSED)
        error = connect_error(connect_code(event->refusal.kind), event->refusal.message);
    if (event->kind == COMMAND_END)
        error = end_error(event->end);
    if (!error) {
        connect_event(scratch, watch->codec, event);
        outlet->send(outlet, scratch);
        if (event->kind != COMMAND_END)
            return FEED_WROTE;
    }
    end_stream(outlet, error);
    return FEED_FINISHED;
}

static void keepalive(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch)
{
    connect_event(scratch, CONTAINER_OF(feed, struct watch, feed)->codec, NULL);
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

static void watch_fail(struct watch *watch, json_t *error)
{
    end_stream(watch->outlet, error);
    watch_free(&watch->feed, false);
}

/* Answers and returns NULL if the request cannot be read. */
static struct watch *watch_new(const struct exchange *exchange, bool starts)
{
    struct problem problem = { 0 };
    struct codec codec = connect_codec(exchange->call);
    struct str timeout = http_header(exchange->call, "Connect-Timeout-Ms");

    if (!codec.streaming) {
        answer_api_error(exchange->outlet, 415, "Content-Type must be application/connect+json or +proto");
        return NULL;
    }

    struct watch *watch = NEW(struct watch);
    *watch = (struct watch){
        .feed = { step, keepalive, watch_free, KEEPALIVE_MS },
        .e2b = exchange->e2b,
        .outlet = exchange->outlet,
        .codec = codec,
        .body = connect_decode(codec, exchange->body, starts, &problem),
    };
    if (timeout.len > 0 && !str_to_u64(timeout, 9999999999, &watch->timeout_ms))
        fields_refuse(&problem, 400, NULL, "Connect-Timeout-Ms", "must be a number of at most ten digits");
    if (!problem.status)
        return watch;
    watch_fail(watch, problem_error(&problem));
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

/* As envd does, takes a relative path, or one that starts with ~, from the sandbox's directory. */
static char *resolve_cwd(struct str cwd, const char *workdir)
{
    if (str_starts(cwd, "/"))
        return str_dup(cwd);
    if (cwd.len == 0 || str_is(cwd, "~"))
        return xstrdup(workdir);
    return xasprintf("%s/%s", workdir, cwd.ptr + (str_starts(cwd, "~/") ? 2 : 0));
}

static void start(struct watch *watch, const struct tenant *tenant)
{
    const json_t *config = json_object_get(watch->body, "process");
    struct problem problem = { 0 };
    struct vars own = { 0 }, environment = sandbox_environment(tenant->sandbox);
    struct command_request request = { .environment = &environment,
                                       .timeout_ms = watch->timeout_ms,
                                       .kill_tree = true };
    struct str *arguments = read_program(config, &request, &problem);
    struct str given_cwd = field_string(config, "cwd", &problem);
    char *cwd = resolve_cwd(given_cwd, sandbox_workdir(tenant->sandbox));

    request.cwd = str_from(cwd);
    field_vars(config, "envs", &own, &problem);
    vars_merge(&environment, &own);
    if (str_has_nul(given_cwd))
        fields_refuse(&problem, 400, NULL, "cwd", "must not hold NUL");
    if (json_is_object(json_object_get(watch->body, "pty")))
        fields_refuse(&problem, 501, NULL, "pty", "this agent has no terminals");
    if (json_is_true(json_object_get(watch->body, "stdin")))
        fields_refuse(&problem, 501, NULL, "stdin", "this agent gives commands an empty standard input");

    if (problem.status) {
        watch_fail(watch, problem_error(&problem));
    } else {
        struct relay *relay = relay_start(watch->e2b->agent->loop, &watch->feed, watch->outlet);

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

    if (error || watch->hung_up)
        watch_fail(watch, connect_error("unavailable", error ? error : "the caller has left"));
    else
        start(watch, watch->e2b->agent->tenant);
}

void route_start_process(const struct exchange *exchange)
{
    struct watch *watch = watch_new(exchange, true);

    if (!watch)
        return;
    if (!exchange->e2b->envd || exchange->lease) {
        start(watch, exchange->tenant);
        return;
    }
    watch->outlet->notify = on_news;
    watch->outlet->writer = watch;
    watch->waiter.done = on_envd;
    envd_refresh(exchange->e2b->envd, http_header(exchange->call, "X-Access-Token"), &watch->waiter);
}

/* 0, which no process has, unless the request selects one by its id. */
static uint32_t selected_pid(const json_t *body)
{
    json_int_t pid = json_integer_value(json_object_get(json_object_get(body, "process"), "pid"));

    return pid > 0 && pid <= UINT32_MAX ? (uint32_t)pid : 0;
}

void route_connect_process(const struct exchange *exchange)
{
    struct watch *watch = watch_new(exchange, false);

    if (!watch)
        return;

    struct relay *relay = relay_start(exchange->e2b->agent->loop, &watch->feed, watch->outlet);
    watch->stream =
        commands_connect(exchange->tenant->commands, selected_pid(watch->body), 0, relay_wake, relay);
}

static int read_signal(const json_t *body, struct problem *problem)
{
    const json_t *signal = json_object_get(body, "signal");

    if (json_integer_value(signal) == SIGKILL || str_is(json_str(signal), "SIGNAL_SIGKILL"))
        return SIGKILL;
    if (json_integer_value(signal) != SIGTERM && !str_is(json_str(signal), "SIGNAL_SIGTERM"))
        fields_refuse(problem, 400, NULL, "signal", "must be SIGNAL_SIGTERM or SIGNAL_SIGKILL");
    return SIGTERM;
}

void route_signal_process(const struct exchange *exchange)
{
    struct problem problem = { 0 };
    struct codec codec = connect_codec(exchange->call);

    if (!codec.content_type || codec.streaming) {
        answer_api_error(exchange->outlet, 415, "Content-Type must be application/json or application/proto");
        return;
    }

    json_t *body = connect_decode(codec, exchange->body, false, &problem);
    uint32_t pid = selected_pid(body);
    int signal = read_signal(body, &problem);
    json_decref(body);
    if (problem.status) {
        outlet_finish_json(exchange->outlet, 400, problem_error(&problem));
        return;
    }

    struct command_refusal refusal = commands_signal(exchange->tenant->commands, pid, signal);
    if (refusal.kind == KIND_NONE)
        exchange->outlet->finish(exchange->outlet, 200, codec.protobuf ? STR("") : STR("{}"));
    else
        outlet_finish_json(exchange->outlet, refusal.kind == KIND_NOT_FOUND ? 404 : 400,
                           connect_error(connect_code(refusal.kind), refusal.message));
}
