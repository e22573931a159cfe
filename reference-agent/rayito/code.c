/* CodeService. The dialect checks what is Rayito's own rule, and leaves the rest to the core. */
#include <string.h>

#include "common/utf8.h"
#include "rayito/dialect.h"
#include "rayito/encode.h"
#include "relay/relay.h"

/* A call that the core answers later. */
struct pending {
    struct reply reply;
    struct outlet *outlet;
    const char *language_rule; /* needed only at once, while the dialect still lives */
    char language[64];
    bool returns_id;
};

static struct pending *pending_new(const struct call *call, struct str language)
{
    struct pending *pending = NEW(struct pending);
    struct str shown = utf8_prefix(language, sizeof(pending->language) - 1);

    pending->outlet = call->outlet;
    pending->language_rule = call->rayito->language_rule;
    memcpy(pending->language, shown.ptr, shown.len);
    return pending;
}

static void refuse(const struct pending *pending, enum refusal refusal)
{
    char *text;

    if (refusal == REFUSED_LANGUAGE_NOT_INSTALLED)
        text =
            xasprintf("language %s is not installed in this image; use rayito-base-poly", pending->language);
    else if (refusal == REFUSED_UNKNOWN_LANGUAGE)
        text = xstrdup(pending->language_rule);
    else if (refusal == REFUSED_NO_CALL_VARS)
        text = xstrdup("envs per execution are only supported on python contexts; pass envs to "
                       "create_code_context instead");
    else
        text = xstrdup(refusal_message(refusal));
    finish_refused(pending->outlet, refusal_kind(refusal), text);
    free(text);
}

static void write_event(void *pending, const struct cell_event *event, struct outlet *outlet,
                        struct evbuffer *scratch)
{
    if (event->kind == EVENT_REFUSED) {
        refuse(pending, event->refusal);
        return;
    }
    encode_cell_event(event, scratch);
    outlet->send(outlet, scratch);
    if (event->kind == EVENT_END)
        finish_status(outlet, GRPC_OK, "");
}

static void write_keepalive(UNUSED void *pending, struct outlet *outlet, struct evbuffer *scratch)
{
    encode_cell_keepalive(scratch);
    outlet->send(outlet, scratch);
}

static void relay(const struct call *call, struct stream *stream, struct str language)
{
    static const struct cell_encoder encoder = { write_event, write_keepalive, free };

    relay_cell(call->rayito->agent->loop, stream, call->outlet, &encoder, pending_new(call, language));
}

static enum refusal check_phase(const struct call *call)
{
    enum phase phase = call->rayito->lifecycle.phase;

    if (phase == PHASE_SUSPENDING)
        return REFUSED_SUSPENDING;
    return phase == PHASE_TERMINATING ? REFUSED_TERMINATING : NOT_REFUSED;
}

static bool is_known(const struct call *call, struct str language)
{
    return language.len == 0 || generation_knows(call->rayito->generation, language);
}

static bool is_never_installed(const struct call *call, struct str language)
{
    const char *name = call->rayito->generation->never_installed;

    return name && str_is(language, name);
}

/* Whether the cell is bound for a language other than Python that the image knows, installed or not. */
static bool leaves_python(const struct sandbox *sandbox, const struct cell_request *cell)
{
    struct context_info context;
    struct str name = cell->language;
    size_t count;
    const struct language *languages = sandbox_languages(sandbox, &count);

    if (cell->context_id.len > 0 && sandbox_find_context(sandbox, cell->context_id, STR(""), &context))
        name = str_from(context.language);
    for (size_t i = 0; i < count; i++)
        if (str_is(name, languages[i].name))
            return !str_is(name, "python");
    return false;
}

static enum refusal check_cell(const struct call *call, const struct cell_request *cell, bool vars_valid)
{
    if (check_phase(call) != NOT_REFUSED)
        return check_phase(call);
    if (cell->code.len > CELL_MAX_CODE_BYTES)
        return REFUSED_CODE_TOO_LARGE;
    if (!vars_valid)
        return REFUSED_BAD_VARS;
    if (cell->language.len > 0 && cell->context_id.len > 0)
        return NOT_REFUSED; /* the core's to refuse, ahead of the checks below */
    if (!is_known(call, cell->language))
        return REFUSED_UNKNOWN_LANGUAGE;
    if (cell->vars->count > 0 && leaves_python(call->tenant->sandbox, cell))
        return REFUSED_NO_CALL_VARS;
    return is_never_installed(call, cell->language) ? REFUSED_LANGUAGE_NOT_INSTALLED : NOT_REFUSED;
}

