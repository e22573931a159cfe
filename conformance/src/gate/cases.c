/* The gate's verdict on result.json. */
#include "common/json.h"
#include "gate/judge.h"
#include "known/known.h"
#include "report/document.h"
#include "report/summary.h"
#include "result/findings.h"
#include "result/result.h"

struct comparison {
    struct reasons *reasons;
    const struct policy *policy;
    struct arena *arena;
    const json_t *result, *baseline;
    const struct known *old; /* the baseline's failures */
    json_t *now, *then;      /* their cases by name */
};

static const char *name_of(struct arena *arena, const json_t *entry)
{
    return arena_printf(arena, "%s (%s)", text_at(entry, "id"), text_at(entry, "dialect"));
}

static json_t *cases_by_name(struct arena *arena, const json_t *result)
{
    json_t *cases = must(json_object()), *entry;
    size_t i;

    json_array_foreach(json_object_get(result, "cases"), i, entry)
        json_object_set(cases, name_of(arena, entry), entry);
    return cases;
}

static bool has_run(const json_t *entry)
{
    return result_verdict(entry) != VERDICT_NOT_APPLICABLE && result_verdict(entry) != VERDICT_NOT_MEASURED;
}

/* False if the result cannot speak for the whole suite. `cases` are its own, by name. */
static bool check_whole(struct reasons *reasons, const char *whose, const json_t *result, const json_t *cases)
{
    json_t *caveats = summary_caveats(result), *caveat;
    double planned = number_at(json_object_get(result, "plan"), "count");
    size_t count = json_object_size(cases), i;

    if (count != json_array_size(json_object_get(result, "cases")))
        json_array_append_new(caveats, json_string("it lists a case more than once"));
    if (json_array_size(caveats) == 0 && (double)count != planned)
        json_array_append_new(caveats, json_sprintf("it lists %zu of %.0f planned cases", count, planned));
    json_array_foreach(caveats, i, caveat)
        reasons_add(reasons, REASON_UNMEASURED, "the %s is refused: %s", whose, json_str(caveat).ptr);
    bool whole = json_array_size(caveats) == 0;
    json_decref(caveats);
    return whole;
}

/* With wider bounds or fewer tries, a run would miss what its baseline would have found. */
static void check_alike(const struct comparison *comparison)
{
    static const char *const flags[][2] = { { "time_scale", "--time-scale" }, { "repeat", "--repeat" } };
    const json_t *result = comparison->result, *baseline = comparison->baseline;

    for (size_t i = 0; i < COUNT(flags); i++)
        if (number_at(result, flags[i][0]) != number_at(baseline, flags[i][0]))
            reasons_add(comparison->reasons, REASON_UNMEASURED,
                        "the baseline is refused: its %s is %g, and the result's %g", flags[i][1],
                        number_at(baseline, flags[i][0]), number_at(result, flags[i][0]));
    if (result_knows_harm(baseline) && !result_knows_harm(result))
        reasons_add(comparison->reasons, REASON_UNMEASURED,
                    "the result is of format 1, in which harm was not judged");
}

/* Whether the case did harm in the very check in which `failure` now only warns. */
static bool did_harm_at(const json_t *entry, const json_t *failure)
{
    const json_t *old;
    size_t i;

    json_array_foreach(json_object_get(entry, "failures"), i, old)
        if (failure_harm(old) && json_agree(old, failure, "step") && json_agree(old, failure, "field"))
            return true;
    return false;
}

enum standing { STANDING_NEW, STANDING_WAVERING, STANDING_OLD, STANDING_ACCEPTED };

static enum standing standing_of(const struct comparison *comparison, const json_t *entry,
                                 const json_t *failure)
{
    const json_t *before = json_object_get(comparison->then, name_of(comparison->arena, entry));
    bool counts = failure_counts(failure, result_rules(comparison->result));

    if (true_at(failure, "known") || result_verdict(entry) == VERDICT_KNOWN)
        return STANDING_ACCEPTED;
    if (known_reason(comparison->old, entry, failure) ||
        (comparison->baseline && true_at(failure, "released")))
        return counts ? STANDING_OLD : STANDING_ACCEPTED;
    if (counts)
        return STANDING_NEW;
    /* A mere warning is a regression only if the case has been seen without it. */
    if (!before || !has_run(before) || did_harm_at(before, failure))
        return STANDING_ACCEPTED;
    return failure_is_intermittent(failure) ? STANDING_WAVERING : STANDING_NEW;
}

/* The findings that the failures of one standing make by themselves. */
static json_t *findings_of(const struct comparison *comparison, enum standing standing)
{
    json_t *cases = json_array(), *entry, *failure;
    size_t i, j;

    json_array_foreach(json_object_get(comparison->result, "cases"), i, entry) {
        json_t *copy = json_copy(entry), *chosen = json_array();

        json_array_foreach(json_object_get(entry, "failures"), j, failure)
            if (standing_of(comparison, entry, failure) == standing)
                json_array_append(chosen, failure);
        json_object_set_new(copy, "failures", chosen);
        json_array_append_new(cases, copy);
    }
    json_t *part = must(
        json_pack("{s:o,s:O}", "cases", cases, "clauses", json_object_get(comparison->result, "clauses")));
    json_t *findings = findings_new(part);

    json_decref(part);
    return findings;
}

