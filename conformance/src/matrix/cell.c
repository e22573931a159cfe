/* Sorts what a case did into the table's states. */
#include "common/json.h"
#include "common/mem.h"
#include "matrix/table.h"
#include "result/result.h"
#include "transport/observation.h"

const struct state_names state_names[] = {
#define X(id, key, words, verdict) { key, words, verdict },
    STATES(X)
#undef X
};

static json_t *cell(enum state state, json_t *detail)
{
    return must(json_pack("{ss so*}", "state", state_names[state].key, "detail", detail));
}

static json_t *pair_text(struct str a, struct str b)
{
    return json_sprintf("%.*s: %.*s", (int)a.len, a.ptr, (int)b.len, b.ptr);
}

static json_t *failed_cell(const json_t *step)
{
    const json_t *observed = json_object_get(step, "observed"), *error = json_object_get(observed, "error");
    struct str exception = json_get_str(observed, "exception"), message = json_get_str(observed, "message");
    enum outcome outcome = OUTCOME_BROKEN;

    outcome_parse(json_get_str(step, "outcome"), &outcome);
    if (outcome == OUTCOME_OK)
        return cell(STATE_WRONG,
                    pair_text(STR("nothing was raised, and stdout is"), json_get_str(observed, "stdout")));
    if (outcome == OUTCOME_ERROR)
        return cell(STATE_WRONG, pair_text(STR("nothing was raised, and the cell's error is"),
                                           json_get_str(error, "name")));
    /* `internal` is a crash, such as an HTTP 500, rather than an answer to the request. */
    if (outcome_is_refusal(outcome) && outcome != OUTCOME_INTERNAL)
        return cell(STATE_REFUSED, pair_text(exception, message));
    return cell(STATE_BROKE, pair_text(exception.len ? exception : str_from(outcome_name(outcome)), message));
}

json_t *cell_from_case(const json_t *entry)
{
    const json_t *steps = json_object_get(entry, "steps");
    json_t *reason = json_object_get(entry, "reason");

    switch (result_verdict(entry)) {
    case VERDICT_PASSED:
        return cell(STATE_WORKS, NULL);
    case VERDICT_NOT_APPLICABLE:
        return cell(STATE_NO_CALL, json_incref(reason));
    case VERDICT_NOT_MEASURED:
        return cell(STATE_NOT_MEASURED, json_incref(reason));
    default:
        return failed_cell(json_array_get(steps, json_array_size(steps) - 1));
    }
}

enum state cell_state(const json_t *found)
{
    for (size_t i = 0; i < COUNT(state_names); i++)
        if (str_is(json_get_str(found, "state"), state_names[i].key))
            return (enum state)i;
    return STATE_NOT_MEASURED;
}
