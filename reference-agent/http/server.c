#include "http/server.h"

#include <event2/bufferevent.h>
#include <event2/listener.h>
#include <string.h>
#include <strings.h>
#include <sys/queue.h>
#include <sys/socket.h>

#include "common/buffer.h"
#include "common/mem.h"
#include "http/cors.h"
#include "http/guard.h"

enum { MAX_WRITE_BYTES = 1024 * 1024, SMALL_REQUEST_BYTES = 64 * 1024, BODY_AHEAD_BYTES = 1024 * 1024 };

enum { MAX_REQUEST_BYTES = HTTP_MAX_BODY_BYTES + HTTP_MAX_HEADER_BYTES };
enum {
    METHODS = EVHTTP_REQ_GET | EVHTTP_REQ_POST | EVHTTP_REQ_PUT | EVHTTP_REQ_DELETE | EVHTTP_REQ_OPTIONS |
              EVHTTP_REQ_PATCH
};

static const struct timeval idle_limit = { .tv_sec = HTTP_IDLE_SECONDS };

struct connection {
    LIST_ENTRY(connection) link;
    struct http_server *server;
    struct bufferevent *socket;
    struct event *review;
    size_t arriving_bytes;            /* since its last whole request */
    struct evhttp_connection *evhttp; /* NULL until it is adopted */
    struct http_call call;            /* its request is NULL between calls */
    enum { AT_START, COLLECTED, STREAMED } request_is;
    struct framing body; /* of a streamed request */
    bool awaits_continue;
    int held_status; /* of an answer that waits for the body's end */
};

struct http_server {
    struct evhttp *evhttp;
    const struct options *options;
    bool admits_origins;
    char *streamed_start; /* of a request line; NULL for none */
    void (*handle)(struct http_call *call, void *arg);
    void *arg;
    LIST_HEAD(, connection) connections;
    size_t adopted, arriving_bytes;
};

static struct connection *connection_of(const struct http_call *call)
{
    return CONTAINER_OF(call, struct connection, call);
}

