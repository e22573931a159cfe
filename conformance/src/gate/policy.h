/* What a release must meet. docs/release-gating.md describes the file. */
#pragma once

#include "common/arena.h"

enum { BUDGET_STATISTICS = 3 };
/* The keys of a budget, which are also those of a metric in bench.json. */
extern const char *const budget_keys[BUDGET_STATISTICS];

struct budget {
    const char *metric, *language;       /* globs */
    double limits_ms[BUDGET_STATISTICS]; /* NAN where there is none */
};

/* Lists of globs end with NULL. */
struct policy {
    bool allow_old_failures;
    const char **retired; /* cases that may vanish */
    double max_ratio, max_ratio_across_runs, min_difference_ms;
    const char **ignored_metrics;
    struct budget *budgets;
    size_t budget_count;
};

/* A NULL `path` gives the defaults. Returns NULL, or what is wrong with the file. */
const char *policy_load(struct arena *arena, const char *path, struct policy *policy);
bool policy_lists(const char *const *globs, const char *name);