static void tell_findings(const struct comparison *comparison, enum standing standing, enum reason reason,
                          const char *words)
{
    json_t *findings = findings_of(comparison, standing), *finding;
    size_t i;

    if (standing == STANDING_OLD && reason == REASON_NOTE && json_array_size(findings) > 0)
        reasons_add(comparison->reasons, reason, "findings that the baseline has too: %zu",
                    json_array_size(findings));
    else
        json_array_foreach(findings, i, finding)
            reasons_add(comparison->reasons, reason, "%s%s: %s (%s, step %s, %s)", words,
                        text_at(finding, "id"), text_at(finding, "sentence"), text_at(finding, "case"),
                        text_at(finding, "step"), text_at(finding, "field"));
    json_decref(findings);
}

/* Whether the case lacks a check that the baseline made, or that no old failure accounts for. */
static bool has_new_gap(const struct comparison *comparison, const json_t *entry, const json_t *before)
{
    struct rules rules = result_rules(comparison->result);
    const json_t *failure;
    size_t i;

    json_array_foreach(json_object_get(entry, "failures"), i, failure)
        if (!failure_is_anomaly(failure) && comparison->baseline)
            return false;
    return result_verdict(entry) == VERDICT_NOT_MEASURED &&
           (rules.strict || result_has_gap(entry, rules) || has_run(before));
}

static void judge_case(const struct comparison *comparison, const json_t *entry)
{
    const char *name = name_of(comparison->arena, entry),
               *reason = arena_adopt(comparison->arena, summary_reason(entry));
    const json_t *before = json_object_get(comparison->then, name);
    enum verdict now = result_verdict(entry);

    if (now == VERDICT_FAILED && json_array_size(json_object_get(entry, "failures")) == 0)
        reasons_add(comparison->reasons, REASON_FAILED, "%s fails, and does not say how", name);
    else if (now == VERDICT_KNOWN && result_verdict(before) == VERDICT_PASSED)
        reasons_add(comparison->reasons, REASON_NOTE, "%s has become a known failure: %s", name, reason);
    else if (now == VERDICT_NOT_MEASURED)
        reasons_add(comparison->reasons,
                    has_new_gap(comparison, entry, before) ? REASON_UNMEASURED : REASON_NOTE,
                    "%s was not measured: %s", name, reason);
    else if (now == VERDICT_NOT_APPLICABLE && has_run(before) &&
             !policy_lists(comparison->policy->retired, text_at(entry, "id")))
        reasons_add(comparison->reasons, REASON_UNMEASURED,
                    "%s ran in the baseline, but no longer applies: %s", name, reason);
}

static void compare(const struct comparison *comparison)
{
    struct reasons *reasons = comparison->reasons;
    const json_t *result = comparison->result, *baseline = comparison->baseline;
    bool whole = check_whole(reasons, "result", result, comparison->now), ran = false;
    const char *headline = arena_adopt(comparison->arena, summary_headline(result));
    const char *counts = arena_adopt(comparison->arena, summary_counts(result)), *name;
    json_t *item;
    size_t i;

    if (baseline) {
        check_whole(reasons, "baseline", baseline, comparison->then);
        check_alike(comparison);
    }
    reasons_add(reasons, REASON_NOTE, "%s", headline);
    reasons_add(reasons, REASON_NOTE, "%s%s", counts,
                baseline ? "" : "; there is no baseline to compare them with");
    json_array_foreach(json_object_get(result, "problems"), i, item)
        reasons_add(reasons, REASON_FAILED, "%s", json_str(item).ptr);
    tell_findings(comparison, STANDING_NEW, REASON_FAILED, baseline ? "new: " : "");
    tell_findings(comparison, STANDING_OLD,
                  comparison->policy->allow_old_failures ? REASON_NOTE : REASON_FAILED,
                  "as in the baseline: ");
    tell_findings(comparison, STANDING_WAVERING, REASON_NOTE, "new, but harmless and intermittent: ");
    json_array_foreach(json_object_get(result, "cases"), i, item) {
        judge_case(comparison, item);
        ran |= has_run(item);
    }
    json_object_foreach(comparison->then, name, item)
        if (whole && has_run(item) && !json_object_get(comparison->now, name) &&
            !policy_lists(comparison->policy->retired, text_at(item, "id")))
            reasons_add(reasons, REASON_UNMEASURED, "%s ran in the baseline, but has vanished", name);
    if (!ran)
        reasons_add(reasons, REASON_UNMEASURED, "no case ran");
}

void judge_cases(struct reasons *reasons, const struct policy *policy, const json_t *result,
                 const json_t *baseline)
{
    if (!result) {
        reasons_add(reasons, baseline ? REASON_UNMEASURED : REASON_NOTE,
                    "there is no result.json, so no case was judged");
        return;
    }
    struct arena *arena = arena_new();
    struct comparison comparison = {
        .reasons = reasons,
        .policy = policy,
        .arena = arena,
        .result = result,
        .baseline = baseline,
        .old = baseline ? known_from_result(arena, baseline) : NULL,
        .now = cases_by_name(arena, result),
        .then = cases_by_name(arena, baseline),
    };

    compare(&comparison);
    json_decref(comparison.now);
    json_decref(comparison.then);
    arena_free(arena);
}
