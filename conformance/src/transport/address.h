/* A target's URL, taken apart. */
#pragma once

#include "transport/transport.h"

struct address {
    enum dialect dialect;
    bool tls, loopback;
    const char *host;      /* an IPv6 address has no brackets */
    const char *port;      /* that of the scheme, if the URL has none */
    const char *authority; /* HOST[:PORT] as in the URL */
    const char *prefix;    /* the path, without a closing slash */
};

/* NULL unless `url` has one of the four schemes and a host, and no user, query or fragment. */
const struct address *address_parse(struct arena *arena, const char *url);
