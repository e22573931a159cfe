#include "e2b/leases.h"

#include <ctype.h>

#include "common/bytes.h"
#include "common/clock.h"
#include "common/mem.h"

static void on_expiry(UNUSED evutil_socket_t fd, UNUSED short what, void *lease)
{
    lease_end(lease);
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

void lease_end(struct lease *lease)
{
    LIST_REMOVE(lease, link);
    lease->leases->count--;
    agent_close_tenant(lease->leases->agent, lease->tenant);
    event_free(lease->expiry);
    json_decref(lease->template);
    json_decref(lease->metadata);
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
