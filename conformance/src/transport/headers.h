/* A request's headers, in layers: the dialect's, the token, the endpoint's, the step's. */
#pragma once

#include "transport/recorder.h"

struct headers {
    struct pair *items; /* the caller frees this; the text is borrowed */
    size_t count;
};

/* Whether the header has this name, in any letter case. */
bool headers_is(struct pair header, struct str name);
/* NULL if none is to be sent. */
const char *headers_token(const struct endpoint *endpoint, enum token_mode mode);

/* Takes the place of any header of that name. */
void headers_set(struct headers *headers, const char *name, const char *value);
/* Adds the token under each of `token_names`, which ends in NULL, and then the endpoint's and the step's
 * headers. If the step wants a bad token or none, that also holds for a token among the endpoint's
 * headers. False, with the call stopped, if a header cannot be sent as it is. */
bool headers_complete(struct headers *headers, const char *const *token_names,
                      const struct endpoint *endpoint, const struct step *step, struct recorder *recorder);
