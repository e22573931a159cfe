#include "http/guard.h"

#include <arpa/inet.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

#include "http/listen.h"

/* An address is always safe: only a name can be rebound. */
static bool is_allowed(const struct options *options, const char *name)
{
    struct in6_addr address;

    if (inet_pton(AF_INET, name, &address) == 1 || inet_pton(AF_INET6, name, &address) == 1)
        return true;
    for (size_t i = 0; i < options->allowed_host_count; i++)
        if (fnmatch(options->allowed_hosts[i], name, FNM_CASEFOLD) == 0)
            return true;
    return strcasecmp(name, "localhost") == 0;
}

const char *guard_refusal(const struct options *options, const char *host, const char *origin)
{
    struct str port;

    if (origin)
        return "requests from web pages (with an Origin header) are refused";
    if (!host)
        return NULL; /* every browser sends one */

    char *name = address_split(host, &port);
    bool allowed = name && is_allowed(options, name);
    free(name);
    return allowed ? NULL : "the Host header names another server; start the agent with --allow-host NAME";
}
