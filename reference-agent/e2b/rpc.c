#include "e2b/rpc.h"

#include <string.h>

#include "common/bytes.h"
#include "common/grpc/message.h"
#include "e2b/answer.h"
#include "e2b/proto_json.h"

void check_user(struct str name, struct problem *problem)
{
    if (name.len > 0 && !str_is(name, "user") && !str_is(name, "root"))
        fields_refuse(problem, 400, NULL, "user",
                      "must be `user` or `root`, which stand for the agent's own account");
}

/* The SDKs name the user by Basic authentication with no password. */
static void check_authorization(struct str header, struct problem *problem)
{
    size_t len;
    char *pair =
        str_starts(header, "Basic ") ? base64_decode(str_from(header.ptr + strlen("Basic ")), &len) : NULL;

    if (pair && len > 0 && pair[len - 1] == ':')
        check_user((struct str){ pair, len - 1 }, problem);
    free(pair);
}

json_t *rpc_begin(struct rpc *rpc, const struct exchange *exchange, enum rpc_shape shape,
                  const ProtobufCMessageDescriptor *type)
{
    struct problem problem = { 0 };

    *rpc = (struct rpc){ exchange->outlet, connect_codec(exchange->call) };
    if (!rpc->codec.content_type || (!rpc->codec.grpc_web && rpc->codec.enveloped != (shape == RPC_STREAM))) {
        answer_api_error(rpc->outlet, 415,
                         shape == RPC_STREAM
                             ? "Content-Type must be application/connect+json or +proto, or gRPC-Web's"
                             : "Content-Type must be application/json or application/proto, or gRPC-Web's");
        return NULL;
    }

    json_t *request = connect_decode(rpc->codec, exchange->body, type, &problem);
    check_authorization(http_header(exchange->call, "Authorization"), &problem);
    if (!problem.status)
        return request;
    rpc_end_with_problem(rpc, &problem);
    json_decref(request);
    return NULL;
}

void rpc_answer(const struct rpc *rpc, const ProtobufCMessage *response)
{
    json_t *json = rpc->codec.protobuf ? NULL : proto_json(response);

    if (!json && !rpc->codec.protobuf) {
        rpc_end(rpc, GRPC_INTERNAL, "the answer holds text that is not UTF-8");
        return;
    }

    struct evbuffer *message = buffer_new(), *framed = buffer_new();
    if (json)
        json_append(message, json, 0);
    else
        pb_encode(message, response);
    if (rpc->codec.enveloped) {
        grpc_frame(framed, message);
        rpc->outlet->send(rpc->outlet, framed);
        rpc_end(rpc, GRPC_OK, "");
    } else {
        rpc->outlet->finish(rpc->outlet, 200, buffer_str(message));
    }
    evbuffer_free(framed);
    evbuffer_free(message);
    json_decref(json);
}

int rpc_http_status(enum grpc_status status)
{
    static const int statuses[GRPC_UNAUTHENTICATED + 1] = {
        [GRPC_INVALID_ARGUMENT] = 400, [GRPC_FAILED_PRECONDITION] = 400, [GRPC_PERMISSION_DENIED] = 403,
        [GRPC_NOT_FOUND] = 404,        [GRPC_ALREADY_EXISTS] = 409,      [GRPC_RESOURCE_EXHAUSTED] = 429,
        [GRPC_UNIMPLEMENTED] = 501,    [GRPC_UNAVAILABLE] = 503,
    };

    return statuses[status] ? statuses[status] : 500;
}

void rpc_end(const struct rpc *rpc, enum grpc_status status, const char *message)
{
    if (!rpc->codec.enveloped) {
        outlet_finish_json(rpc->outlet, rpc_http_status(status), connect_error(status, message));
        return;
    }

    struct evbuffer *last = buffer_new();
    connect_end(last, rpc->codec, status, message);
    rpc->outlet->send(rpc->outlet, last);
    rpc->outlet->finish(rpc->outlet, 200, STR(""));
    evbuffer_free(last);
}

void rpc_end_with_problem(const struct rpc *rpc, const struct problem *problem)
{
    char *text = problem_text(problem);

    rpc_end(rpc, problem->status == 501 ? GRPC_UNIMPLEMENTED : GRPC_INVALID_ARGUMENT, text);
    free(text);
}
