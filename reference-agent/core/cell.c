/* One cell, from the queue to the moment it is forgotten. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/bytes.h"
#include "common/clock.h"
#include "common/mem.h"
#include "core/state.h"

static bool is_running(const struct cell *cell)
{
    return cell->context && cell->context->running == cell;
}

static void set_deadline(struct cell *cell, uint64_t after_ms)
{
    cell->deadline_ms = sandbox_now_ms(cell->sandbox) + after_ms;
    sandbox_wake_by(cell->sandbox, cell->deadline_ms);
}

static void drop_request(struct cell *cell)
{
    free((char *)cell->code.ptr);
    cell->code = (struct str){ 0 };
    vars_clear(&cell->vars);
}

void cell_free(struct cell *cell)
{
    TAILQ_REMOVE(&cell->sandbox->ended, cell, link);
    replay_free(cell->replay);
    free(cell->error);
    free(cell);
}

static void expire(struct cell *cell)
{
    cell->expired = true;
    cell->deadline_ms = NEVER;
    if (replay_readers(cell->replay) == 0)
        cell_free(cell);
}

static void control_flow(struct cell *cell)
{
    cell->lag_check_ms = replay_cut_laggards(cell->replay);
    sandbox_wake_by(cell->sandbox, cell->lag_check_ms);
    if (!is_running(cell))
        return;

    struct context *context = cell->context;
    bool hold = replay_congested(cell->replay);

    if (hold != context->holding_output)
        cell->sandbox->host->hold_output(context->kernel, hold);
    context->holding_output = hold;
}

/* Moves it from its context to the ended cells, of which only so many are kept. */
static void retire(struct cell *cell)
{
    struct sandbox *sandbox = cell->sandbox;
    size_t kept = 1;

    context_release(cell->context, cell);
    cell->context = NULL;
    drop_request(cell);
    for (struct cell *old = TAILQ_LAST(&sandbox->ended, cells), *older; old; old = older) {
        older = TAILQ_PREV(old, cells, link);
        if (!old->expired && ++kept > CELLS_KEPT)
            expire(old);
    }
    TAILQ_INSERT_TAIL(&sandbox->ended, cell, link);
    set_deadline(cell, CELL_KEPT_MS);
}

static void start(struct cell *cell, uint64_t count)
{
    if (cell->started)
        return;
    cell->started = true;
    cell->count = count;
    replay_add(cell->replay,
               &(struct cell_event){ .kind = EVENT_STARTED, .execution_id = cell->id, .count = count });
    if (is_running(cell) && cell->context->owes_notice)
        cell_tell_state_lost(cell);
}

void cell_tell_state_lost(struct cell *cell)
{
    struct cell_event notice = {
        .kind = EVENT_STDERR,
        .unix_ns = clock_unix_ns(),
        .text = STR("cellcheck-agent: the kernel had to be restarted, so this context's state was lost\n"),
    };

    cell->context->owes_notice = false;
    start(cell, 0);
    replay_add(cell->replay, &notice);
}

static void end(struct cell *cell, const struct cell_event *error, uint64_t count)
{
    char value[64];
    struct cell_event timeout;

    if (cell->timed_out) {
        snprintf(value, sizeof(value), "execution exceeded %" PRIu64 " ms", cell->timeout_ms);
        timeout = cell_event_error(CAUSE_TIMEOUT, value);
        error = &timeout;
    }
    start(cell, 0);
    if (error)
        replay_add(cell->replay, error);
    replay_add(cell->replay, &(struct cell_event){ .kind = EVENT_END, .count = count });
    retire(cell);
}

void cell_fail(struct cell *cell, enum error_cause cause, const char *value)
{
    struct cell_event error = cell_event_error(cause, value);

    end(cell, &error, 0);
}

void cell_refuse(struct cell *cell, enum refusal refusal)
{
    replay_dismiss(cell->replay, refusal);
    retire(cell);
    expire(cell);
}

