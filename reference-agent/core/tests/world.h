/* A host whose clock and kernels move only when a test moves them. */
#pragma once

#include "core/host.h"
#include "core/service.h"

struct kernel {
    struct context *context; /* NULL once gone */
    struct vars vars;
    char *code; /* of the cell that it has now */
    bool ready, started, stopping, held, answered, frozen;
    unsigned interrupts, reseeds, count;
};

struct world {
    struct host host;
    struct sandbox *sandbox;
    uint64_t now_ms, wake_ms;
    struct kernel **kernels; /* all that were ever started */
    size_t kernel_count;
    bool closed;
};

struct answer {
    struct reply reply;
    unsigned calls;
    enum refusal refusal;
    char id[65];
};

/* Python (pre-started, and not yet ready), bash, and an `r` that is not installed. */
struct world *world_new(void);
/* Closes the sandbox, and checks that it ends. */
void world_free(struct world *world);
/* Moves the clock, ticking whenever the sandbox asked for it. */
void world_wait(struct world *world, uint64_t ms);
struct kernel *world_newest(const struct world *world);
struct stream *world_run(struct world *world, const char *language, const char *code, uint64_t timeout_ms);

void fake_ready(struct kernel *kernel);
void fake_print(struct kernel *kernel, struct str text);
void fake_finish(struct kernel *kernel);
void fake_gone(struct kernel *kernel);

struct reply *answer_init(struct answer *answer);
