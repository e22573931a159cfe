/* How the harness talks to a target: a step goes in and an observation comes out.
 *
 * Calls block. A handle belongs to one thread at a time and keeps its connection between calls, so
 * steps that run together need a handle each. */
#pragma once

#include "transport/latch.h"
#include "transport/observation.h"
#include "transport/step.h"

enum dialect { DIALECT_GRPC, DIALECT_HTTP };

struct envd;

/* Where a sandbox is. All but `url` may be NULL or zero. */
struct endpoint {
    const char *url;          /* grpc://, grpcs://, http:// or https://, then HOST[:PORT][/PREFIX] */
    const char *hooks_url;    /* http:// or https://; without it a HOOK is unsupported */
    const char *commands_url; /* HTTP: envd's own address, if commands do not go to `url` */
    const char *token;
    const struct pair *headers; /* on every request. Their values count as secrets */
    size_t header_count;
    const char *ca_file; /* trusted in place of the system's authorities */
    /* http://[USER:PASSWORD@]HOST:PORT, or "" for none. NULL leaves it to https_proxy, http_proxy and
     * no_proxy, which never apply to loopback. */
    const char *proxy;
    const char *sandbox_id;   /* for the `run` hook */
    const char *journal_path; /* without it JOURNAL is unsupported */
    struct envd *envd;        /* the stand-in; without it ENVD is unsupported */
};

/* How one step is to be made. All may be NULL or zero. */
struct call {
    uint64_t deadline_ms; /* from the start; then we hang up, with outcome no_answer. 0 is 60 s */
    bool patient;         /* while output keeps coming, the deadline moves on, to five times as far */
    struct latch *cancel; /* once set, we hang up at once, with outcome cancelled */
    struct latch *resume; /* ends a stall */
    /* For an agent that does not announce a cell's start: it counts as started this long after it was sent.
     */
    uint64_t start_assumed_ms;
    /* Called on the calling thread. `execution_id` is NULL until known, and is borrowed. */
    void (*on_progress)(void *arg, enum progress progress, const char *execution_id);
    void *arg;
    bool quiet; /* keep no exchange */
};

struct recorder;
struct transport;

struct transport_ops {
    /* Makes a step from RUN to RAW and tells `recorder` what came back; see recorder.h. */
    void (*perform)(struct transport *transport, const struct step *step, struct recorder *recorder);
    void (*close)(struct transport *transport);
};

/* An implementation embeds this, zeroed, and sets the first two members. */
struct transport {
    const struct transport_ops *ops;
    const struct endpoint *endpoint;
    int64_t journal_offset;
};

/* False unless `url` has one of the four schemes and a host. */
bool url_dialect(const char *url, enum dialect *dialect);
const char *dialect_name(enum dialect dialect);
/* The refusal that a gRPC or HTTP status other than success stands for. */
enum outcome outcome_of_status(enum dialect dialect, int status);

/* A gRPC or HTTP handle, by the URL's scheme. It connects on first use, and again whenever the
 * connection was lost. `endpoint` must outlive it. A bad URL makes every step unreachable. */
struct transport *transport_open(const struct endpoint *endpoint);
/* For any implementation, once it has set its members: later JOURNAL steps start from here. */
void transport_mark_journal(struct transport *transport);
/* Accepts NULL. */
void transport_close(struct transport *transport);

/* Never NULL; the caller frees it. `call` may be NULL. HOOK, CANCEL, ENVD and JOURNAL are done here, in
 * the same way for every implementation. */
struct observation *transport_call(struct transport *transport, const struct step *step,
                                   const struct call *call);
