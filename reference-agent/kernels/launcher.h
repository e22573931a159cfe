/* Starts kernel processes, cold or from a fork server, each with an environment built from scratch. */
#pragma once

#include "kernels/image.h"
#include "process/process.h"

/* What all kernels of an agent share. */
struct launcher {
    struct event_base *loop;
    void *zmq;
    const struct image *image;
    const char *runtime; /* a private folder for sockets and connection files */
    struct vars base;    /* the environment of every kernel and command, but for HOME */
    struct forker **forkers;
};

struct launch {
    const struct kernel_spec *spec;
    const char *folder; /* this kernel's own, in the runtime folder */
    const char *connection_file, *home, *cwd;
    const struct vars *vars; /* the user's */
    int stdout_fd, stderr_fd;
    bool cold; /* even if it could be forked */
};

/* Borrows its arguments. */
struct launcher *launcher_new(struct event_base *loop, const struct image *image, const char *runtime);
/* Ends the fork servers, and with them every kernel that they have forked. */
void launcher_stop(struct launcher *launcher);
void launcher_free(struct launcher *launcher);

/* As process_start. */
struct process *launcher_start(struct launcher *launcher, const struct launch *launch,
                               const struct process_callbacks *callbacks, void *arg);
