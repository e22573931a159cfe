#include "gate/judge.h"
#include "report/document.h"
#include "report/summary.h"
#include "result/result.h"

static char *name_of(const json_t *entry)
{
    return xasprintf("%s (%s)", text_at(entry, "id"), text_at(entry, "dialect"));
}

static json_t *cases_by_name(const json_t *result)
{
    json_t *cases = must(json_object()), *entry;
    size_t i;

    json_array_foreach(json_object_get(result, "cases"), i, entry) {
        char *name = name_of(entry);

        json_object_set(cases, name, entry);
        free(name);
    }
    return cases;
}

static bool has_run(const json_t *entry)
{
    return result_verdict(entry) != VERDICT_NOT_APPLICABLE && result_verdict(entry) != VERDICT_NOT_MEASURED;
}

/* False if the result cannot speak for the whole suite. */
static bool check_whole(struct reasons *reasons, const char *whose, const json_t *result)
{
    json_t *caveats = summary_caveats(result), *caveat;
    double planned = number_at(json_object_get(result, "plan"), "count");
    size_t count = json_array_size(json_object_get(result, "cases")), i;

    if (json_array_size(caveats) == 0 && (double)count != planned)
        json_array_append_new(caveats, json_sprintf("it lists %zu of %.0f planned cases", count, planned));
    json_array_foreach(caveats, i, caveat)
        reasons_add(reasons, REASON_UNMEASURED, "the %s is refused: %s", whose, json_str(caveat).ptr);
    bool whole = json_array_size(caveats) == 0;
    json_decref(caveats);
    return whole;
}

static bool breaks(const json_t *entry, struct str clause)
{
    const json_t *failure;
    size_t i;

    json_array_foreach(json_object_get(entry, "failures"), i, failure)
        if (str_eq(json_get_str(failure, "clause"), clause))
            return true;
    return false;
}

/* An old failure or warning does not cover for another clause of the same case. */
static bool newly_fails(const json_t *entry, const json_t *before)
{
    const json_t *failure;
    size_t i;

    json_array_foreach(json_object_get(entry, "failures"), i, failure)
        if (has_run(before) && !breaks(before, json_get_str(failure, "clause")))
            return true;
    return result_verdict(before) == VERDICT_PASSED;
}

/* `before` is the baseline's entry for the same case, or NULL. */
static void judge_case(struct reasons *reasons, const struct policy *policy, const json_t *entry,
                       const json_t *before, bool strict)
{
    enum verdict now = result_verdict(entry), then = result_verdict(before);
    char *name = name_of(entry), *reason = summary_reason(entry);

    if ((now == VERDICT_FAILED || now == VERDICT_WARNED) && newly_fails(entry, before))
        reasons_add(reasons, REASON_FAILED, "%s newly fails: %s", name, reason);
    else if (now == VERDICT_FAILED && then == VERDICT_FAILED)
        reasons_add(reasons, policy->allow_old_failures ? REASON_NOTE : REASON_FAILED,
                    "%s fails, as in the baseline: %s", name, reason);
    else if (now == VERDICT_FAILED)
        reasons_add(reasons, REASON_FAILED, "%s fails: %s", name, reason);
    else if (now == VERDICT_KNOWN && then == VERDICT_PASSED)
        reasons_add(reasons, REASON_NOTE, "%s has become a known failure: %s", name, reason);
    else if (now == VERDICT_NOT_MEASURED)
        reasons_add(reasons,
                    !strict && !has_run(before) && str_is(json_get_str(entry, "level"), "should")
                        ? REASON_NOTE
                        : REASON_UNMEASURED,
                    "%s was not measured: %s", name, reason);
    else if (now == VERDICT_NOT_APPLICABLE && has_run(before) &&
             !policy_lists(policy->retired, text_at(entry, "id")))
        reasons_add(reasons, REASON_UNMEASURED, "%s ran in the baseline, but no longer applies: %s", name,
                    reason);
    free(name);
    free(reason);
}

void judge_cases(struct reasons *reasons, const struct policy *policy, const json_t *result,
                 const json_t *baseline)
{
    if (!result) {
        reasons_add(reasons, baseline ? REASON_UNMEASURED : REASON_NOTE,
                    "there is no result.json, so no case was judged");
        return;
    }
    json_t *now = cases_by_name(result), *then = cases_by_name(baseline), *item;
    char *counts = summary_counts(result);
    bool whole = check_whole(reasons, "result", result), ran = false;
    const char *name;
    size_t i;

    if (baseline)
        check_whole(reasons, "baseline", baseline);
    reasons_add(reasons, REASON_NOTE, "%s%s", counts,
                baseline ? "" : "; there is no baseline to compare them with");
    json_array_foreach(json_object_get(result, "problems"), i, item)
        reasons_add(reasons, REASON_FAILED, "%s", json_str(item).ptr);
    json_array_foreach(json_object_get(result, "cases"), i, item) {
        char *key = name_of(item);

        judge_case(reasons, policy, item, json_object_get(then, key), true_at(result, "strict"));
        ran |= has_run(item);
        free(key);
    }
    json_object_foreach(then, name, item)
        if (whole && has_run(item) && !json_object_get(now, name) &&
            !policy_lists(policy->retired, text_at(item, "id")))
            reasons_add(reasons, REASON_UNMEASURED, "%s ran in the baseline, but has vanished", name);
    if (!ran)
        reasons_add(reasons, REASON_UNMEASURED, "no case ran");
    json_decref(now);
    json_decref(then);
    free(counts);
}
