/* Runs a fault's hooks between a dialect and the core. */
#include <string.h>

#include "common/clock.h"
#include "faults/layer.h"

struct queued_event {
    STAILQ_ENTRY(queued_event) link;
    struct cell_event *event;
};

static struct layer *layer_of(struct service *service)
{
    return CONTAINER_OF(service, struct layer, service);
}

static void ignore_reply(UNUSED struct reply *reply, UNUSED enum refusal refusal,
                         UNUSED const struct context_info *context)
{
}

void layer_restart(struct layer *layer, struct sandbox *sandbox, const char *context_id)
{
    static struct reply nobody = { ignore_reply };
    char *id = xstrdup(context_id); /* the core's own may not outlast the call */

    layer->inner_service->restart_context(layer->inner_service, sandbox, str_from(id), &nobody);
    free(id);
}

void layer_run(struct layer *layer, struct sandbox *sandbox, struct cell_request request)
{
    struct stream *stream = layer->inner_service->execute(layer->inner_service, sandbox, &request);

    stream->close(stream, false);
}

void tap_restart(struct tap *tap)
{
    struct context_info context;

    if (tap->sandbox &&
        sandbox_find_context(tap->sandbox, tap->request.context_id, tap->request.language, &context))
        layer_restart(tap->layer, tap->sandbox, context.id);
}

void tap_emit(struct tap *tap, struct cell_event event)
{
    struct queued_event *queued = NEW(struct queued_event);
    size_t size;

    tap->cut_off |= event.kind == EVENT_ERROR && event.cause == CAUSE_OUTPUT_TRUNCATED && event.seq == 0;
    event.seq = event.kind == EVENT_REFUSED || tap->cut_off ? 0 : tap->next_seq++;
    if (event.execution_id)
        event.execution_id = arena_dup(tap->arena, str_from(event.execution_id));
    queued->event = cell_event_copy(&event, &size);
    STAILQ_INSERT_TAIL(&tap->queue, queued, link);
}

void tap_hold(struct tap *tap, uint64_t ms)
{
    struct timeval delay = clock_timeval(ms);

    tap->held = true;
    event_add(tap->timer, &delay);
}

static bool concerns(const struct tap *tap)
{
    const char *language = tap->layer->fault->language;

    /* A fault of JavaScript's is one of TypeScript's too, since they share a kernel program. */
    return !language || strcmp(language, tap->language) == 0 ||
           (strcmp(language, "javascript") == 0 && strcmp(tap->language, "typescript") == 0);
}

static void take_queued(struct tap *tap, bool another)
{
    if (tap->taken)
        free(tap->taken->event);
    free(tap->taken);
    tap->taken = another ? STAILQ_FIRST(&tap->queue) : NULL;
    if (tap->taken)
        STAILQ_REMOVE_HEAD(&tap->queue, link);
}

static const struct cell_event *tap_next(struct stream *stream)
{
    struct tap *tap = CONTAINER_OF(stream, struct tap, stream);
    const struct cell_event *event;

    while ((tap->held || STAILQ_EMPTY(&tap->queue)) && tap->inner && (event = tap->inner->next(tap->inner))) {
        if (tap->next_seq == 0)
            tap->next_seq = event->seq;
        if (event->kind == EVENT_REFUSED)
            tap->held = false;
        if (event->kind != EVENT_REFUSED && tap->layer->fault->event && concerns(tap))
            tap->layer->fault->event(tap, *event);
        else
            tap_emit(tap, *event);
    }
    take_queued(tap, !tap->held);
    return tap->taken ? tap->taken->event : NULL;
}

/* Only the agent's first sandbox is sure to be there after a return to the loop. */
static bool is_first_sandbox(const struct tap *tap)
{
    const struct tenant *tenant = tap->layer->agent->tenant;

    return tenant && tenant->sandbox == tap->sandbox;
}

static void tap_close(struct stream *stream, bool hang_up)
{
    struct tap *tap = CONTAINER_OF(stream, struct tap, stream);

    if (!is_first_sandbox(tap))
        tap->sandbox = NULL;
    if (hang_up && tap->layer->fault->hang_up)
        hang_up = tap->layer->fault->hang_up(tap);
    if (tap->inner)
        tap->inner->close(tap->inner, hang_up);
    tap->layer->open_cells -= !tap->is_reattach;
    do
        take_queued(tap, true);
    while (tap->taken);
    event_free(tap->timer);
    vars_clear(&tap->vars);
    arena_free(tap->arena);
    free(tap);
}

static void tap_wake(void *arg)
{
    struct tap *tap = arg;

    if (tap->stream.wake)
        tap->stream.wake(tap->stream.reader);
}

