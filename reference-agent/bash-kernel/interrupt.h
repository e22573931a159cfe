/* Ending a cell: the shell is told to unwind, and the processes that the cell started are killed. */
#pragma once

#include <stdbool.h>

#include "process/process.h"
#include "process/tree.h"

/* Zero it and set the mark before the cell starts. */
struct interrupt {
    struct tree_mark mark;
    uint64_t began_ms; /* 0 until the first pass */
    uint64_t asked_ms; /* when the processes got SIGINT, or 0 */
    uint64_t pause_ms; /* until the next pass */
};

/* One pass. `unwound` says that the shell has left the cell. True once nothing of the cell remains;
 * otherwise call again after `pause_ms`. */
bool interrupt_pass(struct interrupt *interrupt, const struct process *shell, bool unwound, uint64_t now_ms);
