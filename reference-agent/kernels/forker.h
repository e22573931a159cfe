/* The agent's end of a fork server (python/cellcheck_kernel/forkserver.py). Requests wait in the socket
 * while the server starts. */
#pragma once

#include "process/process.h"

struct forker;

/* The server's standard input becomes the socket. */
struct forker *forker_new(struct event_base *loop, struct process_spec server);
/* Accepts NULL. The kernels forked from it die with it. */
void forker_free(struct forker *forker);
/* Whether it may still be serving, or has kernels that are. */
bool forker_alive(const struct forker *forker);

/* Asks for a kernel as the JSON file `request` describes it. NULL if the server cannot be asked. */
struct process *forker_fork(struct forker *forker, const char *request, int stdout_fd, int stderr_fd,
                            const struct process_callbacks *callbacks, void *arg);
