/* The body of the `run` hook. */
#pragma once

#include <jansson.h>

#include "core/vars.h"
#include "http/token.h"

enum { PAYLOAD_MAX_CHARS = 4096 };

/* Zeroed, it is empty. */
struct payload {
    char *sandbox_id; /* NULL if the envelope has none */
    struct token token;
    char *workdir; /* or NULL */
    struct vars vars;
    json_t *metadata;     /* an object of strings, or NULL */
    uint64_t cpu_seconds; /* for each command; 0 for no limit */
    uint64_t timeout_s;   /* of the sandbox; 0 without a lifecycle block */
    uint64_t cap_s;
    bool pause_at_timeout, auto_resume;
};

/* Fills an empty payload and returns NULL, or says what is wrong without quoting it. Then only
 * `sandbox_id` may be set. */
const char *payload_parse(struct payload *payload, struct str body);
void payload_clear(struct payload *payload);
