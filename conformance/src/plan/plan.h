/* Which cases run on which targets, and what each will take. Planning calls no target. */
#pragma once

#include "load/catalogue.h"
#include "target/target.h"

/* A case on a target. */
struct job {
    const struct test_case *test;
    struct target *target;
    enum level level;         /* the highest of its clauses here */
    const char *inapplicable; /* why, or NULL */
    enum isolation isolation;
    struct sandbox_spec spec;
    bool disturbs;     /* it restarts or removes a context that it did not make, or sends a request of its own
                          making */
    bool awaits_start; /* a step waits for a cell to start */
    size_t overlapping;     /* at most so many of its calls are open beside another */
    size_t contexts;        /* the most that it has at once */
    uint64_t waiting_ms;    /* a guess at how long it idles, so that long ones can start first */
    const struct job *heir; /* the job that may take over its context, or NULL */
    bool inherits;          /* it is another's heir */
};

struct selection {
    const char **filters, **skips; /* each NULL, or ended by NULL */
    size_t shard, shard_count;     /* from 1; 0 for all */
};

struct plan {
    struct job *jobs;
    size_t job_count;
    size_t left_out; /* need more of a sandbox than their target can give */
    size_t selected; /* before sharding */
    char hash[17];   /* of those */
    struct arena *arena;
};

/* The job's texts and variables live in `arena`. */
struct job job_new(struct arena *arena, const struct test_case *test, struct target *target);
enum level job_level(const struct job *job, const struct clause *clause);
bool job_includes(const struct job *job, const struct scope *scope);
/* How many contexts the cases that share one sandbox may have together. The rest are the defaults'. */
size_t context_share(const struct target *target);

bool selection_has(const struct selection *selection, const struct test_case *test);
struct plan *plan_new(const struct catalogue *catalogue, const struct selection *selection,
                      struct target *const *targets, size_t target_count);
void plan_free(struct plan *plan);
