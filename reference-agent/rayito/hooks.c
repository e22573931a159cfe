/* The six lifecycle hooks, which the platform calls around snapshots, and the timers that follow from them.
 */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands/commands.h"
#include "common/clock.h"
#include "common/json.h"
#include "common/log.h"
#include "http/outlet.h"
#include "rayito/dialect.h"
#include "rayito/peer.h"

#define HOOK_PREFIX "/aws/lambda-microvms/runtime/v1/"

enum {
    READY_ESCAPE_MS = 300 * 1000,
    VALIDATE_TIMEOUT_MS = 300 * 1000,
    REOPEN_SECONDS = 20,
    TERMINATE_DELAY_MS = 50,
};

struct hooks {
    struct rayito *rayito;
    struct http_server *server;
    struct event *tick, *exit;
    int exit_status;
    unsigned seconds_awake; /* since `suspend` */
    int64_t skew_ms;        /* of the wall clock against the monotonic one, at `suspend` */
    struct stream *validation;
    bool validation_failed, validation_ended;
};

/* One call of a hook. A hook returns its outcome, and may change the status or add to the reply. */
struct hook_call {
    struct str body;
    int status;
    json_t *reply;
};

static int64_t skew_ms(void)
{
    return clock_unix_ns() / 1000000 - (int64_t)clock_monotonic_ms();
}

static void on_exit_due(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct hooks *hooks = arg;

    agent_shut_down(hooks->rayito->agent, hooks->exit_status);
}

void hooks_terminate(struct hooks *hooks, int exit_status)
{
    struct timeval delay = clock_timeval(TERMINATE_DELAY_MS);

    hooks->rayito->lifecycle.phase = PHASE_TERMINATING;
    hooks->exit_status = exit_status;
    event_add(hooks->exit, &delay);
}

static const char *hook_ready(struct hooks *hooks, struct tenant *tenant, struct hook_call *call)
{
    struct rayito *rayito = hooks->rayito;

    if (rayito->lifecycle.phase != PHASE_BOOTING || sandbox_ready(tenant->sandbox))
        return transition_name(lifecycle_ready(&rayito->lifecycle));
    if (clock_monotonic_ms() - rayito->agent->started_ms >= READY_ESCAPE_MS) {
        lifecycle_ready(&rayito->lifecycle);
        return "ready_escape";
    }
    call->status = HTTP_SERVUNAVAIL;
    return "kernel_warming";
}

static void ignore_wake(UNUSED void *reader)
{
}

static void stop_validation(struct hooks *hooks)
{
    if (hooks->validation)
        hooks->validation->close(hooks->validation, true);
    hooks->validation = NULL;
}

/* The platform polls this hook, and each call takes what the cell has produced since the last. */
static const char *hook_validate(struct hooks *hooks, struct tenant *tenant, struct hook_call *call)
{
    struct service *service = hooks->rayito->service;
    struct cell_request cell = {
        .code =
            STR("import pandas, matplotlib.pyplot\npandas.Series([1, 2]).plot()\nmatplotlib.pyplot.show()"),
        .timeout_ms = VALIDATE_TIMEOUT_MS,
    };
    const struct cell_event *event;

    if (hooks->rayito->lifecycle.phase > PHASE_READY)
        return "validate_skipped";
    while (hooks->validation && (event = hooks->validation->next(hooks->validation))) {
        hooks->validation_failed |= event->kind == EVENT_ERROR || event->kind == EVENT_REFUSED;
        hooks->validation_ended |= event->kind == EVENT_END || event->kind == EVENT_REFUSED;
    }
    if (hooks->validation_ended) {
        stop_validation(hooks);
        return hooks->validation_failed ? "validate_failed" : "validated";
    }
    if (!hooks->validation) {
        hooks->validation = service->execute(service, tenant->sandbox, &cell);
        hooks->validation->wake = ignore_wake;
    }
    call->status = HTTP_SERVUNAVAIL;
    return "validating";
}

/* SDKs always ask for /home/user, which an ordinary host lacks. */
static const char *usable_workdir(const struct rayito *rayito)
{
    const char *path = rayito->payload.workdir;
    struct stat status;

    if (rayito->agent->options->workdir || !path || path[0] != '/')
        return NULL;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && access(path, W_OK | X_OK) == 0 ? path
                                                                                                 : NULL;
}

static const char *hook_run(struct hooks *hooks, struct tenant *tenant, struct hook_call *call)
{
    struct rayito *rayito = hooks->rayito;
    enum transition transition = lifecycle_run(&rayito->lifecycle);
    struct vars vars = { 0 };

    if (transition != TRANSITION_CHANGED)
        return transition == TRANSITION_UNCHANGED ? "already_ran" : "illegal";

    const char *flaw = payload_parse(&rayito->payload, call->body);
    if (flaw)
        log_line("the run hook installed no token: %s", flaw);
    else if (rayito->token->state != TOKEN_DISABLED)
        *rayito->token = rayito->payload.token;
    deadline_start(rayito);
    stop_validation(hooks);
    vars_merge(&vars, &rayito->agent->options->vars);
    vars_merge(&vars, &rayito->payload.vars);
    sandbox_rotate(tenant->sandbox, &vars, usable_workdir(rayito));
    vars_clear(&vars);
    return flaw ? "tokenless" : "installed";
}

