/* One go at a job in a sandbox. */
#pragma once

#include "plan/plan.h"
#include "result/result.h"

/* Returns {verdict, elapsed_ms} and, where they apply, reason, failures and steps, as in result.json. A
 * failed SHOULD gives `warned`. Ctrl-C ends it early. `*spoilt` says whether the sandbox is unfit for other
 * cases, as it is after any failure unless `thrifty`. A case with a sandbox of its own may replace it, even
 * by NULL. */
json_t *attempt_run(const struct catalogue *catalogue, const struct job *job, struct sandbox **sandbox,
                    double time_scale, bool thrifty, bool *spoilt);
/* The same for a job that did not run. */
json_t *attempt_skipped(enum verdict verdict, const char *reason);
