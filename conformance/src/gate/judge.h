/* The two halves of the gate. A document that a folder lacks, and any without --baseline, is NULL. */
#pragma once

#include <jansson.h>

#include "gate/policy.h"
#include "gate/reasons.h"
#include "report/document.h"

void judge_cases(struct reasons *reasons, const struct policy *policy, const json_t *result,
                 const json_t *baseline);
/* Returns how many comparisons and budgets it checked. */
size_t judge_speed(struct reasons *reasons, const struct policy *policy, const struct documents *now,
                   const struct documents *then);