static const char *hook_suspend(struct hooks *hooks, struct tenant *tenant, struct hook_call *call)
{
    enum transition transition = lifecycle_suspend(&hooks->rayito->lifecycle);
    size_t closed = 0;

    if (transition == TRANSITION_CHANGED) {
        closed = sandbox_suspend(tenant->sandbox) + commands_suspend(tenant->commands);
        hooks->skew_ms = skew_ms();
        hooks->seconds_awake = 0;
        event_add(hooks->tick, &(struct timeval){ .tv_sec = 1 });
    }
    json_object_set_new(call->reply, "streams_closed", json_integer((json_int_t)closed));
    return transition_name(transition);
}

static void reopen(struct hooks *hooks, struct tenant *tenant, bool reseed)
{
    event_del(hooks->tick);
    sandbox_resume(tenant->sandbox, reseed);
    commands_resume(tenant->commands);
}

/* Counting ticks, rather than reading a clock, makes a freeze of any length count as one second. */
static void on_tick(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct hooks *hooks = arg;
    struct tenant *tenant = hooks->rayito->agent->tenant;

    if (++hooks->seconds_awake < REOPEN_SECONDS)
        event_add(hooks->tick, &(struct timeval){ .tv_sec = 1 });
    else if (tenant && lifecycle_reopen(&hooks->rayito->lifecycle) == TRANSITION_CHANGED)
        reopen(hooks, tenant, false);
}

static const char *hook_resume(struct hooks *hooks, struct tenant *tenant, struct hook_call *call)
{
    struct rayito *rayito = hooks->rayito;
    enum transition transition = lifecycle_resume(&rayito->lifecycle);

    if (transition == TRANSITION_CHANGED) {
        rayito->kernel_state_lost = sandbox_check_kernels(tenant->sandbox);
        rayito->clock_offset_ms = skew_ms() - hooks->skew_ms;
        reopen(hooks, tenant, true);
        deadline_resume(rayito);
    }
    json_object_set_new(call->reply, "kernel_state_lost", json_boolean(rayito->kernel_state_lost));
    return transition_name(transition);
}

static const char *hook_terminate(struct hooks *hooks, UNUSED struct tenant *tenant,
                                  UNUSED struct hook_call *call)
{
    hooks_terminate(hooks, 0);
    return "terminating";
}

static const struct hook {
    const char *name;
    const char *(*run)(struct hooks *hooks, struct tenant *tenant, struct hook_call *call);
} all_hooks[] = {
    { "ready", hook_ready },     { "validate", hook_validate }, { "run", hook_run },
    { "suspend", hook_suspend }, { "resume", hook_resume },     { "terminate", hook_terminate },
};

static const struct hook *find_hook(const char *path)
{
    for (size_t i = 0; i < COUNT(all_hooks) && str_starts(str_from(path), HOOK_PREFIX); i++)
        if (strcmp(path + strlen(HOOK_PREFIX), all_hooks[i].name) == 0)
            return &all_hooks[i];
    return NULL;
}

static void answer_hook(struct hooks *hooks, const struct hook *hook, struct str body, struct outlet *outlet)
{
    struct rayito *rayito = hooks->rayito;
    const struct lifecycle *lifecycle = &rayito->lifecycle;
    struct hook_call call = { body, HTTP_OK, must(json_pack("{ss}", "hook", hook->name)) };
    const char *outcome = hook->run == hook_terminate ? "terminating" : "illegal";

    if (rayito->agent->tenant)
        outcome = hook->run(hooks, rayito->agent->tenant, &call);
    else
        rayito->lifecycle.phase = PHASE_TERMINATING;
    json_object_update_new(
        call.reply, json_pack("{ss ss sI sI}", "outcome", outcome, "phase", phase_name(lifecycle->phase),
                              "suspend_generation", (json_int_t)lifecycle->suspend_generation,
                              "resume_generation", (json_int_t)lifecycle->resume_generation));
    outlet_finish_json(outlet, call.status, call.reply);
}

static void refuse(struct http_call *http, int status, const char *outcome, const char *message)
{
    outlet_finish_json(http_outlet(http, NULL, WIRE_HOOKS, &http_json_types), status,
                       json_pack("{ss ss}", "outcome", outcome, "message", message));
}

static void on_request(struct http_call *http, void *arg)
{
    struct hooks *hooks = arg;
    const struct hook *hook = find_hook(http->path);

    if (!peer_is_trusted(http_socket(http))) {
        refuse(http, 403, "peer_refused",
               "on this machine, only the agent's own user and root may call its hooks");
    } else if (!hook) {
        refuse(http, HTTP_NOTFOUND, "unknown_hook", "there is no such hook");
    } else if (strcmp(http->method, "POST") != 0) {
        refuse(http, HTTP_BADMETHOD, "wrong_method", "a hook is called with POST");
    } else {
        struct outlet *outlet = http_outlet(http, hooks->rayito->wire, WIRE_HOOKS, &http_json_types);

        answer_hook(hooks, hook, http_body(http), outlet);
    }
}

struct hooks *hooks_new(struct rayito *rayito, int fd)
{
    struct hooks *hooks = NEW(struct hooks);
    struct event_base *loop = rayito->agent->loop;

    hooks->rayito = rayito;
    hooks->server = http_server_new(loop, fd, rayito->agent->options, on_request, hooks);
    hooks->tick = must(evtimer_new(loop, on_tick, hooks));
    hooks->exit = must(evtimer_new(loop, on_exit_due, hooks));
    return hooks;
}

void hooks_free(struct hooks *hooks)
{
    if (!hooks)
        return;
    stop_validation(hooks);
    http_server_free(hooks->server);
    event_free(hooks->tick);
    event_free(hooks->exit);
    free(hooks);
}
