/* What a case under way keeps of its calls. */
#include "common/json.h"
#include "match/show.h"
#include "run/trial.h"

enum { KEPT_STEPS = 12, KEPT_FAILURES = 40 };

void counter_add(json_t *object, const char *key, json_int_t amount)
{
    json_object_set_new(object, key, json_integer(json_integer_value(json_object_get(object, key)) + amount));
}

json_t *failures_find(const json_t *failures, const json_t *like)
{
    json_t *failure;
    size_t i;

    json_array_foreach(failures, i, failure)
        if (failure_repeats(failure, like))
            return failure;
    return NULL;
}

/* Keeps the steps that failed, and the latest others. */
static void keep_step(struct trial *trial, const struct hearing *hearing, bool failed)
{
    const struct case_step *step = hearing->step;
    size_t i;
    json_t *kept;

    json_array_append_new(
        trial->steps,
        must(json_pack("{s:s,s:i,s:s,s:s,s:b,s:o,s:o}", "step", step->label, "line", step->node->line, "op",
                       operation_name(step->request.op), "outcome", outcome_name(hearing->seen->outcome),
                       "failed", failed, "exchange", json_text(str_from(hearing->seen->exchange)), "observed",
                       show_abridged(hearing->endpoint, hearing->view))));
    json_array_foreach(trial->steps, i, kept)
        if (json_array_size(trial->steps) > KEPT_STEPS && !json_is_true(json_object_get(kept, "failed")))
            json_array_remove(trial->steps, i);
}

void record_call(struct trial *trial, const struct hearing *hearing, const struct ruling *ruling)
{
    bool news = false;
    size_t i;
    json_t *failure;

    counter_add(trial->reached, hearing->step->label, 1);
    json_object_update(trial->checks, ruling->checks);
    if (ruling->excusable)
        json_object_set_new(json_array_get(ruling->failures, 0), "excusable", json_true());
    json_array_foreach(ruling->failures, i, failure) {
        json_t *kept = failures_find(trial->failures, failure);

        if (!kept && (json_array_size(trial->failures) < KEPT_FAILURES ||
                      failure_counts(failure, (struct rules){ 0 }))) {
            json_array_append(trial->failures, kept = failure);
            news = true;
        }
        /* An anomaly is told once for the case, at the first step that has it. */
        if (kept && json_agree(kept, failure, "step") && failures_find(ruling->failures, failure) == failure)
            counter_add(kept, "failed", 1);
    }
    keep_step(trial, hearing, news);
    trial->output_lost |= ruling->output_lost;
    if (ruling->stops)
        trial_stop(trial);
}
