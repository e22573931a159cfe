#include "judge/checks.h"

#include "common/json.h"
#include "result/failure.h"

bool check_applies(const struct job *job, const struct expectation *expectation)
{
    return job_includes(job, &expectation->scope) && job_level(job, expectation->clause) != LEVEL_NONE;
}

const struct clause *checks_main_clause(const struct job *job)
{
    size_t i = 0;

    while (job_level(job, job->test->clauses[i]) == LEVEL_NONE)
        i++;
    return job->test->clauses[i];
}

/* For the caller to free. */
static char *key_of(const struct case_step *step, const struct expectation *expectation)
{
    return xasprintf("%s#%td", step->label, expectation ? expectation - step->expectations : 0);
}

void checks_add(json_t *checks, const struct job *job, const struct case_step *step,
                const struct expectation *expectation)
{
    char *key = key_of(step, expectation);

    json_object_set_new(checks, key,
                        json_string((expectation ? expectation->clause : checks_main_clause(job))->id));
    free(key);
}

struct audit {
    const struct job *job;
    const json_t *made, *failures;
    json_t *unjudged; /* by clause */
};

static void note_unjudged(const struct audit *audit, const struct clause *clause, bool harmful)
{
    harmful |= json_is_true(json_object_get(json_object_get(audit->unjudged, clause->id), "harmful"));
    json_object_set_new(audit->unjudged, clause->id,
                        json_pack("{s:s,s:s,s:b}", "clause", clause->id, "level",
                                  level_names[job_level(audit->job, clause)], "harmful", harmful));
}

/* A clause that has failed is judged, unless the check that was not made could still have found harm. */
static bool is_settled(const struct audit *audit, const struct expectation *expectation)
{
    const json_t *failure;
    size_t i;

    json_array_foreach(audit->failures, i, failure)
        if (str_is(json_get_str(failure, "clause"), expectation->clause->id) &&
            (failure_harm(failure) || !expectation->harm))
            return true;
    return false;
}

static void audit_step(const struct audit *audit, const struct case_step *step)
{
    const struct job *job = audit->job;

    if (!job_includes(job, &step->scope) ||
        (step->request.op == OP_JOURNAL && !target_has(job->target, "journal")))
        return;
    for (size_t i = 0; i < step->step_count; i++)
        audit_step(audit, &step->steps[i]);
    for (size_t i = 0; i < step->expectation_count; i++) {
        const struct expectation *expectation = &step->expectations[i];
        char *key = key_of(step, expectation);

        if (check_applies(job, expectation) && !json_object_get(audit->made, key) &&
            !is_settled(audit, expectation))
            note_unjudged(audit, expectation->clause,
                          expectation->harm || expectation->clause->findings[HARM_HANG]);
        free(key);
    }
}

void checks_report(json_t *entry, const struct job *job, const json_t *made, bool cut_short)
{
    struct audit audit = { job, made, json_object_get(entry, "failures"), json_object() };
    json_t *counts = json_object(), *unjudged = json_array(), *item;
    const char *key;

    json_object_foreach((json_t *)made, key, item) {
        const char *clause = json_str(item).ptr;

        json_object_set_new(counts, clause,
                            json_integer(json_integer_value(json_object_get(counts, clause)) + 1));
    }
    audit_step(&audit, &job->test->body);
    if (json_object_size(audit.unjudged) == 0 &&
        (cut_short || (json_object_size(made) == 0 && !audit.failures)))
        note_unjudged(&audit, checks_main_clause(job), false);
    json_object_foreach(audit.unjudged, key, item)
        json_array_append(unjudged, item);
    json_object_set_new(entry, "checks", counts);
    if (json_array_size(unjudged) > 0)
        json_object_set(entry, "unjudged", unjudged);
    json_decref(unjudged);
    json_decref(audit.unjudged);
}
