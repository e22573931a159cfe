/* Runs each fault against the cases that claim to catch it, in each dialect, and then those cases without it.
 */
#pragma once

#include "selftest/faults.h"

struct hunt {
    const struct catalogue *catalogue;
    struct fault **faults;
    size_t fault_count;
    size_t workers;
    double time_scale;
    /* Called one at a time, as work is done. `what` is a fault's name or a case's id. */
    void (*on_progress)(size_t done, size_t total, const char *what);
};

/* Fills in the faults' claims. Their settings are closed by then. */
void hunt_run(const struct hunt *hunt);
