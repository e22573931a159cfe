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

struct waiver {
    const char *metric, *language; /* globs */
};

/* Lists of globs end with NULL. */
struct policy {
    bool allow_old_failures;
    const char **retired; /* cases that may vanish */
    double max_ratio, max_ratio_across_runs, min_difference_ms;
    double max_memory_ratio, min_difference_mb;
    const char **ignored_metrics;
    double min_wrong_rounds;
    struct waiver *waivers;
    size_t waiver_count;
    struct budget *budgets;
    size_t budget_count;
};

/* A NULL `path` gives the defaults. Returns NULL, or what is wrong with the file. */
const char *policy_load(struct arena *arena, const char *path, struct policy *policy);
bool policy_lists(const char *const *globs, const char *name);
/* Whether wrong samples of that metric are accepted. */
bool policy_waives(const struct policy *policy, const char *metric, const char *language);
