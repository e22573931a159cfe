#include "e2b/leases.h"

#include <ctype.h>
#include <unistd.h>

#include "commands/commands.h"
#include "common/bytes.h"
#include "common/clock.h"
#include "common/mem.h"

/* From 0.5.7 the SDKs stream uploads. From 0.6.2 they would expect metadata on files. */
#define ENVD_VERSION "0.5.7"

static void on_expiry(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct lease *lease = arg;

    (lease->pauses_at_timeout ? lease_pause : lease_end)(lease);
}

struct lease *lease_open(struct leases *leases, const struct vars *vars, uint64_t timeout_ms,
                         json_t *template, json_t *metadata)
{
    if (leases->count >= leases->agent->options->max_sandboxes)
        return NULL;

    struct lease *lease = NEW(struct lease);
    *lease = (struct lease){
        .leases = leases,
        .id = "i",
        .tenant = agent_open_tenant(leases->agent, vars),
        .template = json_incref(template),
        .metadata = json_incref(metadata),
        .started_unix_ns = clock_unix_ns(),
        .expiry = must(evtimer_new(leases->agent->loop, on_expiry, lease)),
    };
    random_hex(lease->id + 1, LEASE_ID_DIGITS);
    token_generate(&lease->token);
    lease_set_timeout(lease, timeout_ms);
    LIST_INSERT_HEAD(&leases->live, lease, link);
    leases->count++;
    return lease;
}

void lease_set_timeout(struct lease *lease, uint64_t timeout_ms)
{
    struct timeval delay = clock_timeval(timeout_ms);

    lease->ends_unix_ns = clock_unix_ns() + (int64_t)timeout_ms * 1000000;
    evtimer_add(lease->expiry, &delay);
}

void lease_pause(struct lease *lease)
{
    lease->paused = true;
    lease->ends_unix_ns = clock_unix_ns();
    evtimer_del(lease->expiry);
    sandbox_suspend(lease->tenant->sandbox);
    commands_suspend(lease->tenant->commands);
}

void lease_resume(struct lease *lease, uint64_t timeout_ms)
{
    lease->paused = false;
    lease_set_timeout(lease, timeout_ms);
    sandbox_resume(lease->tenant->sandbox, false);
    commands_resume(lease->tenant->commands);
}

static json_t *time_json(int64_t unix_ns)
{
    char text[CLOCK_ISO_SIZE];

    clock_iso(unix_ns, text);
    return json_string(text);
}

json_t *lease_json(const struct lease *lease)
{
    json_int_t memory_mb = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
    json_t *body = json_pack("{s:s,s:O,s:s,s:s}", "sandboxID", lease->id, "templateID", lease->template,
                             "clientID", "cellcheck", "envdVersion", ENVD_VERSION);

    json_object_update_new(body, json_pack("{s:s,s:o,s:o,s:n,s:n,s:O*}", "state",
                                           lease->paused ? "paused" : "running", "startedAt",
                                           time_json(lease->started_unix_ns), "endAt",
                                           time_json(lease->ends_unix_ns), "expiresAt",
                                           "pausedRetentionSeconds", "metadata", lease->metadata));
    json_object_update_new(body,
                           json_pack("{s:I,s:I,s:i}", "cpuCount", (json_int_t)sysconf(_SC_NPROCESSORS_ONLN),
                                     "memoryMB", memory_mb, "diskSizeMB", 0));
    return body;
}

void lease_end(struct lease *lease)
{
    LIST_REMOVE(lease, link);
    lease->leases->count--;
    agent_close_tenant(lease->leases->agent, lease->tenant);
    event_free(lease->expiry);
    json_decref(lease->template);
    json_decref(lease->metadata);
    free(lease->creation_key);
    free(lease);
}

void leases_end_all(struct leases *leases)
{
    while (!LIST_EMPTY(&leases->live))
        lease_end(LIST_FIRST(&leases->live));
}

bool lease_id_valid(struct str id)
{
    for (size_t i = 1; i < id.len; i++)
        if (!isxdigit((unsigned char)id.ptr[i]))
            return false;
    return id.len == LEASE_ID_DIGITS + 1 && id.ptr[0] == 'i';
}

struct lease *lease_by_id(const struct leases *leases, struct str id)
{
    struct lease *lease;

    LIST_FOREACH(lease, &leases->live, link)
        if (str_is(id, lease->id))
            break;
    return lease;
}

struct lease *lease_by_token(const struct leases *leases, struct str offered)
{
    struct lease *lease;

    LIST_FOREACH(lease, &leases->live, link)
        if (token_check(&lease->token, offered) == TOKEN_OK)
            break;
    return lease;
}
