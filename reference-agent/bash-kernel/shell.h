/* A long-lived shell that runs one cell at a time, and is replaced if a cell ends or breaks it. */
#pragma once

#include <event2/event.h>

#include "core/vars.h"

struct shell;

struct shell_callbacks {
    /* A line for the running cell's stderr: why it was not run, or that state was lost. */
    void (*notice)(void *arg, const char *line);
    /* The cell is over and all that it wrote is in the pipes. It may come before shell_run returns. */
    void (*done)(void *arg, int status);
};

/* Starts bash at once. Cells write to `output[0]` and `output[1]`. */
struct shell *shell_new(struct event_base *loop, const int output[2], const struct shell_callbacks *callbacks,
                        void *arg);
/* Kills every process, as process_free does. */
void shell_free(struct shell *shell);

/* Only when no cell runs. `vars` are exported for this cell alone. */
void shell_run(struct shell *shell, struct str code, const struct vars *vars);
/* Does nothing if no cell runs, or if it is already being interrupted. */
void shell_interrupt(struct shell *shell);
