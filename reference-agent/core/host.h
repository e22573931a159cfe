/* What a sandbox asks of the world, and what the world tells it. A host function never calls back
 * into the core before it returns. */
#pragma once

#include "core/event.h"
#include "core/sandbox.h"

#define NEVER UINT64_MAX

struct context;
struct kernel;

struct host {
    uint64_t (*now_ms)(struct host *host);
    /* Asks for sandbox_tick at that time, in place of any earlier wish. */
    void (*wake_at)(struct host *host, uint64_t ms);
    /* The sandbox has become ready, or a kernel that it needs for that has failed to start. */
    void (*settled)(struct host *host, bool ready);
    /* After sandbox_close, its last kernel is gone. */
    void (*closed)(struct host *host);
    bool (*can_enter)(struct host *host, const char *folder);

    /* `vars` are the user's: those of the sandbox, then those of the context. The kernel lives until it
     * has called context_kernel_gone, which it does exactly once. */
    struct kernel *(*start)(struct host *host, struct context *context, const struct language *language,
                            const char *cwd, const struct vars *vars);
    void (*execute)(struct kernel *kernel, struct str code, const struct vars *vars);
    /* False if the cell's code has already finished, and only its output is still on the way. */
    bool (*interrupt)(struct kernel *kernel);
    void (*reseed)(struct kernel *kernel);
    /* While held, the running cell blocks when it writes. */
    void (*hold_output)(struct kernel *kernel, bool hold);
    void (*stop)(struct kernel *kernel);
    /* Whether it lives but can answer nothing. */
    bool (*is_frozen)(struct kernel *kernel);
};

struct sandbox_config {
    const struct language *languages; /* they outlive the sandbox */
    size_t language_count;
    const char *workdir;
    const struct vars *base; /* the environment below the user's variables */
    const struct vars *vars;
};

struct sandbox *sandbox_open(struct host *host, const struct sandbox_config *config);
void sandbox_tick(struct sandbox *sandbox);
/* Refuses all that is pending and stops every kernel; the host's `closed` follows. */
void sandbox_close(struct sandbox *sandbox);
void sandbox_free(struct sandbox *sandbox);

void context_kernel_ready(struct context *context);
/* The kernel and all its processes have ended, and their output has been delivered. */
void context_kernel_gone(struct context *context, const char *how);
/* What supervised the kernel has died. The sandbox starts over: every cell ends as if its kernel had died,
 * and only the pre-started contexts remain. */
void context_supervisor_lost(struct context *context);
/* An event of the running cell: STARTED with its count, output, results, at most one ERROR, and END. */
void context_cell_event(struct context *context, const struct cell_event *event);
