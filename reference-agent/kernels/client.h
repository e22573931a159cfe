/* The Jupyter conversation with one kernel: the greeting, then one request at a time.
 *
 * A request is over at its reply, its `idle` and, where the kernel needs one, its barrier mark. If some of
 * these are missing, a further request draws them out or proves that they will not come. No delay ever
 * decides. */
#pragma once

#include <event2/event.h>

#include "core/event.h"
#include "jupyter/connection.h"
#include "kernels/image.h"

struct client;

/* None of these runs from inside a function of this file, and none may free the client. */
struct client_callbacks {
    void (*ready)(void *arg);
    /* The cell goes to the kernel next. Unlike the others, this may run from inside client_execute. */
    void (*sending)(void *arg);
    /* As context_cell_event takes them, but output comes in pieces of any size. */
    void (*event)(void *arg, const struct cell_event *event);
    /* One of the agent's own snippets has failed, so the kernel cannot be trusted. */
    void (*broken)(void *arg, const char *why);
    /* The kernel has closed its socket, whether or not its process is ending. */
    void (*lost)(void *arg);
};

/* Borrows all its arguments. NULL, with errno, on failure. */
struct client *client_new(struct event_base *loop, void *zmq, const struct kernel_spec *spec,
                          const struct jupyter_connection *connection,
                          const struct client_callbacks *callbacks, void *arg);
/* Accepts NULL. */
void client_free(struct client *client);

void client_execute(struct client *client, struct str code, const struct vars *vars);
void client_reseed(struct client *client);
/* Whether the kernel has answered the cell that it was last given. */
bool client_cell_answered(const struct client *client);
void client_send_interrupt(struct client *client);
