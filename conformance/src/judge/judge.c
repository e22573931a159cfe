#include "judge/judge.h"

#include <string.h>

#include "common/json.h"
#include "judge/checks.h"
#include "judge/loss.h"
#include "match/show.h"

struct judgement {
    const struct hearing *hearing;
    const struct job *job;
    struct match match;
    struct ruling ruling;
};

/* Who answers for a mismatch. */
struct charge {
    const struct clause *clause;
    enum harm harm;
    const char *means;
    bool control; /* what failed only prepares the case's checks */
};

static const char *sentence_of(const struct judgement *judgement, struct charge charge)
{
    const struct clause *clause = charge.clause;
    const char *title = judgement->job->test->title;
    struct arena *arena = judgement->match.arena;
    bool has_sentences = false;

    for (enum harm harm = 0; harm < HARM_COUNT; harm++)
        has_sentences |= clause->findings[harm] != NULL;
    if (clause->findings[charge.harm] && (charge.harm || !charge.control))
        return clause->findings[charge.harm];
    if (charge.harm == HARM_HANG)
        return arena_printf(arena, "A call never answers in the case \"%s\".", title);
    if (charge.harm == HARM_LOST && has_sentences)
        return arena_printf(arena, "Output or a result is missing in the case \"%s\".", title);
    if (charge.control)
        return arena_printf(arena, "A step that only prepares the case \"%s\" goes wrong.", title);
    if (has_sentences)
        return arena_printf(arena, "A call gives an unexpected answer in the case \"%s\".", title);
    return arena_printf(arena, "Not so: %s", clause->text);
}

static json_t *describe_charge(const struct judgement *judgement, struct charge charge)
{
    return must(json_pack("{s:s,s:s,s:s*,s:s,s:o*}", "clause", charge.clause->id, "level",
                          level_names[job_level(judgement->job, charge.clause)], "harm",
                          charge.harm ? harm_names[charge.harm] : NULL, "sentence",
                          sentence_of(judgement, charge), "control", charge.control ? json_true() : NULL));
}

/* Adds the mismatch that `judgement->match` describes. */
static void fail(struct judgement *judgement, struct charge charge)
{
    const struct match *match = &judgement->match;
    const char *means = charge.means;
    const char *message = arena_printf(match->arena, "%s%s%s: expected %s, observed %s", means ? means : "",
                                       means ? "; " : "", match->field, match->expected, match->observed);
    json_t *failure = describe_charge(judgement, charge);

    json_array_append_new(judgement->ruling.failures, failure);
    json_object_update_new(
        failure, must(json_pack("{s:s,s:o,s:i,s:s,s:s,s:s,s:s,s:s*}", "step", judgement->hearing->step->label,
                                "file", json_text(str_from(match->node->file->path)), "line",
                                match->node->line, "field", match->field, "expected", match->expected,
                                "observed", match->observed, "message", message, "means", means)));
    judgement->ruling.stops |= charge.control;
}

/* Charges each clause of the contract that lists the anomaly. False if none does. */
static bool fail_anomaly(struct judgement *judgement, enum anomaly anomaly)
{
    const struct catalogue *catalogue = judgement->hearing->catalogue;
    bool charged = false;

    for (size_t i = 0; i < catalogue->clause_count; i++) {
        struct charge charge = { .clause = catalogue->clauses[i] };

        if (!(charge.clause->anomalies & 1U << anomaly) ||
            job_level(judgement->job, charge.clause) == LEVEL_NONE)
            continue;
        if (anomaly == ANOMALY_LOST_OUTPUT || anomaly == ANOMALY_LOST_RESULT)
            charge.harm = HARM_LOST;
        if (anomaly == ANOMALY_NO_CONTEXT)
            charge.means =
                arena_printf(judgement->match.arena, "the target declares %s, but gave no such context",
                             judgement->job->test->language);
        fail(judgement, charge);
        charged = true;
    }
    return charged;
}

static void check_anomalies(struct judgement *judgement)
{
    const struct observation *seen = judgement->hearing->seen;
    struct match *match = &judgement->match;

    for (enum anomaly anomaly = 0; anomaly < ANOMALY_COUNT; anomaly++) {
        if (!seen->anomalies[anomaly])
            continue;
        match->node = judgement->hearing->step->node;
        match->field = "anomalies";
        match->expected = "none";
        match->observed = arena_printf(match->arena, "%s (%s)", anomaly_names[anomaly],
                                       show_plain(match->arena, str_from(seen->anomalies[anomaly])));
        fail_anomaly(judgement, anomaly);
    }
}

