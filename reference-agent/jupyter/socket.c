#include "jupyter/socket.h"

#include <errno.h>
#include <string.h>
#include <zmq.h>

#include "common/bytes.h"
#include "common/mem.h"

/* One turn of the loop delivers at most this much, so that a flood delays nobody else. */
enum { TURN_MESSAGES = 64, TURN_BYTES = 256 * 1024 };
enum { RECONNECT_MS = 1, KERNEL_LINGER_MS = 1000, MONITOR_DIGITS = 32 };

static const struct {
    int client, kernel;
} socket_types[JUPYTER_CHANNELS] = {
    [JUPYTER_SHELL] = { ZMQ_DEALER, ZMQ_ROUTER },     [JUPYTER_IOPUB] = { ZMQ_SUB, ZMQ_XPUB },
    [JUPYTER_STDIN] = { ZMQ_DEALER, ZMQ_ROUTER },     [JUPYTER_CONTROL] = { ZMQ_DEALER, ZMQ_ROUTER },
    [JUPYTER_HEARTBEAT] = { ZMQ_DEALER, ZMQ_ROUTER },
};

struct jupyter_socket {
    void *context, *zmq;
    struct event *edge; /* ZMQ_FD, which fires once for any number of messages */
    struct event *next_turn;
    jupyter_receiver *receive;
    void *arg;
    struct jupyter_socket *monitor; /* NULL unless watched */
    void (*lost)(void *arg);
    bool paused, delivering, dropped, freed;
};

/* This also consumes the edge, and arms the next. */
static bool has_input(const struct jupyter_socket *socket)
{
    int events = 0;
    size_t size = sizeof(events);

    while (zmq_getsockopt(socket->zmq, ZMQ_EVENTS, &events, &size) != 0 && errno == EINTR)
        continue;
    return events & ZMQ_POLLIN;
}

/* A timer rather than event_active, which would run before the loop polls again. */
static void look_next_turn(struct jupyter_socket *socket)
{
    evtimer_add(socket->next_turn, &(struct timeval){ 0 });
}

static void deliver(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct jupyter_socket *socket = arg;
    size_t messages = 0, bytes = 0;

    socket->delivering = true;
    while (!socket->freed && has_input(socket) && !socket->paused) {
        if (messages++ == TURN_MESSAGES || bytes >= TURN_BYTES) {
            look_next_turn(socket);
            break;
        }
        struct frames *frames = frames_receive(socket->zmq);

        if (frames) {
            bytes += frames_bytes(frames);
            socket->receive(socket->arg, frames);
        }
    }
    if (socket->dropped && !socket->freed && !socket->paused && !evtimer_pending(socket->next_turn, NULL)) {
        socket->dropped = false;
        socket->lost(socket->arg);
    }
    socket->delivering = false;
    if (socket->freed)
        jupyter_socket_free(socket);
}

static void set_option(void *zmq, int option, int value)
{
    zmq_setsockopt(zmq, option, &value, sizeof(value));
}

static void *open_zmq(void *context, const struct jupyter_connection *connection,
                      enum jupyter_channel channel, bool kernel)
{
    int type = kernel ? socket_types[channel].kernel : socket_types[channel].client;
    void *zmq = zmq_socket(context, type);

    if (!zmq)
        return NULL;
    set_option(zmq, ZMQ_SNDHWM, 0);
    set_option(zmq, ZMQ_RCVHWM, 0);
    set_option(zmq, ZMQ_RECONNECT_IVL, RECONNECT_MS);
    set_option(zmq, ZMQ_LINGER, kernel ? KERNEL_LINGER_MS : 0);
    if (type == ZMQ_SUB)
        zmq_setsockopt(zmq, ZMQ_SUBSCRIBE, "", 0);
    if (type == ZMQ_XPUB)
        set_option(zmq, ZMQ_XPUB_VERBOSE, 1);
    if (type == ZMQ_ROUTER)
        set_option(zmq, ZMQ_ROUTER_HANDOVER, 1);

    char *endpoint = jupyter_connection_endpoint(connection, channel);
    int failed = kernel ? zmq_bind(zmq, endpoint) : zmq_connect(zmq, endpoint), error = errno;

    free(endpoint);
    if (failed) {
        zmq_close(zmq);
        errno = error;
        return NULL;
    }
    return zmq;
}

static struct jupyter_socket *wrap(struct event_base *loop, void *context, void *zmq,
                                   jupyter_receiver *receive, void *arg)
{
    int fd = -1;
    size_t size = sizeof(fd);

    if (!zmq)
        return NULL;
    zmq_getsockopt(zmq, ZMQ_FD, &fd, &size);

    struct jupyter_socket *socket = NEW(struct jupyter_socket);

    *socket = (struct jupyter_socket){
        .context = context,
        .zmq = zmq,
        .edge = must(event_new(loop, fd, EV_READ | EV_PERSIST, deliver, socket)),
        .next_turn = must(evtimer_new(loop, deliver, socket)),
        .receive = receive,
        .arg = arg,
    };
    event_add(socket->edge, NULL);
    look_next_turn(socket);
    return socket;
}

struct jupyter_socket *jupyter_socket_connect(struct event_base *loop, void *zmq,
                                              const struct jupyter_connection *connection,
                                              enum jupyter_channel channel, jupyter_receiver *receive,
                                              void *arg)
{
    return wrap(loop, zmq, open_zmq(zmq, connection, channel, false), receive, arg);
}

struct jupyter_socket *jupyter_socket_bind(struct event_base *loop, void *zmq,
                                           const struct jupyter_connection *connection,
                                           enum jupyter_channel channel, jupyter_receiver *receive, void *arg)
{
    return wrap(loop, zmq, open_zmq(zmq, connection, channel, true), receive, arg);
}

static void on_dropped(void *arg, struct frames *frames)
{
    struct jupyter_socket *socket = arg;

    frames_free(frames);
    socket->dropped = true;
    look_next_turn(socket);
}

bool jupyter_socket_watch(struct jupyter_socket *socket, void (*lost)(void *arg))
{
    char name[sizeof("inproc://") + MONITOR_DIGITS] = "inproc://";
    void *pair = zmq_socket(socket->context, ZMQ_PAIR);

    random_hex(name + strlen(name), MONITOR_DIGITS);
    socket->lost = lost;
    socket->monitor = wrap(event_get_base(socket->edge), socket->context, pair, on_dropped, socket);
    return pair && zmq_connect(pair, name) == 0 &&
           zmq_socket_monitor(socket->zmq, name, ZMQ_EVENT_DISCONNECTED) == 0;
}

void jupyter_socket_free(struct jupyter_socket *socket)
{
    if (!socket)
        return;
    socket->freed = true;
    if (socket->delivering)
        return;
    /* First, since ZeroMQ's thread would block on a monitor with no reader. */
    if (socket->monitor)
        zmq_socket_monitor(socket->zmq, NULL, 0);
    jupyter_socket_free(socket->monitor);
    event_free(socket->edge);
    event_free(socket->next_turn);
    zmq_close(socket->zmq);
    free(socket);
}

bool jupyter_socket_send(struct jupyter_socket *socket, struct frames *frames)
{
    bool sent = frames_send(frames, socket->zmq);

    /* Sending may have consumed the edge of a message that came in. */
    if (!socket->delivering && has_input(socket))
        look_next_turn(socket);
    return sent;
}

void jupyter_socket_pause(struct jupyter_socket *socket)
{
    socket->paused = true;
}

void jupyter_socket_resume(struct jupyter_socket *socket)
{
    if (socket->paused)
        look_next_turn(socket);
    socket->paused = false;
}
