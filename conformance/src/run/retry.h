/* Which cases are tried again, in fresh sandboxes, before the run is believed. */
#pragma once

#include "result/cause.h"
#include "run/run.h"
#include "run/tally.h"

/* In how many of its cases a new finding is tried again. */
enum { RETRY_NEW_CASES = 4 };

/* Whether neither the run's known failures nor its baseline have it. */
bool retry_is_new(const struct run *run, const struct sighting *sighting);
/* Sets how many more attempts each job of the plan is to get in this round, counted from 1, and returns their
 * sum. `result` has the verdicts so far. */
size_t retry_choose(const struct run *run, const json_t *result, const struct tally *tallies, size_t round,
                    size_t *wanted);
