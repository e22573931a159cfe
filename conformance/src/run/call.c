/* Turns a step into a call on the target. */
#include "common/clock.h"
#include "common/json.h"
#include "common/log.h"
#include "match/show.h"
#include "match/view.h"
#include "run/trial.h"
#include "sdk/sdk.h"
#include "target/interrupt.h"

enum { PATIENCE_MS = 30000, LONGEST_TIMEOUT_MS = 600000, RETRY_MS = 50, CLEAN_UP_TRIES = 20 };
enum { TROUBLE_WAITS = 4, FIRST_WAIT_MS = 50, TIDYING_MS = 5000 };

struct calling {
    struct lane *lane;
    const struct case_step *step;
    struct step request;
    struct arena *arena;
};

/* Takes over `view`. A run's context goes with it, for `reattach`. */
static void remember(const struct calling *calling, json_t *view)
{
    struct str context = calling->request.context.ptr ? calling->request.context : STR("default");

    json_object_set_new(view, "context", json_text(context));
    if (calling->step->name) {
        json_object_set(calling->lane->named, calling->step->name, view);
        json_object_set(calling->lane->trial->named, calling->step->name, view);
    }
    json_decref(view);
}

static void on_progress(void *arg, enum progress progress, const char *execution_id)
{
    const struct calling *calling = arg;
    struct trial *trial = calling->lane->trial;

    pthread_mutex_lock(&trial->lock);
    if (execution_id)
        remember(calling, must(json_pack("{s:o}", "id", json_text(str_from(execution_id)))));
    if (progress > calling->lane->progress)
        calling->lane->progress = progress;
    pthread_cond_broadcast(&trial->changed);
    pthread_mutex_unlock(&trial->lock);
}

/* Stops the case if the step that should have given the id did not. */
static struct str resolve(const struct calling *calling, const struct reference *reference, const char *key)
{
    if (reference->kind == REFER_NONE || reference->kind == REFER_LITERAL)
        return reference->text;
    json_t *views = lane_views(calling->lane);
    const json_t *found = view_follow(views, reference->text.ptr);
    struct str id = json_str(reference->kind == REFER_PATH ? found : json_object_get(found, key));

    id.ptr = arena_dup(calling->arena, id);
    json_decref(views);
    if (id.len == 0)
        trial_give_up(calling->lane->trial, VERDICT_NOT_MEASURED,
                      "step %s needs an id from '%s', which gave none", calling->step->label,
                      reference->text.ptr);
    return id;
}

static uint64_t patience_ms(const struct trial *trial, const struct case_step *step)
{
    uint64_t timeout_ms = step->request.timeout_ms <= LONGEST_TIMEOUT_MS ? step->request.timeout_ms : 0;
    double within_ms = (double)(step->within_ms  ? step->within_ms
                                : trial->tidying ? TIDYING_MS
                                                 : PATIENCE_MS) *
                       trial->options.time_scale;

    return 1 + (uint64_t)within_ms + (step->within_ms ? 0 : timeout_ms);
}

/* An SDK that cannot make the case's own context may still be able to use one. */
static bool goes_by_wire(const struct calling *calling)
{
    const struct trial *trial = calling->lane->trial;

    return calling->request.op == OP_JOURNAL ||
           (trial->session && calling->step == &trial->job->test->context &&
            sdk_lacks(trial->job->target->sdk, &calling->request));
}

static struct observation *perform(struct calling *calling)
{
    struct lane *lane = calling->lane;
    struct trial *trial = lane->trial;
    enum operation op = calling->request.op;
    struct call call = {
        .deadline_ms = patience_ms(trial, calling->step),
        .patient = !calling->step->within_ms && !trial->tidying,
        /* Hanging up on this one would leave a context whose id we never learn. */
        .cancel = op == OP_CREATE_CONTEXT && !trial->job->target->launched ? NULL : lane->cancel,
        .resume = lane->resume,
        .start_assumed_ms = op == OP_RUN ? trial->start_assumed_ms : 0,
    };
    struct observation *seen = NULL;

