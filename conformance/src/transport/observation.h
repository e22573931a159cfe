/* What came back from one step. It states facts and judges nothing. */
#pragma once

#include "common/arena.h"
#include "transport/step.h"

#define OUTCOMES(X) \
    X(OK, "ok") \
    X(ERROR, "error") /* the cell raised, or the command's status was not 0 */ \
    /* The agent ended the cell. */ \
    X(TIMED_OUT, "timed_out") \
    X(KERNEL_DIED, "kernel_died") \
    X(KERNEL_RESTARTED, "kernel_restarted") \
    X(CONTEXT_DESTROYED, "context_destroyed") \
    X(EXECUTION_ABORTED, "execution_aborted") \
    X(OUTPUT_TRUNCATED, "output_truncated") \
    /* The agent refused. The HTTP statuses are in the comments. */ \
    X(INVALID_ARGUMENT, "invalid_argument")       /* 400, 405, 413, 415, 422, 431 */ \
    X(NOT_FOUND, "not_found")                     /* 404 */ \
    X(UNIMPLEMENTED, "unimplemented")             /* 501 */ \
    X(RESOURCE_EXHAUSTED, "resource_exhausted")   /* 429 */ \
    X(FAILED_PRECONDITION, "failed_precondition") /* 412 */ \
    X(ABORTED, "aborted")                         /* 409 */ \
    X(OUT_OF_RANGE, "out_of_range")               /* 416 */ \
    X(UNAUTHENTICATED, "unauthenticated")         /* 401 */ \
    X(PERMISSION_DENIED, "permission_denied")     /* 403, 421 */ \
    X(UNAVAILABLE, "unavailable")                 /* 503 */ \
    X(BAD_GATEWAY, "bad_gateway")                 /* 502 */ \
    X(DEADLINE_EXCEEDED, "deadline_exceeded")     /* 408, 504 */ \
    X(INTERNAL, "internal")                       /* any other */ \
    /* The call got no proper ending. */ \
    X(CANCELLED, "cancelled")     /* we hung up */ \
    X(NO_ANSWER, "no_answer")     /* the call's deadline passed */ \
    X(BROKEN, "broken")           /* cut short, unreadable or past a limit */ \
    X(UNREACHABLE, "unreachable") /* no connection, so nothing was sent */ \
    X(UNSUPPORTED, "unsupported") /* this transport cannot make such a step */

enum outcome {
#define X(id, name) OUTCOME_##id,
    OUTCOMES(X)
#undef X
        OUTCOME_COUNT
};

/* Irregularities of framing and order. The contract says which of them matter. */
#define ANOMALIES(X) \
    X(MALFORMED, "malformed")       /* a frame or line is cut or unreadable, or a field is missing */ \
    X(NO_START, "no_start")         /* something came before `started` */ \
    X(SECOND_START, "second_start") /* `started` came again */ \
    X(NO_END, "no_end")             /* the stream closed as a success without `end` */ \
    X(AFTER_END, "after_end")       /* something followed `end` */ \
    X(SECOND_ERROR, "second_error") /* more than one `error` */ \
    X(AFTER_ERROR, "after_error")   /* output or a result followed `error` */ \
    X(LATE_REFUSAL, "late_refusal") /* a refusal followed events, and not for a pause or an end */ \
    X(BAD_SEQ, "bad_seq")           /* gRPC: a gap or repeat, or a keepalive with a number */ \
    X(UNNUMBERED, "unnumbered")     /* gRPC: OutputTruncated or its `end` has seq 0 */ \
    X(NUMBERED_CUT, "numbered_cut") /* gRPC: either has another seq */ \
    X(BAD_ID, "bad_id")             /* gRPC: the execution id is not exec- and 16 hex digits */ \
    X(BIG_CHUNK, "big_chunk")       /* a chunk of output exceeds 64 KiB */ \
    X(BAD_UTF8, "bad_utf8")         /* a chunk is not UTF-8 by itself */ \
    X(NO_TIMESTAMP, "no_timestamp") /* a chunk has none */ \
    X(ANSI_TRACEBACK, "ansi_traceback") \
    X(UNKNOWN_EVENT, "unknown_event") \
    X(LINE_SEPARATOR, "line_separator") /* HTTP: U+0085, U+2028 or U+2029 is not escaped */ \
    /* Only the judge can tell these, since it knows what should have come. */ \
    X(LOST_OUTPUT, "lost_output") \
    X(LOST_RESULT, "lost_result") \
    X(NO_CONTEXT, "no_context") /* a case's own context is refused */

