/* HTTP/1.1 requests and plain connections by libcurl, paced by a recorder. */
#pragma once

#include "transport/address.h"
#include "transport/headers.h"

enum { CONNECT_TIMEOUT_MS = 15000 };

struct web;

struct web_request {
    const struct address *address; /* NULL for a URL that did not parse */
    const char *method, *path;
    const struct headers *headers;
    struct str body;
    bool same_connection; /* as in struct step */
    /* If set, it gets the body of a 2xx answer as that arrives. */
    void (*on_data)(void *arg, struct str bytes);
    void *arg;
};

struct web_response {
    int status;
    struct str body; /* what `on_data` did not get; borrowed until the next request */
};

struct web *web_new(const struct endpoint *endpoint);
/* Accepts NULL. */
void web_free(struct web *web);

/* False, with the call stopped, unless a whole answer came. A request is never sent twice. */
bool web_request(struct web *web, const struct web_request *request, struct recorder *recorder,
                 struct web_response *response);

/* A non-blocking TCP connection, through the proxy if there is one; or -1, with the call stopped. */
int web_connect(const struct endpoint *endpoint, const struct address *address, struct recorder *recorder);
