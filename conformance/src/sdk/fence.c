#include "sdk/fence.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#define LOOPBACK "127.0.0.1,localhost,::1"

enum { MAX_ADDED = 32 };

static const char *const left_out[] = { "AWS_*", "E2B_*", "RAYITO_*", "CUBE_*", "*_PROXY" };
static const char *const constants[] = {
    "AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=/dev/null", "AWS_SHARED_CREDENTIALS_FILE=/dev/null",
    "E2B_DOMAIN=cellcheck.invalid",   "DENO_NO_UPDATE_CHECK=1",    "NO_COLOR=1",
};
static const char *const control_planes[] = { "AWS_ENDPOINT_URL", "E2B_API_URL", "E2B_SANDBOX_URL",
                                              "CUBE_API_URL" };
static const char *const proxies[] = { "http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY" };
static const char *const authorities[] = { "SSL_CERT_FILE", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "DENO_CERT",
                                           "NODE_EXTRA_CA_CERTS" };

int fence_reserve_port(int *port)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t size = sizeof(address);
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return -1;
    if (bind(fd, (struct sockaddr *)&address, size) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) != 0) {
        close(fd);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return fd;
}

/* NULL if the target is on loopback. */
static const char *remote_host(struct arena *arena, const char *url)
{
    CURLU *parts = must(curl_url());
    char *host = NULL;
    const char *found = NULL;

    if (url && curl_url_set(parts, CURLUPART_URL, url, CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK &&
        curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK && strcmp(host, "127.0.0.1") != 0 &&
        strcmp(host, "localhost") != 0 && strcmp(host, "[::1]") != 0)
        found = arena_dup(arena, str_from(host));
    curl_free(host);
    curl_url_cleanup(parts);
    return found;
}

static bool is_inherited(struct arena *arena, const char *variable, const struct endpoint *endpoint)
{
    const char *name = arena_dup(arena, (struct str){ variable, strcspn(variable, "=") });

    for (size_t i = 0; i < COUNT(left_out); i++)
        if (fnmatch(left_out[i], name, FNM_CASEFOLD) == 0)
            return false;
    for (size_t i = 0; endpoint->ca_file && i < COUNT(authorities); i++)
        if (strcmp(authorities[i], name) == 0)
            return false;
    return true;
}

static char **set_each(struct arena *arena, char **next, const char *const *names, size_t count,
                       const char *value)
{
    for (size_t i = 0; i < count; i++)
        *next++ = arena_printf(arena, "%s=%s", names[i], value);
    return next;
}

char **fence_environment(struct arena *arena, const struct endpoint *endpoint, int closed_port)
{
    static const struct endpoint nowhere;
    size_t inherited = 0;

    endpoint = endpoint ? endpoint : &nowhere;
    while (environ[inherited])
        inherited++;

    char **variables = arena_alloc(arena, inherited + MAX_ADDED, sizeof(*variables)), **next = variables;
    const char *closed = arena_printf(arena, "http://127.0.0.1:%d", closed_port);
    const char *host = remote_host(arena, endpoint->url);
    const char *proxy = !host ? NULL : endpoint->proxy ? endpoint->proxy : getenv("https_proxy");
    const char *direct = LOOPBACK;

    if (!proxy || !*proxy) {
        proxy = closed;
        direct = host ? arena_printf(arena, LOOPBACK ",%s", host) : LOOPBACK;
    } else if (!endpoint->proxy && getenv("no_proxy")) {
        direct = arena_printf(arena, LOOPBACK ",%s", getenv("no_proxy"));
    }

    for (size_t i = 0; i < inherited; i++)
        if (is_inherited(arena, environ[i], endpoint))
            *next++ = environ[i];
    for (size_t i = 0; i < COUNT(constants); i++)
        *next++ = (char *)constants[i];
    next = set_each(arena, next, control_planes, COUNT(control_planes), closed);
    next = set_each(arena, next, proxies, COUNT(proxies), proxy);
    next = set_each(arena, next, (const char *[]){ "no_proxy", "NO_PROXY" }, 2, direct);
    if (endpoint->ca_file)
        set_each(arena, next, authorities, COUNT(authorities), endpoint->ca_file);
    return variables;
}

bool fence_equal(char *const *a, char *const *b)
{
    for (; *a && *b; a++, b++)
        if (strcmp(*a, *b) != 0)
            return false;
    return !*a && !*b;
}
