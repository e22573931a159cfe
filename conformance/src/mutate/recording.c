#include "mutate/recording.h"

#include "common/json.h"
#include "match/view.h"
#include "target/interrupt.h"

enum { MAX_REPLAYED_BYTES = 1 << 20, TAKES_OF_A_STEP = 2, TRIES = 2 };

static const struct case_step *find_step(const struct case_step *step, struct str name)
{
    const struct case_step *found = step->name && str_is(name, step->name) ? step : NULL;

    for (size_t i = 0; i < step->step_count && !found; i++)
        found = find_step(&step->steps[i], name);
    return found;
}

const char *step_language(const struct test_case *test, const struct case_step *step)
{
    const struct case_step *maker = NULL;

    if (step->request.language.len > 0)
        return step->request.language.ptr;
    switch (step->context.kind) {
    case REFER_NONE:
        return "python";
    case REFER_OWN:
        return test->language;
    case REFER_STEP:
        maker = find_step(&test->body, step->context.text);
        return maker && maker != step ? step_language(test, maker) : NULL;
    default:
        return NULL;
    }
}

static bool is_replayed(const struct observation *seen, enum operation op)
{
    size_t bytes = 0;

    for (size_t i = 0; i < seen->event_count; i++)
        bytes += seen->events[i].bytes;
    return (op <= OP_COMMAND || op == OP_REATTACH) &&
           (bytes <= MAX_REPLAYED_BYTES || seen->outcome == OUTCOME_OUTPUT_TRUNCATED);
}

/* A trial's lock is held, and no other trial has this reel. */
static void on_call(void *arg, const struct hearing *hearing, UNUSED const struct ruling *ruling)
{
    const struct recording *recording = arg;
    const struct job *job = hearing->job;
    const struct case_step *step = hearing->step;
    struct reel *reel = &recording->reels[job - recording->plan->jobs];
    size_t before = 0;

    for (size_t i = 0; i < reel->take_count; i++)
        before += reel->takes[i].step == step;
    if (before >= TAKES_OF_A_STEP)
        return;

    struct take take = {
        .step = step,
        .kind = { job->target->dialect, step->request.op, step_language(job->test, step),
                  hearing->seen->outcome },
        .earlier = json_copy((json_t *)hearing->earlier),
        .cancelled = hearing->cancelled,
    };

    if (is_replayed(hearing->seen, step->request.op)) {
        struct arena *arena = arena_new();
        struct step request = request_build(arena, step, hearing->earlier);

        take.view = json_copy((json_t *)hearing->view);
        take.tape = tape_new(hearing->seen, &request, job->target->dialect);
        request_clear(&request);
        arena_free(arena);
    }
    PUSH(reel->takes, reel->take_count) = take;
}

static void reel_clear(struct reel *reel)
{
    for (size_t i = 0; i < reel->take_count; i++) {
        json_decref(reel->takes[i].view);
        json_decref(reel->takes[i].earlier);
        tape_free(reel->takes[i].tape);
    }
    free(reel->takes);
    *reel = (struct reel){ 0 };
}

/* Whether each tape, unedited, gives just what was seen. Otherwise a mutant could die of the replay alone. */
static bool is_faithful(const struct reel *reel)
{
    bool faithful = true;

    for (size_t i = 0; i < reel->take_count; i++) {
        const struct take *take = &reel->takes[i];

        if (!take->tape)
            continue;
        struct observation *seen = tape_play(take->tape);
        json_t *view = view_new(seen, take->kind.op);

        faithful &= json_equal(view, take->view);
        json_decref(view);
        observation_free(seen);
    }
    return faithful;
}

static void on_end(void *arg, const struct job *job, json_t *attempt)
{
    const struct recording *recording = arg;
    struct reel *reel = &recording->reels[job - recording->plan->jobs];
    const json_t *failure = failures_gravest(json_object_get(attempt, "failures"));
    struct str trouble = failure                                     ? json_get_str(failure, "message")
                         : result_verdict(attempt) != VERDICT_PASSED ? json_get_str(attempt, "reason")
                         : !is_faithful(reel) ? STR("its replay differs from what was seen")
                                              : (struct str){ 0 };

    if (trouble.ptr) {
        reel_clear(reel);
        reel->trouble = arena_dup(recording->arena, trouble);
    }
    json_decref(attempt);
}

struct recording recording_make(const struct plan *plan, struct schedule pace)
{
    struct recording recording = { plan, xcalloc(plan->job_count + 1, sizeof(struct reel)), arena_new() };
    const struct job **jobs = xcalloc(plan->job_count + 1, sizeof(*jobs));

    pace.options.on_call = on_call;
    pace.options.arg = pace.arg = &recording;
    pace.on_end = on_end;
    pace.jobs = jobs;
    for (int try = 0; try < TRIES && !interrupted(); try++) {
        pace.job_count = 0;
        for (size_t i = 0; i < plan->job_count; i++) {
            const struct job *job = &plan->jobs[i];

            if (job->inapplicable || job->isolation == ISOLATE_SANDBOX ||
                (try > 0 && !recording.reels[i].trouble))
                continue;
            recording.reels[i].trouble = NULL;
            jobs[pace.job_count++] = job;
        }
        schedule_run(&pace);
    }
    free(jobs);
    return recording;
}

void recording_clear(struct recording *recording)
{
    for (size_t i = 0; i < recording->plan->job_count; i++)
        reel_clear(&recording->reels[i]);
    free(recording->reels);
    arena_free(recording->arena);
}
