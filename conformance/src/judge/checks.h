/* The checks that a case could make, against those that it did. A check is an expectation, or in a case
 * that has none, that a step ends well. A set of them is a JSON object from a key to the clause's id. */
#pragma once

#include "plan/plan.h"

/* Whether the job is judged by the expectation. */
bool check_applies(const struct job *job, const struct expectation *expectation);
/* `expectation` is one of the step's, or NULL. */
void checks_add(json_t *checks, const struct job *job, const struct case_step *step,
                const struct expectation *expectation);
/* The first of the case's clauses that the contract has. */
const struct clause *checks_main_clause(const struct job *job);

/* Sets `checks` and `unjudged` in `entry`, an item of result.json's `cases` that has its `failures`. `made`
 * is NULL for a case that did not run. One that was `cut_short`, or made no check, always has something
 * unjudged. */
void checks_report(json_t *entry, const struct job *job, const json_t *made, bool cut_short);
