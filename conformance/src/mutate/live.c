#include "mutate/live.h"

#include "common/json.h"

/* A case with a mutant. */
struct bout {
    struct job job;
    struct mutant *mutant;
    size_t place; /* in the plan, and then among the mutant's bouts */
    bool changed; /* some request has been */
    /* For a mutant that lingers. */
    const struct pair *envs;
    size_t env_count;
    struct arena *arena;
};

struct contest {
    struct bout *bouts;
    size_t bout_count;
    struct arena *arena;
};

static struct bout *bout_of(const struct job *job)
{
    return CONTAINER_OF(job, struct bout, job);
}

static bool edit_request(const struct mutant *mutant, struct call_kind kind, struct step *request,
                         struct arena *arena)
{
    struct sending sending = { request, kind.dialect, kind.language ? kind.language : "", arena };

    return mutant_concerns(mutant, kind) && mutant->edit->request(&sending, mutant->edit);
}

static struct call_kind kind_of(const struct job *job, const struct case_step *step, enum outcome ending)
{
    return (struct call_kind){ job->target->dialect, step->request.op, step_language(job->test, step),
                               ending };
}

/* Whether the mutant changes such a call. */
static bool bites(const struct mutant *mutant, struct call_kind kind, const struct case_step *step,
                  const json_t *earlier)
{
    if (!mutant_concerns(mutant, kind))
        return false;
    struct arena *arena = arena_new();
    struct step request = request_build(arena, step, earlier);

    if (step->context.kind != REFER_NONE)
        request.context = STR("any");

    bool changed = edit_request(mutant, kind, &request, arena);

    request_clear(&request);
    arena_free(arena);
    return changed;
}

static void on_request(UNUSED void *arg, const struct job *job, const struct case_step *step,
                       struct step *request, struct arena *arena)
{
    struct bout *bout = bout_of(job);
    const struct mutant *mutant = bout->mutant;
    struct call_kind kind = kind_of(job, step, mutant->calls.ending);

    if (!mutant->edit->lingers) {
        bout->changed |= edit_request(mutant, kind, request, arena);
    } else if (bout->env_count > 0 && request->env_count == 0 && mutant_concerns(mutant, kind)) {
        request->envs = bout->envs;
        request->env_count = bout->env_count;
        bout->changed = true;
    }
}

static void on_call(UNUSED void *arg, const struct hearing *hearing, UNUSED const struct ruling *ruling)
{
    struct bout *bout = bout_of(hearing->job);
    const struct case_step *step = hearing->step;

    if (bout->mutant->edit->lingers &&
        bites(bout->mutant, kind_of(hearing->job, step, hearing->seen->outcome), step, hearing->earlier))
        bout->envs = pairs_build(bout->arena, step->envs, hearing->earlier, &bout->env_count);
}

static bool is_settled(UNUSED void *arg, const struct job *job)
{
    return bout_of(job)->mutant->effect == EFFECT_FAILS;
}

static void on_end(void *arg, const struct job *job, json_t *attempt)
{
    const struct contest *contest = arg;
    struct bout *bout = bout_of(job);

    if (bout->changed)
        mutant_meet(bout->mutant, contest->arena, job, json_object_get(attempt, "failures"));
    bout->mutant->doubtful |= !bout->changed && result_verdict(attempt) == VERDICT_NOT_MEASURED;
    json_decref(attempt);
}

/* The cases that are about the field, then the cheapest. Cost is taken from the plan, so the order is the
 * same in each run. */
static int by_promise(const void *a, const void *b)
{
    const struct bout *left = a, *right = b;
    const char *about = left->mutant->edit->about;
    uint64_t keys[][2] = {
        { !case_fits(left->job.test, about), !case_fits(right->job.test, about) },
        { left->job.waiting_ms, right->job.waiting_ms },
        { left->job.contexts, right->job.contexts },
        { left->job.test->calls, right->job.test->calls },
        { left->place, right->place },
    };

    for (size_t i = 0; i < COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void add_bouts(struct contest *contest, struct mutant *mutant, const struct recording *recording)
{
    size_t first = contest->bout_count;

    for (size_t i = 0; i < recording->plan->job_count; i++) {
        const struct reel *reel = &recording->reels[i];
        struct bout bout = { .job = recording->plan->jobs[i], .mutant = mutant, .place = i };
        bool bitten = false;

        for (size_t j = 0; j < reel->take_count && !bitten; j++)
            bitten = bites(mutant, reel->takes[j].kind, reel->takes[j].step, reel->takes[j].earlier);
        if (!bitten)
            continue;
        if (mutant->edit->strays) {
            bout.job.isolation = ISOLATE_EXCLUSIVE;
            bout.job.disturbs = true;
        }
        bout.arena = arena_new();
        mutant->exercised = true;
        PUSH(contest->bouts, contest->bout_count) = bout;
    }
    if (contest->bout_count > first)
        qsort(contest->bouts + first, contest->bout_count - first, sizeof(struct bout), by_promise);
    for (size_t i = first; i < contest->bout_count; i++)
        contest->bouts[i].place = i - first;
}

/* Each round tries four times as many of a mutant's cases as the one before, since the first is usually
 * enough. */
void live_mutants(struct mutants *mutants, const struct recording *recording, struct schedule pace)
{
    struct contest contest = { .arena = mutants->arena };

    for (size_t i = 0; i < mutants->count; i++)
        if (mutants->items[i].edit->request)
            add_bouts(&contest, &mutants->items[i], recording);

    const struct job **jobs = xcalloc(contest.bout_count + 1, sizeof(*jobs));

    pace.options.on_request = on_request;
    pace.options.on_call = on_call;
    pace.is_settled = is_settled;
    pace.on_end = on_end;
    pace.arg = &contest;
    pace.jobs = jobs;
    for (size_t from = 0; from < recording->plan->job_count; from = 4 * from + 1) {
        pace.job_count = 0;
        for (const struct bout *bout = contest.bouts; bout < contest.bouts + contest.bout_count; bout++)
            if (bout->place >= from && bout->place <= 4 * from && !is_settled(NULL, &bout->job))
                jobs[pace.job_count++] = &bout->job;
        schedule_run(&pace);
    }
    for (size_t i = 0; i < contest.bout_count; i++)
        arena_free(contest.bouts[i].arena);
    free(contest.bouts);
    free(jobs);
}
