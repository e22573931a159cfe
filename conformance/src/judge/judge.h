/* Holds what came back from one step against its expectations and the contract. It makes no call. */
#pragma once

#include "plan/plan.h"

struct hearing {
    const struct catalogue *catalogue;
    const struct job *job;
    const struct case_step *step;
    const struct observation *seen;
    const json_t *view;              /* of `seen` */
    const json_t *earlier;           /* the view of each named step */
    const struct endpoint *endpoint; /* whose secrets are not shown; may be NULL */
    double time_scale;
    bool cancelled;   /* another step has hung up on this one */
    bool output_lost; /* in an earlier step, so it may turn up in this one */
};

struct ruling {
    json_t *failures; /* as in result.json */
    json_t *checks;   /* those that were made, whether or not they held; see checks.h */
    bool output_lost;
    bool excusable; /* its first failure counts only if it comes every time */
    bool stops;     /* later steps could show nothing */
};

struct ruling judge_step(const struct hearing *hearing);
void ruling_clear(struct ruling *ruling);
