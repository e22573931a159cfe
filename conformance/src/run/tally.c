#include "run/tally.h"

#include "common/json.h"
#include "run/trial.h"

static json_int_t count_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* The entry keeps the steps of the first attempt that failed, and the failed steps of any that adds to it. */
static void add_failures(json_t *entry, const json_t *attempt)
{
    json_t *kept = json_object_get(entry, "failures"), *item;
    bool news = false;
    size_t i;

    if (!kept) {
        json_object_set(entry, "failures", json_object_get(attempt, "failures"));
        json_object_set(entry, "steps", json_object_get(attempt, "steps"));
        return;
    }
    json_array_foreach(json_object_get(attempt, "failures"), i, item) {
        json_t *same = failures_find(kept, item);

        if (same)
            counter_add(same, "failed", count_at(item, "failed"));
        else
            json_array_append(kept, item);
        news |= !same;
    }
    json_array_foreach(json_object_get(attempt, "steps"), i, item)
        if (news && json_is_true(json_object_get(item, "failed")))
            json_array_append(json_object_get(entry, "steps"), item);
}

/* A clause stays unjudged only if no attempt has judged it. */
static void narrow_unjudged(json_t *entry, const json_t *attempt)
{
    json_t *unjudged = json_object_get(entry, "unjudged"), *item;

    for (size_t i = json_array_size(unjudged), j; i-- > 0;) {
        bool still = false;

        json_array_foreach(json_object_get(attempt, "unjudged"), j, item)
            still |= json_agree(item, json_array_get(unjudged, i), "clause");
        if (!still)
            json_array_remove(unjudged, i);
    }
    if (json_array_size(unjudged) == 0)
        json_object_del(entry, "unjudged");
}

static void add_checks(struct tally *tally, const json_t *attempt)
{
    json_t *entry = tally->entry, *checks = json_object_get(entry, "checks"), *item;
    const char *key;

    if (tally->attempts == 0 && json_object_get(attempt, "unjudged"))
        json_object_set(entry, "unjudged", json_object_get(attempt, "unjudged"));
    else
        narrow_unjudged(entry, attempt);
    json_object_foreach(json_object_get(attempt, "checks"), key, item)
        if (json_integer_value(item) > count_at(checks, key))
            json_object_set(checks, key, item);
    json_object_foreach(json_object_get(attempt, "reached"), key, item)
        counter_add(tally->reached, key, json_integer_value(item));
}

void tally_withdraw(json_t *entry, const json_t *failure)
{
    json_t *failures = json_object_get(entry, "failures");

    for (size_t i = json_array_size(failures); i-- > 0;)
        if (json_array_get(failures, i) == failure)
            json_array_remove(failures, i);
    if (json_array_size(failures) > 0)
        return;
    json_object_del(entry, "failures");
    json_object_del(entry, "steps");
    json_object_del(entry, "flaky");
    if (!json_object_get(entry, "unjudged"))
        json_object_del(entry, "reason");
}

/* With `over`, no further try will come. */
static void excuse(json_t *entry, bool over)
{
    for (size_t i = json_array_size(json_object_get(entry, "failures")); i-- > 0;) {
        const json_t *failure = json_array_get(json_object_get(entry, "failures"), i);

        if (json_object_get(failure, "excusable") &&
            (failure_is_intermittent(failure) || (over && count_at(failure, "tries") < 2)))
            tally_withdraw(entry, failure);
    }
}

static void state_rates(const struct tally *tally)
{
    json_t *entry = tally->entry, *failures = json_object_get(entry, "failures"), *failure;
    size_t i;

    json_array_foreach(failures, i, failure) {
        json_int_t tries = count_at(tally->reached, json_get_str(failure, "step").ptr);

        json_object_set_new(
            failure, "tries",
            json_integer(tries > count_at(failure, "failed") ? tries : count_at(failure, "failed")));
    }
    if (failures && tally->passes > 0) {
        json_object_set_new(entry, "flaky", json_true());
        json_object_set_new(entry, "reason",
                            json_sprintf("flaky: passed %zu of %zu times", tally->passes, tally->attempts));
    }
}

void tally_add(struct tally *tally, json_t *attempt)
{
    json_t *entry = tally->entry, *reason = json_object_get(attempt, "reason");

    if (tally->attempts == 0)
        json_object_set(entry, "elapsed_ms", json_object_get(attempt, "elapsed_ms"));
    add_failures(entry, attempt);
    add_checks(tally, attempt);
    tally->attempts++;
    tally->passes += result_verdict(attempt) == VERDICT_PASSED;
    tally->wants_retry = json_is_true(json_object_get(attempt, "retry"));
    tally->troubles += tally->wants_retry;
    json_object_del(entry, "reason");
    if (reason && json_object_get(entry, "unjudged"))
        json_object_set(entry, "reason", reason);
    state_rates(tally);
    excuse(entry, false);
    if (result_verdict(attempt) == VERDICT_NOT_APPLICABLE && !json_object_get(entry, "failures")) {
        json_object_set(entry, "verdict", json_object_get(attempt, "verdict"));
        json_object_del(entry, "unjudged");
    }
    json_decref(attempt);
}

void tally_close(struct tally *tally)
{
    excuse(tally->entry, true);
}