/* The outcome, with what tells most about it. */
static const char *describe_ending(const struct judgement *judgement)
{
    const struct hearing *hearing = judgement->hearing;
    const struct observation *seen = hearing->seen;
    struct arena *arena = judgement->match.arena;
    const char *outcome = outcome_name(seen->outcome);

    if (seen->error_count > 0 && seen->message.len == 0)
        return arena_printf(
            arena, "%s (name %s, value %s)", outcome,
            show_value(arena, hearing->endpoint, view_follow(hearing->view, "error.name"), 0),
            show_value(arena, hearing->endpoint, view_follow(hearing->view, "error.value"), 0));
    return seen->message.len > 0 ? arena_printf(arena, "%s %s", outcome, show_text(arena, seen->message, 0))
                                 : outcome;
}

static bool names_any(const struct yaml *map, const char *const *fields)
{
    for (; *fields; fields++)
        if (yaml_get(map, *fields))
            return true;
    return false;
}

/* Whether the map says how the call may end, so that `ok` is not implied. An error or an exit code is still
 * that of a call that was served. */
static bool speaks_for_ending(const struct yaml *map, enum outcome outcome)
{
    return names_any(map, YAML_KEYS("outcome", "exception", "raised", "status")) ||
           (outcome < OUTCOME_INVALID_ARGUMENT && names_any(map, YAML_KEYS("error", "exit_code")));
}

static bool mentions(const struct yaml *matcher, const char *word)
{
    for (size_t i = 0; matcher && i < matcher->count; i++)
        if (mentions(matcher->items[i], word))
            return true;
    return matcher && matcher->kind == YAML_SCALAR && str_is(matcher->text, word);
}

static size_t field_count(const struct yaml *map)
{
    size_t count = 0;

    for (const struct shape *field = view_fields; field->name; field++)
        count += yaml_get(map, field->name) != NULL;
    return count;
}

static struct charge charge_of(const struct expectation *expectation, enum harm harm)
{
    return (struct charge){ expectation->clause, harm, expectation->means, expectation->control };
}

/* What the step's expectations say of its ending. */
struct terms {
    const struct expectation *strongest; /* of those that apply; or NULL */
    bool ending_named, silence_named, may_wait, anomalies_named;
};

static struct terms read_terms(const struct hearing *hearing)
{
    const struct job *job = hearing->job;
    struct terms terms = { 0 };

    for (size_t i = 0; i < hearing->step->expectation_count; i++) {
        const struct expectation *expectation = &hearing->step->expectations[i];

        if (!job_includes(job, &expectation->scope))
            continue;
        terms.ending_named |= speaks_for_ending(expectation->map, hearing->seen->outcome);
        terms.silence_named |= mentions(yaml_get(expectation->map, "outcome"), "no_answer");
        terms.anomalies_named |= yaml_get(expectation->map, "anomalies") != NULL;
        terms.may_wait |= expectation->may_wait;
        if (job_level(job, expectation->clause) >
            (terms.strongest ? job_level(job, terms.strongest->clause) : LEVEL_NONE))
            terms.strongest = expectation;
    }
    return terms;
}

static enum harm harm_of_silence(const struct judgement *judgement, struct terms terms)
{
    return judgement->hearing->seen->outcome == OUTCOME_NO_ANSWER && !terms.may_wait ? HARM_HANG : HARM_NONE;
}

/* Whether the step asked for nothing but a context in the case's language or Python, and was refused. */
static bool only_makes_context(const struct hearing *hearing, struct terms terms)
{
    const struct case_step *step = hearing->step;
    struct str language = step->request.language;

    return step->request.op == OP_CREATE_CONTEXT && outcome_is_refusal(hearing->seen->outcome) &&
           !terms.strongest && !step->at_once && !step->cwd && !step->envs && !step->fields &&
           !step->request.unknown_field &&
           (str_is(language, hearing->job->test->language) || str_is(language, "python"));
}

/* A call that ended in a way that no expectation foresaw is charged to the strongest of them. */
static void fail_ending(struct judgement *judgement, struct terms terms)
{
    const struct case_step *step = judgement->hearing->step;
    const struct test_case *test = judgement->job->test;
    struct match *match = &judgement->match;
    struct charge charge = { .clause = checks_main_clause(judgement->job), .control = test->expects };

    match->node = step->node;
    match->field = "outcome";
    match->expected = judgement->hearing->seen->outcome == OUTCOME_NO_ANSWER ? "an answer" : "ok";
    match->observed = describe_ending(judgement);
    if (terms.strongest)
        charge = charge_of(terms.strongest, HARM_NONE);
    charge.harm = harm_of_silence(judgement, terms);
    judgement->ruling.stops |= !terms.strongest;
    if (!only_makes_context(judgement->hearing, terms) || !fail_anomaly(judgement, ANOMALY_NO_CONTEXT))
        fail(judgement, charge);
    else /* as a busy server's kernel may start too late for it */
        judgement->ruling.excusable = judgement->hearing->seen->outcome == OUTCOME_INTERNAL;
}

