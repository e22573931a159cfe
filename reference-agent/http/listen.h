/* From HOST:PORT to a listening socket. */
#pragma once

#include <netinet/in.h>

#include "common/str.h"

struct listener {
    int fd; /* non-blocking and close-on-exec; what it accepts has TCP_NODELAY */
    bool loopback;
    char address[INET6_ADDRSTRLEN + sizeof("[]:65535")]; /* HOST:PORT as bound, in digits */
};

/* Port 0 picks a free one, and an IPv6 host is written [::1]. With `loopback_only`, any other host is
 * refused before it is bound. Returns NULL, or what went wrong. */
const char *listener_open(struct listener *listener, const char *address, bool loopback_only);

/* Splits HOST, HOST:PORT or [HOST]:PORT. Returns the host for the caller to free, or NULL if malformed. */
char *address_split(const char *address, struct str *port);
