/* What the server's parts share: server.c accepts, request.c and intake.c read calls, and answer.c writes
 * them. */
#pragma once

#include <sys/queue.h>

#include "common/grpc/message.h"
#include "common/grpc/pump.h"
#include "rayito/server.h"

struct grpc_server {
    struct event_base *loop;
    struct evconnlistener *listener;
    struct event *retry;
    nghttp2_session_callbacks *callbacks;
    grpc_handler *handle;
    void *arg;
    LIST_HEAD(, connection) connections;
    size_t connection_count, arriving_bytes;
};

struct connection {
    LIST_ENTRY(connection) link;
    struct grpc_server *server;
    nghttp2_session *session;
    struct pump *pump;
    struct event *preface_due;
    LIST_HEAD(, grpc_stream) streams;
    int64_t next_id, skipped_from, skipped_to; /* the stream ids that the client last jumped over */
};

struct answer;

/* One HTTP/2 stream, from its first header until it closes. */
struct grpc_stream {
    LIST_ENTRY(grpc_stream) link;
    struct connection *connection;
    int32_t id;
    struct event *due;

    struct evkeyvalq headers;
    struct evbuffer *body;
    size_t held_bytes;     /* its share of the server's arriving_bytes */
    bool overflowed;       /* a limit was passed, and the rest is dropped */
    struct answer *answer; /* NULL while the request is arriving */
    struct grpc_intake *intake;
};

struct grpc_intake {
    struct grpc_stream *stream; /* NULL once it has closed */
    struct evbuffer *bytes;
    size_t unconsumed_bytes; /* for which the window has not been reopened */
    bool ended;
    void (*wake)(void *reader);
    void *reader;
};

/* The callbacks of a session whose user data is a connection. The caller frees them. */
nghttp2_session_callbacks *request_callbacks(void);
void grpc_stream_free(struct grpc_stream *stream);
/* What it means to have found this where a message had to be. */
struct grpc_flaw request_flaw(enum grpc_unframed found);

/* An answer lives until its writer has ended it and its stream has let go of it. */
struct answer *answer_new(struct connection *connection, int32_t stream_id);
struct outlet *answer_outlet(struct answer *answer);
/* Answers with an HTTP status and text, in place of using the outlet. */
void answer_not_grpc(struct answer *answer, const char *http_status, struct str text);
/* The stream has closed. If the writer is still at work, that is a hang-up. */
void answer_let_go(struct answer *answer);
