/* One go at a job in a sandbox. */
#pragma once

#include "judge/judge.h"
#include "result/result.h"

struct attempt_options {
    const struct catalogue *catalogue;
    double time_scale;
    /* For jobs that are meant to fail: a sandbox stays in use after any failure. */
    bool thrifty;
    /* If not NULL, it sees each call that is judged. Attempts on other threads call it too. */
    void (*on_call)(void *arg, const struct hearing *hearing, const struct ruling *ruling);
    /* If not NULL, it may change each request before it is sent. What it puts in `arena` outlasts the call.
     */
    void (*on_request)(void *arg, const struct job *job, const struct case_step *step, struct step *request,
                       struct arena *arena);
    void *arg;
};

/* Where a job runs, and what it leaves there. */
struct venue {
    struct sandbox *sandbox; /* a case with a sandbox of its own may replace it, even by NULL */
    bool spoilt;             /* the sandbox is unfit for other cases */
    char *context;           /* or NULL: one that a tidy case has left, to serve as this one's own */
    bool hands_on;           /* if the case passes, its own context stays, in `context` */
};

/* Returns {verdict, elapsed_ms, checks} and, where they apply, reason, unjudged, failures and steps, as in
 * result.json for a run with no flags; also `reached`, how often each step was judged, and `retry` if it met
 * trouble that may pass. Ctrl-C ends it early. */
json_t *attempt_run(const struct attempt_options *options, const struct job *job, struct venue *venue);
/* The same for a job that did not run. */
json_t *attempt_skipped(const struct job *job, enum verdict verdict, const char *reason);
