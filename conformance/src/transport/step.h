/* One operation on a target, in no dialect's terms. A step borrows all that it points to.
 * A struct str whose ptr is NULL is not sent; an empty one is sent empty. */
#pragma once

#include <jansson.h>

#include "common/str.h"

#define OPERATIONS(X) \
    X(RUN, "run") \
    X(CREATE_CONTEXT, "create_context") \
    X(LIST_CONTEXTS, "list_contexts") \
    X(RESTART_CONTEXT, "restart_context") \
    X(REMOVE_CONTEXT, "remove_context") \
    X(COMMAND, "command") \
    X(HEALTH, "health") \
    X(REATTACH, "reattach") \
    X(RAW, "raw") \
    X(HOOK, "hook") \
    X(CANCEL, "cancel") \
    X(ENVD, "envd") \
    X(JOURNAL, "journal")

enum operation {
#define X(id, name) OP_##id,
    OPERATIONS(X)
#undef X
        OP_COUNT
};

/* Points in a call's life. Each is reported once at most. */
enum progress {
    PROGRESS_NONE,
    PROGRESS_SENT,    /* the request has left */
    PROGRESS_STARTED, /* the cell or command has begun */
    PROGRESS_OUTPUT,  /* its first stdout, stderr or result has come */
};

enum token_mode { TOKEN_RIGHT, TOKEN_MISSING, TOKEN_WRONG, TOKEN_MALFORMED };

struct pair {
    struct str name, value;
};

struct latch;

struct step {
    enum operation op;

    struct str code;         /* RUN: the cell. COMMAND: the text for `bash -l -c` */
    struct str language;     /* RUN, CREATE_CONTEXT */
    struct str context;      /* RUN, RESTART_CONTEXT, REMOVE_CONTEXT, REATTACH */
    struct str cwd;          /* CREATE_CONTEXT, COMMAND; RUN over HTTP */
    const struct pair *envs; /* RUN, CREATE_CONTEXT, COMMAND, the `run` HOOK, ENVD */
    size_t env_count;

    /* RUN, COMMAND; 0 is none. Over HTTP a cell's timeout is kept as E2B's SDKs keep it: the client
     * hangs up, and the outcome is timed_out. With `send_timeout` it travels as CubeSandbox's `timeout`
     * field instead, and the client waits. */
    uint64_t timeout_ms;
    bool send_timeout;

    struct str execution; /* REATTACH */
    uint64_t from_seq;

    /* HOOK: ready, validate, run, suspend, resume or terminate. `run` installs the endpoint's token.
     * ENVD: ok, absent, hang, garbage, null, array, unauthorized or error; see envd.h. */
    const char *name;
    uint64_t delay_ms; /* ENVD: before each answer */

    struct latch *victim; /* CANCEL: the `cancel` latch of another call */

    /* How the client misbehaves. */
    enum token_mode token;
    bool unknown_field; /* adds a field that no version of the message has */
    /* A JSON object laid over the request's body (HTTP), or over the `run` hook's payload. */
    const json_t *fields;
    const struct pair *headers; /* added, or put in place of those of the same name */
    size_t header_count;
    /* The request's body, in place of the encoded one. Over gRPC it is the message, which gets its
     * five-byte prefix unless `unframed`. */
    struct str body;
    bool unframed;
    const char *method, *path; /* RAW. The method is POST if NULL, and always over gRPC */

    /* Hangs up `hang_up_ms` after this point; the outcome is cancelled. gRPC resets the stream, or with
     * `drop_connection` closes the socket as HTTP does. */
    enum progress hang_up_at;
    uint64_t hang_up_ms;
    bool drop_connection;

    /* HTTP: it must go over the connection of the call before, however long that has been idle. */
    bool same_connection;

    /* Stops reading at this point, for `stall_ms` or until the call's `resume` latch is set. */
    enum progress stall_at;
    uint64_t stall_ms;
};

const char *operation_name(enum operation op);
/* RUN, REATTACH and COMMAND are answered by a stream of events. */
bool operation_streams(enum operation op);
