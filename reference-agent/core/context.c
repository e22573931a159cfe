/* A context: its queue, and the life of its kernel.
 *
 *     NONE -> STARTING -> READY -> STOPPING -> NONE
 *
 * A kernel may also go by itself, from any state. The next one starts only when the last is gone. */
#include <stdio.h>
#include <string.h>

#include "common/mem.h"
#include "core/state.h"

#define RESTARTED "the context was restarted while the cell was running"
#define DESTROYED "the context was destroyed while the cell was running"
#define ABANDONED "the process that supervised a kernel has ended"

struct context_info context_describe(const struct context *context)
{
    return (struct context_info){
        .id = context->id,
        .language = context->language->name,
        .cwd = context->cwd ? context->cwd : context->sandbox->workdir,
        .unused = !context->used || context->state != KERNEL_READY,
    };
}

static void start_kernel(struct context *context)
{
    struct host *host = context->sandbox->host;
    struct vars vars = { 0 };

    vars_merge(&vars, &context->sandbox->vars);
    vars_merge(&vars, &context->vars);
    context->state = KERNEL_STARTING;
    context->used = false;
    context->kernel = host->start(host, context, context->language, context_describe(context).cwd, &vars);
    vars_clear(&vars);
}

struct context *context_new(struct sandbox *sandbox, const char *id, const struct language *language,
                            struct str cwd, const struct vars *vars)
{
    struct context *context = NEW(struct context);

    context->sandbox = sandbox;
    snprintf(context->id, sizeof(context->id), "%s", id);
    context->language = language;
    context->cwd = cwd.len > 0 ? str_dup(cwd) : NULL;
    vars_merge(&context->vars, vars);
    TAILQ_INIT(&context->queue);
    TAILQ_INSERT_TAIL(&sandbox->contexts, context, link);
    start_kernel(context);
    return context;
}

static void answer(struct context *context, enum refusal refusal)
{
    struct reply *reply = context->reply;
    struct context_info info = context_describe(context);

    context->reply = NULL;
    if (reply)
        reply->done(reply, refusal, refusal || context->doomed ? NULL : &info);
}

static void context_free(struct context *context)
{
    struct sandbox *sandbox = context->sandbox;

    TAILQ_REMOVE(&sandbox->contexts, context, link);
    vars_clear(&context->vars);
    free(context->cwd);
    free(context);
    if (sandbox->closing && TAILQ_EMPTY(&sandbox->contexts))
        sandbox->host->closed(sandbox->host);
}

static void dequeue(struct context *context, struct cell *cell)
{
    TAILQ_REMOVE(&context->queue, cell, link);
    context->queued_cells--;
    context->queued_bytes -= cell->request_bytes;
}

static void run_next(struct context *context)
{
    struct cell *cell = TAILQ_FIRST(&context->queue);

    if (!cell || context->running || context->state != KERNEL_READY)
        return;
    dequeue(context, cell);
    context->running = cell;
    context->used = true;
    cell_send(cell);
}

void context_enqueue(struct context *context, struct cell *cell)
{
    TAILQ_INSERT_TAIL(&context->queue, cell, link);
    context->queued_cells++;
    context->queued_bytes += cell->request_bytes;
    if (context->state == KERNEL_NONE)
        start_kernel(context);
    run_next(context);
}

void context_release(struct context *context, struct cell *cell)
{
    if (context->running != cell) {
        dequeue(context, cell);
        return;
    }
    context->running = NULL;
    if (context->holding_output && context->kernel)
        context->sandbox->host->hold_output(context->kernel, false);
    context->holding_output = false;
}

void context_cell_event(struct context *context, const struct cell_event *event)
{
    /* Once the kernel is being stopped, the cell must end with the reason for that. */
    if (!context->running || (event->kind == EVENT_END && context->state == KERNEL_STOPPING))
        return;
    cell_take_event(context->running, event);
    run_next(context);
}

void context_replace_kernel(struct context *context, enum error_cause cause)
{
    if (context->state == KERNEL_NONE) {
        start_kernel(context);
    } else if (context->state != KERNEL_STOPPING) {
        context->state = KERNEL_STOPPING;
        context->stop_cause = cause;
        context->sandbox->host->stop(context->kernel);
    }
}

static void fail_queue(struct context *context, enum error_cause cause, const char *value)
{
    while (!TAILQ_EMPTY(&context->queue))
        cell_fail(TAILQ_FIRST(&context->queue), cause, value);
}

