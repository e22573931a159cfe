/* Runs jobs in parallel, in as few sandboxes as their isolation allows. */
#pragma once

#include "run/attempt.h"

struct schedule {
    struct attempt_options options; /* `thrifty` jobs also start in the order given */
    const struct job *const *jobs;  /* all applicable; one may be there several times */
    size_t job_count;
    size_t workers;
    bool wants_architecture;
    bool in_lines; /* contexts pass to heirs; each job must then be there as often as its heir */

    /* Called one at a time. Each job ends once, even after Ctrl-C, and `on_end` takes over `attempt`.
     * `on_tick` comes about ten times a second, with the job that has run longest, or NULL; it may be NULL
     * itself. */
    void (*on_end)(void *arg, const struct job *job, json_t *attempt);
    void (*on_tick)(void *arg, const struct job *slowest);
    /* If not NULL, it may call off a job that has not started, which then ends as not applicable. */
    bool (*is_settled)(void *arg, const struct job *job);
    /* If not NULL, how long the job took before, or 0. */
    uint64_t (*took_ms)(void *arg, const struct job *job);
    void *arg;

    /* Results. */
    char *architecture; /* or NULL; the caller frees it */
    bool emulated;
    size_t bad_endings; /* sandboxes that crashed or could not be destroyed */
};

/* Returns once every sandbox is destroyed. */
void schedule_run(struct schedule *schedule);
/* Most cases wait more than they compute, so this is several for each processor. */
size_t schedule_default_workers(void);
/* The same, or more if the target's file says that it has room for them. */
size_t schedule_workers_for(const struct target *target);
