/* The sandbox's own deadline, and LifecycleService.SetTimeout, which moves it. */
#include <inttypes.h>

#include "commands/commands.h"
#include "common/clock.h"
#include "common/log.h"
#include "rayito/dialect.h"

enum {
    CAP_MARGIN_SECONDS = 60, /* the platform takes the last minute before the cap for itself */
    MIN_TIMEOUT_MS = 1000,
    MIN_AUTO_RESUME_MS = 300 * 1000,
    EXIT_SANDBOX_TIMEOUT = 124,
};

static int64_t unix_ms(void)
{
    return clock_unix_ns() / 1000000;
}

static uint64_t ms_until(int64_t moment_ms)
{
    int64_t left_ms = moment_ms - unix_ms();

    return left_ms > 0 ? (uint64_t)left_ms : 0;
}

static void on_expiry(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct rayito *rayito = arg;
    struct tenant *tenant = rayito->agent->tenant;

    if (!tenant)
        return;
    log_line("the sandbox has reached its lifecycle timeout");
    rayito->deadline.expired = true;
    sandbox_dismiss_readers(tenant->sandbox, REFUSED_SANDBOX_TIMEOUT);
    commands_dismiss(tenant->commands, COMMAND_TERMINATING);
    if (!rayito->payload.pause_at_timeout)
        hooks_terminate(rayito->hooks, EXIT_SANDBOX_TIMEOUT);
}

static void watch(struct deadline *deadline)
{
    struct timeval delay = clock_timeval(ms_until(deadline->unix_ms));

    event_add(deadline->timer, &delay);
}

static void set(struct deadline *deadline, uint64_t timeout_ms)
{
    int64_t due_ms = unix_ms() + (int64_t)timeout_ms;

    deadline->timeout_ms = timeout_ms;
    deadline->unix_ms = due_ms < deadline->cap_unix_ms ? due_ms : deadline->cap_unix_ms;
    deadline->expired = false;
    watch(deadline);
}

void deadline_start(struct rayito *rayito)
{
    const struct payload *payload = &rayito->payload;
    struct deadline *deadline = &rayito->deadline;

    if (payload->timeout_s == 0 || !rayito->generation->health_has_lifecycle)
        return;
    deadline->timer = must(evtimer_new(rayito->agent->loop, on_expiry, rayito));
    deadline->cap_unix_ms = unix_ms() + (int64_t)(payload->cap_s - CAP_MARGIN_SECONDS) * 1000;
    set(deadline, payload->timeout_s * 1000);
}

void deadline_resume(struct rayito *rayito)
{
    struct deadline *deadline = &rayito->deadline;

    if (rayito->payload.auto_resume && deadline->timer && ms_until(deadline->unix_ms) == 0)
        set(deadline, deadline->timeout_ms > MIN_AUTO_RESUME_MS ? deadline->timeout_ms : MIN_AUTO_RESUME_MS);
    else if (deadline->timer && !deadline->expired)
        watch(deadline);
}

void deadline_stop(struct rayito *rayito)
{
    if (rayito->deadline.timer)
        event_free(rayito->deadline.timer);
}

void deadline_describe(const struct rayito *rayito, Rayito__LifecycleState *state)
{
    const struct deadline *deadline = &rayito->deadline;

    state->phase = RAYITO__LIFECYCLE_PHASE__UNMANAGED;
    if (!deadline->timer)
        return;
    state->phase = deadline->expired ? RAYITO__LIFECYCLE_PHASE__EXPIRED : RAYITO__LIFECYCLE_PHASE__ACTIVE;
    state->deadline_unix_ms = deadline->unix_ms;
    state->cap_unix_ms = deadline->cap_unix_ms;
    state->timeout_ms = deadline->timeout_ms;
    state->on_timeout =
        rayito->payload.pause_at_timeout ? RAYITO__TIMEOUT_ACTION__PAUSE : RAYITO__TIMEOUT_ACTION__KILL;
    state->auto_resume = rayito->payload.auto_resume;
    state->extensions = deadline->extensions;
}

static void move(const struct call *call, const Rayito__SetTimeoutRequest *request)
{
    struct deadline *deadline = &call->rayito->deadline;
    Rayito__LifecycleState state = RAYITO__LIFECYCLE_STATE__INIT;

    if (request->mode == RAYITO__TIMEOUT_MODE__EXACT || request->timeout_ms > ms_until(deadline->unix_ms)) {
        set(deadline, request->timeout_ms);
        deadline->extensions++;
    }
    deadline_describe(call->rayito, &state);
    finish_with(call->outlet, &state.base);
}

void serve_set_timeout(const struct call *call)
{
    const Rayito__SetTimeoutRequest *request = call->request;
    const struct deadline *deadline = &call->rayito->deadline;
    bool has_mode =
        request->mode == RAYITO__TIMEOUT_MODE__EXACT || request->mode == RAYITO__TIMEOUT_MODE__AT_LEAST;

    if (!call->rayito->generation->health_has_lifecycle)
        finish_status(call->outlet, GRPC_UNIMPLEMENTED, "an agent before 0.3 has no LifecycleService");
    else if (!has_mode || request->timeout_ms < MIN_TIMEOUT_MS)
        finish_status(call->outlet, GRPC_INVALID_ARGUMENT, "SetTimeout needs a mode and at least 1000 ms");
    else if (!deadline->timer)
        finish_status(call->outlet, GRPC_FAILED_PRECONDITION, "lifecycle_unmanaged");
    else if (deadline->expired && !call->rayito->payload.pause_at_timeout)
        finish_status(call->outlet, GRPC_FAILED_PRECONDITION, refusal_message(REFUSED_SANDBOX_TIMEOUT));
    else if (request->timeout_ms > ms_until(deadline->cap_unix_ms))
        finish_status(
            call->outlet, GRPC_INVALID_ARGUMENT,
            arena_printf(call->arena, "timeout beyond cap; cap_unix_ms=%" PRId64, deadline->cap_unix_ms));
    else
        move(call, request);
}