static void attach(struct tap *tap, struct stream *inner)
{
    tap->inner = inner;
    inner->wake = tap_wake;
    inner->reader = tap;
}

static void pass_on(struct tap *tap)
{
    struct service *inner = tap->layer->inner_service;

    attach(tap,
           tap->refusal ? stream_refused(tap->refusal) : inner->execute(inner, tap->sandbox, &tap->request));
}

static void on_timer(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct tap *tap = arg;

    if (!tap->inner) {
        if (!is_first_sandbox(tap))
            tap->refusal = REFUSED_TERMINATING;
        pass_on(tap);
    }
    tap->held = false;
    tap_wake(tap);
}

static struct tap *tap_new(struct layer *layer, struct sandbox *sandbox, struct cell_request request)
{
    struct tap *tap = NEW(struct tap);
    struct arena *arena = arena_new();
    struct context_info context;
    struct str language = request.language.len > 0 ? request.language : STR("python");

    if (sandbox_find_context(sandbox, request.context_id, request.language, &context))
        language = str_from(context.language);
    *tap = (struct tap){
        .stream = { .next = tap_next, .close = tap_close },
        .layer = layer,
        .sandbox = sandbox,
        .arena = arena,
        .request = { text_join(arena, request.context_id, STR("")),
                     text_join(arena, request.language, STR("")), text_join(arena, request.code, STR("")),
                     &tap->vars, request.timeout_ms },
        .language = arena_dup(arena, language),
        .timer = must(evtimer_new(layer->agent->loop, on_timer, tap)),
    };
    vars_merge(&tap->vars, request.vars);
    STAILQ_INIT(&tap->queue);
    return tap;
}

static struct stream *execute(struct service *service, struct sandbox *sandbox,
                              const struct cell_request *request)
{
    struct layer *layer = layer_of(service);
    struct tap *tap = tap_new(layer, sandbox, *request);

    if (layer->fault->prepare)
        layer->fault->prepare(layer, sandbox);
    if (layer->fault->cell && concerns(tap))
        layer->fault->cell(tap);
    layer->open_cells++;
    if (tap->delay_ms > 0 && is_first_sandbox(tap))
        tap_hold(tap, tap->delay_ms);
    else
        pass_on(tap);
    return &tap->stream;
}

static struct stream *reattach(struct service *service, struct sandbox *sandbox,
                               const struct reattach_request *request)
{
    struct layer *layer = layer_of(service);
    struct tap *tap = tap_new(layer, sandbox, (struct cell_request){ .context_id = request->context_id });
    struct reattach_request changed = *request;

    tap->is_reattach = true;
    if (layer->fault->reattach)
        layer->fault->reattach(&changed);
    attach(tap, layer->inner_service->reattach(layer->inner_service, sandbox, &changed));
    return &tap->stream;
}

static void create_context(struct service *service, struct sandbox *sandbox,
                           const struct context_request *request, struct reply *reply)
{
    struct layer *layer = layer_of(service);
    struct context_request changed = *request;

    if (layer->fault->create)
        layer->fault->create(&changed);
    layer->inner_service->create_context(layer->inner_service, sandbox, &changed, reply);
}

static void restart_context(struct service *service, struct sandbox *sandbox, struct str id,
                            struct reply *reply)
{
    struct layer *layer = layer_of(service);
    struct context_info context;

    layer->restarts++;
    if (layer->fault->skips_restart && sandbox_find_context(sandbox, id, STR(""), &context))
        reply->done(reply, NOT_REFUSED, &context);
    else
        layer->inner_service->restart_context(layer->inner_service, sandbox, id, reply);
}

static void destroy_context(struct service *service, struct sandbox *sandbox, struct str id,
                            struct reply *reply)
{
    struct layer *layer = layer_of(service);

    if (layer->fault->skips_destroy)
        reply->done(reply, NOT_REFUSED, NULL);
    else
        layer->inner_service->destroy_context(layer->inner_service, sandbox, id, reply);
}

static size_t list_contexts(struct service *service, struct sandbox *sandbox,
                            struct context_info out[SANDBOX_MAX_CONTEXTS])
{
    struct layer *layer = layer_of(service);

    if (layer->fault->prepare)
        layer->fault->prepare(layer, sandbox);
    size_t count = layer->inner_service->list_contexts(layer->inner_service, sandbox, out);
    return layer->fault->list ? layer->fault->list(out, count) : count;
}

void layer_wrap_service(struct layer *layer, struct service *inner)
{
    layer->inner_service = inner;
    layer->service = (struct service){ execute,         reattach,        create_context,
                                       restart_context, destroy_context, list_contexts };
}
