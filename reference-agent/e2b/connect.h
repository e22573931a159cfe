/* envd's messages in the Connect protocol or gRPC-Web, as JSON or protobuf. */
#pragma once

#include <protobuf-c/protobuf-c.h>

#include "commands/commands.h"
#include "common/buffer.h"
#include "common/grpc/status.h"
#include "e2b/fields.h"
#include "http/server.h"

struct codec {
    const char *content_type; /* NULL if it is none of theirs */
    bool enveloped;
    bool protobuf;
    bool grpc_web;
};

struct codec connect_codec(const struct http_call *call);

/* A request in its JSON form, however it came: a new reference, or NULL with a problem. */
json_t *connect_decode(struct codec codec, struct str body, const ProtobufCMessageDescriptor *type,
                       struct problem *problem);

/* Each appends one envelope. The event is STARTED, output, an END with an exit code, or NULL for a
 * keepalive. */
void connect_event(struct evbuffer *out, struct codec codec, const struct command_event *event);
/* The last of a stream. */
void connect_end(struct evbuffer *out, struct codec codec, enum grpc_status status, const char *message);

/* Connect's error object, such as {"code": "not_found", "message": ...}. */
json_t *connect_error(enum grpc_status status, const char *message);
