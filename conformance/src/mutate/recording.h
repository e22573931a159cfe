/* One run of the suite against the reference agent, kept call by call. */
#pragma once

#include "mutate/mutant.h"
#include "run/schedule.h"

/* A call that was judged. */
struct take {
    const struct case_step *step;
    struct call_kind kind;
    json_t *view, *earlier;
    bool cancelled;
    struct tape *tape; /* NULL if the answer is too large to replay cheaply */
};

/* The calls of a case that passed. */
struct reel {
    struct take *takes;
    size_t take_count;
    const char *trouble; /* why the case is of no use, or NULL */
};

struct recording {
    const struct plan *plan;
    struct reel *reels; /* one for each job of the plan */
    struct arena *arena;
};

/* Runs the plan's cases, but for those that need a sandbox of their own. `pace` gives the options, the
 * workers and on_tick. */
struct recording recording_make(const struct plan *plan, struct schedule pace);
void recording_clear(struct recording *recording);

/* The language that a step's cell runs in, or that it asks for; NULL if that cannot be told. */
const char *step_language(const struct test_case *test, const struct case_step *step);
