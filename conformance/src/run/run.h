/* A whole run: from a plan to result.json. */
#pragma once

#include "known/known.h"
#include "plan/plan.h"
#include "result/result.h"

struct run {
    const struct catalogue *catalogue;
    const struct plan *plan;
    const struct selection *selection;
    struct target *const *targets; /* the same target in each of its dialects */
    size_t target_count;
    const struct known *known;    /* or NULL */
    const struct known *baseline; /* failures that count, but need no second try; or NULL */
    const char *rerun;            /* the command, up to its --dialect and --filter */
    size_t workers, repeat;
    double time_scale;
    struct rules rules;

    /* Called one at a time, with each case after its first attempts, and as in struct schedule. The first
     * may be NULL. */
    void (*on_case)(void *arg, const struct job *job, const json_t *entry);
    void (*on_tick)(void *arg, const struct job *slowest);
    void *arg;
};

/* result.json's `target`. */
json_t *run_describe_target(struct target *const *targets, size_t count);
/* The result of a run that is interrupted before it starts: every case that applies is not measured. */
json_t *run_outline(const struct run *run);
/* Runs the cases and fills in `result`, which is from run_outline(). Returns the exit status. */
int run_cases(const struct run *run, json_t *result);
