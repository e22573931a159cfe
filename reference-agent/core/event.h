/* What a cell's caller receives, before a dialect encodes it. All text is valid UTF-8 and may hold NUL. */
#pragma once

#include "common/str.h"
#include "core/refusal.h"

enum { EVENT_MAX_CHUNK_BYTES = 64 * 1024 };

/* A stream is STARTED, then output and results, at most one ERROR, and END. REFUSED ends it instead:
 * as its only event, or at any point when the sandbox suspends or closes. */
enum cell_event_kind {
    EVENT_STARTED,
    EVENT_STDOUT,
    EVENT_STDERR,
    EVENT_RESULT,
    EVENT_ERROR,
    EVENT_END,
    EVENT_REFUSED,
};

/* The result fields that both dialects have, in the order of Rayito's field numbers. */
#define RESULT_FIELDS(X) \
    X(TEXT, text, "text/plain") \
    X(HTML, html, "text/html") \
    X(MARKDOWN, markdown, "text/markdown") \
    X(LATEX, latex, "text/latex") \
    X(JSON, json, "application/json") \
    X(JAVASCRIPT, javascript, "application/javascript") \
    X(PNG, png, "image/png") \
    X(JPEG, jpeg, "image/jpeg") \
    X(SVG, svg, "image/svg+xml") \
    X(PDF, pdf, "application/pdf") \
    X(CHART, chart, "e2b/chart") \
    X(DATA, data, "e2b/data")

enum result_field {
#define X(id, name, mime) RESULT_##id,
    RESULT_FIELDS(X)
#undef X
        RESULT_EXTRA,
};

struct result_value {
    enum result_field field;
    struct str mime;
    struct str text;
    bool is_json; /* the kernel's value was no string, and `text` is its compact JSON */
};

/* Who raised an error. All but the first are the agent's own, named as Rayito names them. */
enum error_cause {
    CAUSE_CELL,
    CAUSE_TIMEOUT,           /* ExecutionTimeout */
    CAUSE_KERNEL_DIED,       /* KernelDied */
    CAUSE_KERNEL_RESTARTED,  /* KernelRestarted */
    CAUSE_CONTEXT_DESTROYED, /* ContextDestroyed */
    CAUSE_ABORTED,           /* ExecutionAborted */
    CAUSE_OUTPUT_TRUNCATED,  /* OutputTruncated */
};

struct cell_event {
    enum cell_event_kind kind;
    uint64_t seq;    /* from 1; 0 for REFUSED, and for the ERROR and END that cut a reader off */
    int64_t unix_ns; /* STDOUT, STDERR */

    const char *execution_id; /* STARTED */
    uint64_t count;           /* STARTED, END */

    struct str text; /* STDOUT, STDERR: at most EVENT_MAX_CHUNK_BYTES */

    bool is_main; /* RESULT */
    const struct result_value *values;
    size_t value_count;

    enum error_cause cause; /* ERROR */
    struct str name, value;
    const struct str *traceback;
    size_t traceback_count;

    enum refusal refusal; /* REFUSED */
};

/* An ERROR of the agent's own. It borrows `value`. */
struct cell_event cell_event_error(enum error_cause cause, const char *value);
/* A deep copy in one block, for the caller to free. The execution id stays borrowed. */
struct cell_event *cell_event_copy(const struct cell_event *event, size_t *size);
