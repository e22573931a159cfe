#include <errno.h>
#include <event2/listener.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

#include "common/log.h"
#include "rayito/connection.h"

/* Wide enough that the largest request never waits for a window update. */
enum { STREAM_WINDOW_BYTES = 2 * GRPC_MAX_REQUEST_BYTES, CONNECTION_WINDOW_BYTES = 4 * STREAM_WINDOW_BYTES };

static void connection_free(struct connection *connection)
{
    while (!LIST_EMPTY(&connection->streams))
        grpc_stream_free(LIST_FIRST(&connection->streams));
    LIST_REMOVE(connection, link);
    connection->server->connection_count--;
    pump_free(connection->pump);
    event_free(connection->preface_due);
    free(connection);
}

static void on_closed(void *connection, UNUSED const char *why)
{
    connection_free(connection);
}

static void on_no_preface(UNUSED evutil_socket_t fd, UNUSED short what, void *connection)
{
    connection_free(connection);
}

/* Windows are reopened by hand, so that an upload goes no faster than the disk. */
static void open_session(struct connection *connection)
{
    nghttp2_option *option;

    if (nghttp2_option_new(&option) != 0)
        abort();
    nghttp2_option_set_no_auto_window_update(option, true);
    if (nghttp2_session_server_new2(&connection->session, connection->server->callbacks, connection,
                                    option) != 0)
        abort();
    nghttp2_option_del(option);
}

static void greet(struct connection *connection)
{
    static const char full[] = "too many connections (256)";
    static const nghttp2_settings_entry settings[] = {
        { NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, GRPC_MAX_STREAMS },
        { NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, GRPC_MAX_HEADER_BYTES },
        { NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, STREAM_WINDOW_BYTES },
    };
    nghttp2_session *session = connection->session;

    nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, settings, COUNT(settings));
    if (connection->server->connection_count > GRPC_MAX_CONNECTIONS)
        nghttp2_submit_goaway(session, NGHTTP2_FLAG_NONE, 0, NGHTTP2_REFUSED_STREAM, (const uint8_t *)full,
                              strlen(full));
    else
        nghttp2_session_set_local_window_size(session, NGHTTP2_FLAG_NONE, 0, CONNECTION_WINDOW_BYTES);
}

/* Lets the operating system find a peer that vanished from an idle connection, in about two minutes. */
static void probe_when_idle(int fd)
{
    setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){ 1 }, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){ 30 }, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &(int){ 10 }, sizeof(int));
}

static void on_accept(UNUSED struct evconnlistener *listener, evutil_socket_t fd,
                      UNUSED struct sockaddr *peer, UNUSED int peer_len, void *arg)
{
    struct grpc_server *server = arg;
    struct connection *connection = NEW(struct connection);
    struct bufferevent *socket = must(bufferevent_socket_new(server->loop, fd, BEV_OPT_CLOSE_ON_FREE));

    probe_when_idle(fd);
    connection->server = server;
    LIST_INSERT_HEAD(&server->connections, connection, link);
    server->connection_count++;
    open_session(connection);
    greet(connection);
    connection->pump = pump_new(socket, true, connection->session, on_closed, connection);
    connection->preface_due = must(evtimer_new(server->loop, on_no_preface, connection));
    event_add(connection->preface_due, &(struct timeval){ .tv_sec = GRPC_ARRIVAL_SECONDS });
}

/* Out of descriptors, the listener would stay readable and the loop would spin. */
static void on_accept_error(struct evconnlistener *listener, void *arg)
{
    struct grpc_server *server = arg;

    log_line("cannot accept a gRPC connection: %s", strerror(errno));
    evconnlistener_disable(listener);
    event_add(server->retry, &(struct timeval){ .tv_sec = 1 });
}

static void on_retry(UNUSED evutil_socket_t fd, UNUSED short what, void *listener)
{
    evconnlistener_enable(listener);
}

struct grpc_server *grpc_server_new(struct event_base *loop, int fd, grpc_handler *handle, void *arg)
{
    struct grpc_server *server = NEW(struct grpc_server);

    *server = (struct grpc_server){
        .loop = loop,
        .listener = must(evconnlistener_new(loop, on_accept, server,
                                            LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC, 0, fd)),
        .callbacks = request_callbacks(),
        .handle = handle,
        .arg = arg,
    };
    server->retry = must(evtimer_new(loop, on_retry, server->listener));
    evconnlistener_set_error_cb(server->listener, on_accept_error);
    return server;
}

void grpc_server_free(struct grpc_server *server)
{
    if (!server)
        return;
    while (!LIST_EMPTY(&server->connections))
        connection_free(LIST_FIRST(&server->connections));
    event_free(server->retry);
    evconnlistener_free(server->listener);
    nghttp2_session_callbacks_del(server->callbacks);
    free(server);
}
