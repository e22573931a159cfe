/* A gRPC server on nghttp2, for calls whose request is one message. It knows no service. */
#pragma once

#include <event2/event.h>

#include "common/grpc/status.h"
#include "relay/wire.h"

enum {
    GRPC_MAX_CONNECTIONS = 256,                  /* a further one gets GOAWAY */
    GRPC_MAX_STREAMS = 256,                      /* on one connection */
    GRPC_MAX_HEADER_BYTES = 32 * 1024,           /* as HTTP/2 counts them */
    GRPC_MAX_REQUEST_BYTES = 4 * 1024 * 1024,    /* one message */
    GRPC_MAX_ARRIVING_BYTES = 128 * 1024 * 1024, /* all unfinished requests together */
    GRPC_ARRIVAL_SECONDS = 30,                   /* for a connection's preface, and for a request */
};

struct grpc_request {
    struct wire_request wire; /* its headers include ":authority" */
    /* Unless GRPC_OK, the body could not be read. The handler reports that after its own checks. */
    enum grpc_status flaw;
    const char *flaw_text;
};

/* The request is borrowed for the call. */
typedef void grpc_handler(void *arg, struct grpc_request *request, struct outlet *outlet);

struct grpc_server;

/* Takes over `fd`. */
struct grpc_server *grpc_server_new(struct event_base *loop, int fd, grpc_handler *handle, void *arg);
/* Reports a hang-up on every unfinished outlet. Accepts NULL. */
void grpc_server_free(struct grpc_server *server);
