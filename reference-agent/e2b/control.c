/* The part of E2B's control API that makes, finds and ends sandboxes. */
#include <unistd.h>

#include "common/clock.h"
#include "common/mem.h"
#include "e2b/answer.h"
#include "e2b/exchange.h"

/* From 0.4.0 the SDKs name no user unless told to. From 0.5.2 they would expect CloseStdin. */
#define ENVD_VERSION "0.4.0"

enum { DEFAULT_TIMEOUT_MS = 300 * 1000, MAX_TIMEOUT_MS = 24 * 3600 * 1000 };

static json_t *time_json(int64_t unix_ns)
{
    char text[CLOCK_ISO_SIZE];

    clock_iso(unix_ns, text);
    return json_string(text);
}

static void answer_lease(const struct exchange *exchange, int status, const struct lease *lease)
{
    json_int_t memory_mb = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
    json_t *body = json_pack("{s:s,s:O,s:s,s:s,s:s,s:s}", "sandboxID", lease->id, "templateID",
                             lease->template, "clientID", "cellcheck", "envdVersion", ENVD_VERSION,
                             "envdAccessToken", lease->token.text, "trafficAccessToken", lease->token.text);

    json_object_update_new(body, json_pack("{s:s,s:o,s:o,s:n,s:n,s:O*}", "state", "running", "startedAt",
                                           time_json(lease->started_unix_ns), "endAt",
                                           time_json(lease->ends_unix_ns), "expiresAt",
                                           "pausedRetentionSeconds", "metadata", lease->metadata));
    json_object_update_new(body,
                           json_pack("{s:I,s:I,s:i}", "cpuCount", (json_int_t)sysconf(_SC_NPROCESSORS_ONLN),
                                     "memoryMB", memory_mb, "diskSizeMB", 0));
    outlet_finish_json(exchange->outlet, status, body);
}

/* Answers and returns true if there is a problem. */
static bool refused(const struct exchange *exchange, const struct problem *problem)
{
    if (!problem->status)
        return false;

    char *text = problem_text(problem);
    answer_api_error(exchange->outlet, 400, text);
    free(text);
    return true;
}

static uint64_t read_timeout(const json_t *body, struct problem *problem)
{
    uint64_t timeout_ms = field_seconds(body, "timeout", DEFAULT_TIMEOUT_MS, problem);

    if (timeout_ms > MAX_TIMEOUT_MS)
        fields_refuse(problem, 400, NULL, "timeout", "may be 86400 seconds at most");
    return timeout_ms;
}

/* To ignore these would leave the caller trusting a wall, or a saved state, that is not there. */
static void refuse_promises(const json_t *body, struct problem *problem)
{
    const json_t *network = json_object_get(body, "network");

    if (json_is_false(json_object_get(body, "allow_internet_access")))
        fields_refuse(problem, 400, NULL, "allow_internet_access", "this agent cannot restrict the network");
    if (json_array_size(json_object_get(network, "denyOut")) ||
        json_array_size(json_object_get(network, "allowOut")))
        fields_refuse(problem, 400, NULL, "network", "this agent cannot restrict the network");
    if (json_is_true(json_object_get(body, "autoPause")))
        fields_refuse(problem, 400, NULL, "autoPause", "this agent cannot pause a sandbox that it made");
    if (json_array_size(json_object_get(body, "volumeMounts")))
        fields_refuse(problem, 400, NULL, "volumeMounts", "this agent has no volumes");
}

void route_create_sandbox(const struct exchange *exchange)
{
    struct problem problem = { 0 };
    struct vars vars = { 0 };
    json_t *body = fields_parse(exchange->body, &problem), *metadata = json_object_get(body, "metadata");
    json_t *template = json_text(field_string(body, "templateID", &problem));
    uint64_t timeout_ms = read_timeout(body, &problem);

    field_vars(body, "envVars", &vars, &problem);
    refuse_promises(body, &problem);
    if (!refused(exchange, &problem)) {
        const struct lease *lease = lease_open(&exchange->e2b->leases, &vars, timeout_ms, template,
                                               json_is_object(metadata) ? metadata : NULL);

        if (lease)
            answer_lease(exchange, 201, lease);
        else
            answer_api_error(exchange->outlet, 429, "too many sandboxes; kill one, or raise --max-sandboxes");
    }
    vars_clear(&vars);
    json_decref(template);
    json_decref(body);
}

/* Answers and returns NULL if the path names no sandbox. */
static struct lease *named_lease(const struct exchange *exchange)
{
    struct lease *lease = lease_by_id(&exchange->e2b->leases, exchange->id);

    if (!lease)
        answer_api_error(exchange->outlet, 404, SANDBOX_GONE);
    return lease;
}

/* The same, with the timeout that the body, which may be empty, asks for. */
static struct lease *named_lease_and_timeout(const struct exchange *exchange, uint64_t *timeout_ms)
{
    struct problem problem = { 0 };
    json_t *body = exchange->body.len > 0 ? fields_parse(exchange->body, &problem) : NULL;

    *timeout_ms = read_timeout(body, &problem);
    json_decref(body);
    return refused(exchange, &problem) ? NULL : named_lease(exchange);
}

void route_get_sandbox(const struct exchange *exchange)
{
    const struct lease *lease = named_lease(exchange);

    if (lease)
        answer_lease(exchange, 200, lease);
}

void route_connect_sandbox(const struct exchange *exchange)
{
    uint64_t timeout_ms;
    struct lease *lease = named_lease_and_timeout(exchange, &timeout_ms);

    if (!lease)
        return;
    /* Connecting never shortens a sandbox's life. */
    if (clock_unix_ns() + (int64_t)timeout_ms * 1000000 > lease->ends_unix_ns)
        lease_set_timeout(lease, timeout_ms);
    answer_lease(exchange, 200, lease);
}

void route_set_sandbox_timeout(const struct exchange *exchange)
{
    uint64_t timeout_ms;
    struct lease *lease = named_lease_and_timeout(exchange, &timeout_ms);

    if (!lease)
        return;
    lease_set_timeout(lease, timeout_ms);
    exchange->outlet->finish(exchange->outlet, 204, STR(""));
}

void route_kill_sandbox(const struct exchange *exchange)
{
    struct lease *lease = named_lease(exchange);

    if (!lease)
        return;
    lease_end(lease);
    exchange->outlet->finish(exchange->outlet, 204, STR(""));
}