/* Beside other fields, `outcome` only says when they can be judged, so the map's harm is not its. */
static bool check_outcome(struct judgement *judgement, const struct expectation *expectation,
                          struct terms terms)
{
    const struct yaml *matcher = yaml_get(expectation->map, "outcome");
    struct match *match = &judgement->match;
    enum harm harm = harm_of_silence(judgement, terms);

    if (!matcher || match_field(match, matcher, judgement->hearing->view, "outcome"))
        return true;
    if (matcher->kind == YAML_SCALAR)
        match->expected = matcher->text.ptr;
    match->observed = describe_ending(judgement);
    fail(judgement,
         charge_of(expectation, harm || field_count(expectation->map) > 1 ? harm : expectation->harm));
    return false;
}

/* False if the cell's output was lost, so that the expectation could not be judged. */
static bool check_fields(struct judgement *judgement, const struct expectation *expectation)
{
    const struct hearing *hearing = judgement->hearing;
    bool blind = expectation->clause->indirect && hearing->step->request.op == OP_RUN &&
                 hearing->seen->outcome <= OUTCOME_ERROR;
    bool judged = true;

    for (const struct shape *field = view_fields; field->name; field++) {
        const struct yaml *matcher = yaml_get(expectation->map, field->name);

        if (!matcher || strcmp(field->name, "outcome") == 0 ||
            match_field(&judgement->match, matcher, hearing->view, field->name))
            continue;
        enum anomaly loss =
            blind ? loss_in(&judgement->match, matcher, hearing->view, field->name, hearing->output_lost)
                  : ANOMALY_COUNT;

        if (loss == ANOMALY_COUNT || !fail_anomaly(judgement, loss)) {
            fail(judgement, charge_of(expectation, expectation->harm));
            continue;
        }
        json_t *failures = judgement->ruling.failures;

        json_object_set_new(
            json_array_get(failures, json_array_size(failures) - 1), "hides",
            describe_charge(judgement,
                            charge_of(expectation, expectation->harm ? expectation->harm : HARM_LOST)));
        judgement->ruling.output_lost = true;
        judgement->ruling.stops |= expectation->control;
        judged = false;
    }
    return judged;
}

/* The outcome goes first. If that is wrong, the other fields only echo it. */
static void check_expectations(struct judgement *judgement, struct terms terms)
{
    const struct case_step *step = judgement->hearing->step;
    const struct expectation *end = step->expectations + step->expectation_count;
    bool as_foreseen = true;

    for (const struct expectation *expectation = step->expectations; expectation < end; expectation++) {
        if (!check_applies(judgement->job, expectation) || !yaml_get(expectation->map, "outcome"))
            continue;
        as_foreseen &= check_outcome(judgement, expectation, terms);
        if (field_count(expectation->map) == 1)
            checks_add(judgement->ruling.checks, judgement->job, step, expectation);
    }
    for (const struct expectation *expectation = step->expectations; as_foreseen && expectation < end;
         expectation++)
        if (check_applies(judgement->job, expectation) && check_fields(judgement, expectation))
            checks_add(judgement->ruling.checks, judgement->job, step, expectation);
}

struct ruling judge_step(const struct hearing *hearing)
{
    const struct job *job = hearing->job;
    const struct case_step *step = hearing->step;
    enum outcome outcome = hearing->seen->outcome;
    struct terms terms = read_terms(hearing);
    struct judgement judgement = {
        .hearing = hearing,
        .job = job,
        .match = { .arena = arena_new(),
                   .time_scale = hearing->time_scale,
                   .endpoint = hearing->endpoint,
                   .earlier = hearing->earlier },
        .ruling = { .failures = json_array(), .checks = json_object() },
    };
    /* What a call that we hung up on ourselves had sent until then can still be judged. */
    bool hung_up = outcome == OUTCOME_CANCELLED && (step->request.hang_up_at || hearing->cancelled);
    bool foreseen = outcome == OUTCOME_NO_ANSWER ? terms.silence_named
                                                 : terms.ending_named || outcome == OUTCOME_OK || hung_up;

    if (foreseen)
        check_expectations(&judgement, terms);
    else
        fail_ending(&judgement, terms);
    if (!job->test->expects && step != &job->test->context)
        checks_add(judgement.ruling.checks, job, step, NULL);
    /* Whatever went next to that context would only wait too. */
    judgement.ruling.stops |= outcome == OUTCOME_NO_ANSWER && json_array_size(judgement.ruling.failures) > 0;
    if (!terms.anomalies_named && !job->target->sdk && !job->spec.fault)
        check_anomalies(&judgement);
    arena_free(judgement.match.arena);
    return judgement.ruling;
}

void ruling_clear(struct ruling *ruling)
{
    json_decref(ruling->failures);
    json_decref(ruling->checks);
}
