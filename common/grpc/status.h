/* The grpc-status and grpc-message trailers. */
#pragma once

#include "common/str.h"

#define GRPC_STATUSES(X) \
    X(OK) \
    X(CANCELLED) \
    X(UNKNOWN) \
    X(INVALID_ARGUMENT) \
    X(DEADLINE_EXCEEDED) \
    X(NOT_FOUND) \
    X(ALREADY_EXISTS) \
    X(PERMISSION_DENIED) \
    X(RESOURCE_EXHAUSTED) \
    X(FAILED_PRECONDITION) \
    X(ABORTED) \
    X(OUT_OF_RANGE) \
    X(UNIMPLEMENTED) \
    X(INTERNAL) \
    X(UNAVAILABLE) \
    X(DATA_LOSS) \
    X(UNAUTHENTICATED)

enum grpc_status {
#define X(name) GRPC_##name,
    GRPC_STATUSES(X)
#undef X
};

/* Such as "NOT_FOUND". A number that gRPC does not define is "UNKNOWN". */
const char *grpc_status_name(uint64_t status);

/* Percent-encodes a status message. The caller frees the result. */
char *grpc_message_encode(struct str text);
/* Undoes that, and keeps a malformed escape as it is. The caller frees the result, which ends in a NUL
 * and need not be UTF-8. `len` may be NULL. */
char *grpc_message_decode(struct str header, size_t *len);
