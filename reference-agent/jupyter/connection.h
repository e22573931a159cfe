/* A Jupyter connection file: where a kernel listens, and the key that signs its messages. */
#pragma once

#include <stdbool.h>

enum jupyter_channel {
    JUPYTER_SHELL,
    JUPYTER_IOPUB,
    JUPYTER_STDIN,
    JUPYTER_CONTROL,
    JUPYTER_HEARTBEAT,
    JUPYTER_CHANNELS,
};

struct jupyter_connection {
    bool ipc;
    char *ip;  /* an address, or for ipc the prefix of the sockets' paths */
    char *key; /* empty for unsigned messages */
    int ports[JUPYTER_CHANNELS];
    int reservations[JUPYTER_CHANNELS]; /* sockets that keep others off the TCP ports, or -1 */
};

/* A random key, with Unix sockets at `ipc_prefix`-1 to -5, or if that is NULL with free loopback ports.
 * The ports stay reserved for the kernel until the connection is freed. NULL, with errno, on failure. */
struct jupyter_connection *jupyter_connection_new(const char *ipc_prefix);
/* NULL on failure, with a reason in `*why` that the caller does not free. */
struct jupyter_connection *jupyter_connection_read(const char *path, const char **why);
/* Only the owner can read the file. False, with errno, on failure. */
bool jupyter_connection_write(const struct jupyter_connection *connection, const char *path);
/* The channel's ZeroMQ address, for the caller to free. */
char *jupyter_connection_endpoint(const struct jupyter_connection *connection, enum jupyter_channel channel);
/* Accepts NULL. Removes no file. */
void jupyter_connection_free(struct jupyter_connection *connection);
