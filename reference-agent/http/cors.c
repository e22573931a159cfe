#include "http/cors.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

bool cors_allows(const struct options *options, const char *origin)
{
    for (size_t i = 0; i < options->allowed_origin_count; i++) {
        const char *allowed = options->allowed_origins[i];

        /* Without a *, the brackets of an IPv6 address stand for themselves. */
        if (strchr(allowed, '*') ? fnmatch(allowed, origin, FNM_CASEFOLD) == 0
                                 : strcasecmp(allowed, origin) == 0)
            return true;
    }
    return false;
}

bool cors_is_preflight(const struct http_call *call)
{
    return strcmp(call->method, "OPTIONS") == 0 && http_header(call, "Origin").ptr &&
           http_header(call, "Access-Control-Request-Method").ptr;
}

void cors_add_headers(struct http_call *call)
{
    struct evkeyvalq *headers = evhttp_request_get_output_headers(call->request);
    const char *origin = http_header(call, "Origin").ptr;
    const char *wanted = http_header(call, "Access-Control-Request-Headers").ptr;

    if (!origin)
        return;
    evhttp_add_header(headers, "Access-Control-Allow-Origin", origin);
    evhttp_add_header(headers, "Vary", "Origin");
    if (!cors_is_preflight(call))
        return;
    evhttp_add_header(headers, "Access-Control-Allow-Methods", "GET, POST, DELETE");
    evhttp_add_header(headers, "Access-Control-Max-Age", "600");
    if (wanted)
        evhttp_add_header(headers, "Access-Control-Allow-Headers", wanted);
}
