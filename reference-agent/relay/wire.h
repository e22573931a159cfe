/* The seam between a dialect and the network. A fault or the journal is a `struct wire` that wraps
 * the outlet of each call, or looks at its request. */
#pragma once

#include <event2/keyvalq_struct.h>

#include "common/buffer.h"

enum outlet_news {
    OUTLET_DRAINED, /* the backlog has gone */
    OUTLET_HUNG_UP, /* so has the caller; whatever is written from now on is dropped */
};

/* Where the answer to one call goes. It lives until its writer calls `finish` or `cut`, exactly once,
 * even if the caller or the server has gone by then. */
struct outlet {
    /* Sends one message of a successful answer and empties `message`: a protobuf message without its
     * prefix, or the next piece of an HTTP body. */
    void (*send)(struct outlet *outlet, struct evbuffer *message);
    /* Ends the answer. Over gRPC, with this status and message. Over HTTP, these are the status and the
     * whole body if nothing was sent, and are ignored otherwise. */
    void (*finish)(struct outlet *outlet, int status, struct str text);
    /* Breaks the answer off, after what has been sent, as a failing network would. */
    void (*cut)(struct outlet *outlet);
    /* Bytes sent that the network has not taken yet. */
    size_t (*backlog)(struct outlet *outlet);

    /* The writer may set these. `notify` never runs inside one of the calls above. It may make them. */
    void (*notify)(void *writer, enum outlet_news news);
    void *writer;
};

enum wire_protocol { WIRE_GRPC, WIRE_HTTP, WIRE_HOOKS };

/* A whole request, before any check of its token or content. */
struct wire_request {
    enum wire_protocol protocol;
    const char *method; /* such as "POST" */
    const char *path;   /* without the query */
    struct evkeyvalq *headers;
    struct evbuffer *body; /* over gRPC, the message without its prefix */
};

struct wire {
    /* May change the request's headers and body. Returns the outlet that the dialect is to answer on. */
    struct outlet *(*open)(struct wire *wire, struct wire_request *request, struct outlet *outlet);
};

/* A server calls this for each request. A NULL wire is the faithful one. */
static inline struct outlet *wire_open(struct wire *wire, struct wire_request *request, struct outlet *outlet)
{
    return wire ? wire->open(wire, request, outlet) : outlet;
}

static inline void outlet_notify(struct outlet *outlet, enum outlet_news news)
{
    if (outlet->notify)
        outlet->notify(outlet->writer, news);
}
