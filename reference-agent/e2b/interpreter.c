/* The code interpreter's routes: /execute and /contexts. */
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>

#include "common/bytes.h"
#include "common/file.h"
#include "common/mem.h"
#include "e2b/answer.h"
#include "e2b/cell_stream.h"
#include "e2b/exchange.h"
#include "e2b/request.h"

enum { UUID_SIZE = 37 };

/* A call that may wait for envd, and then for the core. */
struct job {
    struct e2b *e2b;
    struct outlet *outlet;
    char lease_id[LEASE_ID_DIGITS + 2]; /* empty for the first sandbox */
    struct code_request request;
    char *given_id, *core_id; /* the context as the caller and as the core name it; empty for none */

    void (*run)(struct job *job, struct sandbox *sandbox);
    bool hung_up;
    struct envd_waiter waiter;
    struct reply reply;
};

/* A context's id in this flavor. A UUID is derived, so that nothing need be kept or forgotten. */
static const char *public_id(const struct job *job, const char *core_id, char uuid[UUID_SIZE])
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    char hex[33];

    if (!job->e2b->flavor->uuids)
        return core_id;

    char *seed = xasprintf("%s/%s/%s", job->e2b->salt, job->lease_id, core_id);
    hex_encode(SHA256((unsigned char *)seed, strlen(seed), digest), 16, hex);
    free(seed);
    snprintf(uuid, UUID_SIZE, "%.8s-%.4s-4%.3s-a%.3s-%.12s", hex, hex + 8, hex + 13, hex + 17, hex + 20);
    return uuid;
}

/* False if no context can have the id. */
static bool name_context(struct job *job, struct sandbox *sandbox, struct str id)
{
    struct context_info contexts[SANDBOX_MAX_CONTEXTS];
    char uuid[UUID_SIZE];
    const struct flavor *flavor = job->e2b->flavor;

    job->given_id = str_dup(id);
    if (!flavor->uuids || id.len == 0 || (flavor->knows_default && str_is(id, "default"))) {
        job->core_id = str_dup(id);
        return !str_has_nul(id);
    }

    size_t count = job->e2b->service->list_contexts(job->e2b->service, sandbox, contexts);
    for (size_t i = 0; i < count && !job->core_id; i++)
        if (str_is(id, public_id(job, contexts[i].id, uuid)))
            job->core_id = xstrdup(contexts[i].id);
    return job->core_id;
}

static json_t *context_json(const struct job *job, const struct context_info *context)
{
    char uuid[UUID_SIZE];

    return json_pack("{s:s,s:s,s:o}", "id", public_id(job, context->id, uuid), "language", context->language,
                     "cwd", json_text(str_from(context->cwd)));
}

static void on_news(void *job, enum outlet_news news)
{
    ((struct job *)job)->hung_up |= news == OUTLET_HUNG_UP;
}

static struct job *job_new(const struct exchange *exchange)
{
    struct job *job = NEW(struct job);

    job->e2b = exchange->e2b;
    job->outlet = exchange->outlet;
    job->outlet->notify = on_news;
    job->outlet->writer = job;
    if (exchange->lease)
        memcpy(job->lease_id, exchange->lease->id, sizeof(job->lease_id));
    return job;
}

static void job_free(struct job *job)
{
    request_clear(&job->request);
    free(job->given_id);
    free(job->core_id);
    free(job);
}

static void job_refuse(struct job *job, enum refusal refusal)
{
    answer_refusal(job->outlet, job->e2b->flavor, refusal, str_from(job->given_id));
    job_free(job);
}

/* Goes on after a wait, during which the caller or the sandbox may have gone. */
static void job_resume(struct job *job)
{
    const struct lease *lease = lease_by_id(&job->e2b->leases, str_from(job->lease_id));

    if (job->hung_up || job->e2b->closed || (job->lease_id[0] && !lease))
        job_refuse(job, REFUSED_TERMINATING);
    else
        job->run(job, (lease ? lease->tenant : job->e2b->agent->tenant)->sandbox);
}

static void on_envd(struct envd_waiter *waiter, const char *error)
{
    struct job *job = CONTAINER_OF(waiter, struct job, waiter);

    if (!error) {
        job_resume(job);
        return;
    }
    answer_error(job->outlet, job->e2b->flavor, 502, error);
    job_free(job);
}

/* With `fresh_kernel`, the call starts or first uses a kernel, which needs the sandbox's variables. */
static void job_start(struct job *job, const struct exchange *exchange, bool fresh_kernel,
                      void (*run)(struct job *job, struct sandbox *sandbox))
{
    job->run = run;
    job->waiter.done = on_envd;
    if (fresh_kernel && job->e2b->envd && !exchange->lease)
        envd_refresh(job->e2b->envd, http_header(exchange->call, "X-Access-Token"), &job->waiter);
    else
        run(job, exchange->tenant->sandbox);
}

static bool lies_under(struct str path, const char *folder)
{
    size_t len = strlen(folder);

    return str_starts(path, folder) && (path.len == len || path.ptr[len] == '/') && !str_has_nul(path) &&
           !memmem(path.ptr, path.len, "/..", 3);
}

