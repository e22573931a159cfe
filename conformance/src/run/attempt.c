/* Walks a case's steps. */
#include <string.h>

#include "common/clock.h"
#include "common/json.h"
#include "judge/checks.h"
#include "run/trial.h"
#include "sdk/sdk.h"
#include "target/interrupt.h"

static void act(struct lane *lane, const struct case_step *step);
static void walk(struct lane *lane, const struct case_step *step);

void trial_stop(struct trial *trial)
{
    trial->stopping = true;
    for (size_t i = 0; i < trial->lane_count; i++)
        if (!trial->lanes[i]->done)
            latch_set(trial->lanes[i]->cancel);
}

void trial_give_up(struct trial *trial, enum verdict verdict, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (!trial->stopping) {
        trial->reason = arena_adopt(trial->arena, xvasprintf(format, args));
        trial->cut_short = verdict;
    }
    va_end(args);
    trial_stop(trial);
}

bool lane_sleep(struct lane *lane, uint64_t ms)
{
    pthread_mutex_unlock(&lane->trial->lock);
    bool cancelled = latch_wait(lane->cancel, NULL, ms);

    pthread_mutex_lock(&lane->trial->lock);
    return !cancelled;
}

json_t *lane_views(const struct lane *lane)
{
    json_t *views = lane->parent ? lane_views(lane->parent) : json_copy(lane->trial->named);

    if (lane->parent)
        json_object_update(views, lane->named);
    return views;
}

static void await_progress(struct trial *trial, const struct lane *lane, enum progress progress)
{
    while (!lane->done && (progress == PROGRESS_NONE || lane->progress < progress))
        pthread_cond_wait(&trial->changed, &trial->lock);
}

/* Waits for the lanes that `parent` started for `step`; with no step, lets all of its lanes read again and
 * waits for them. PROGRESS_NONE waits for their end. */
static void await_lanes(struct trial *trial, const struct lane *parent, const struct case_step *step,
                        enum progress progress)
{
    for (size_t i = 0; i < trial->lane_count; i++) {
        struct lane *lane = trial->lanes[i];

        if (lane->parent != parent || (step && lane->step != step))
            continue;
        if (!step && !lane->done)
            latch_set(lane->resume);
        await_progress(trial, lane, progress);
    }
}

/* A lane that has ended keeps only what others may still look at. */
static void retire(struct lane *lane)
{
    latch_free(lane->cancel);
    latch_free(lane->resume);
    lane->cancel = lane->resume = NULL;
    json_decref(lane->named);
    lane->done = true;
}

static void *run_lane(void *arg)
{
    struct lane *lane = arg;
    struct trial *trial = lane->trial;

    pthread_mutex_lock(&trial->lock);
    act(lane, lane->step);
    await_lanes(trial, lane, NULL, PROGRESS_NONE);
    retire(lane);
    pthread_cond_broadcast(&trial->changed);
    if (!lane->parent)
        latch_set(trial->ended);
    pthread_mutex_unlock(&trial->lock);
    return NULL;
}

/* Joins the threads of lanes that have ended. They need the lock no more. */
static void join_ended(struct trial *trial)
{
    for (size_t i = 0; i < trial->lane_count; i++) {
        struct lane *lane = trial->lanes[i];

        if (lane->done && !lane->joined)
            lane->joined = pthread_join(lane->thread, NULL) == 0;
    }
}

static void start_lane(struct trial *trial, struct lane *parent, const struct case_step *step)
{
    struct lane *lane = ARENA_NEW(trial->arena, struct lane);

    *lane = (struct lane){ .trial = trial,
                           .step = step,
                           .parent = parent,
                           .named = json_object(),
                           .cancel = latch_new(),
                           .resume = latch_new() };
    int cause = pthread_create(&lane->thread, NULL, run_lane, lane);

    if (cause == 0) {
        PUSH(trial->lanes, trial->lane_count) = lane;
        return;
    }
    retire(lane);
    trial_give_up(trial, VERDICT_NOT_MEASURED, "cannot start a thread: %s", strerror(cause));
    if (!parent)
        latch_set(trial->ended);
}

static bool uses_own_context(const struct job *job, const struct case_step *step)
{
    bool uses = step->context.kind == REFER_OWN;

    for (size_t i = 0; i < step->step_count; i++)
        uses |= uses_own_context(job, &step->steps[i]);
    return uses && job_includes(job, &step->scope);
}

static void start_copies(struct lane *lane, const struct case_step *step)
{
    join_ended(lane->trial);
    for (uint64_t i = 0; i < step->repeat && !lane->trial->stopping; i++)
        start_lane(lane->trial, lane, step);
}

static void run_together(struct lane *lane, const struct case_step *group)
{
    struct trial *trial = lane->trial;
    const struct case_step *above = NULL;

    for (size_t i = 0; i < group->step_count; i++) {
        const struct case_step *step = &group->steps[i];

        if (!job_includes(trial->job, &step->scope))
            continue;
        if (step->after && above)
            await_lanes(trial, lane, above, step->after);
        start_copies(lane, step);
        above = step;
    }
    for (size_t i = 0; i < group->step_count; i++)
        await_lanes(trial, lane, &group->steps[i], PROGRESS_NONE);
}

