#include "http/listen.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *address_split(const char *address, struct str *port)
{
    bool bracketed = address[0] == '[';
    const char *start = address + bracketed, *end = strchrnul(start, bracketed ? ']' : ':');

    if (end == start || (bracketed && *end != ']'))
        return NULL;

    const char *rest = end + bracketed;
    if (*rest && *rest != ':')
        return NULL;
    *port = str_from(*rest ? rest + 1 : NULL);
    return str_dup((struct str){ start, (size_t)(end - start) });
}

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static const char *bind_to(struct listener *listener, const struct addrinfo *where)
{
    struct sockaddr_storage bound;
    socklen_t len = sizeof(bound);
    char host[INET6_ADDRSTRLEN], port[sizeof("65535")];
    int on = 1, fd = socket(where->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return strerror(errno);
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0 ||
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) != 0 ||
        bind(fd, where->ai_addr, where->ai_addrlen) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&bound, &len) != 0 ||
        getnameinfo((struct sockaddr *)&bound, len, host, sizeof(host), port, sizeof(port),
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
        const char *error = strerror(errno);

        close(fd);
        return error;
    }
    listener->fd = fd;
    snprintf(listener->address, sizeof(listener->address), where->ai_family == AF_INET6 ? "[%s]:%s" : "%s:%s",
             host, port);
    return NULL;
}

const char *listener_open(struct listener *listener, const char *address, bool loopback_only)
{
    const struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
    struct addrinfo *found;
    struct str port;
    uint64_t number;
    char *host = address_split(address, &port);

    if (!host || !str_to_u64(port, UINT16_MAX, &number)) {
        free(host);
        return "it is not HOST:PORT, such as 127.0.0.1:8080 or [::1]:0";
    }
    /* Clients try 127.0.0.1 for this name, but not all of them try ::1. */
    int status = getaddrinfo(strcmp(host, "localhost") == 0 ? "127.0.0.1" : host, port.ptr, &hints, &found);
    free(host);
    if (status != 0)
        return gai_strerror(status);

    listener->loopback = is_loopback(found->ai_addr);
    const char *error =
        loopback_only && !listener->loopback ? "it is not a loopback address" : bind_to(listener, found);
    freeaddrinfo(found);
    return error;
}
