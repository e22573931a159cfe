#include "rayito/peer.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/str.h"

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

enum { ENDPOINT_SIZE = 32 + sizeof(":FFFF") };

/* Only an address of this machine can be bound. */
static bool is_local(union address address, socklen_t len)
{
    int fd = socket(address.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    address.v4.sin_port = 0; /* sin6_port lies in the same place */
    bool local = fd < 0 || bind(fd, &address.any, len) == 0 || errno != EADDRNOTAVAIL;
    if (fd >= 0)
        close(fd);
    return local;
}

/* As /proc/net/tcp6 or /proc/net/tcp writes it. An IPv4 peer may be in either. */
static bool format_endpoint(const union address *address, bool v6, char out[ENDPOINT_SIZE])
{
    uint32_t words[4] = { 0, 0, htonl(0xffff), address->v4.sin_addr.s_addr };
    unsigned port = ntohs(address->v4.sin_port);

    if (address->any.sa_family == AF_INET6)
        memcpy(words, &address->v6.sin6_addr, sizeof(words));
    if (v6)
        snprintf(out, ENDPOINT_SIZE, "%08X%08X%08X%08X:%04X", words[0], words[1], words[2], words[3], port);
    else
        snprintf(out, ENDPOINT_SIZE, "%08X:%04X", words[3], port);
    return v6 || address->any.sa_family == AF_INET || IN6_IS_ADDR_V4MAPPED(&address->v6.sin6_addr);
}

static bool listed_as_ours(const union address *peer, const union address *self, bool v6)
{
    char want_from[ENDPOINT_SIZE], want_to[ENDPOINT_SIZE], line[256];
    bool ours = false;

    if (!format_endpoint(peer, v6, want_from) || !format_endpoint(self, v6, want_to))
        return false;
    FILE *table = fopen(v6 ? "/proc/net/tcp6" : "/proc/net/tcp", "re");
    if (!table)
        return false;
    while (!ours && fgets(line, sizeof(line), table)) {
        char from[64], to[64], owner[16], inode[32];
        uint64_t uid;

        /* A socket that its owner has closed shows root's id, and no inode. */
        ours = sscanf(line, "%*s %63s %63s %*s %*s %*s %*s %15s %*s %31s", from, to, owner, inode) == 4 &&
               strcmp(from, want_from) == 0 && strcmp(to, want_to) == 0 && strcmp(inode, "0") != 0 &&
               str_to_u64(str_from(owner), UINT32_MAX, &uid) && (uid == 0 || uid == geteuid());
    }
    fclose(table);
    return ours;
}

bool peer_is_trusted(int fd)
{
    union address peer = { .v6 = { 0 } }, self = peer;
    socklen_t peer_len = sizeof(peer), self_len = sizeof(self);

    if (getpeername(fd, &peer.any, &peer_len) != 0 || getsockname(fd, &self.any, &self_len) != 0)
        return false;
    return !is_local(peer, peer_len) || listed_as_ours(&peer, &self, false) ||
           listed_as_ours(&peer, &self, true);
}
