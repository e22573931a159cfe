/* An item of a case's `failures` in result.json. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "common/arena.h"
#include "result/harm.h"

/* What fails a run besides a broken MUST. */
struct rules {
    bool strict;             /* every failure does */
    bool compatibility_only; /* harm does not */
};

enum harm failure_harm(const json_t *failure);
bool failure_is_must(const json_t *failure);
/* Whether it fails the run. A known failure does not. */
bool failure_counts(const json_t *failure, struct rules rules);
/* Whether its step has also been seen without it. */
bool failure_is_intermittent(const json_t *failure);
/* Whether its case, an item of `cases`, breaks its clause in some tries otherwise than in others. */
bool failure_is_racy(const json_t *entry, const json_t *failure);
/* Whether it is an irregularity that any stream of any case may show. */
bool failure_is_anomaly(const json_t *failure);
/* The id of its finding: CLAUSE, or CLAUSE/HARM. */
const char *failure_finding(struct arena *arena, const json_t *failure);
/* Where it is in its case: STEP:FIELD. */
const char *failure_place(struct arena *arena, const json_t *failure);
/* Whether two failures of one case are of the same finding at the same place. */
bool failure_repeats(const json_t *a, const json_t *b);
