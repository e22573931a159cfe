/* Whether a case applies to a target, and how much of a sandbox it needs. */
#include <string.h>

#include "match/view.h"
#include "plan/plan.h"
#include "sdk/sdk.h"

enum { LONGEST_GUESS_MS = 6000 };

struct survey {
    struct arena *arena;
    struct job *job;
    bool uses_own;
    size_t contexts; /* made and not yet removed */
};

enum level job_level(const struct job *job, const struct clause *clause)
{
    const struct target *target = job->target;

    return clause_level(clause, target->contract, target->sdk ? sdk_family(target->sdk) : NULL);
}

bool job_includes(const struct job *job, const struct scope *scope)
{
    return scope_includes(scope, job->target->contract, job->target->dialect);
}

size_t context_share(const struct target *target)
{
    return (target->max_contexts + 1) / 2;
}

static void PRINTF(2, 3) rule_out(struct survey *survey, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (!survey->job->inapplicable)
        survey->job->inapplicable = arena_adopt(survey->arena, xvasprintf(format, args));
    va_end(args);
}

/* Nothing is known of a target that could not be reached, and that must not read as "does not apply". */
static void need(struct survey *survey, const char *feature, bool wanted)
{
    const struct target *target = survey->job->target;

    if (!target->problem && target_has(target, feature) != wanted)
        rule_out(survey,
                 wanted ? "needs %s, which the target does not declare" : "is for a target without %s",
                 feature);
}

static void isolate(struct job *job, enum isolation isolation)
{
    if (isolation > job->isolation)
        job->isolation = isolation;
}

/* Such a case makes the call on purpose, to see what the SDK does with it. */
static bool is_about_a_lack(const struct test_case *test)
{
    for (const char **name = test->lacks; *name; name++)
        if (str_starts(str_from(*name), "sdk-"))
            return true;
    return false;
}

static void ask_sdk(struct survey *survey, const struct case_step *step)
{
    const struct job *job = survey->job;
    struct arena *arena = arena_new();
    struct step request = request_build(arena, step, NULL);

    if (step->context.kind != REFER_NONE)
        request.context = STR("any");
    const char *lack = sdk_lacks(job->target->sdk, &request);

    if (lack && !is_about_a_lack(job->test))
        rule_out(survey, "the SDK %s", lack);
    request_clear(&request);
    arena_free(arena);

    for (size_t i = 0; i < step->expectation_count; i++) {
        const struct expectation *expectation = &step->expectations[i];

        if (!job_includes(job, &expectation->scope) || job_level(job, expectation->clause) == LEVEL_NONE)
            continue;
        for (const struct shape *field = view_fields; field->name; field++)
            if (field->wire && yaml_get(expectation->map, field->name))
                rule_out(survey, "an SDK does not show %s", field->name);
    }
}

static void survey_call(struct survey *survey, const struct case_step *step, size_t times)
{
    struct job *job = survey->job;
    const struct step *request = &step->request;
    enum operation op = request->op;

    survey->uses_own |= step->context.kind == REFER_OWN;
    if (op == OP_CREATE_CONTEXT)
        survey->contexts += times;
    if (op == OP_REMOVE_CONTEXT && step->context.kind == REFER_STEP)
        survey->contexts -= times < survey->contexts ? times : survey->contexts;
    if (survey->contexts > job->contexts)
        job->contexts = survey->contexts;

    /* An agent may well obey a language that comes with a context id. */
    bool strays = op == OP_RUN && (step->context.kind == REFER_NONE || request->language.len > 0);

    if (strays || step->context.kind >= REFER_PATH || step->body || step->fields || op == OP_RAW ||
        op == OP_JOURNAL ||
        ((op == OP_RESTART_CONTEXT || op == OP_REMOVE_CONTEXT) && step->context.kind == REFER_NONE))
        isolate(job, ISOLATE_EXCLUSIVE);
    job->disturbs |= op == OP_RAW || step->body ||
                     ((op == OP_RESTART_CONTEXT || op == OP_REMOVE_CONTEXT) &&
                      step->context.kind != REFER_OWN && step->context.kind != REFER_STEP);
    if (op == OP_HOOK || op == OP_ENVD)
        isolate(job, ISOLATE_SANDBOX);
    job->spec.hooks |= op == OP_HOOK;
    job->spec.envd |= op == OP_ENVD;
    if (op == OP_HOOK)
        need(survey, step->action == ACTION_CALL ? "hooks" : "pause", true);
    if (op == OP_COMMAND)
        need(survey, "commands", true);
    if (request->token != TOKEN_RIGHT && op != OP_HEALTH && op != OP_HOOK)
        need(survey, "token", true);
    if (op == OP_REATTACH && job->target->dialect == DIALECT_HTTP)
        rule_out(survey, "the HTTP dialect cannot reattach");
    if (job->target->sdk && op != OP_HOOK && op != OP_ENVD && op != OP_JOURNAL)
        ask_sdk(survey, step);
    job->waiting_ms +=
        (request->timeout_ms <= LONGEST_GUESS_MS ? request->timeout_ms : 0) + request->hang_up_ms;
}

