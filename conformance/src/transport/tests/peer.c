#include "transport/tests/peer.h"

#include <netinet/in.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static void *serve(void *arg)
{
    struct peer *peer = arg;

    while ((peer->fd = accept(peer->listener, NULL, NULL)) >= 0) {
        peer->connections++;
        peer->script(peer);
        /* Closing with bytes unread would reset the connection, and lose what the script sent. */
        shutdown(peer->fd, SHUT_WR);
        peer_await_close(peer);
        close(peer->fd);
    }
    return NULL;
}

struct peer *peer_start(const char *scheme, void (*script)(struct peer *peer), struct str bytes)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t len = sizeof(address);
    struct peer *peer = NEW(struct peer);

    signal(SIGPIPE, SIG_IGN);
    peer->script = script;
    peer->bytes = bytes;
    peer->received = buffer_new();
    peer->reached = latch_new();
    peer->listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(peer->listener, (struct sockaddr *)&address, len) != 0 || listen(peer->listener, 4) != 0 ||
        getsockname(peer->listener, (struct sockaddr *)&address, &len) != 0 ||
        pthread_create(&peer->thread, NULL, serve, peer) != 0)
        abort();
    peer->endpoint.url = peer->url = xasprintf("%s://127.0.0.1:%d", scheme, ntohs(address.sin_port));
    peer->transport = transport_open(&peer->endpoint);
    return peer;
}

void peer_stop(struct peer *peer)
{
    if (!peer->transport)
        return;
    transport_close(peer->transport);
    peer->transport = NULL;
    shutdown(peer->listener, SHUT_RDWR);
    pthread_join(peer->thread, NULL);
    close(peer->listener);
}

void peer_free(struct peer *peer)
{
    peer_stop(peer);
    evbuffer_free(peer->received);
    latch_free(peer->reached);
    free(peer->url);
    free(peer);
}

struct observation *peer_call(const char *scheme, void (*script)(struct peer *peer), struct str bytes,
                              const struct step *step, const struct call *call)
{
    struct peer *peer = peer_start(scheme, script, bytes);
    struct observation *seen = transport_call(peer->transport, step, call);

    peer_free(peer);
    return seen;
}

bool peer_send(struct peer *peer, struct str bytes)
{
    return bytes.len == 0 || write(peer->fd, bytes.ptr, bytes.len) == (ssize_t)bytes.len;
}

bool peer_await(struct peer *peer, struct str needle)
{
    for (;;) {
        struct str all = buffer_str(peer->received);
        const char *found =
            memmem(all.ptr + peer->searched, all.len - peer->searched, needle.ptr, needle.len);

        if (found) {
            peer->searched = (size_t)(found - all.ptr) + needle.len;
            return true;
        }
        if (evbuffer_read(peer->received, peer->fd, -1) <= 0)
            return false;
    }
}

void peer_await_close(struct peer *peer)
{
    while (evbuffer_read(peer->received, peer->fd, -1) > 0)
        continue;
}

bool peer_frame(struct peer *peer, enum h2_type type, int flags, uint32_t stream, struct str payload)
{
    const uint8_t head[] = { payload.len >> 16, payload.len >> 8, payload.len, type, flags, 0, 0, 0, stream };

    return peer_send(peer, (struct str){ (const char *)head, sizeof(head) }) && peer_send(peer, payload);
}

bool peer_headers(struct peer *peer, int flags, uint32_t stream, const char *const *fields)
{
    struct evbuffer *block = buffer_new();

    for (size_t i = 0; fields[i]; i++) {
        buffer_add(block, i % 2 == 0 ? STR("\0") : STR("")); /* a literal field, not indexed */
        evbuffer_add_printf(block, "%c%s", (int)strlen(fields[i]), fields[i]);
    }

    bool sent = peer_frame(peer, H2_HEADERS, flags | H2_END_HEADERS, stream, buffer_str(block));

    evbuffer_free(block);
    return sent;
}

void peer_begin_http(struct peer *peer)
{
    peer_await(peer, STR("END"));
    peer_send(peer, STR("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"));
}

void peer_begin_grpc(struct peer *peer)
{
    peer_await(peer, STR("END"));
    peer_frame(peer, H2_SETTINGS, 0, 0, STR(""));
    peer_frame(peer, H2_SETTINGS, H2_ACK, 0, STR(""));
    peer_headers(peer, 0, 1, (const char *[]){ ":status", "200", "content-type", "application/grpc", NULL });
}
