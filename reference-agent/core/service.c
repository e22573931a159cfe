/* The checks on each call, in the order in which Rayito makes them. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "common/bytes.h"
#include "common/mem.h"
#include "core/state.h"

static enum refusal check_phase(const struct sandbox *sandbox)
{
    return sandbox->closing ? REFUSED_TERMINATING : sandbox->suspended ? REFUSED_SUSPENDING : NOT_REFUSED;
}

static enum refusal check_kernels(const struct sandbox *sandbox)
{
    return sandbox->closing         ? REFUSED_TERMINATING
           : sandbox->starting_over ? REFUSED_STARTING_OVER
                                    : NOT_REFUSED;
}

static bool is_context_id(struct str id)
{
    for (size_t i = 0; i < id.len; i++) {
        if (!isalnum((unsigned char)id.ptr[i]) && id.ptr[i] != '_' && id.ptr[i] != '-')
            return false;
    }
    return id.len > 0 && id.len <= CONTEXT_ID_MAX;
}

static bool is_execution_id(struct str id)
{
    for (size_t i = strlen("exec-"); i < id.len; i++) {
        if (!isxdigit((unsigned char)id.ptr[i]))
            return false;
    }
    return str_starts(id, "exec-") && id.len == strlen("exec-") + 16;
}

static enum refusal check_room(const struct sandbox *sandbox, const struct language *language)
{
    const struct context *context;
    size_t count = 0;

    if (!language->installed)
        return REFUSED_LANGUAGE_NOT_INSTALLED;
    TAILQ_FOREACH(context, &sandbox->contexts, link)
        count += !context->doomed;
    return count < SANDBOX_MAX_CONTEXTS ? NOT_REFUSED : REFUSED_TOO_MANY_CONTEXTS;
}

/* Finds the cell's context. A language's default is made if the cell will be accepted. */
static enum refusal place(struct sandbox *sandbox, const struct cell_request *request,
                          struct context **context)
{
    const struct language *language = sandbox_language(sandbox, request->language);
    bool has_vars = request->vars && request->vars->count > 0;
    char id[CONTEXT_ID_MAX + 1];

    if (request->code.len > CELL_MAX_CODE_BYTES)
        return REFUSED_CODE_TOO_LARGE;
    if (request->context_id.len > 0 && request->language.len > 0)
        return REFUSED_LANGUAGE_WITH_CONTEXT;
    if (request->context_id.len > 0 && !is_context_id(request->context_id))
        return REFUSED_BAD_CONTEXT_ID;
    if (!language)
        return REFUSED_UNKNOWN_LANGUAGE;

    *context = sandbox_context(sandbox, request->context_id, request->language, false);
    if (*context)
        language = (*context)->language;
    else if (request->context_id.len > 0)
        return REFUSED_NO_CONTEXT;
    if (has_vars && language->installed && !language->call_vars)
        return REFUSED_NO_CALL_VARS;
    if (*context) {
        bool full = (*context)->queued_cells >= QUEUE_MAX_CELLS ||
                    (*context)->queued_bytes + request->code.len > QUEUE_MAX_BYTES;

        return full ? REFUSED_TOO_MANY_CELLS : NOT_REFUSED;
    }

    enum refusal refusal = check_room(sandbox, language);

    sandbox_default_id(sandbox, language, id);
    if (!refusal)
        *context = context_new(sandbox, id, language, STR(""), NULL);
    return refusal;
}

static struct stream *execute(UNUSED struct service *service, struct sandbox *sandbox,
                              const struct cell_request *request)
{
    struct context *context = NULL;
    enum refusal refusal = check_phase(sandbox);

    if (!refusal)
        refusal = check_kernels(sandbox);
    if (!refusal)
        refusal = place(sandbox, request, &context);
    if (refusal)
        return stream_refused(refusal);

    struct cell *cell = cell_new(context, request);
    struct stream *stream = replay_read_as_caller(cell->replay);

    context_enqueue(context, cell);
    return stream;
}

static bool is_wanted(const struct cell *cell, const struct reattach_request *request)
{
    struct str context_id = request->context_id.len > 0 ? request->context_id : STR("default");

    return cell && !cell->expired && str_is(context_id, cell->context_id) &&
           strncasecmp(cell->id, request->execution_id.ptr, request->execution_id.len) == 0;
}

