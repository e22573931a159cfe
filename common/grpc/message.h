/* Protobuf messages, and gRPC's framing of them. */
#pragma once

#include "common/arena.h"
#include "common/buffer.h"
#include "common/grpc/rayito.pb-c.h"

enum { GRPC_PREFIX_BYTES = 5 };

struct str pb_str(ProtobufCBinaryData bytes);
/* Borrows `text`. */
ProtobufCBinaryData pb_bytes(struct str text);
/* The same for a repeated field, which lives as long as `arena`. */
ProtobufCBinaryData *pb_bytes_array(struct arena *arena, const struct str *texts, size_t count);
/* Appends the message's encoding. */
void pb_encode(struct evbuffer *out, const ProtobufCMessage *message);
/* A message that lives as long as `arena`, or NULL if `bytes` is not one of this type. */
void *pb_decode(struct arena *arena, const ProtobufCMessageDescriptor *type, struct str bytes);

/* One entry of a map. It lives as long as `arena` and borrows its text. */
Rayito__Entry *pb_entry(struct arena *arena, struct str key, struct str value);

/* A `bytes` field that is declared as a oneof of one, by its number. `get` is false if it is absent. */
bool pb_get_optional(const ProtobufCMessage *message, unsigned number, struct str *value);
void pb_set_optional(ProtobufCMessage *message, unsigned number, struct str value);

/* Moves all of `message` to `out`, behind its prefix. */
void grpc_frame(struct evbuffer *out, struct evbuffer *message);

enum grpc_unframed { GRPC_MESSAGE, GRPC_NEED_MORE, GRPC_TOO_LARGE, GRPC_COMPRESSED };
/* On GRPC_MESSAGE, moves the first message of `in` to `message`, without its prefix. Otherwise neither
 * changes. A length over `max_bytes` is reported as soon as the prefix is there. */
enum grpc_unframed grpc_unframe(struct evbuffer *in, size_t max_bytes, struct evbuffer *message);