void context_drop_queue(struct context *context)
{
    fail_queue(context, CAUSE_KERNEL_RESTARTED, RESTARTED);
}

void context_restart(struct context *context)
{
    context_drop_queue(context);
    context->owes_notice = false;
    context_replace_kernel(context, CAUSE_KERNEL_RESTARTED);
}

void context_destroy(struct context *context)
{
    fail_queue(context, CAUSE_CONTEXT_DESTROYED, DESTROYED);
    context->doomed = true;
    if (context->sandbox->closing)
        answer(context, REFUSED_TERMINATING);
    if (context->state != KERNEL_NONE) {
        context_replace_kernel(context, CAUSE_CONTEXT_DESTROYED);
        return;
    }
    answer(context, NOT_REFUSED);
    context_free(context);
}

/* As if its kernel had died. Only a pre-started default context gets another; any other is forgotten. */
static void abandon(struct context *context)
{
    char default_id[CONTEXT_ID_MAX + 1];

    if (context->doomed)
        return;
    sandbox_default_id(context->sandbox, context->language, default_id);
    fail_queue(context, CAUSE_KERNEL_DIED, ABANDONED);
    answer(context, REFUSED_STARTING_OVER);
    context->needed = context->language->prestart && strcmp(context->id, default_id) == 0;
    context->doomed = !context->needed;
    if (context->doomed && context->state == KERNEL_NONE)
        context_free(context);
    else
        context_replace_kernel(context, CAUSE_KERNEL_DIED);
}

void context_supervisor_lost(struct context *context)
{
    struct sandbox *sandbox = context->sandbox;

    if (sandbox->closing)
        return;
    sandbox->starting_over = sandbox->lost_state = true;
    for (struct context *each = TAILQ_FIRST(&sandbox->contexts), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        abandon(each);
    }
}

void context_kernel_ready(struct context *context)
{
    struct sandbox *sandbox = context->sandbox;
    bool needed = context->needed;

    if (context->state != KERNEL_STARTING)
        return;
    context->state = KERNEL_READY;
    context->ever_ready = true;
    context->needed = false;
    sandbox->starting_over &= !sandbox_ready(sandbox);
    answer(context, NOT_REFUSED);
    run_next(context);
    if (needed && sandbox_ready(sandbox))
        sandbox->host->settled(sandbox->host, true);
}

static void fail_to_start(struct context *context)
{
    struct host *host = context->sandbox->host;
    enum refusal refusal =
        host->can_enter(host, context_describe(context).cwd) ? REFUSED_KERNEL_FAILED : REFUSED_MISSING_CWD;

    while (!TAILQ_EMPTY(&context->queue))
        cell_refuse(TAILQ_FIRST(&context->queue), refusal);
    answer(context, refusal);
    /* One that stays tries again with its next cell, which must therefore be let in. */
    context->sandbox->starting_over = false;
    if (context->needed)
        host->settled(host, false);
    else if (!context->ever_ready)
        context_free(context);
}

static void end_running_cell(struct context *context, enum error_cause cause, const char *how)
{
    struct cell *cell = context->running;
    bool heard = cell && replay_readers(cell->replay) > 0;
    bool surprise = cause == CAUSE_TIMEOUT || cause == CAUSE_KERNEL_DIED;

    /* A timeout's error has a fixed text, so it cannot say that state was lost. */
    if (surprise && heard && cell->timed_out)
        cell_tell_state_lost(cell);
    if (cell && cause == CAUSE_KERNEL_DIED)
        cell_fail(cell, cause, how);
    else if (cell && cause == CAUSE_CONTEXT_DESTROYED)
        cell_fail(cell, cause, DESTROYED);
    else if (cell)
        cell_fail(cell, CAUSE_KERNEL_RESTARTED, RESTARTED);
    if (surprise && !heard && context->used && !context->reply)
        context->owes_notice = true;
}

void context_kernel_gone(struct context *context, const char *how)
{
    enum kernel_state was = context->state;

    context->kernel = NULL;
    context->state = KERNEL_NONE;
    if (was == KERNEL_STARTING) {
        fail_to_start(context);
        return;
    }
    context->sandbox->lost_state |= was == KERNEL_READY;
    end_running_cell(context, was == KERNEL_READY ? CAUSE_KERNEL_DIED : context->stop_cause, how);
    if (context->doomed) {
        answer(context, NOT_REFUSED);
        context_free(context);
    } else if (was == KERNEL_STOPPING || context->used) {
        /* One that dies unused waits for a cell, so that a broken kernel cannot spin. */
        start_kernel(context);
    }
}
