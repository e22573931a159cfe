/* One call to a method of envd, in any of its codecs. */
#pragma once

#include "e2b/connect.h"
#include "e2b/exchange.h"

struct rpc {
    struct outlet *outlet;
    struct codec codec;
};

enum rpc_shape { RPC_UNARY, RPC_STREAM };

/* The request in its JSON form, as a new reference. If it cannot be read, answers and returns NULL. */
json_t *rpc_begin(struct rpc *rpc, const struct exchange *exchange, enum rpc_shape shape,
                  const ProtobufCMessageDescriptor *type);

/* Each finishes the outlet. */
void rpc_answer(const struct rpc *rpc, const ProtobufCMessage *response);
/* A failure, or with GRPC_OK the end of a stream. */
void rpc_end(const struct rpc *rpc, enum grpc_status status, const char *message);
void rpc_end_with_problem(const struct rpc *rpc, const struct problem *problem);

/* The HTTP status that stands for a failure. */
int rpc_http_status(enum grpc_status status);
/* Notes a problem unless the user is none, `user` or `root`, which all stand for the agent's own account. */
void check_user(struct str name, struct problem *problem);