/* Past libevent's buffer. What the socket does not take at once is lost. */
static void send_now(struct connection *connection, struct str bytes)
{
    if (bytes.len > 0)
        (void)send(bufferevent_getfd(connection->socket), bytes.ptr, bytes.len, MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void send_backlog(struct connection *connection)
{
    struct evbuffer *backlog = bufferevent_get_output(connection->socket);

    evbuffer_unfreeze(backlog, true);
    send_now(connection, buffer_str(backlog));
}

static void forget_arrivals(struct connection *connection)
{
    connection->server->arriving_bytes -= connection->arriving_bytes;
    connection->arriving_bytes = 0;
}

/* Small requests are served however much others hold. */
static bool holds_too_much(const struct connection *connection)
{
    return connection->arriving_bytes > SMALL_REQUEST_BYTES &&
           connection->server->arriving_bytes > HTTP_MAX_ARRIVING_BYTES;
}

/* libevent 2.1 collects a whole body before it calls us, but looks for none after TRACE. So the method of a
 * request that is to be streamed is changed to that before libevent reads it, and changed back in on_request.
 */
static void look_at_start(struct connection *connection)
{
    struct evbuffer *input = bufferevent_get_input(connection->socket);
    const char *wanted = connection->server->streamed_start;

    if (connection->request_is != AT_START || !wanted || evbuffer_get_length(input) <= strlen(wanted))
        return;
    connection->request_is = COLLECTED;

    size_t len = strlen(wanted);
    const unsigned char *start = evbuffer_pullup(input, (ev_ssize_t)len + 1);
    if (memcmp(start, wanted, len) != 0 || (start[len] != '?' && start[len] != ' '))
        return;
    connection->request_is = STREAMED;
    evbuffer_drain(input, strlen("POST"));
    evbuffer_prepend(input, "TRACE", strlen("TRACE"));
}

/* How far the client may get ahead, and how long it may stay silent; NULL for ever. */
static void limit_reading(struct connection *connection, size_t ahead_bytes, const struct timeval *silence)
{
    bufferevent_setwatermark(connection->socket, EV_READ, 0, ahead_bytes);
    bufferevent_set_timeouts(connection->socket, silence, &idle_limit);
}

static void on_input(UNUSED struct evbuffer *input, const struct evbuffer_cb_info *change, void *arg)
{
    struct connection *connection = arg;

    if (connection->body.state == BODY_ARRIVING) {
        if (change->n_added > 0)
            event_active(connection->review, 0, 0);
        return;
    }
    look_at_start(connection);
    connection->arriving_bytes += change->n_added;
    connection->server->arriving_bytes += change->n_added;
    if (holds_too_much(connection))
        event_active(connection->review, 0, 0);
}

static void connection_free(struct connection *connection)
{
    forget_arrivals(connection);
    evbuffer_remove_cb(bufferevent_get_input(connection->socket), on_input, connection);
    LIST_REMOVE(connection, link);
    event_free(connection->review);
    bufferevent_decref(connection->socket);
    free(connection);
}

static void on_close(UNUSED struct evhttp_connection *evhttp, void *arg)
{
    struct connection *connection = arg;
    struct http_call *call = &connection->call;

    if (call->gone)
        call->gone(call->owner);
    /* evhttp disowns an unanswered request when its client leaves. */
    if (call->request && !evhttp_request_get_connection(call->request))
        evhttp_request_free(call->request);
    connection->server->adopted--;
    connection_free(connection);
}

static void turn_away(struct connection *connection, const char *why)
{
    char *answer =
        xasprintf("HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n%s",
                  strlen(why), why);

    if (!connection->call.request)
        send_now(connection, str_from(answer));
    free(answer);
    evhttp_connection_free(connection->evhttp);
}

static void reply_after_body(struct connection *connection);

/* libevent 2.1 neither limits connections nor announces them. But it asks us for each one's bufferevent,
 * and has made the connection that bufferevent's callback argument by the time this first runs. */
static void review(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct connection *connection = arg;
    void *evhttp;

    if (connection->evhttp) {
        if (holds_too_much(connection))
            turn_away(connection, "too many large requests at once (128 MiB)");
        else if (connection->held_status)
            reply_after_body(connection);
        else if (connection->call.arrived)
            connection->call.arrived(connection->call.reader);
        return;
    }
    bufferevent_getcb(connection->socket, NULL, NULL, NULL, &evhttp);
    if (!evhttp) {
        connection_free(connection);
        return;
    }
    connection->evhttp = evhttp;
    evhttp_connection_set_closecb(evhttp, on_close, connection);
    if (++connection->server->adopted > HTTP_MAX_CONNECTIONS)
        turn_away(connection, "too many connections (512)");
}

static struct bufferevent *on_accept(struct event_base *loop, void *arg)
{
    struct connection *connection = NEW(struct connection);

    connection->server = arg;
    connection->socket = must(bufferevent_socket_new(loop, -1, 0));
    bufferevent_incref(connection->socket);
    bufferevent_set_max_single_write(connection->socket, MAX_WRITE_BYTES);
    bufferevent_setwatermark(connection->socket, EV_READ, 0, MAX_REQUEST_BYTES);
    must(evbuffer_add_cb(bufferevent_get_input(connection->socket), on_input, connection));
    connection->review = must(event_new(loop, -1, 0, review, connection));
    event_active(connection->review, 0, 0);
    LIST_INSERT_HEAD(&connection->server->connections, connection, link);
    return connection->socket;
}

static const char *method_name(enum evhttp_cmd_type method)
{
    static const char *const names[] = { "GET",     "POST",  "HEAD",    "PUT",  "DELETE",
                                         "OPTIONS", "TRACE", "CONNECT", "PATCH" };

    for (size_t i = 0; i < COUNT(names); i++)
        if (method == 1U << i)
            return names[i];
    return "";
}

static void expect_body(struct connection *connection)
{
    struct http_call *call = &connection->call;
    const char *expectation = http_header(call, "Expect").ptr;

    call->method = "POST";
    connection->body =
        framing_start(http_header(call, "Content-Length"), http_header(call, "Transfer-Encoding"));
    connection->awaits_continue = expectation && strcasecmp(expectation, "100-continue") == 0;
    if (connection->body.state == BODY_ARRIVING)
        limit_reading(connection, BODY_AHEAD_BYTES, &idle_limit);
}

static void on_request(struct evhttp_request *request, void *arg)
{
    struct http_server *server = arg;
    struct connection *connection = LIST_FIRST(&server->connections);
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));

    while (connection->evhttp != evhttp_request_get_connection(request))
        connection = LIST_NEXT(connection, link);
    forget_arrivals(connection);
    if (evhttp_request_get_command(request) == EVHTTP_REQ_TRACE && connection->request_is != STREAMED) {
        evhttp_send_error(request, HTTP_NOTIMPLEMENTED, NULL);
        return;
    }

    struct http_call *call = &connection->call;
    *call = (struct http_call){
        .request = request,
        .method = method_name(evhttp_request_get_command(request)),
        .path = path ? path : "",
        .query = evhttp_uri_get_query(evhttp_request_get_evhttp_uri(request)),
    };

    /* Until the answer ends, read only to see a hang-up, and for as long as it takes. */
    bufferevent_event_cb on_event;
    bufferevent_getcb(connection->socket, NULL, NULL, &on_event, NULL);
    bufferevent_setcb(connection->socket, NULL, NULL, on_event, connection->evhttp);
    bufferevent_set_timeouts(connection->socket, NULL, &idle_limit);
    bufferevent_enable(connection->socket, EV_READ);
    if (connection->request_is == STREAMED)
        expect_body(connection);

    const char *origin = http_header(call, "Origin").ptr;
    bool admitted = origin && server->admits_origins && cors_allows(server->options, origin);
    const char *refusal =
        guard_refusal(server->options, http_header(call, "Host").ptr, admitted ? NULL : origin);
    if (refusal)
        http_reply(call, 403, "text/plain; charset=utf-8", str_from(refusal));
    else
        server->handle(call, server->arg);
}

