#include "run/blind.h"

#include "common/json.h"
#include "result/failure.h"

enum { TRIES_TO_BE_SURE = 4 };

static bool loses_at_random(const json_t *result, const json_t *like)
{
    const json_t *entry, *failure;
    size_t i, j;

    json_array_foreach(json_object_get(result, "cases"), i, entry)
        json_array_foreach(json_object_get(entry, "failures"), j, failure)
            if (json_object_get(failure, "hides") && failure_is_intermittent(failure) &&
                json_agree(entry, like, "language") && json_agree(entry, like, "dialect"))
                return true;
    return false;
}

static bool is_own_fault(const json_t *result, const json_t *entry, const json_t *failure)
{
    return json_integer_value(json_object_get(failure, "failed")) >= TRIES_TO_BE_SURE &&
           !loses_at_random(result, entry);
}

bool blind_may_see(const json_t *result, const json_t *entry)
{
    const json_t *failure;
    size_t i;

    json_array_foreach(json_object_get(entry, "failures"), i, failure)
        if (json_object_get(failure, "hides") && json_object_get(entry, "unjudged") &&
            !is_own_fault(result, entry, failure))
            return true;
    return false;
}

static void count_as_judged(json_t *entry, const json_t *failure)
{
    json_t *unjudged = json_object_get(entry, "unjudged");

    for (size_t i = json_array_size(unjudged); i-- > 0;)
        if (json_agree(json_array_get(unjudged, i), failure, "clause"))
            json_array_remove(unjudged, i);
    if (json_array_size(unjudged) == 0)
        json_object_del(entry, "unjudged");
}

void blind_give_back(const json_t *result, json_t *entry)
{
    json_t *failure;
    size_t i;

    json_array_foreach(json_object_get(entry, "failures"), i, failure) {
        if (!json_object_get(failure, "hides") || !is_own_fault(result, entry, failure))
            continue;
        json_object_update(failure, json_object_get(failure, "hides"));
        json_object_del(failure, "hides");
        count_as_judged(entry, failure);
    }
}
