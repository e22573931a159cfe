/* The seam between a dialect and the core. A fault is a `struct service` that wraps another.
 * Requests are borrowed only for the call. An empty string counts as absent; `vars` may be NULL. */
#pragma once

#include "core/event.h"
#include "core/sandbox.h"

enum { CELL_MAX_CODE_BYTES = 1024 * 1024 };

struct cell_request {
    struct str context_id, language, code;
    const struct vars *vars; /* for this cell only */
    uint64_t timeout_ms;     /* 0 for none */
};

struct reattach_request {
    struct str context_id, execution_id;
    uint64_t from_seq; /* 0 for live events only */
};

struct context_request {
    struct str language, cwd;
    const struct vars *vars;
};

/* One reader's view of a cell's events. The reader pulls, so a slow one holds back only itself. */
struct stream {
    /* The next event, or NULL if there is none yet or the last has been taken. It is valid until the
     * reader's next call or its return to the loop. */
    const struct cell_event *(*next)(struct stream *stream);
    /* Frees the stream. With `hang_up`, a cell that this stream started and that has not ended is
     * interrupted, or leaves the queue. */
    void (*close)(struct stream *stream, bool hang_up);

    /* The reader sets these, then pulls until NULL. `wake` says that there is more. It runs inside the
     * core, so it must only schedule the next pull (event_active) and never call back in. */
    void (*wake)(void *reader);
    void *reader;
};

/* The answer to a call on a context. `done` runs exactly once, perhaps before the call returns, and
 * the caller keeps the reply alive until then. `context` is NULL after a refusal or a destroy.
 * It may not call back into the core. */
struct reply {
    void (*done)(struct reply *reply, enum refusal refusal, const struct context_info *context);
};

struct service {
    /* These two always return a stream; a refusal is its first event. */
    struct stream *(*execute)(struct service *service, struct sandbox *sandbox,
                              const struct cell_request *request);
    struct stream *(*reattach)(struct service *service, struct sandbox *sandbox,
                               const struct reattach_request *request);

    void (*create_context)(struct service *service, struct sandbox *sandbox,
                           const struct context_request *request, struct reply *reply);
    void (*restart_context)(struct service *service, struct sandbox *sandbox, struct str id,
                            struct reply *reply);
    void (*destroy_context)(struct service *service, struct sandbox *sandbox, struct str id,
                            struct reply *reply);
    /* `default` first, then in order of creation. Returns the count. */
    size_t (*list_contexts)(struct service *service, struct sandbox *sandbox,
                            struct context_info out[SANDBOX_MAX_CONTEXTS]);
};

/* The faithful service. */
struct service *core_service(void);
/* A stream of one REFUSED event. */
struct stream *stream_refused(enum refusal refusal);