/* Answers, frees the job and returns false if its request is at fault. */
static bool job_check(struct job *job, struct sandbox *sandbox, struct problem problem)
{
    const struct flavor *flavor = job->e2b->flavor;
    const struct code_request *request = &job->request;
    enum refusal refusal = NOT_REFUSED;

    if (flavor->confines_cwd && request->cwd.len > 0 && !lies_under(request->cwd, sandbox_workdir(sandbox)))
        fields_refuse(&problem, 400, NULL, "cwd", "must lie under the sandbox's working directory");
    if (problem.status) {
        answer_problem(job->outlet, flavor, &problem);
        job_free(job);
        return false;
    }
    if (request->language && request->context_id.len > 0)
        refusal = REFUSED_LANGUAGE_WITH_CONTEXT;
    else if (request->language)
        refusal = flavor_check_language(flavor, sandbox, request->language);
    if (!refusal && !name_context(job, sandbox, request->context_id))
        refusal = REFUSED_NO_CONTEXT;
    if (refusal)
        job_refuse(job, refusal);
    return !refusal;
}

static void on_context(struct reply *reply, enum refusal refusal, const struct context_info *context)
{
    struct job *job = CONTAINER_OF(reply, struct job, reply);

    if (refusal) {
        job_refuse(job, refusal);
        return;
    }
    outlet_finish_json(job->outlet, 200, job->request.body ? context_json(job, context) : json_null());
    job_free(job);
}

static void run_create(struct job *job, struct sandbox *sandbox)
{
    struct context_request request = { str_from(job->request.language), job->request.cwd, NULL };

    if (job->e2b->flavor->confines_cwd && request.cwd.len > 0)
        folder_make(request.cwd.ptr, 0777); /* if this fails, the core refuses the cwd */
    job->e2b->service->create_context(job->e2b->service, sandbox, &request, &job->reply);
}

static void run_cell(struct job *job, struct sandbox *sandbox)
{
    struct context_info context;
    struct cell_request request = {
        .context_id = str_from(job->core_id),
        .language = str_from(job->core_id[0] ? NULL : job->request.language),
        .code = job->request.code,
        .vars = &job->request.vars,
        .timeout_ms = job->request.timeout_ms,
    };
    bool has_kernel = sandbox_find_context(sandbox, request.context_id, request.language, &context);
    struct stream *stream = job->e2b->service->execute(job->e2b->service, sandbox, &request);

    cell_stream_start(job->e2b->agent->loop, job->e2b->flavor, stream, job->outlet, str_from(job->given_id),
                      has_kernel);
    job_free(job);
}

static void resume_later(UNUSED evutil_socket_t fd, UNUSED short what, void *job)
{
    job_resume(job);
}

/* The context that a cell with a cwd asked for. A reply may not call the core, hence the detour. */
static void on_cell_context(struct reply *reply, enum refusal refusal, const struct context_info *context)
{
    struct job *job = CONTAINER_OF(reply, struct job, reply);

    if (refusal) {
        job_refuse(job, refusal);
        return;
    }
    free(job->core_id);
    job->core_id = xstrdup(context->id);
    job->run = run_cell;
    event_base_once(job->e2b->agent->loop, -1, EV_TIMEOUT, resume_later, job, NULL);
}

void route_execute(const struct exchange *exchange)
{
    struct sandbox *sandbox = exchange->tenant->sandbox;
    struct job *job = job_new(exchange);
    struct context_info context;

    if (!job_check(job, sandbox, request_decode_execute(&job->request, job->e2b->flavor, exchange->body)))
        return;
    if (job->request.cwd.len > 0) {
        job->reply.done = on_cell_context;
        job_start(job, exchange, true, run_create);
        return;
    }

    bool exists =
        sandbox_find_context(sandbox, str_from(job->core_id), str_from(job->request.language), &context);
    job_start(job, exchange, exists ? context.unused : !job->core_id[0], run_cell);
}

void route_create_context(const struct exchange *exchange)
{
    struct job *job = job_new(exchange);
    struct problem problem = request_decode_context(&job->request, job->e2b->flavor, exchange->body);

    job->reply.done = on_context;
    if (job_check(job, exchange->tenant->sandbox, problem))
        job_start(job, exchange, true, run_create);
}

void route_list_contexts(const struct exchange *exchange)
{
    struct context_info contexts[SANDBOX_MAX_CONTEXTS];
    struct job *job = job_new(exchange);
    size_t count = job->e2b->service->list_contexts(job->e2b->service, exchange->tenant->sandbox, contexts);
    json_t *list = must(json_array());

    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, context_json(job, &contexts[i]));
    outlet_finish_json(job->outlet, 200, list);
    job_free(job);
}

static void run_restart(struct job *job, struct sandbox *sandbox)
{
    job->e2b->service->restart_context(job->e2b->service, sandbox, str_from(job->core_id), &job->reply);
}

static void run_remove(struct job *job, struct sandbox *sandbox)
{
    job->e2b->service->destroy_context(job->e2b->service, sandbox, str_from(job->core_id), &job->reply);
}

static void change_context(const struct exchange *exchange,
                           void (*run)(struct job *job, struct sandbox *sandbox))
{
    struct job *job = job_new(exchange);

    job->reply.done = on_context;
    if (name_context(job, exchange->tenant->sandbox, exchange->id))
        job_start(job, exchange, run == run_restart, run);
    else
        job_refuse(job, REFUSED_NO_CONTEXT);
}

void route_restart_context(const struct exchange *exchange)
{
    change_context(exchange, run_restart);
}

void route_remove_context(const struct exchange *exchange)
{
    change_context(exchange, run_remove);
}