struct http_server *http_server_new(struct event_base *loop, int fd, const struct options *options,
                                    void (*handle)(struct http_call *call, void *arg), void *arg)
{
    struct http_server *server = NEW(struct http_server);
    const unsigned flags = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC;

    *server = (struct http_server){
        .evhttp = must(evhttp_new(loop)), .options = options, .handle = handle, .arg = arg
    };
    evhttp_set_max_headers_size(server->evhttp, HTTP_MAX_HEADER_BYTES);
    evhttp_set_max_body_size(server->evhttp, HTTP_MAX_BODY_BYTES);
    evhttp_set_timeout_tv(server->evhttp, &idle_limit);
    evhttp_set_default_content_type(server->evhttp, NULL);
    evhttp_set_allowed_methods(server->evhttp, METHODS);
    /* Without this, a client that is still sending too large a body sees a reset instead of the 413. */
    evhttp_set_flags(server->evhttp, EVHTTP_SERVER_LINGERING_CLOSE);
    evhttp_set_bevcb(server->evhttp, on_accept, server);
    evhttp_set_gencb(server->evhttp, on_request, server);
    must(evhttp_bind_listener(server->evhttp, must(evconnlistener_new(loop, NULL, NULL, flags, 0, fd))));
    return server;
}

void http_server_admit_origins(struct http_server *server)
{
    server->admits_origins = true;
}

void http_server_stream_posts(struct http_server *server, const char *path)
{
    server->streamed_start = xasprintf("POST %s", path);
    evhttp_set_allowed_methods(server->evhttp, METHODS | EVHTTP_REQ_TRACE);
}

void http_server_free(struct http_server *server)
{
    struct connection *connection;

    if (!server)
        return;
    LIST_FOREACH(connection, &server->connections, link)
        send_backlog(connection);
    evhttp_free(server->evhttp);
    while ((connection = LIST_FIRST(&server->connections)))
        connection_free(connection);
    free(server->streamed_start);
    free(server);
}