static bool is_within(const struct lane *lane, const char *name)
{
    for (; lane; lane = lane->parent)
        if (lane->step->name && strcmp(lane->step->name, name) == 0)
            return true;
    return false;
}

static void end_other(struct lane *lane, const struct case_step *step)
{
    struct trial *trial = lane->trial;

    for (size_t i = 0; i < trial->lane_count; i++) {
        struct lane *other = trial->lanes[i];

        if (!other->done && is_within(other, step->other))
            latch_set(step->action == ACTION_CANCEL ? other->cancel : other->resume);
    }
    for (size_t i = 0; i < trial->lane_count; i++)
        if (is_within(trial->lanes[i], step->other) && !is_within(lane, step->other))
            await_progress(trial, trial->lanes[i], PROGRESS_NONE);
}

static void open_handles(struct trial *trial)
{
    const struct job *job = trial->job;

    trial->wire = transport_open(&trial->sandbox->endpoint);
    if (job->target->sdk)
        trial->session = sdk_session_open(job->target->sdk, &trial->sandbox->endpoint, job->spec.envs,
                                          job->spec.env_count);
}

/* All but `wire`, which cleans up afterwards. */
static void close_handles(struct trial *trial)
{
    while (trial->idle_count > 0)
        transport_close(trial->idle[--trial->idle_count]);
    sdk_session_close(trial->session);
    trial->session = NULL;
}

static void renew_sandbox(struct lane *lane)
{
    struct trial *trial = lane->trial;
    char *error = NULL;

    await_lanes(trial, lane, NULL, PROGRESS_NONE);
    close_handles(trial);
    transport_close(trial->wire);
    trial->wire = NULL;
    json_object_clear(trial->contexts);
    json_object_del(trial->named, "own");

    bool gone = sandbox_destroy(trial->sandbox);

    trial->sandbox = gone ? sandbox_create(trial->job->target, &trial->job->spec, &error) : NULL;
    trial->retry |= !trial->sandbox;
    if (trial->sandbox)
        open_handles(trial);
    else
        trial_give_up(trial, VERDICT_NOT_MEASURED, "%s",
                      gone ? error : "the first sandbox did not end cleanly");
    free(error);
}

/* Does the step once, on this lane. */
static void act(struct lane *lane, const struct case_step *step)
{
    if (lane->trial->stopping)
        return;
    switch (step->action) {
    case ACTION_STEPS:
        for (size_t i = 0; i < step->step_count; i++)
            walk(lane, &step->steps[i]);
        break;
    case ACTION_TOGETHER:
        run_together(lane, step);
        break;
    case ACTION_CANCEL:
    case ACTION_AWAIT:
        end_other(lane, step);
        break;
    case ACTION_NEW_SANDBOX:
        renew_sandbox(lane);
        break;
    case ACTION_WAIT:
        lane_sleep(lane, step->wait_ms);
        break;
    default:
        call_step(lane, step);
    }
}

static void walk(struct lane *lane, const struct case_step *step)
{
    struct trial *trial = lane->trial;

    if (trial->stopping || !job_includes(trial->job, &step->scope))
        return;
    /* It is made before lanes part, so that they neither race to make it nor start out of step. */
    if ((step->action != ACTION_STEPS || step->background) && uses_own_context(trial->job, step))
        call_own_context(lane);
    if (step->background) {
        start_copies(lane, step);
        await_lanes(trial, lane, step, step->background);
        return;
    }
    for (uint64_t i = 0; i < step->repeat; i++)
        act(lane, step);
}

json_t *attempt_skipped(const struct job *job, enum verdict verdict, const char *reason)
{
    json_t *attempt = must(json_pack("{s:s,s:i,s:o*}", "verdict", verdict_name(verdict), "elapsed_ms", 0,
                                     "reason", reason ? json_text(str_from(reason)) : NULL));

    if (verdict == VERDICT_NOT_MEASURED)
        checks_report(attempt, job, NULL, true);
    return attempt;
}

static json_t *conclude(const struct trial *trial, uint64_t elapsed_ms)
{
    bool failed = json_array_size(trial->failures) > 0;
    const char *reason =
        trial->reason || failed || json_object_size(trial->checks) > 0 ? trial->reason : "it made no check";
    json_t *attempt = attempt_skipped(trial->job, VERDICT_NOT_APPLICABLE, reason);

    json_object_set_new(attempt, "elapsed_ms", json_integer((json_int_t)elapsed_ms));
    if (!failed && trial->reason && trial->cut_short == VERDICT_NOT_APPLICABLE)
        return attempt;
    if (failed) {
        json_object_set(attempt, "failures", trial->failures);
        json_object_set(attempt, "steps", trial->steps);
    }
    if (trial->retry)
        json_object_set_new(attempt, "retry", json_true());
    json_object_set(attempt, "reached", trial->reached);
    checks_report(attempt, trial->job, trial->checks,
                  trial->reason && trial->cut_short == VERDICT_NOT_MEASURED);
    result_decide(attempt, (struct rules){ 0 });
    return attempt;
}