/* A cell's id is known only once it has started, so it is running or has ended. */
static struct stream *reattach(UNUSED struct service *service, struct sandbox *sandbox,
                               const struct reattach_request *request)
{
    struct context *context;
    struct cell *cell;

    if (check_phase(sandbox))
        return stream_refused(check_phase(sandbox));
    if (request->context_id.len > 0 && !is_context_id(request->context_id))
        return stream_refused(REFUSED_BAD_CONTEXT_ID);
    if (!is_execution_id(request->execution_id))
        return stream_refused(REFUSED_BAD_EXECUTION_ID);
    TAILQ_FOREACH(context, &sandbox->contexts, link) {
        if (is_wanted(context->running, request))
            return replay_read_from(context->running->replay, request->from_seq);
    }
    TAILQ_FOREACH(cell, &sandbox->ended, link) {
        if (is_wanted(cell, request))
            return replay_read_from(cell->replay, request->from_seq);
    }
    return stream_refused(REFUSED_NO_EXECUTION);
}

static enum refusal check_new_context(struct sandbox *sandbox, const struct context_request *request)
{
    const struct language *language = sandbox_language(sandbox, request->language);

    if (check_kernels(sandbox))
        return check_kernels(sandbox);
    if (!language)
        return REFUSED_UNKNOWN_LANGUAGE;
    if (request->cwd.len > 0 && (request->cwd.ptr[0] != '/' || str_has_nul(request->cwd)))
        return REFUSED_RELATIVE_CWD;

    enum refusal refusal = check_room(sandbox, language);
    char *cwd = str_dup(request->cwd);

    if (!refusal && *cwd && !sandbox->host->can_enter(sandbox->host, cwd))
        refusal = REFUSED_MISSING_CWD;
    free(cwd);
    return refusal;
}

static void create_context(UNUSED struct service *service, struct sandbox *sandbox,
                           const struct context_request *request, struct reply *reply)
{
    enum refusal refusal = check_new_context(sandbox, request);
    char id[CONTEXT_ID_MAX + 1];

    if (refusal) {
        reply->done(reply, refusal, NULL);
        return;
    }
    random_hex(stpcpy(id, "ctx-"), 12);
    context_new(sandbox, id, sandbox_language(sandbox, request->language), request->cwd, request->vars)
        ->reply = reply;
}

/* The context, now bound to answer `reply`; or NULL, with the refusal given. */
static struct context *claim(struct sandbox *sandbox, struct str id, struct reply *reply)
{
    struct context *context = is_context_id(id) ? sandbox_context(sandbox, id, STR(""), true) : NULL;
    enum refusal refusal = check_kernels(sandbox) ? check_kernels(sandbox)
                           : !is_context_id(id)   ? REFUSED_BAD_CONTEXT_ID
                           : !context             ? REFUSED_NO_CONTEXT
                           : context->reply       ? REFUSED_CONTEXT_BUSY
                                                  : NOT_REFUSED;

    if (refusal) {
        reply->done(reply, refusal, NULL);
        return NULL;
    }
    context->reply = reply;
    return context;
}

static void restart_context(UNUSED struct service *service, struct sandbox *sandbox, struct str id,
                            struct reply *reply)
{
    struct context *context = claim(sandbox, id, reply);

    if (context)
        context_restart(context);
}

static void destroy_context(UNUSED struct service *service, struct sandbox *sandbox, struct str id,
                            struct reply *reply)
{
    if (str_is(id, "default")) {
        reply->done(reply, REFUSED_DEFAULT_CONTEXT, NULL);
        return;
    }

    struct context *context = claim(sandbox, id, reply);

    if (context)
        context_destroy(context);
}

static size_t list_contexts(UNUSED struct service *service, struct sandbox *sandbox,
                            struct context_info out[SANDBOX_MAX_CONTEXTS])
{
    const struct context *context;
    size_t count = 0;

    TAILQ_FOREACH(context, &sandbox->contexts, link) {
        if (!context->doomed)
            out[count++] = context_describe(context);
    }
    return count;
}

struct service *core_service(void)
{
    static struct service service = {
        .execute = execute,
        .reattach = reattach,
        .create_context = create_context,
        .restart_context = restart_context,
        .destroy_context = destroy_context,
        .list_contexts = list_contexts,
    };

    return &service;
}