struct str http_header(const struct http_call *call, const char *name)
{
    const char *value = evhttp_find_header(evhttp_request_get_input_headers(call->request), name);

    return (struct str){ value, value ? strlen(value) : 0 };
}

struct str http_body(const struct http_call *call)
{
    return buffer_str(evhttp_request_get_input_buffer(call->request));
}

enum body_state http_body_take(struct http_call *call, struct evbuffer *out)
{
    struct connection *connection = connection_of(call);

    evbuffer_add_buffer(out, evhttp_request_get_input_buffer(call->request));
    if (connection->body.state != BODY_ARRIVING)
        return connection->body.state;
    if (connection->awaits_continue)
        send_now(connection, STR("HTTP/1.1 100 Continue\r\n\r\n"));
    connection->awaits_continue = false;
    if (framing_take(&connection->body, bufferevent_get_input(connection->socket), out) != BODY_ARRIVING)
        limit_reading(connection, MAX_REQUEST_BYTES, NULL);
    return connection->body.state;
}

int http_socket(const struct http_call *call)
{
    return bufferevent_getfd(connection_of(call)->socket);
}

static void set_type(struct http_call *call, const char *type)
{
    if (type)
        evhttp_add_header(evhttp_request_get_output_headers(call->request), "Content-Type", type);
}

/* Hands the request back to evhttp, which may close the connection as soon as it is answered. */
static struct evhttp_request *finish(struct http_call *call)
{
    struct connection *connection = connection_of(call);
    struct evhttp_request *request = call->request;

    *call = (struct http_call){ 0 };
    connection->held_status = 0;
    connection->body = (struct framing){ 0 };
    connection->request_is = AT_START;
    limit_reading(connection, MAX_REQUEST_BYTES, &idle_limit);
    look_at_start(connection);
    return request;
}

/* What is left of a body must not be read as the next request. */
static void close_unless_whole(struct http_call *call)
{
    if (connection_of(call)->body.state != BODY_WHOLE)
        evhttp_add_header(evhttp_request_get_output_headers(call->request), "Connection", "close");
}

static void reply_after_body(struct connection *connection)
{
    struct http_call *call = &connection->call;
    int status = connection->held_status;
    /* libevent's table of reasons ends at 417 and 505. */
    const char *reason = status == 422   ? "Unprocessable Entity"
                         : status == 429 ? "Too Many Requests"
                         : status == 507 ? "Insufficient Storage"
                                         : NULL;

    if (connection->body.state == BODY_ARRIVING && !connection->awaits_continue) {
        struct evbuffer *unwanted = buffer_new();
        enum body_state state = http_body_take(call, unwanted);

        evbuffer_free(unwanted);
        if (state == BODY_ARRIVING)
            return;
    }
    close_unless_whole(call);
    evhttp_send_reply(finish(call), status, reason, NULL);
}

void http_reply(struct http_call *call, int status, const char *type, struct str body)
{
    set_type(call, type);
    buffer_add(evhttp_request_get_output_buffer(call->request), body);
    *call = (struct http_call){ .request = call->request };
    connection_of(call)->held_status = status;
    reply_after_body(connection_of(call));
}

void http_stream_start(struct http_call *call, const char *type)
{
    set_type(call, type);
    close_unless_whole(call);
    evhttp_send_reply_start(call->request, HTTP_OK, NULL);
}

static void on_drained(UNUSED struct evhttp_connection *evhttp, void *arg)
{
    struct http_call *call = arg;

    if (call->drained)
        call->drained(call->owner);
}

void http_stream_send(struct http_call *call, struct evbuffer *bytes)
{
    evhttp_send_reply_chunk_with_cb(call->request, bytes, on_drained, call);
}

size_t http_stream_backlog(const struct http_call *call)
{
    return evbuffer_get_length(bufferevent_get_output(connection_of(call)->socket));
}

void http_stream_end(struct http_call *call)
{
    evhttp_send_reply_end(finish(call));
}

void http_cut(struct http_call *call)
{
    send_backlog(connection_of(call));
    evhttp_connection_free(evhttp_request_get_connection(finish(call)));
}