/* Runs the steps to their end, or until Ctrl-C. */
static void run_steps(struct trial *trial, const struct case_step *steps)
{
    trial->ended = latch_new();
    pthread_mutex_lock(&trial->lock);
    start_lane(trial, NULL, steps);
    pthread_mutex_unlock(&trial->lock);
    latch_wait(trial->ended, trial->tidying ? NULL : interrupt_latch(), UINT64_MAX / 2);

    pthread_mutex_lock(&trial->lock);
    if (!latch_is_set(trial->ended))
        trial_give_up(trial, VERDICT_NOT_MEASURED, "interrupted");
    await_lanes(trial, NULL, NULL, PROGRESS_NONE);
    join_ended(trial);
    pthread_mutex_unlock(&trial->lock);
    latch_free(trial->ended);
}

/* A case that keeps to its own contexts takes its damage with it when they are removed. One that had the
 * sandbox to itself may have left the default contexts in any state. */
static bool has_spoilt(const struct trial *trial)
{
    const json_t *failure;
    size_t i;

    if (trial->reason && trial->cut_short == VERDICT_NOT_MEASURED)
        return true;
    json_array_foreach(trial->failures, i, failure)
        if (!trial->options.thrifty && trial->job->isolation != ISOLATE_CONTEXT &&
            !failure_is_anomaly(failure) && (failure_harm(failure) == HARM_HANG || trial->job->disturbs))
            return true;
    return false;
}

static uint64_t start_assumed_ms(const struct attempt_options *options, const struct job *job,
                                 struct sandbox *sandbox)
{
    enum { ENOUGH_TO_START_MS = 250 };
    const struct target *target = job->target;
    /* Rayito's streams must open with the start, and the reference agent's do unless it is told otherwise. */
    bool doubtful = target->dialect == DIALECT_HTTP && (!target->reference || target->options.faults[0]);

    return job->awaits_start && doubtful && !sandbox_announces_start(sandbox)
               ? 1 + (uint64_t)(ENOUGH_TO_START_MS * options->time_scale)
               : 0;
}

static void inherit(struct trial *trial, const char *context)
{
    json_object_set_new(trial->named, "own", must(json_pack("{s:s}", "id", context)));
    json_object_set_new(trial->contexts, context, json_true());
    /* It counts as a set-up that went well, against any later try in which a busy server makes no context. */
    counter_add(trial->reached, trial->job->test->context.label, 1);
}

/* The id of the case's own context, which its clean-up then spares; NULL if there is none. */
static char *bequeath(struct trial *trial)
{
    const char *id = json_get_str(json_object_get(trial->named, "own"), "id").ptr;

    return id && json_object_del(trial->contexts, id) == 0 ? xstrdup(id) : NULL;
}

json_t *attempt_run(const struct attempt_options *options, const struct job *job, struct venue *venue)
{
    uint64_t began_ms = clock_monotonic_ms();
    struct trial trial = {
        .options = *options,
        .job = job,
        .sandbox = venue->sandbox,
        .start_assumed_ms = start_assumed_ms(options, job, venue->sandbox),
        .arena = arena_new(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .named = json_object(),
        .contexts = json_object(),
        .failures = json_array(),
        .steps = json_array(),
        .checks = json_object(),
        .reached = json_object(),
    };

    open_handles(&trial);
    if (venue->context)
        inherit(&trial, venue->context);
    free(venue->context);
    run_steps(&trial, &job->test->body);

    json_t *attempt = conclude(&trial, clock_monotonic_ms() - began_ms);

    venue->spoilt = has_spoilt(&trial);
    venue->context = venue->hands_on && result_verdict(attempt) == VERDICT_PASSED ? bequeath(&trial) : NULL;
    if (job->test->clean_up.step_count > 0 && trial.called && trial.sandbox) {
        trial.tidying = true;
        trial.stopping = false;
        run_steps(&trial, &job->test->clean_up);
    }
    close_handles(&trial);
    venue->sandbox = trial.sandbox;
    /* The contexts of a sandbox that is about to be destroyed go with it. */
    if (!job->target->launched || (!venue->spoilt && job->isolation != ISOLATE_SANDBOX))
        venue->spoilt |= !call_clean_up(&trial);
    transport_close(trial.wire);
    free(trial.idle);
    free(trial.lanes);
    json_decref(trial.named);
    json_decref(trial.contexts);
    json_decref(trial.failures);
    json_decref(trial.steps);
    json_decref(trial.checks);
    json_decref(trial.reached);
    arena_free(trial.arena);
    return attempt;
}
