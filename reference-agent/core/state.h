/* The core's own structures. A sandbox has contexts, a context has a queue of cells, and a cell has
 * a replay of its events. */
#pragma once

#include <sys/queue.h>

#include "core/host.h"
#include "core/replay.h"

enum {
    CELL_MAX_TIMEOUT_MS = 8 * 60 * 60 * 1000,
    CELL_GRACE_MS = 5000, /* from an interrupt to a restart */
    CELL_KEPT_MS = 30000,
    CELLS_KEPT = 32,
    QUEUE_MAX_CELLS = 256,
    QUEUE_MAX_BYTES = 64 << 20,
    CONTEXT_ID_MAX = 64,
};

struct cell {
    TAILQ_ENTRY(cell) link; /* in its context's queue, and later among the sandbox's ended cells */
    struct sandbox *sandbox;
    struct context *context; /* NULL once it has ended */
    char id[sizeof("exec-0123456789abcdef")], context_id[CONTEXT_ID_MAX + 1];
    struct str code; /* owned, like the variables, until it is sent */
    struct vars vars;
    size_t request_bytes;
    uint64_t timeout_ms;
    uint64_t deadline_ms; /* to interrupt it; then to restart its kernel; then to forget it */
    uint64_t lag_check_ms;
    uint64_t count;
    bool started, interrupted, timed_out;
    bool expired;             /* it remains only for readers that it already has */
    struct cell_event *error; /* the kernel's, held back until the end */
    struct replay *replay;
    struct replay_owner owner;
};
TAILQ_HEAD(cells, cell);

enum kernel_state { KERNEL_NONE, KERNEL_STARTING, KERNEL_READY, KERNEL_STOPPING };

struct context {
    TAILQ_ENTRY(context) link;
    struct sandbox *sandbox;
    char id[CONTEXT_ID_MAX + 1];
    const struct language *language;
    char *cwd; /* NULL for the sandbox's */
    struct vars vars;

    struct kernel *kernel;
    enum kernel_state state;
    bool ever_ready;
    bool needed; /* the sandbox is not ready until this kernel is */
    bool used;   /* the kernel has been sent a cell */
    bool holding_output;
    bool doomed;      /* it goes when its kernel has gone */
    bool owes_notice; /* state was lost, and no caller has been told */
    enum error_cause stop_cause;
    struct reply *reply; /* of the create, restart or destroy under way */

    struct cell *running;
    struct cells queue;
    size_t queued_cells, queued_bytes;
};

struct sandbox {
    struct host *host;
    const struct language *languages;
    size_t language_count;
    char *workdir;
    struct vars base, vars;
    TAILQ_HEAD(, context) contexts;
    struct cells ended; /* oldest first */

    bool suspended, closing, lost_state;
    bool starting_over; /* it takes no call on a context until it is ready again */
    uint64_t suspended_at_ms, suspended_total_ms;
    uint64_t wake_ms;
};

/* sandbox.c. Every deadline is on this clock, which stands still while the sandbox is suspended. */
uint64_t sandbox_now_ms(const struct sandbox *sandbox);
void sandbox_wake_by(struct sandbox *sandbox, uint64_t ms);
const struct language *sandbox_language(const struct sandbox *sandbox, struct str name);
/* By id, or else the default of a language. Doomed contexts are found only if `doomed_too`. */
struct context *sandbox_context(const struct sandbox *sandbox, struct str id, struct str language,
                                bool doomed_too);
void sandbox_default_id(const struct sandbox *sandbox, const struct language *language,
                        char id[CONTEXT_ID_MAX + 1]);

/* context.c */
struct context *context_new(struct sandbox *sandbox, const char *id, const struct language *language,
                            struct str cwd, const struct vars *vars);
struct context_info context_describe(const struct context *context);
void context_enqueue(struct context *context, struct cell *cell);
/* Takes a cell from the queue, or from the kernel that has finished with it. */
void context_release(struct context *context, struct cell *cell);
/* Replaces the kernel. The running cell ends with `cause`; queued ones wait for the new kernel. */
void context_replace_kernel(struct context *context, enum error_cause cause);
/* Ends the queued cells as restarted, since the state that they were written for is about to go. */
void context_drop_queue(struct context *context);
/* These two end the queued cells as well. */
void context_restart(struct context *context);
void context_destroy(struct context *context);

/* cell.c */
struct cell *cell_new(struct context *context, const struct cell_request *request);
void cell_free(struct cell *cell);
void cell_send(struct cell *cell);
void cell_take_event(struct cell *cell, const struct cell_event *event);
/* Ends it with an error of the agent's own, or as timed out if it is. */
void cell_fail(struct cell *cell, enum error_cause cause, const char *value);
/* Ends a cell that has not started, with no event. */
void cell_refuse(struct cell *cell, enum refusal refusal);
void cell_tell_state_lost(struct cell *cell);
void cell_tick(struct cell *cell);
