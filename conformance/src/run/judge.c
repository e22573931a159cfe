/* Holds an observation against a step's expectations and the contract's stream clauses. */
#include <string.h>

#include "common/json.h"
#include "match/match.h"
#include "match/show.h"
#include "run/trial.h"

enum { KEPT_STEPS = 12, KEPT_FAILURES = 20 };

struct judgement {
    const struct trial *trial;
    const struct case_step *step;
    const struct observation *seen;
    const json_t *view;
    struct match match;
    json_t *failures;
};

/* Adds the mismatch that `judgement->match` describes. */
static void fail(struct judgement *judgement, const struct clause *clause, const char *means)
{
    const struct match *match = &judgement->match;
    const char *message = arena_printf(match->arena, "%s%s%s: expected %s, observed %s", means ? means : "",
                                       means ? "; " : "", match->field, match->expected, match->observed);

    json_array_append_new(
        judgement->failures,
        must(json_pack("{s:s,s:s,s:s,s:o,s:i,s:s,s:s,s:s,s:s,s:s*}", "clause", clause->id, "level",
                       level_names[job_level(judgement->trial->job, clause)], "step", judgement->step->label,
                       "file", json_text(str_from(match->node->file->path)), "line", match->node->line,
                       "field", match->field, "expected", match->expected, "observed", match->observed,
                       "message", message, "means", means)));
}

static bool names_ending(const struct yaml *map)
{
    static const char *const fields[] = { "outcome", "error", "exception", "raised", "exit_code", "status" };

    for (size_t i = 0; i < COUNT(fields); i++)
        if (yaml_get(map, fields[i]))
            return true;
    return false;
}

/* The outcome, with what tells most about it. */
static const char *describe_ending(const struct judgement *judgement)
{
    const struct observation *seen = judgement->seen;
    struct arena *arena = judgement->match.arena;
    const struct endpoint *endpoint = judgement->match.endpoint;
    const char *outcome = outcome_name(seen->outcome);

    if (seen->error_count > 0 && seen->message.len == 0)
        return arena_printf(arena, "%s (name %s, value %s)", outcome,
                            show_value(arena, endpoint, view_follow(judgement->view, "error.name"), 0),
                            show_value(arena, endpoint, view_follow(judgement->view, "error.value"), 0));
    return seen->message.len > 0 ? arena_printf(arena, "%s %s", outcome, show_text(arena, seen->message, 0))
                                 : outcome;
}

/* Reports the first field that differs; the outcome goes first, since it explains the others. */
static void check_fields(struct judgement *judgement, const struct expectation *expectation)
{
    for (const struct shape *field = view_fields; field->name; field++) {
        const struct yaml *matcher = yaml_get(expectation->map, field->name);

        if (!matcher || match_field(&judgement->match, matcher, judgement->view, field->name))
            continue;
        if (strcmp(field->name, "outcome") == 0) {
            judgement->match.expected =
                matcher->kind == YAML_SCALAR ? matcher->text.ptr : judgement->match.expected;
            judgement->match.observed = describe_ending(judgement);
        }
        fail(judgement, expectation->clause, expectation->means);
        return;
    }
}

static void check_anomalies(struct judgement *judgement)
{
    const struct catalogue *catalogue = judgement->trial->catalogue;
    struct match *match = &judgement->match;

    for (size_t anomaly = 0; anomaly < ANOMALY_COUNT; anomaly++) {
        for (size_t i = 0; judgement->seen->anomalies[anomaly] && i < catalogue->clause_count; i++) {
            const struct clause *clause = catalogue->clauses[i];

            if (!(clause->anomalies & 1U << anomaly) ||
                job_level(judgement->trial->job, clause) == LEVEL_NONE)
                continue;
            match->node = judgement->step->node;
            match->field = "anomalies";
            match->expected = "none";
            match->observed =
                arena_printf(match->arena, "%s (%s)", anomaly_names[anomaly],
                             show_plain(match->arena, str_from(judgement->seen->anomalies[anomaly])));
            fail(judgement, clause, NULL);
        }
    }
}

/* The first of the case's clauses that the contract has. */
static const struct clause *main_clause(const struct job *job)
{
    size_t i = 0;

    while (job_level(job, job->test->clauses[i]) == LEVEL_NONE)
        i++;
    return job->test->clauses[i];
}

