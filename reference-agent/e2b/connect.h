/* envd's process messages in the Connect protocol, as JSON or protobuf. */
#pragma once

#include "commands/commands.h"
#include "common/buffer.h"
#include "e2b/fields.h"
#include "http/server.h"

struct codec {
    const char *content_type; /* NULL if it is none of Connect's */
    bool streaming;           /* messages are in envelopes */
    bool protobuf;
};

struct codec connect_codec(const struct http_call *call);

/* A request in its JSON form, however it came: a new reference, or NULL with a problem. `starts` tells
 * a StartRequest from those that select a process. */
json_t *connect_decode(struct codec codec, struct str body, bool starts, struct problem *problem);

/* Each appends one envelope. The event is STARTED, output, an END with an exit code, or NULL for a
 * keepalive. */
void connect_event(struct evbuffer *out, struct codec codec, const struct command_event *event);
/* The last of a stream. `error` is taken over, and is NULL for success. */
void connect_end(struct evbuffer *out, json_t *error);

/* Connect's error object, such as {"code": "not_found", "message": ...}. */
json_t *connect_error(const char *code, const char *message);
const char *connect_code(enum refusal_kind kind);
