/* Why the core turns a call down. A dialect maps the kind, or the finer reason, to its own status. */
#pragma once

enum refusal_kind {
    KIND_NONE,
    KIND_INVALID_ARGUMENT,
    KIND_NOT_FOUND,
    KIND_UNIMPLEMENTED,
    KIND_RESOURCE_EXHAUSTED,
    KIND_FAILED_PRECONDITION,
    KIND_ABORTED,
    KIND_OUT_OF_RANGE,
    KIND_UNAVAILABLE,
    /* Only calls on files give these. */
    KIND_ALREADY_EXISTS,
    KIND_PERMISSION_DENIED,
    KIND_INTERNAL,
};

/* The messages hold nothing that the caller sent. SDKs parse "suspending", "terminating",
 * "sandbox_timeout" and the prefix "kernel not ready". */
#define REFUSALS(X) \
    X(CODE_TOO_LARGE, INVALID_ARGUMENT, "code exceeds 1048576 bytes") \
    X(BAD_VARS, INVALID_ARGUMENT, \
      "a variable needs a name without `=` or NUL, a value without NUL, and under 128 KiB; a call may " \
      "carry 2048 of them and 512 KiB") \
    X(LANGUAGE_WITH_CONTEXT, INVALID_ARGUMENT, "language cannot be combined with context_id") \
    X(BAD_CONTEXT_ID, INVALID_ARGUMENT, "context_id must be 1-64 characters of [A-Za-z0-9_-]") \
    X(BAD_EXECUTION_ID, INVALID_ARGUMENT, "execution_id must be exec- and 16 hex digits") \
    X(UNKNOWN_LANGUAGE, INVALID_ARGUMENT, "language is not one that this agent knows") \
    X(RELATIVE_CWD, INVALID_ARGUMENT, "cwd is not an absolute path") \
    X(MISSING_CWD, INVALID_ARGUMENT, "cwd is not a directory that the kernel can enter") \
    X(NO_CALL_VARS, INVALID_ARGUMENT, "this language has no per-call variables; give them to a context") \
    X(LANGUAGE_NOT_INSTALLED, UNIMPLEMENTED, "language is not installed in this image") \
    X(NO_CONTEXT, NOT_FOUND, "context not found") \
    X(NO_EXECUTION, NOT_FOUND, "execution not found") \
    X(TOO_MANY_CONTEXTS, RESOURCE_EXHAUSTED, "context limit reached (8); destroy one first") \
    X(TOO_MANY_CELLS, RESOURCE_EXHAUSTED, "the context's queue is full (256 cells or 64 MiB of code)") \
    X(TOO_MANY_SUBSCRIBERS, RESOURCE_EXHAUSTED, "execution already has 8 subscribers") \
    X(DEFAULT_CONTEXT, FAILED_PRECONDITION, "the default context cannot be destroyed; restart it instead") \
    X(CONTEXT_BUSY, ABORTED, "context is being restarted or destroyed; retry") \
    X(SEQ_OUT_OF_RANGE, OUT_OF_RANGE, "from_seq is no longer retained, or lies in the future") \
    X(KERNEL_FAILED, UNAVAILABLE, "kernel not ready: it failed to start; the agent's log says why") \
    X(STARTING_OVER, UNAVAILABLE, "kernel not ready: every kernel is being replaced") \
    X(SANDBOX_TIMEOUT, FAILED_PRECONDITION, "sandbox_timeout") \
    X(SUSPENDING, UNAVAILABLE, "suspending") \
    X(TERMINATING, UNAVAILABLE, "terminating")

enum refusal {
    NOT_REFUSED,
#define X(name, kind, message) REFUSED_##name,
    REFUSALS(X)
#undef X
};

enum refusal_kind refusal_kind(enum refusal refusal);
const char *refusal_message(enum refusal refusal);