/* A step that says nothing of how it ends must end well. That is charged to its strongest expectation. */
static void fail_ending(struct judgement *judgement, const struct expectation *strongest)
{
    const struct job *job = judgement->trial->job;
    struct match *match = &judgement->match;
    const char *means = strongest ? strongest->means : NULL;

    if (judgement->step == &job->test->context)
        means = arena_printf(match->arena, "the target declares %s, but gave no such context",
                             job->test->language);
    match->node = judgement->step->node;
    match->field = "outcome";
    match->expected = "ok";
    match->observed = describe_ending(judgement);
    fail(judgement, strongest ? strongest->clause : main_clause(job), means);
}

json_t *judge_step(const struct lane *lane, const struct case_step *step, const struct observation *seen,
                   const json_t *view)
{
    const struct trial *trial = lane->trial;
    const struct job *job = trial->job;
    json_t *earlier = lane_views(lane);
    struct judgement judgement = {
        trial,
        step,
        seen,
        view,
        { .arena = arena_new(),
          .time_scale = trial->time_scale,
          .endpoint = &trial->sandbox->endpoint,
          .earlier = earlier },
        json_array(),
    };
    const struct expectation *strongest = NULL;
    bool ending_named = false, stream_waived = trial->session || job->spec.fault;

    for (size_t i = 0; i < step->expectation_count; i++) {
        const struct expectation *expectation = &step->expectations[i];

        if (!job_includes(job, &expectation->scope))
            continue;
        ending_named |= names_ending(expectation->map);
        stream_waived |= yaml_get(expectation->map, "anomalies") != NULL;
        if (job_level(job, expectation->clause) >
            (strongest ? job_level(job, strongest->clause) : LEVEL_NONE))
            strongest = expectation;
    }
    /* What a call that we hung up on ourselves had sent until then can still be judged. */
    bool hung_up =
        seen->outcome == OUTCOME_CANCELLED && (step->request.hang_up_at || latch_is_set(lane->cancel));

    if (!ending_named && seen->outcome != OUTCOME_OK && !hung_up)
        fail_ending(&judgement, strongest);
    else
        for (size_t i = 0; i < step->expectation_count; i++)
            if (job_includes(job, &step->expectations[i].scope) &&
                job_level(job, step->expectations[i].clause) != LEVEL_NONE)
                check_fields(&judgement, &step->expectations[i]);
    if (!stream_waived)
        check_anomalies(&judgement);
    arena_free(judgement.match.arena);
    json_decref(earlier);
    return judgement.failures;
}

static bool is_repeat(const json_t *failures, const json_t *failure)
{
    static const char *const keys[] = { "clause", "field", "step" };
    /* A stream's irregularity is told once for the case. */
    size_t compared = str_is(json_get_str(failure, "field"), "anomalies") ? 2 : 3;

    for (size_t i = 0; i < json_array_size(failures); i++) {
        size_t same = 0;

        while (same < compared && json_equal(json_object_get(json_array_get(failures, i), keys[same]),
                                             json_object_get(failure, keys[same])))
            same++;
        if (same == compared)
            return true;
    }
    return false;
}

/* Keeps the steps that failed, and the latest others. */
static void keep_step(struct trial *trial, const struct case_step *step, const struct observation *seen,
                      const json_t *view, bool failed)
{
    size_t i;
    json_t *kept;

    json_array_append_new(
        trial->steps,
        must(json_pack("{s:s,s:i,s:s,s:s,s:b,s:o,s:o}", "step", step->label, "line", step->node->line, "op",
                       operation_name(step->request.op), "outcome", outcome_name(seen->outcome), "failed",
                       failed, "exchange", json_text(str_from(seen->exchange)), "observed",
                       show_abridged(&trial->sandbox->endpoint, view))));
    json_array_foreach(trial->steps, i, kept)
        if (json_array_size(trial->steps) > KEPT_STEPS && !json_is_true(json_object_get(kept, "failed")))
            json_array_remove(trial->steps, i);
}

void judge_record(struct trial *trial, const struct case_step *step, const struct observation *seen,
                  const json_t *view, json_t *failures)
{
    bool news = false, stop = false;
    size_t i;
    json_t *failure;

    json_array_foreach(failures, i, failure) {
        enum level level = str_is(json_get_str(failure, "level"), "must") ? LEVEL_MUST : LEVEL_SHOULD;

        /* An irregular stream spoils nothing that later steps rely on. */
        stop |= level >= trial->job->level && !str_is(json_get_str(failure, "field"), "anomalies");
        if (level > trial->worst ||
            (json_array_size(trial->failures) < KEPT_FAILURES && !is_repeat(trial->failures, failure))) {
            json_array_append(trial->failures, failure);
            news = true;
        }
        trial->worst = level > trial->worst ? level : trial->worst;
    }
    keep_step(trial, step, seen, view, news);
    json_decref(failures);
    if (stop)
        trial_stop(trial);
}
