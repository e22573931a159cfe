/* Ctrl-C, SIGTERM and SIGHUP set a latch, so that a command can clean up before it ends. */
#pragma once

#include <stdint.h>

#include "transport/latch.h"

/* main() calls this once. The third signal ends the program at once. */
void interrupt_watch(void);
/* Pass it as a call's `cancel`. NULL if nothing watches. */
struct latch *interrupt_latch(void);
bool interrupted(void);

/* Sleeps for `ms`, or until either latch is set, and says whether one is. Each may be NULL. */
bool latch_wait(const struct latch *one, const struct latch *other, uint64_t ms);
