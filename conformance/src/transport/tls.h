/* The client's side of TLS for gRPC. HTTP gets the same checks from libcurl. */
#pragma once

#include <event2/bufferevent.h>

#include "transport/address.h"
#include "transport/recorder.h"

/* Takes over `fd` and begins a handshake that verifies the server's certificate and name. NULL, with the
 * call stopped, if `ca_file` cannot be used. */
struct bufferevent *tls_begin(struct event_base *base, int fd, const struct address *address,
                              const char *ca_file, struct recorder *recorder);
/* After the handshake's event. False, with the call stopped, unless it led to HTTP/2. */
bool tls_check(struct bufferevent *socket, short event, struct recorder *recorder);