void serve_execute(const struct call *call)
{
    const Rayito__ExecuteRequest *request = call->request;
    struct service *service = call->rayito->service;
    struct vars vars = { 0 };
    struct cell_request cell = {
        .context_id = pb_str(request->context_id),
        .language = call->rayito->generation->execute_has_language ? pb_str(request->language) : STR(""),
        .code = pb_str(request->code),
        .vars = &vars,
        .timeout_ms = request->timeout_ms,
    };

    if (!utf8_valid(cell.code)) {
        finish_status(call->outlet, GRPC_INVALID_ARGUMENT, "code is not valid UTF-8");
        return;
    }
    enum refusal refusal = check_cell(call, &cell, decode_vars(request->envs, request->n_envs, &vars));
    relay(call, refusal ? stream_refused(refusal) : service->execute(service, call->tenant->sandbox, &cell),
          cell.language);
    vars_clear(&vars);
}

void serve_reattach(const struct call *call)
{
    const Rayito__ReattachRequest *request = call->request;
    struct service *service = call->rayito->service;
    struct reattach_request from = { pb_str(request->context_id), pb_str(request->execution_id),
                                     request->from_seq };
    enum refusal refusal = check_phase(call);

    relay(call, refusal ? stream_refused(refusal) : service->reattach(service, call->tenant->sandbox, &from),
          STR(""));
}

static void on_reply(struct reply *reply, enum refusal refusal, const struct context_info *context)
{
    struct pending *pending = CONTAINER_OF(reply, struct pending, reply);
    Rayito__ContextId response = RAYITO__CONTEXT_ID__INIT; /* with no id, it is the empty message */

    if (context && pending->returns_id)
        response.context_id = pb_bytes(str_from(context->id));
    if (refusal != NOT_REFUSED)
        refuse(pending, refusal);
    else
        finish_with(pending->outlet, &response.base);
    free(pending);
}

static struct reply *reply_new(const struct call *call, struct str language, bool returns_id)
{
    struct pending *pending = pending_new(call, language);

    pending->reply.done = on_reply;
    pending->returns_id = returns_id;
    return &pending->reply;
}

void serve_create_context(const struct call *call)
{
    const Rayito__CreateContextRequest *request = call->request;
    struct service *service = call->rayito->service;
    struct vars vars = { 0 };
    struct context_request context = { pb_str(request->language), pb_str(request->cwd), &vars };
    struct reply *reply = reply_new(call, context.language, true);

    if (!is_known(call, context.language))
        on_reply(reply, REFUSED_UNKNOWN_LANGUAGE, NULL);
    else if (!utf8_valid(context.cwd))
        on_reply(reply, REFUSED_MISSING_CWD, NULL);
    else if (!decode_vars(request->envs, request->n_envs, &vars))
        on_reply(reply, REFUSED_BAD_VARS, NULL);
    else if (is_never_installed(call, context.language) &&
             (context.cwd.len == 0 || context.cwd.ptr[0] == '/'))
        on_reply(reply, REFUSED_LANGUAGE_NOT_INSTALLED, NULL); /* the core refuses a relative cwd first */
    else
        service->create_context(service, call->tenant->sandbox, &context, reply);
    vars_clear(&vars);
}

void serve_list_contexts(const struct call *call)
{
    struct service *service = call->rayito->service;
    struct context_info contexts[SANDBOX_MAX_CONTEXTS];
    Rayito__ContextInfo items[SANDBOX_MAX_CONTEXTS], *list[SANDBOX_MAX_CONTEXTS];
    Rayito__ListContextsResponse response = RAYITO__LIST_CONTEXTS_RESPONSE__INIT;

    response.contexts = list;
    response.n_contexts = service->list_contexts(service, call->tenant->sandbox, contexts);
    for (size_t i = 0; i < response.n_contexts; i++) {
        list[i] = &items[i];
        rayito__context_info__init(list[i]);
        list[i]->context_id = pb_bytes(str_from(contexts[i].id));
        list[i]->language = pb_bytes(str_from(contexts[i].language));
        list[i]->cwd = pb_bytes(str_from(contexts[i].cwd));
    }
    finish_with(call->outlet, &response.base);
}

void serve_restart_context(const struct call *call)
{
    const Rayito__ContextId *request = call->request;
    struct service *service = call->rayito->service;

    service->restart_context(service, call->tenant->sandbox, pb_str(request->context_id),
                             reply_new(call, STR(""), false));
}

void serve_destroy_context(const struct call *call)
{
    const Rayito__ContextId *request = call->request;
    struct service *service = call->rayito->service;

    service->destroy_context(service, call->tenant->sandbox, pb_str(request->context_id),
                             reply_new(call, STR(""), false));
}
