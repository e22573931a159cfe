/* An HTTP call as an outlet, behind the wire seam. */
#pragma once

#include <jansson.h>

#include "http/server.h"
#include "relay/wire.h"

/* The Content-Type of an answer, by its status. NULL for none. */
struct http_types {
    const char *success, *unprocessable /* 422 */, *failure;
};

extern const struct http_types http_json_types;

/* Shows the request to the wire, which may be NULL, and returns the outlet to answer on. Read the call's
 * headers and body after this, and before answering. An empty message only sends the answer's head. */
struct outlet *http_outlet(struct http_call *call, struct wire *wire, enum wire_protocol protocol,
                           const struct http_types *types);

/* Finishes the outlet with a whole answer. Takes over the reference to `body`. */
void outlet_finish_json(struct outlet *outlet, int status, json_t *body);
