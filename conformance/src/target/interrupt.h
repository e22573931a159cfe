/* Ctrl-C, SIGTERM and SIGHUP set a latch, so that a command can clean up before it ends. */
#pragma once

#include "transport/latch.h"

/* main() calls this once. The third signal ends the program at once. */
void interrupt_watch(void);
/* Pass it as a call's `cancel`. NULL if nothing watches. */
struct latch *interrupt_latch(void);
bool interrupted(void);