enum anomaly {
#define X(id, name) ANOMALY_##id,
    ANOMALIES(X)
#undef X
        ANOMALY_COUNT
};

enum seen_kind { SEEN_STARTED, SEEN_STDOUT, SEEN_STDERR, SEEN_RESULT, SEEN_ERROR, SEEN_END, SEEN_KEEPALIVE };

struct seen_event {
    enum seen_kind kind;
    uint64_t seq;
    uint64_t at_ns; /* since the call began */
    size_t bytes;   /* of output */
};

/* Every struct str here ends in a NUL that its length leaves out; ptr is NULL for what did not come. */
struct observation {
    enum outcome outcome;
    int status;         /* the gRPC or HTTP status; -1 if none came */
    struct str message; /* of a refusal, or why the call got no proper ending */

    struct str out, err; /* stdout and stderr, joined; never NULL */
    struct str text;     /* of the last main result */
    /* An array of objects: is_main, extra (an object), and those of text, html, markdown, latex, json,
     * javascript, png, jpeg, svg, pdf, chart, data that came. json, chart and data are JSON values. */
    json_t *results;
    struct {
        struct str name, value, traceback; /* of the last error; traceback lines are joined by \n */
    } error;
    size_t error_count;
    bool has_count, has_exit_code;
    uint64_t count;    /* as the SDKs read it: that of `end` unless 0, else that of `started` */
    int64_t exit_code; /* COMMAND */

    struct str id; /* CREATE_CONTEXT: the context's. RUN, REATTACH: the execution's */
    /* What a step that is no stream returned; else NULL.
     *   LIST_CONTEXTS   [{id, language, cwd}]
     *   CREATE_CONTEXT  {id}, with language and cwd over HTTP
     *   HEALTH          {ready}, and over gRPC each field of HealthResponse by its name
     *   HOOK, RAW       the body, if it is JSON; RAW also has the body in `out`
     *   ENVD            {requests}: how many it got since the ENVD step before
     *   JOURNAL         [each line added since this handle's last JOURNAL step, or its opening]
     * With an SDK's exception it is {exception}: the name of its class. */
    json_t *reply;
    json_t *headers; /* RAW: the response's, with lower-case names; else NULL */

    uint64_t elapsed_ns;            /* from the start of the call to the answer's last byte */
    uint64_t started_ns, output_ns; /* to those points; 0 if never reached */

    const struct seen_event *events; /* the first LIMIT_EVENTS_KEPT */
    size_t event_count;
    size_t keepalive_count;
    uint64_t first_seq, last_seq;
    const char *anomalies[ANOMALY_COUNT]; /* NULL, or a phrase about the first of that kind */

    /* For failure reports: lines of "> " sent, "< " received and "* " noted. It is bounded, valid UTF-8
     * without control characters, and has no token or header value. Empty if the call was `quiet`. */
    const char *exchange;

    struct arena *arena; /* holds the observation */
};

/* Accepts NULL. */
void observation_free(struct observation *observation);

const char *outcome_name(enum outcome outcome);
bool outcome_parse(struct str name, enum outcome *outcome);
/* From invalid_argument to internal. */
bool outcome_is_refusal(enum outcome outcome);
const char *anomaly_name(enum anomaly anomaly);
const char *seen_kind_name(enum seen_kind kind);
