#include "plan/plan.h"

#include <openssl/sha.h>
#include <string.h>

#include "common/buffer.h"
#include "common/bytes.h"

enum { LONGEST_LINE = 12 };

static bool fits_any(const struct test_case *test, const char *const *globs)
{
    for (; globs && *globs; globs++)
        if (case_fits(test, *globs))
            return true;
    return false;
}

bool selection_has(const struct selection *selection, const struct test_case *test)
{
    return (!selection->filters || fits_any(test, selection->filters)) && !fits_any(test, selection->skips);
}

static bool is_left_out(const struct job *job)
{
    if (job->inapplicable || job->target->launched)
        return false;
    return job->isolation > (job->target->guest ? ISOLATE_CONTEXT : ISOLATE_EXCLUSIVE);
}

static bool may_share(const struct job *job)
{
    return job->test->tidy && !job->inapplicable && job->isolation == ISOLATE_CONTEXT && job->contexts == 1 &&
           !job->target->sdk;
}

/* Tidy jobs of a language form short lines, each of which needs one context. The lines depend on the plan
 * alone, so a fault that shows only in a new context, or only in a used one, lands on the same cases in every
 * run. */
static void line_up(struct plan *plan)
{
    struct job *end = plan->jobs + plan->job_count;

    for (struct job *first = plan->jobs; first < end; first++) {
        struct job *last = first;
        size_t length = 1;

        if (!may_share(first) || first->inherits)
            continue;
        for (struct job *job = first + 1; job < end && length < LONGEST_LINE; job++) {
            if (!may_share(job) || job->target != first->target ||
                strcmp(job->test->language, first->test->language) != 0)
                continue;
            job->inherits = true;
            last->heir = job;
            last = job;
            length++;
        }
    }
}

struct plan *plan_new(const struct catalogue *catalogue, const struct selection *selection,
                      struct target *const *targets, size_t target_count)
{
    struct plan *plan = NEW(struct plan);
    struct evbuffer *names = buffer_new();
    unsigned char digest[SHA256_DIGEST_LENGTH];
    size_t place = 0;

    plan->arena = arena_new();
    for (size_t i = 0; i < catalogue->case_count; i++) {
        if (!selection_has(selection, catalogue->cases[i]))
            continue;
        /* Shards are dealt by id alone, so they agree even if their targets announce different features. */
        bool mine = selection->shard == 0 || place++ % selection->shard_count == selection->shard - 1;

        for (size_t j = 0; j < target_count; j++) {
            struct job job = job_new(plan->arena, catalogue->cases[i], targets[j]);

            if (is_left_out(&job)) {
                plan->left_out++;
                continue;
            }
            plan->selected++;
            evbuffer_add_printf(names, "%s %s\n", job.test->id, job.target->contract);
            if (mine)
                PUSH(plan->jobs, plan->job_count) = job;
        }
    }
    struct str all = buffer_str(names);

    hex_encode(SHA256((const unsigned char *)all.ptr, all.len, digest), sizeof(plan->hash) / 2, plan->hash);
    evbuffer_free(names);
    line_up(plan);
    return plan;
}

void plan_free(struct plan *plan)
{
    if (!plan)
        return;
    arena_free(plan->arena);
    free(plan->jobs);
    free(plan);
}
