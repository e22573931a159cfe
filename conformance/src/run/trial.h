/* The state of a case under way, shared by the files that walk its steps, make its calls and judge them.
 *
 * Steps that overlap run on lanes, a thread each. One lock covers the whole trial, and a lane lets go of
 * it only while it waits. */
#pragma once

#include <pthread.h>

#include "judge/judge.h"
#include "run/attempt.h"

struct lane {
    struct trial *trial;
    const struct case_step *step;
    struct lane *parent; /* NULL for the lane of the case itself */
    json_t *named;       /* the views of the named steps that ran here, which hide those of other lanes */
    struct latch *cancel, *resume;
    enum progress progress;
    bool done, joined;
    pthread_t thread;
};

struct trial {
    const struct job *job;
    struct sandbox *sandbox;
    uint64_t start_assumed_ms; /* as in struct call */
    struct attempt_options options;
    struct arena *arena;

    pthread_mutex_t lock;
    pthread_cond_t changed; /* a lane's progress, or its end */
    struct lane **lanes;
    size_t lane_count;
    struct latch *ended;
    bool stopping;
    bool tidying; /* the case's clean-up is under way, and nothing is judged */

    struct sdk_session *session; /* NULL on the wire */
    struct transport *wire;      /* for the journal and for cleaning up */
    struct transport **idle;
    size_t idle_count;
    bool called;
    json_t *named;    /* the latest view of each named step */
    json_t *contexts; /* the set of ids made and not removed */

    json_t *failures, *steps, *checks;
    json_t *reached; /* how often each step has been judged */
    bool output_lost;
    enum verdict cut_short; /* if `reason` is set */
    const char *reason;
    bool retry; /* what cut it short may pass */
};

/* Ends every call under way, and starts no further step. */
void trial_stop(struct trial *trial);
/* Stops a case that cannot be judged. */
void trial_give_up(struct trial *trial, enum verdict verdict, const char *format, ...) PRINTF(3, 4);
/* Lets time pass; false if the lane was cancelled meanwhile. */
bool lane_sleep(struct lane *lane, uint64_t ms);
/* The views that a step on this lane can refer to, for the caller to free. */
json_t *lane_views(const struct lane *lane);

/* Makes the case's own context, unless it is there already. */
void call_own_context(struct lane *lane);
/* Makes and judges a step whose action is CALL, PAUSE or RESUME. */
void call_step(struct lane *lane, const struct case_step *step);
/* Removes the contexts that the case made; false if some may be left. */
bool call_clean_up(struct trial *trial);

enum trouble {
    TROUBLE_NONE,
    TROUBLE_UNSERVED,     /* the call can be made again */
    TROUBLE_MAYBE_SERVED, /* only the whole case can */
};

/* Whether something in front of the agent answered the request. `failed` says that the step did not expect
 * this. */
enum trouble front_trouble(struct trial *trial, const struct step *request, const struct observation *seen,
                           bool failed);

/* Notes a call and its failures, and stops the case if they call for that. */
void record_call(struct trial *trial, const struct hearing *hearing, const struct ruling *ruling);
/* The failure that `like` repeats, or NULL. */
json_t *failures_find(const json_t *failures, const json_t *like);
void counter_add(json_t *object, const char *key, json_int_t amount);
