#include "transport/address.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <string.h>

static const struct scheme {
    const char *name, *port;
    enum dialect dialect;
    bool tls;
} schemes[] = {
    { "grpc", "80", DIALECT_GRPC, false },
    { "grpcs", "443", DIALECT_GRPC, true },
    { "http", "80", DIALECT_HTTP, false },
    { "https", "443", DIALECT_HTTP, true },
};

/* NULL if the URL has no such part. */
static char *part(struct arena *arena, CURLU *url, CURLUPart which)
{
    char *text = NULL;
    char *copy = curl_url_get(url, which, &text, 0) == CURLUE_OK ? arena_dup(arena, str_from(text)) : NULL;

    curl_free(text);
    return copy;
}

static bool is_loopback(const char *host)
{
    struct in_addr v4;
    struct in6_addr v6;

    if (inet_pton(AF_INET, host, &v4) == 1)
        return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    if (inet_pton(AF_INET6, host, &v6) == 1)
        return IN6_IS_ADDR_LOOPBACK(&v6);
    return strcasecmp(host, "localhost") == 0;
}

static bool take_parts(struct arena *arena, CURLU *url, struct address *address)
{
    const char *name = part(arena, url, CURLUPART_SCHEME), *port = part(arena, url, CURLUPART_PORT);
    char *host = part(arena, url, CURLUPART_HOST), *path = part(arena, url, CURLUPART_PATH);
    const struct scheme *scheme = NULL;

    for (size_t i = 0; i < COUNT(schemes); i++)
        if (name && strcasecmp(name, schemes[i].name) == 0)
            scheme = &schemes[i];
    if (!scheme || !host || !path || part(arena, url, CURLUPART_QUERY) ||
        part(arena, url, CURLUPART_FRAGMENT))
        return false;
    for (size_t len = strlen(path); len > 0 && path[len - 1] == '/'; len--)
        path[len - 1] = '\0';
    *address = (struct address){
        .dialect = scheme->dialect,
        .tls = scheme->tls,
        .host = host[0] == '[' ? arena_dup(arena, (struct str){ host + 1, strlen(host) - 2 }) : host,
        .port = port ? port : scheme->port,
        .authority = port ? arena_printf(arena, "%s:%s", host, port) : host,
        .prefix = path,
    };
    address->loopback = is_loopback(address->host);
    return true;
}

const struct address *address_parse(struct arena *arena, const char *url)
{
    struct address *address = ARENA_NEW(arena, struct address);
    CURLU *parsed = must(curl_url());
    unsigned flags = CURLU_NON_SUPPORT_SCHEME | CURLU_DISALLOW_USER;
    bool valid = url && curl_url_set(parsed, CURLUPART_URL, url, flags) == CURLUE_OK &&
                 take_parts(arena, parsed, address);

    curl_url_cleanup(parsed);
    return valid ? address : NULL;
}

bool url_dialect(const char *url, enum dialect *dialect)
{
    struct arena *arena = arena_new();
    const struct address *address = address_parse(arena, url);

    if (address)
        *dialect = address->dialect;
    arena_free(arena);
    return address != NULL;
}

const char *dialect_name(enum dialect dialect)
{
    return dialect == DIALECT_GRPC ? "grpc" : "http";
}
