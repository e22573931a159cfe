#include "result/result.h"

#include <errno.h>

#include "common/file.h"
#include "common/json.h"
#include "common/mem.h"
#include "result/findings.h"

static const char *const names[] = {
#define X(id, name) name,
    VERDICTS(X)
#undef X
};

const char *verdict_name(enum verdict verdict)
{
    return names[verdict];
}

enum verdict result_verdict(const json_t *entry)
{
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (str_is(json_get_str(entry, "verdict"), names[verdict]))
            return verdict;
    return VERDICT_NOT_MEASURED;
}

static bool is_known(const json_t *failure)
{
    return json_is_true(json_object_get(failure, "known"));
}

/* Whether the case has an unmade check of a MUST, or else of a harm. What a known failure keeps from being
 * checked is accepted with it. */
static bool lacks_check(const json_t *entry, bool of_must)
{
    const json_t *unjudged = json_object_get(entry, "unjudged"), *item;
    size_t i;

    json_array_foreach(json_object_get(entry, "failures"), i, item)
        if (is_known(item) && !failure_is_anomaly(item))
            return false;
    json_array_foreach(unjudged, i, item)
        if (of_must ? failure_is_must(item) : json_is_true(json_object_get(item, "harmful")))
            return true;
    return of_must && !unjudged && result_verdict(entry) == VERDICT_NOT_MEASURED &&
           !str_is(json_get_str(entry, "level"), "should");
}

bool result_has_gap(const json_t *entry, struct rules rules)
{
    return lacks_check(entry, true) || (!rules.compatibility_only && lacks_check(entry, false));
}

void result_decide(json_t *entry, struct rules rules)
{
    const json_t *failures = json_object_get(entry, "failures"), *failure;
    bool failed = false, all_known = true;
    enum verdict verdict = VERDICT_PASSED;
    size_t i;

    json_array_foreach(failures, i, failure) {
        failed |= failure_counts(failure, rules);
        all_known &= is_known(failure);
    }
    if (failed)
        verdict = VERDICT_FAILED;
    else if (json_object_get(entry, "unjudged") &&
             (json_array_size(failures) == 0 || result_has_gap(entry, rules)))
        verdict = VERDICT_NOT_MEASURED;
    else if (json_array_size(failures) > 0)
        verdict = all_known ? VERDICT_KNOWN : VERDICT_WARNED;
    json_object_set_new(entry, "verdict", json_string(names[verdict]));
}

bool result_knows_harm(const json_t *result)
{
    return json_integer_value(json_object_get(result, "format")) > 1;
}

struct rules result_rules(const json_t *result)
{
    return (struct rules){ .strict = json_is_true(json_object_get(result, "strict")),
                           .compatibility_only =
                               json_is_true(json_object_get(result, "compatibility_only")) };
}

static void raise_to(enum answer *answer, bool condition, enum answer floor)
{
    if (condition && *answer < floor)
        *answer = floor;
}

static bool is_cut_short(const json_t *result)
{
    const json_t *partial = json_object_get(result, "partial"), *entry;
    size_t i;

    if (json_object_get(partial, "interrupted") || json_object_get(partial, "unmatched"))
        return true;
    json_array_foreach(json_object_get(result, "cases"), i, entry)
        if (result_verdict(entry) != VERDICT_NOT_APPLICABLE && result_verdict(entry) != VERDICT_NOT_MEASURED)
            return false;
    return true;
}

struct answers result_answers(const json_t *result)
{
    struct answers answers = { ANSWER_CLEAR, ANSWER_CLEAR };
    bool cut_short = is_cut_short(result);
    const json_t *entry, *failure;
    size_t i, j;

    raise_to(&answers.breaches, cut_short, ANSWER_UNMEASURED);
    raise_to(&answers.harm, cut_short || !result_knows_harm(result), ANSWER_UNMEASURED);
    json_array_foreach(json_object_get(result, "cases"), i, entry) {
        raise_to(&answers.breaches, lacks_check(entry, true), ANSWER_UNMEASURED);
        raise_to(&answers.harm, lacks_check(entry, false), ANSWER_UNMEASURED);
        raise_to(&answers.breaches,
                 result_verdict(entry) == VERDICT_FAILED && !json_object_get(entry, "failures"),
                 ANSWER_FOUND);
        json_array_foreach(json_object_get(entry, "failures"), j, failure) {
            bool known = is_known(failure) || result_verdict(entry) == VERDICT_KNOWN;

            raise_to(&answers.breaches, failure_is_must(failure), known ? ANSWER_KNOWN : ANSWER_FOUND);
            raise_to(&answers.harm, failure_harm(failure), known ? ANSWER_KNOWN : ANSWER_FOUND);
        }
    }
    return answers;
}

static void set_answers(json_t *result)
{
    static const char *const compatible[] = { "yes", "but_for_known_failures", "not_measured", "no" };
    static const char *const harm[] = { "none", "only_known", "not_measured", "found" };
    struct answers answers = result_answers(result);

    json_object_set_new(
        result, "answers",
        json_pack("{s:s,s:s}", "compatible", compatible[answers.breaches], "harm", harm[answers.harm]));
    json_object_set_new(result, "findings", findings_new(result));
}

int result_tally(json_t *result)
{
    json_int_t counts[VERDICT_COUNT] = { 0 };
    struct rules rules = result_rules(result);
    bool incomplete = is_cut_short(result);
    json_t *summary = json_object(), *entry;
    size_t i;

    json_array_foreach(json_object_get(result, "cases"), i, entry) {
        enum verdict verdict = result_verdict(entry);

        counts[verdict]++;
        incomplete |= verdict == VERDICT_NOT_MEASURED && (rules.strict || result_has_gap(entry, rules));
    }
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_object_set_new(summary, names[verdict], json_integer(counts[verdict]));

    bool failed = counts[VERDICT_FAILED] > 0 || json_array_size(json_object_get(result, "problems")) > 0;
    int status = failed ? 1 : incomplete ? 3 : 0;

    json_object_set_new(result, "summary", summary);
    json_object_set_new(result, "exit_status", json_integer(status));
    if (result_knows_harm(result))
        set_answers(result);
    return status;
}

bool result_write(const char *dir, const json_t *result)
{
    char *path = xasprintf("%s/result.json", dir);
    char *json = must(json_dumps(result, JSON_INDENT(1) | JSON_REAL_PRECISION(10)));
    char *text = xasprintf("%s\n", json);
    bool written = folder_make(dir, 0777) && file_write(path, str_from(text), 0644);
    int cause = errno;

    free(text);
    free(json);
    free(path);
    errno = cause;
    return written;
}
