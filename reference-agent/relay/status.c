#include "relay/status.h"

enum grpc_status status_of_kind(enum refusal_kind kind)
{
    static const enum grpc_status statuses[] = {
        [KIND_NONE] = GRPC_OK,
        [KIND_INVALID_ARGUMENT] = GRPC_INVALID_ARGUMENT,
        [KIND_NOT_FOUND] = GRPC_NOT_FOUND,
        [KIND_UNIMPLEMENTED] = GRPC_UNIMPLEMENTED,
        [KIND_RESOURCE_EXHAUSTED] = GRPC_RESOURCE_EXHAUSTED,
        [KIND_FAILED_PRECONDITION] = GRPC_FAILED_PRECONDITION,
        [KIND_ABORTED] = GRPC_ABORTED,
        [KIND_OUT_OF_RANGE] = GRPC_OUT_OF_RANGE,
        [KIND_UNAVAILABLE] = GRPC_UNAVAILABLE,
        [KIND_ALREADY_EXISTS] = GRPC_ALREADY_EXISTS,
        [KIND_PERMISSION_DENIED] = GRPC_PERMISSION_DENIED,
        [KIND_INTERNAL] = GRPC_INTERNAL,
    };

    return statuses[kind];
}
