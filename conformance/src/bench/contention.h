/* How busy this machine is with other work. */
#pragma once

/* Runs a busy loop on several cores for a moment, and returns how many times as long it took as the processor
 * time that it got: 1 on an idle machine, 2 if each core has one other busy process. NAN if unknown. */
double contention_measure(void);
