/* The bodies of POST /execute and POST /contexts. */
#pragma once

#include "e2b/fields.h"
#include "e2b/flavor.h"

/* Zeroed, it is empty. An empty string is absent. */
struct code_request {
    json_t *body; /* the strings borrow from it */
    struct str code, context_id, cwd;
    char *language; /* by the core's name; NULL if absent */
    struct vars vars;
    uint64_t timeout_ms;
};

/* Each fills an empty request, which must be cleared whether or not there is a problem. */
struct problem request_decode_execute(struct code_request *request, const struct flavor *flavor,
                                      struct str body);
struct problem request_decode_context(struct code_request *request, const struct flavor *flavor,
                                      struct str body);
void request_clear(struct code_request *request);
