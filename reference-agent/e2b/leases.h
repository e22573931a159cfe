/* The sandboxes that the control API has made. Each has its own token and ends at its timeout. */
#pragma once

#include <jansson.h>
#include <sys/queue.h>

#include "http/token.h"
#include "runtime/agent.h"

enum { LEASE_ID_DIGITS = 20 };

struct lease {
    LIST_ENTRY(lease) link;
    struct leases *leases;
    char id[LEASE_ID_DIGITS + 2]; /* "i" and hex digits */
    struct token token;
    struct tenant *tenant;
    json_t *template, *metadata; /* only echoed, and filtered by */
    char *creation_key;          /* the Idempotency-Key that made it, or NULL */
    bool paused, pauses_at_timeout;
    int64_t started_unix_ns, ends_unix_ns;
    struct event *expiry;
};

/* Empty when all but `agent` is zero. */
struct leases {
    struct agent *agent;
    LIST_HEAD(, lease) live;
    size_t count;
};

/* NULL at the agent's --max-sandboxes. Takes references to the two JSON values. */
struct lease *lease_open(struct leases *leases, const struct vars *vars, uint64_t timeout_ms,
                         json_t *template, json_t *metadata);
/* Counts from now. */
void lease_set_timeout(struct lease *lease, uint64_t timeout_ms);
/* Ends its streams and stops its clocks. Its processes run on. */
void lease_pause(struct lease *lease);
void lease_resume(struct lease *lease, uint64_t timeout_ms);
/* A new object that describes it as the control API does, without its token. */
json_t *lease_json(const struct lease *lease);
/* Closes its sandbox and frees it. */
void lease_end(struct lease *lease);
void leases_end_all(struct leases *leases);

/* Whether an id is of the form that leases have, so that no lease by it means one that has ended. */
bool lease_id_valid(struct str id);
/* These give NULL if there is none. */
struct lease *lease_by_id(const struct leases *leases, struct str id);
struct lease *lease_by_token(const struct leases *leases, struct str offered);
