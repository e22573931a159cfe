/* result.json, which is all that reports and gates know of a run. reports/schemas/result.schema.json
 * describes each member. A file of format 1 has no harms, findings or checks, and is read as it is. */
#pragma once

#include "result/failure.h"

enum { RESULT_FORMAT = 2 };

#define VERDICTS(X) \
    X(PASSED, "passed") \
    X(FAILED, "failed") \
    X(WARNED, "warned") \
    X(KNOWN, "known") \
    X(NOT_APPLICABLE, "not_applicable") \
    X(NOT_MEASURED, "not_measured")

enum verdict {
#define X(id, name) VERDICT_##id,
    VERDICTS(X)
#undef X
        VERDICT_COUNT
};

/* What a run has to say of one of its two questions: is the contract broken, and is there harm? */
enum answer { ANSWER_CLEAR, ANSWER_KNOWN, ANSWER_UNMEASURED, ANSWER_FOUND };

struct answers {
    enum answer breaches, harm;
};

const char *verdict_name(enum verdict verdict);
/* Of an item of `cases`. Anything unknown counts as not measured. */
enum verdict result_verdict(const json_t *entry);
/* Sets the verdict of a case that applies, from its `failures` and `unjudged`. */
void result_decide(json_t *entry, struct rules rules);
/* Whether a case has left a check unmade that could have failed the run. */
bool result_has_gap(const json_t *entry, struct rules rules);

struct rules result_rules(const json_t *result);
/* False for format 1, whose cases knew of no harm. */
bool result_knows_harm(const json_t *result);
struct answers result_answers(const json_t *result);
/* Sets `summary`, `exit_status`, `answers` and `findings` from the rest, and returns that status. */
int result_tally(json_t *result);
/* Writes DIR/result.json atomically, making DIR if need be. On failure errno says why. */
bool result_write(const char *dir, const json_t *result);