    if (goes_by_wire(calling)) {
        seen = transport_call(trial->wire, &calling->request, &call);
    } else {
        struct transport *transport = trial->idle_count > 0 ? trial->idle[--trial->idle_count]
                                      : trial->session      ? sdk_session_transport(trial->session)
                                                            : transport_open(&trial->sandbox->endpoint);

        call.on_progress = on_progress;
        call.arg = calling;
        pthread_mutex_unlock(&trial->lock);
        seen = transport_call(transport, &calling->request, &call);
        pthread_mutex_lock(&trial->lock);
        trial->idle = xrealloc(trial->idle, trial->idle_count + 1, sizeof(*trial->idle));
        trial->idle[trial->idle_count++] = transport;
    }
    if (seen->outcome == OUTCOME_OK && op == OP_CREATE_CONTEXT && seen->id.len > 0)
        json_object_setn_new_nocheck(trial->contexts, seen->id.ptr, seen->id.len, json_true());
    if (seen->outcome == OUTCOME_OK && op == OP_REMOVE_CONTEXT && calling->request.context.ptr)
        json_object_deln(trial->contexts, calling->request.context.ptr, calling->request.context.len);
    trial->called = true;
    return seen;
}

static const char *describe(struct arena *arena, const struct observation *seen)
{
    return arena_printf(arena, "%s%s%s", outcome_name(seen->outcome), seen->message.len ? ": " : "",
                        seen->message.len ? show_plain(arena, seen->message) : "");
}

static void conclude(const struct calling *calling, const struct hearing *hearing,
                     const struct ruling *ruling, enum trouble trouble)
{
    struct trial *trial = calling->lane->trial;
    const struct case_step *step = calling->step;
    const struct observation *seen = hearing->seen;
    const char *ending = describe(calling->arena, seen);

    /* A declared language that is refused has failed. Any other trouble in the set-up measures nothing. */
    bool unprepared = step == &trial->job->test->context && seen->outcome != OUTCOME_OK &&
                      seen->outcome != OUTCOME_UNIMPLEMENTED && seen->outcome != OUTCOME_INVALID_ARGUMENT &&
                      seen->outcome != OUTCOME_INTERNAL;

    trial->retry |= !trial->stopping && (trouble || unprepared) && seen->outcome != OUTCOME_UNSUPPORTED;
    if (seen->outcome == OUTCOME_UNSUPPORTED)
        trial_give_up(trial, trial->session ? VERDICT_NOT_APPLICABLE : VERDICT_NOT_MEASURED, "step %s is %s",
                      step->label, ending);
    else if (trouble && seen->outcome == OUTCOME_UNREACHABLE)
        trial_give_up(trial, VERDICT_NOT_MEASURED, "the target is %s", ending);
    else if (trouble)
        trial_give_up(trial, VERDICT_NOT_MEASURED, "a call did not reach the agent (status %d, %s)",
                      seen->status, ending);
    else if (unprepared)
        trial_give_up(trial, VERDICT_NOT_MEASURED, "cannot make a context: %s", ending);
    if (trial->stopping)
        return;
    trial->retry |= ruling->excusable;
    if (trial->options.on_call)
        trial->options.on_call(trial->options.arg, hearing, ruling);
    record_call(trial, hearing, ruling);
}

/* Whether a call that was not served is worth making again, once a wait that grows each time has passed. */
static bool outwaits_trouble(struct lane *lane, size_t *waits)
{
    return *waits < TROUBLE_WAITS && lane_sleep(lane, (uint64_t)FIRST_WAIT_MS << (*waits)++);
}

static void call_and_judge(struct calling *calling)
{
    struct lane *lane = calling->lane;
    struct trial *trial = lane->trial;
    const struct case_step *step = calling->step;
    uint64_t deadline_ms = clock_monotonic_ms() + patience_ms(trial, step);
    size_t waits = 0;

    for (bool again = true; again;) {
        struct observation *seen = perform(calling);
        json_t *view = view_new(seen, step->request.op), *earlier = lane_views(lane);
        struct hearing hearing = {
            .catalogue = trial->options.catalogue,
            .job = trial->job,
            .step = step,
            .seen = seen,
            .view = view,
            .earlier = earlier,
            .endpoint = &trial->sandbox->endpoint,
            .time_scale = trial->options.time_scale,
            .cancelled = latch_is_set(lane->cancel),
            .output_lost = trial->output_lost,
        };
        struct ruling ruling = judge_step(&hearing);
        bool failed = json_array_size(ruling.failures) > 0;
        enum trouble trouble =
            trial->stopping ? TROUBLE_NONE : front_trouble(trial, &calling->request, seen, failed);

        /* An irregular stream would be no different the next time. */
        again = (step->until && failed && !failure_is_anomaly(json_array_get(ruling.failures, 0)) &&
                 clock_monotonic_ms() < deadline_ms && lane_sleep(lane, RETRY_MS)) ||
                (trouble == TROUBLE_UNSERVED && !trial->tidying && outwaits_trouble(lane, &waits));
        if (!again && !trial->tidying)
            conclude(calling, &hearing, &ruling, trouble);
        ruling_clear(&ruling);
        json_decref(earlier);
        remember(calling, view);
        observation_free(seen);
    }
}

