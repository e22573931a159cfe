#include "rayito/lifecycle.h"

enum transition lifecycle_ready(struct lifecycle *lifecycle)
{
    if (lifecycle->phase != PHASE_BOOTING)
        return lifecycle->phase == PHASE_READY ? TRANSITION_UNCHANGED : TRANSITION_ILLEGAL;
    lifecycle->phase = PHASE_READY;
    return TRANSITION_CHANGED;
}

enum transition lifecycle_run(struct lifecycle *lifecycle)
{
    if (lifecycle->has_run) {
        lifecycle->anomalies++;
        return TRANSITION_UNCHANGED;
    }
    if (lifecycle->phase == PHASE_TERMINATING)
        return TRANSITION_ILLEGAL;
    lifecycle->phase = PHASE_RUNNING;
    lifecycle->has_run = true;
    return TRANSITION_CHANGED;
}

enum transition lifecycle_suspend(struct lifecycle *lifecycle)
{
    if (lifecycle->phase != PHASE_RUNNING && lifecycle->phase != PHASE_RESUMED)
        return lifecycle->phase == PHASE_SUSPENDING ? TRANSITION_UNCHANGED : TRANSITION_ILLEGAL;
    lifecycle->phase = PHASE_SUSPENDING;
    lifecycle->reopened = false;
    lifecycle->suspend_generation++;
    return TRANSITION_CHANGED;
}

enum transition lifecycle_resume(struct lifecycle *lifecycle)
{
    if (lifecycle->phase == PHASE_RESUMED && !lifecycle->reopened)
        return TRANSITION_UNCHANGED;
    if (lifecycle->phase != PHASE_RESUMED && lifecycle->phase != PHASE_SUSPENDING)
        return TRANSITION_ILLEGAL;
    lifecycle->phase = PHASE_RESUMED;
    lifecycle->reopened = false;
    lifecycle->resume_generation++;
    return TRANSITION_CHANGED;
}

enum transition lifecycle_reopen(struct lifecycle *lifecycle)
{
    if (lifecycle->phase != PHASE_SUSPENDING)
        return TRANSITION_ILLEGAL;
    lifecycle->phase = PHASE_RESUMED;
    lifecycle->reopened = true;
    lifecycle->anomalies++;
    return TRANSITION_CHANGED;
}

const char *phase_name(enum phase phase)
{
    static const char *const names[] = {
        "booting", "ready", "running", "suspending", "resumed", "terminating"
    };

    return names[phase];
}

const char *transition_name(enum transition transition)
{
    static const char *const names[] = { "changed", "unchanged", "illegal" };

    return names[transition];
}
