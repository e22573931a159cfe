#include "result/failure.h"

#include "common/json.h"

const char *const harm_names[] = { "none", "leak", "hang", "lost", "wrong", NULL };

enum harm failure_harm(const json_t *failure)
{
    for (enum harm harm = HARM_LEAK; harm < HARM_COUNT; harm++)
        if (str_is(json_get_str(failure, "harm"), harm_names[harm]))
            return harm;
    return HARM_NONE;
}

bool failure_is_must(const json_t *failure)
{
    return str_is(json_get_str(failure, "level"), "must");
}

bool failure_counts(const json_t *failure, struct rules rules)
{
    return !json_is_true(json_object_get(failure, "known")) &&
           (rules.strict || failure_is_must(failure) || (failure_harm(failure) && !rules.compatibility_only));
}

bool failure_is_intermittent(const json_t *failure)
{
    return json_integer_value(json_object_get(failure, "failed")) <
           json_integer_value(json_object_get(failure, "tries"));
}

bool failure_is_racy(const json_t *entry, const json_t *failure)
{
    const json_t *other;
    size_t i;

    json_array_foreach(json_object_get(entry, "failures"), i, other)
        if (failure_is_intermittent(other) && json_agree(other, failure, "clause"))
            return true;
    return false;
}

bool failure_is_anomaly(const json_t *failure)
{
    return str_is(json_get_str(failure, "field"), "anomalies");
}

const char *failure_finding(struct arena *arena, const json_t *failure)
{
    enum harm harm = failure_harm(failure);

    return arena_printf(arena, "%s%s%s", json_get_str(failure, "clause").ptr, harm ? "/" : "",
                        harm ? harm_names[harm] : "");
}

const char *failure_place(struct arena *arena, const json_t *failure)
{
    return arena_printf(arena, "%s:%s", json_get_str(failure, "step").ptr,
                        json_get_str(failure, "field").ptr);
}

bool failure_repeats(const json_t *a, const json_t *b)
{
    return json_agree(a, b, "clause") && json_agree(a, b, "harm") && json_agree(a, b, "field") &&
           (failure_is_anomaly(a) || json_agree(a, b, "step"));
}