/* `times` is how many copies of the step run at once. */
static void survey_step(struct survey *survey, const struct case_step *step, size_t times)
{
    struct job *job = survey->job;
    const struct sdk *sdk = job->target->sdk;
    size_t before = survey->contexts;

    if (!job_includes(job, &step->scope))
        return;
    if (step->at_once) {
        times *= step->repeat;
        job->overlapping += times;
    }
    job->awaits_start |= step->background == PROGRESS_STARTED || step->after == PROGRESS_STARTED ||
                         step->request.hang_up_at == PROGRESS_STARTED ||
                         step->request.stall_at == PROGRESS_STARTED;
    if (sdk && (step->background == PROGRESS_STARTED || step->after == PROGRESS_STARTED))
        rule_out(survey, "an SDK does not tell when a cell has started");
    if (sdk && step->action == ACTION_CANCEL && !sdk_can(sdk, "cancel"))
        rule_out(survey, "the SDK cannot cancel a call");
    if (step->action == ACTION_NEW_SANDBOX)
        isolate(job, ISOLATE_SANDBOX);
    if (step->action <= ACTION_RESUME)
        survey_call(survey, step, times);
    for (size_t i = 0; i < step->step_count; i++)
        survey_step(survey, &step->steps[i], times);
    job->waiting_ms += step->wait_ms;

    /* Repeats that take turns pile up whatever they do not remove. */
    if (!step->at_once && survey->contexts > before) {
        survey->contexts += (survey->contexts - before) * (step->repeat - 1);
        if (survey->contexts > job->contexts)
            job->contexts = survey->contexts;
    }
}

static void survey_head(struct survey *survey)
{
    struct job *job = survey->job;
    const struct test_case *test = job->test;
    const struct target *target = job->target;

    for (size_t i = 0; i < test->clause_count; i++)
        if (job_level(job, test->clauses[i]) > job->level)
            job->level = job_level(job, test->clauses[i]);
    if (*test->families && !(target->sdk && names_have(test->families, sdk_family(target->sdk))))
        rule_out(survey, "is for %s SDK", target->sdk ? "another" : "an");
    if (job->level == LEVEL_NONE || !job_includes(job, &test->scope))
        rule_out(survey, "is not in the contract %s", target->contract);
    if ((test->agent.image || test->agent.emulate || test->agent.fault) && !target->reference)
        rule_out(survey, "needs the reference agent");
    for (const char **name = test->needs; *name; name++)
        need(survey, *name, true);
    for (const char **name = test->lacks; *name; name++)
        need(survey, *name, false);
}

struct job job_new(struct arena *arena, const struct test_case *test, struct target *target)
{
    struct job job = {
        .test = test,
        .target = target,
        .isolation = test->isolation,
        .spec = { .booting = test->sandbox.booting,
                  .envd = test->sandbox.envd,
                  .journal = true,
                  .image = test->agent.image,
                  .emulate = test->agent.emulate,
                  .fault = test->agent.fault },
    };
    struct survey survey = { .arena = arena, .job = &job };

    survey_head(&survey);
    if (job.inapplicable)
        return job;
    survey_step(&survey, &test->body, 1);
    survey_step(&survey, &test->clean_up, 1);
    job.spec.envs = pairs_build(arena, test->sandbox.envs, NULL, &job.spec.env_count);
    /* A case about a language that the target lacks names it all the same. */
    if (survey.uses_own || !names_have(test->lacks, test->language_feature))
        need(&survey, test->language_feature, true);
    if (job.spec.env_count > 0)
        need(&survey, "sandbox-envs", true);
    if (job.spec.booting)
        need(&survey, "hooks", true);
    if (job.spec.envd)
        need(&survey, "envd", true);
    job.contexts += survey.uses_own;
    if (job.contexts > context_share(target))
        isolate(&job, ISOLATE_EXCLUSIVE);
    return job;
}
