/* A target on loopback that follows a script, for what no real agent does on demand. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "common/buffer.h"
#include "transport/transport.h"

enum h2_type { H2_DATA, H2_HEADERS, H2_SETTINGS = 4, H2_GOAWAY = 7 };
enum { H2_ACK = 1, H2_END_STREAM = 1, H2_END_HEADERS = 4 };

struct peer {
    void (*script)(struct peer *peer); /* runs for each connection, which then closes */
    struct str bytes;                  /* for the script */
    int listener, fd;
    pthread_t thread;
    struct evbuffer *received; /* the script's until the peer has stopped */
    size_t searched;
    atomic_int connections;
    struct latch *reached; /* for the script to set */

    char *url;
    struct endpoint endpoint;
    struct transport *transport;
};

struct peer *peer_start(const char *scheme, void (*script)(struct peer *peer), struct str bytes);
/* Closes the transport and waits for the script. */
void peer_stop(struct peer *peer);
void peer_free(struct peer *peer);
/* One call to a peer of its own. */
struct observation *peer_call(const char *scheme, void (*script)(struct peer *peer), struct str bytes,
                              const struct step *step, const struct call *call);

/* For scripts. Each is false once the client has left. */
bool peer_send(struct peer *peer, struct str bytes);
/* Reads until `needle` has come, after the place of the last one. */
bool peer_await(struct peer *peer, struct str needle);
void peer_await_close(struct peer *peer);
bool peer_frame(struct peer *peer, enum h2_type type, int flags, uint32_t stream, struct str payload);
/* `fields` are names and values in turn, each under 127 bytes, and end in NULL. */
bool peer_headers(struct peer *peer, int flags, uint32_t stream, const char *const *fields);

/* Waits for a cell that ends in "END", and answers with the headers of a success. */
void peer_begin_http(struct peer *peer);
void peer_begin_grpc(struct peer *peer);
