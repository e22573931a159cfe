/* The part of E2B's control API that makes, finds, pauses and ends sandboxes. */
#include <string.h>

#include "common/clock.h"
#include "common/mem.h"
#include "e2b/answer.h"
#include "e2b/exchange.h"

enum { DEFAULT_TIMEOUT_MS = 300 * 1000, MAX_TIMEOUT_MS = 24 * 3600 * 1000 };

static void answer_lease(const struct exchange *exchange, int status, const struct lease *lease)
{
    json_t *body = lease_json(lease);

    json_object_set_new(body, "envdAccessToken", json_string(lease->token.text));
    json_object_set_new(body, "trafficAccessToken", json_string(lease->token.text));
    outlet_finish_json(exchange->outlet, status, body);
}

static uint64_t read_timeout(const json_t *body, struct problem *problem)
{
    uint64_t timeout_ms = field_seconds(body, "timeout", DEFAULT_TIMEOUT_MS, problem);

    if (timeout_ms > MAX_TIMEOUT_MS)
        fields_refuse(problem, 400, NULL, "timeout", "may be 86400 seconds at most");
    return timeout_ms;
}

/* Whether a setting is anything but off or empty. */
static bool asks(json_t *setting)
{
    const char *key;
    json_t *member;

    json_object_foreach(setting, key, member) {
        if (asks(member))
            return true;
    }
    if (json_is_string(setting))
        return json_string_length(setting) > 0 && !str_is(json_str(setting), "off") &&
               !str_is(json_str(setting), "kill");
    return json_is_true(setting) || json_is_number(setting) || json_array_size(setting) > 0;
}

/* To ignore a setting would leave the caller trusting a wall, a size or a saved state that is not there.
 * `served` has a space on each side of each key. */
static void refuse_unserved(json_t *settings, const char *served, struct problem *problem)
{
    static const char always_true[] = " allow_internet_access autoPauseMemory memory ";
    const char *key;
    json_t *setting;

    json_object_foreach(settings, key, setting) {
        char *word = xasprintf(" %s ", key);

        if (strstr(always_true, word) ? json_is_false(setting) : !strstr(served, word) && asks(setting))
            fields_refuse(problem, 400, NULL, key, "this agent cannot honour that setting");
        free(word);
    }
}

/* The sandbox that an earlier try of this request made, or NULL. */
static struct lease *made_before(const struct leases *leases, struct str key)
{
    struct lease *lease;

    LIST_FOREACH(lease, &leases->live, link)
        if (lease->creation_key && str_is(key, lease->creation_key))
            break;
    return lease;
}

void route_create_sandbox(const struct exchange *exchange)
{
    struct problem problem = { 0 };
    struct vars vars = { 0 };
    json_t *body = fields_parse(exchange->body, &problem), *metadata = json_object_get(body, "metadata");
    json_t *template = json_text(field_string(body, "templateID", &problem));
    uint64_t timeout_ms = read_timeout(body, &problem);

    field_vars(body, "envVars", &vars, &problem);
    refuse_unserved(body, " templateID timeout envVars metadata secure autoPause network ", &problem);
    refuse_unserved(json_object_get(body, "network"), " allowPublicTraffic ", &problem);
    if (!answer_api_problem(exchange->outlet, &problem)) {
        struct leases *leases = &exchange->e2b->leases;
        struct str key = http_header(exchange->call, "Idempotency-Key");
        struct lease *lease = made_before(leases, key);

        if (!lease && (lease = lease_open(leases, &vars, timeout_ms, template,
                                          json_is_object(metadata) ? metadata : NULL))) {
            lease->creation_key = key.len > 0 ? str_dup(key) : NULL;
            lease->pauses_at_timeout = json_is_true(json_object_get(body, "autoPause"));
        }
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
    refuse_unserved(body, " timeout ", &problem);

    bool refused = answer_api_problem(exchange->outlet, &problem);
    json_decref(body);
    return refused ? NULL : named_lease(exchange);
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
    if (lease->paused) {
        lease_resume(lease, timeout_ms);
        answer_lease(exchange, 201, lease);
        return;
    }
    /* Connecting never shortens a sandbox's life. */
    if (clock_unix_ns() + (int64_t)timeout_ms * 1000000 > lease->ends_unix_ns)
        lease_set_timeout(lease, timeout_ms);
    answer_lease(exchange, 200, lease);
}

/* The same for a sandbox that must be paused, or must not be. */
static struct lease *named_lease_in_state(const struct exchange *exchange, bool paused, uint64_t *timeout_ms)
{
    struct lease *lease = named_lease_and_timeout(exchange, timeout_ms);

    if (!lease || lease->paused == paused)
        return lease;
    answer_api_error(exchange->outlet, 409, paused ? "the sandbox is running" : "the sandbox is paused");
    return NULL;
}

void route_set_sandbox_timeout(const struct exchange *exchange)
{
    uint64_t timeout_ms;
    struct lease *lease = named_lease_in_state(exchange, false, &timeout_ms);

    if (!lease)
        return;
    lease_set_timeout(lease, timeout_ms);
    exchange->outlet->finish(exchange->outlet, 204, STR(""));
}

void route_pause_sandbox(const struct exchange *exchange)
{
    struct lease *lease = named_lease_in_state(exchange, false, &(uint64_t){ 0 });

    if (!lease)
        return;
    lease_pause(lease);
    exchange->outlet->finish(exchange->outlet, 204, STR(""));
}

void route_resume_sandbox(const struct exchange *exchange)
{
    uint64_t timeout_ms;
    struct lease *lease = named_lease_in_state(exchange, true, &timeout_ms);

    if (!lease)
        return;
    lease_resume(lease, timeout_ms);
    answer_lease(exchange, 201, lease);
}

void route_kill_sandbox(const struct exchange *exchange)
{
    struct lease *lease = named_lease(exchange);

    if (!lease)
        return;
    lease_end(lease);
    exchange->outlet->finish(exchange->outlet, 204, STR(""));
}
