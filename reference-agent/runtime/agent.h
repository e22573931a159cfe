/* The running agent, as the dialects see it: the loop, the options and the live sandboxes. */
#pragma once

#include <event2/event.h>

#include "core/service.h"
#include "runtime/options.h"

struct commands;
struct disk;

/* A live sandbox, the plain processes that run in it, and its work on files. */
struct tenant {
    struct sandbox *sandbox;
    struct commands *commands;
    struct disk *disk;
};

struct agent {
    struct event_base *loop;
    const struct options *options;
    struct tenant *tenant; /* the sandbox that the agent starts with */
    uint64_t started_ms;   /* by the monotonic clock */
};

/* A further sandbox, in a fresh directory or that of --home, with `vars` laid over those of --env. It takes
 * cells at once; they wait for its kernels. */
struct tenant *agent_open_tenant(struct agent *agent, const struct vars *vars);
/* Ends its streams and pending replies with REFUSED_TERMINATING, then its processes, then removes its
 * directory. The tenant may not be used again, but its streams must still be closed. */
void agent_close_tenant(struct agent *agent, struct tenant *tenant);
/* Closes every sandbox and leaves the loop once their processes are gone. */
void agent_shut_down(struct agent *agent, int exit_status);

/* For main. `on_ready` runs once, when the first sandbox is ready; `on_closing` as the shut-down begins. */
struct agent_callbacks {
    void (*on_ready)(void *arg);
    void (*on_closing)(void *arg);
    void *arg;
};

/* Borrows `options`. NULL after logging what is wrong. */
struct agent *agent_new(const struct options *options);
/* Opens the first sandbox. */
void agent_start(struct agent *agent, struct agent_callbacks callbacks);
/* Runs the loop until the agent has shut down, and returns the exit status. */
int agent_run(struct agent *agent);
/* Waits until no process is left. */
void agent_free(struct agent *agent);
