/* Cross-origin resource sharing, for the web pages that --allow-origin names. It tells a browser that a
 * page may call and read; the token and the Host are checked as for any caller. */
#pragma once

#include "http/server.h"

/* Whether `origin` is one given with --allow-origin, where * is any text. */
bool cors_allows(const struct options *options, const char *origin);

/* Whether the call is a browser's question before the real one. It has no token, and must do nothing. */
bool cors_is_preflight(const struct http_call *call);

/* For a call that has passed the guard, before it is answered. Does nothing if it has no Origin. */
void cors_add_headers(struct http_call *call);
