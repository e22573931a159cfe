/* A gRPC server on nghttp2. It knows no service. */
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

/* Why a message could not be read, unless the status is GRPC_OK. */
struct grpc_flaw {
    enum grpc_status status;
    const char *text;
};

/* A call whose first message has arrived. */
struct grpc_request {
    struct wire_request wire; /* its headers include ":authority" */
    struct grpc_flaw flaw;    /* the handler reports it after its own checks */
    struct grpc_stream *stream;
    bool ended; /* the client has sent all */
};

/* The request is borrowed for the call. */
typedef void grpc_handler(void *arg, struct grpc_request *request, struct outlet *outlet);

/* For a request that is a stream. Without an intake, all but the first message is dropped. */
struct grpc_intake;
enum intake_news { INTAKE_MESSAGE, INTAKE_WAIT, INTAKE_END, INTAKE_FLAW };

/* Call it from the handler. `wake` must only schedule the next pull. */
struct grpc_intake *grpc_intake_open(const struct grpc_request *request, void (*wake)(void *reader),
                                     void *reader);
/* Starts with the first message. */
enum intake_news grpc_intake_next(struct grpc_intake *intake, struct evbuffer *message,
                                  struct grpc_flaw *flaw);
void grpc_intake_close(struct grpc_intake *intake);

struct grpc_server;

/* Takes over `fd`. */
struct grpc_server *grpc_server_new(struct event_base *loop, int fd, grpc_handler *handle, void *arg);
/* Reports a hang-up on every unfinished outlet. Accepts NULL. */
void grpc_server_free(struct grpc_server *server);
