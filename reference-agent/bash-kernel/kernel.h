/* The Jupyter side of the bash kernel. */
#pragma once

#include <event2/event.h>

#include "jupyter/connection.h"

struct kernel;

/* Listens, takes over SIGINT, and leaves the loop when it is asked to shut down. With `direct_output`, cells
 * write to this process's own stdout and stderr instead of to stream messages. Exits if it cannot listen. */
struct kernel *kernel_new(struct event_base *loop, const struct jupyter_connection *connection,
                          bool direct_output);
void kernel_free(struct kernel *kernel);