void cell_take_event(struct cell *cell, const struct cell_event *event)
{
    size_t size;

    start(cell, event->count);
    if (event->kind == EVENT_ERROR) {
        free(cell->error);
        cell->error = cell_event_copy(event, &size);
    } else if (event->kind == EVENT_END) {
        end(cell, cell->error, cell->count);
    } else if (event->kind != EVENT_STARTED) {
        replay_add(cell->replay, event);
        control_flow(cell);
    }
}

void cell_send(struct cell *cell)
{
    cell->sandbox->host->execute(cell->context->kernel, cell->code, &cell->vars);
    drop_request(cell);
}

/* Interrupt first, since a restart loses the user's variables. True if there was code to stop. */
static bool interrupt(struct cell *cell)
{
    cell->interrupted = true;
    set_deadline(cell, CELL_GRACE_MS);
    return cell->context->state == KERNEL_READY && cell->sandbox->host->interrupt(cell->context->kernel);
}

static void pass_deadline(struct cell *cell)
{
    if (!is_running(cell)) {
        cell->timed_out = true;
        end(cell, NULL, 0);
    } else if (!cell->interrupted) {
        cell->timed_out = interrupt(cell);
    } else {
        cell->deadline_ms = NEVER;
        cell->timed_out = cell->timeout_ms > 0;
        /* After a hang-up, a queued cell is most likely the same caller's next try. */
        if (cell->timed_out)
            context_drop_queue(cell->context);
        context_replace_kernel(cell->context, CAUSE_TIMEOUT);
    }
}

void cell_tick(struct cell *cell)
{
    uint64_t now_ms = sandbox_now_ms(cell->sandbox);

    if (now_ms >= cell->lag_check_ms)
        control_flow(cell);
    if (!cell->context && (cell->expired || now_ms >= cell->deadline_ms)) {
        sandbox_wake_by(cell->sandbox, cell->lag_check_ms);
        expire(cell);
        return;
    }
    if (now_ms >= cell->deadline_ms)
        pass_deadline(cell);
    sandbox_wake_by(cell->sandbox, cell->deadline_ms);
    sandbox_wake_by(cell->sandbox, cell->lag_check_ms);
}

static uint64_t owner_now_ms(struct replay_owner *owner)
{
    return sandbox_now_ms(CONTAINER_OF(owner, struct cell, owner)->sandbox);
}

static void readers_changed(struct replay_owner *owner, bool caller_hung_up)
{
    struct cell *cell = CONTAINER_OF(owner, struct cell, owner);

    control_flow(cell);
    if (cell->expired) {
        expire(cell);
    } else if (caller_hung_up && !is_running(cell)) {
        cell_fail(cell, CAUSE_ABORTED, "the caller hung up before the cell ran");
    } else if (caller_hung_up && !cell->interrupted) {
        cell->timeout_ms = 0;
        interrupt(cell);
    }
}

struct cell *cell_new(struct context *context, const struct cell_request *request)
{
    struct cell *cell = NEW(struct cell);

    cell->sandbox = context->sandbox;
    cell->context = context;
    random_hex(stpcpy(cell->id, "exec-"), 16);
    memcpy(cell->context_id, context->id, sizeof(context->id));
    cell->code = (struct str){ str_dup(request->code), request->code.len };
    vars_merge(&cell->vars, request->vars);
    cell->request_bytes = cell->code.len + cell->vars.bytes;
    cell->timeout_ms = request->timeout_ms < CELL_MAX_TIMEOUT_MS ? request->timeout_ms : CELL_MAX_TIMEOUT_MS;
    cell->deadline_ms = cell->lag_check_ms = NEVER;
    /* One more, since the clock rounds down and a timeout must not come early. */
    if (cell->timeout_ms > 0)
        set_deadline(cell, cell->timeout_ms + 1);
    cell->owner = (struct replay_owner){ .now_ms = owner_now_ms, .changed = readers_changed };
    cell->replay = replay_new(&cell->owner);
    return cell;
}
