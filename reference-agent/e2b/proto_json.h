/* envd's messages in protobuf's JSON form. */
#pragma once

#include <jansson.h>
#include <protobuf-c/protobuf-c.h>

/* A new reference, or NULL if some text is not UTF-8. It knows the habits of process.proto and files.proto:
 * `bytes` is text but for `stdin`, and a repeated Entry is a map. */
json_t *proto_json(const ProtobufCMessage *message);
