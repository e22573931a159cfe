/* An HTTP/1.1 server on evhttp, with the guard, limits, and word of a client that leaves. */
#pragma once

#include <event2/event.h>
#include <event2/http.h>

#include "http/framing.h"
#include "runtime/options.h"

enum {
    HTTP_MAX_CONNECTIONS = 512,                  /* a further one gets 503 */
    HTTP_MAX_HEADER_BYTES = 32 * 1024,           /* 400 */
    HTTP_MAX_BODY_BYTES = 10 * 1024 * 1024,      /* 413; the largest code and variables fit, all escaped */
    HTTP_MAX_ARRIVING_BYTES = 128 * 1024 * 1024, /* all unfinished requests together; 503 */
    HTTP_IDLE_SECONDS = 640,                     /* longer than any SDK keeps an unused connection */
};

/* One request. It is valid until http_reply, http_stream_end or http_cut is called on it, or `gone` runs. */
struct http_call {
    struct evhttp_request *request;
    const char *method, *path; /* the path is not percent-decoded, and has no query */
    const char *query;         /* NULL if there is none */

    /* A handler that answers later sets these. Neither runs from inside a function of this file, but
     * for `gone` from http_server_free. */
    void (*gone)(void *owner);    /* the client has hung up */
    void (*drained)(void *owner); /* all of the stream so far is with the operating system */
    void *owner;

    void (*arrived)(void *reader); /* there may be more for http_body_take */
    void *reader;
};

struct http_server;

/* Takes over `fd`. What the guard refuses gets 403 and never reaches `handle`. */
struct http_server *http_server_new(struct event_base *loop, int fd, const struct options *options,
                                    void (*handle)(struct http_call *call, void *arg), void *arg);
/* Lets the origins of --allow-origin past this server's guard. Its handler then uses cors.h. */
void http_server_admit_origins(struct http_server *server);
/* A POST to this path reaches the handler before its body, which may be of any size. The path has 8
 * characters at most, so that any whole request line is long enough to tell. */
void http_server_stream_posts(struct http_server *server, const char *path);
/* Accepts NULL. Sends what it can of finished answers without waiting. */
void http_server_free(struct http_server *server);

/* Empty if absent. */
struct str http_header(const struct http_call *call, const char *name);
struct str http_body(const struct http_call *call);
/* Moves what has arrived of the body to `out`. The client can get only a little ahead of this. */
enum body_state http_body_take(struct http_call *call, struct evbuffer *out);
int http_socket(const struct http_call *call);

/* `type` is NULL for no Content-Type. If the body is still arriving, the rest is dropped before the answer
 * leaves, since most clients listen only once they have sent it all. */
void http_reply(struct http_call *call, int status, const char *type, struct str body);

/* A chunked 200. */
void http_stream_start(struct http_call *call, const char *type);
/* Empties `bytes`. */
void http_stream_send(struct http_call *call, struct evbuffer *bytes);
/* The bytes that still wait for the socket. */
size_t http_stream_backlog(const struct http_call *call);
void http_stream_end(struct http_call *call);
/* Sends what it can without waiting, then drops the connection with the answer unfinished. */
void http_cut(struct http_call *call);
