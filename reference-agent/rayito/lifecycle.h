/* The phases through which the hooks take a sandbox. No I/O. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum phase { PHASE_BOOTING, PHASE_READY, PHASE_RUNNING, PHASE_SUSPENDING, PHASE_RESUMED, PHASE_TERMINATING };

/* Zeroed, it is booting. */
struct lifecycle {
    enum phase phase;
    bool has_run;
    bool reopened; /* it gave up waiting for a freeze, and `resume` is still to come */
    uint64_t suspend_generation, resume_generation, anomalies;
};

enum transition { TRANSITION_CHANGED, TRANSITION_UNCHANGED, TRANSITION_ILLEGAL };

enum transition lifecycle_ready(struct lifecycle *lifecycle);
enum transition lifecycle_run(struct lifecycle *lifecycle);
enum transition lifecycle_suspend(struct lifecycle *lifecycle);
enum transition lifecycle_resume(struct lifecycle *lifecycle);
/* No freeze has followed `suspend`, so the sandbox goes on by itself. */
enum transition lifecycle_reopen(struct lifecycle *lifecycle);

const char *phase_name(enum phase phase);
const char *transition_name(enum transition transition);