static void set_paused(struct trial *trial, bool paused)
{
    char *error = NULL;

    if (!trial->stopping && !sandbox_set_paused(trial->sandbox, paused, &error))
        trial_give_up(trial, VERDICT_NOT_MEASURED, "%s", error);
    free(error);
}

void call_step(struct lane *lane, const struct case_step *step)
{
    struct trial *trial = lane->trial;
    const struct endpoint *endpoint = &trial->sandbox->endpoint;

    if (step->request.op == OP_JOURNAL && !endpoint->journal_path)
        return;
    struct calling calling = { .lane = lane, .step = step, .arena = arena_new() };
    json_t *views = lane_views(lane);

    calling.request = request_build(calling.arena, step, views);
    json_decref(views);
    calling.request.execution = resolve(&calling, &step->execution, "id");
    calling.request.context = resolve(&calling, &step->context, step->context_of_run ? "context" : "id");
    if (trial->options.on_request && !trial->tidying)
        trial->options.on_request(trial->options.arg, trial->job, step, &calling.request, calling.arena);
    if (step->action == ACTION_RESUME)
        set_paused(trial, false);
    if (!trial->stopping && (step->action == ACTION_CALL || endpoint->hooks_url))
        call_and_judge(&calling);
    if (step->action == ACTION_PAUSE)
        set_paused(trial, true);
    request_clear(&calling.request);
    arena_free(calling.arena);
}

void call_own_context(struct lane *lane)
{
    struct trial *trial = lane->trial;
    bool first = !trial->called;
    enum progress before = lane->progress;

    if (json_object_get(trial->named, "own"))
        return;
    call_step(lane, &trial->job->test->context);
    lane->progress = before;
    if (json_get_str(json_object_get(trial->named, "own"), "id").len == 0)
        trial_give_up(trial, VERDICT_NOT_MEASURED, "the case got no context");
    /* The case's own requests start here. */
    if (first)
        transport_mark_journal(trial->wire);
}

/* A restart that we hung up on may still be under way, or a gateway be in the way. */
static bool may_pass(enum outcome outcome)
{
    return outcome == OUTCOME_ABORTED || outcome == OUTCOME_UNAVAILABLE || outcome == OUTCOME_BAD_GATEWAY ||
           outcome == OUTCOME_RESOURCE_EXHAUSTED;
}

static bool remove_context(struct trial *trial, const char *id)
{
    struct step step = { .op = OP_REMOVE_CONTEXT, .context = str_from(id) };
    struct call call = { .deadline_ms = 1 + (uint64_t)(PATIENCE_MS * trial->options.time_scale),
                         .quiet = true };
    enum outcome outcome = OUTCOME_ABORTED;

    for (int i = 0; i < CLEAN_UP_TRIES && may_pass(outcome); i++) {
        latch_wait(NULL, NULL, (uint64_t)i * RETRY_MS);
        struct observation *seen = transport_call(trial->wire, &step, &call);

        outcome = seen->outcome;
        observation_free(seen);
    }
    if (outcome == OUTCOME_OK || outcome == OUTCOME_NOT_FOUND)
        return true;
    if (!trial->job->target->launched)
        log_line("could not remove the context %s: %s", show_text(trial->arena, step.context, 0),
                 outcome_name(outcome));
    return false;
}

bool call_clean_up(struct trial *trial)
{
    bool clean = true;
    const char *id;
    json_t *unused;

    json_object_foreach(trial->contexts, id, unused)
        clean &= remove_context(trial, id);
    return clean;
}
