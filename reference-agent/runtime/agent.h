/* The running agent, as the dialects see it: the loop, the options and the live sandboxes. */
#pragma once

#include <event2/event.h>

#include "core/service.h"
#include "runtime/options.h"

struct commands;

/* A live sandbox and the plain processes that run in it. */
struct tenant {
    struct sandbox *sandbox;
    struct commands *commands;
};

struct agent {
    struct event_base *loop;
    const struct options *options;
    struct tenant *tenant; /* the sandbox that the agent starts with */
    uint64_t started_ms;   /* by the monotonic clock */
};

/* A further sandbox, in a fresh directory, with `vars` laid over those of --env. It takes cells at
 * once; they wait for its kernels. */
struct tenant *agent_open_tenant(struct agent *agent, const struct vars *vars);
/* Ends its streams and pending replies with REFUSED_TERMINATING, then its processes, then removes its
 * directory. The tenant may not be used again, but its streams must still be closed. */
void agent_close_tenant(struct agent *agent, struct tenant *tenant);
/* Closes every sandbox and leaves the loop once their processes are gone. */
void agent_shut_down(struct agent *agent, int exit_status);
