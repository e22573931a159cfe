/* A baseline is one run, and may have missed a fault that is rare or needs a busy machine. So what seems new
 * in a candidate is tried on the last release itself. */
#pragma once

#include "run/run.h"

/* The last release, in each of its dialects. */
struct release {
    struct target *targets[2];
    size_t target_count;
};

/* What tells the release from the target of `baseline`, a result; NULL if nothing does. */
const char *release_differs(const struct release *release, const json_t *baseline);
/* Marks as `released` the failures of `result` that the run's baseline lacks, but the release shows now. */
void release_recheck(const struct release *release, const struct run *run, json_t *result);
