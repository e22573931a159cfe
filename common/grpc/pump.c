#include "common/grpc/pump.h"

#include <errno.h>
#include <event2/event.h>
#include <string.h>
#include <sys/socket.h>

#include "common/buffer.h"
#include "common/mem.h"

enum {
    MAX_UNSENT_BYTES = 256 * 1024, /* past this, frames wait in the session */
    LIBEVENT_READ_BYTES = 4096,    /* the most that libevent 2.1 reads in one turn */
    BULK_READ_BYTES = 128 * 1024,
};

struct pump {
    struct bufferevent *socket;
    bool plain, lingering;
    nghttp2_session *session;
    struct event *flush;
    struct evbuffer *frames;
    void (*closed)(void *owner, const char *why);
    void *owner;
};

static void stop(struct pump *pump, const char *why)
{
    void (*closed)(void *, const char *) = pump->closed;

    pump->closed = NULL;
    bufferevent_setcb(pump->socket, NULL, NULL, NULL, NULL);
    bufferevent_disable(pump->socket, EV_READ | EV_WRITE);
    event_del(pump->flush);
    closed(pump->owner, why);
}

/* Closing a socket with unread bytes resets the connection, which can cost the client the GOAWAY that says
 * why. So a server closes its own half first, and drops what arrives for up to a second. */
static void end_session(struct pump *pump)
{
    if (pump->lingering || !pump->plain || !nghttp2_session_check_server_session(pump->session)) {
        stop(pump, "the HTTP/2 session has ended");
        return;
    }
    pump->lingering = true;
    shutdown(bufferevent_getfd(pump->socket), SHUT_WR);
    event_add(pump->flush, &(struct timeval){ .tv_sec = 1 });
}

static void send_frames(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct pump *pump = arg;
    struct evbuffer *output = bufferevent_get_output(pump->socket);
    size_t unsent = evbuffer_get_length(output);
    const uint8_t *frame;
    ssize_t len = 1;

    while (unsent + evbuffer_get_length(pump->frames) < MAX_UNSENT_BYTES &&
           (len = nghttp2_session_mem_send(pump->session, &frame)) > 0)
        evbuffer_add(pump->frames, frame, (size_t)len);
    if (len < 0) {
        stop(pump, nghttp2_strerror((int)len));
        return;
    }
    /* A flood goes by way of the loop, so that other connections get their turn and
     * on_written asks for more. Whatever a failed write leaves goes there too, and fails there. */
    if (pump->plain && unsent == 0 && len == 0 && evbuffer_get_length(pump->frames) > 0)
        evbuffer_write(pump->frames, bufferevent_getfd(pump->socket));
    evbuffer_add_buffer(output, pump->frames);
    if (evbuffer_get_length(output) == 0 && !nghttp2_session_want_read(pump->session) &&
        !nghttp2_session_want_write(pump->session))
        end_session(pump);
}

static void read_in_bulk(struct pump *pump, ssize_t *status)
{
    uint8_t bytes[BULK_READ_BYTES];
    ssize_t len = recv(bufferevent_getfd(pump->socket), bytes, sizeof(bytes), MSG_DONTWAIT);

    if (len > 0) /* libevent's next read finds the end or the error */
        *status = nghttp2_session_mem_recv(pump->session, bytes, (size_t)len);
}

static void on_readable(struct bufferevent *socket, void *arg)
{
    struct pump *pump = arg;
    struct evbuffer *input = bufferevent_get_input(socket);
    struct str bytes = buffer_str(input);
    ssize_t status =
        pump->lingering ? 0 : nghttp2_session_mem_recv(pump->session, (const uint8_t *)bytes.ptr, bytes.len);

    evbuffer_drain(input, bytes.len);
    if (status > 0 && pump->plain && bytes.len >= LIBEVENT_READ_BYTES)
        read_in_bulk(pump, &status);
    if (status < 0)
        stop(pump, nghttp2_strerror((int)status));
    else
        pump_flush(pump);
}

static void on_written(UNUSED struct bufferevent *socket, void *pump)
{
    pump_flush(pump);
}

static void on_trouble(UNUSED struct bufferevent *socket, short what, void *pump)
{
    if (what & BEV_EVENT_TIMEOUT)
        stop(pump, "the connection timed out");
    else if (what & BEV_EVENT_EOF)
        stop(pump, "the peer closed the connection");
    else if (what & BEV_EVENT_ERROR)
        stop(pump, errno ? strerror(errno) : "the connection failed");
}

struct pump *pump_new(struct bufferevent *socket, bool plain, nghttp2_session *session,
                      void (*closed)(void *owner, const char *why), void *owner)
{
    struct pump *pump = NEW(struct pump);

    *pump = (struct pump){
        .socket = socket,
        .plain = plain,
        .session = session,
        .flush = must(event_new(bufferevent_get_base(socket), -1, 0, send_frames, pump)),
        .frames = buffer_new(),
        .closed = closed,
        .owner = owner,
    };
    bufferevent_setcb(socket, on_readable, on_written, on_trouble, pump);
    bufferevent_set_max_single_write(socket, 2 * MAX_UNSENT_BYTES);
    bufferevent_enable(socket, EV_READ | EV_WRITE);
    if (evbuffer_get_length(bufferevent_get_input(socket)) > 0)
        bufferevent_trigger(socket, EV_READ, BEV_TRIG_DEFER_CALLBACKS);
    pump_flush(pump);
    return pump;
}

void pump_free(struct pump *pump)
{
    if (!pump)
        return;
    nghttp2_session_del(pump->session);
    bufferevent_free(pump->socket);
    event_free(pump->flush);
    evbuffer_free(pump->frames);
    free(pump);
}

void pump_flush(struct pump *pump)
{
    if (pump->closed && !pump->lingering)
        event_active(pump->flush, 0, 0);
}

nghttp2_nv pump_header(const char *name, const char *value)
{
    return (nghttp2_nv){ (uint8_t *)name, (uint8_t *)value, strlen(name), strlen(value), 0 };
}
