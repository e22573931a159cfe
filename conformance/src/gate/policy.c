#include "gate/policy.h"

#include <fnmatch.h>
#include <math.h>

#include "common/yaml/yaml.h"

const char *const budget_keys[BUDGET_STATISTICS] = { "median_ms", "p95_ms", "max_ms" };

static double at_least(const struct yaml *map, const char *key, double least, double fallback)
{
    const struct yaml *node = yaml_get(map, key);
    double value = yaml_number(node, fallback);

    if (value < least)
        yaml_fail(node, "%s must be at least %g", key, least);
    return value;
}

static struct budget read_budget(const struct yaml *node)
{
    node = yaml_map(node, YAML_KEYS("metric", "language", budget_keys[0], budget_keys[1], budget_keys[2]));
    struct budget budget = {
        .metric = yaml_text(yaml_need(node, "metric"), ""),
        .language = yaml_text(yaml_get(node, "language"), "*"),
    };
    bool limited = false;

    for (size_t i = 0; i < BUDGET_STATISTICS; i++) {
        budget.limits_ms[i] = at_least(node, budget_keys[i], 0, NAN);
        limited |= !isnan(budget.limits_ms[i]);
    }
    if (!limited)
        yaml_fail(node, "a budget needs median_ms, p95_ms or max_ms");
    return budget;
}

static void read_wrong_samples(struct arena *arena, const struct yaml *node, struct policy *policy)
{
    node = yaml_map(node, YAML_KEYS("min_rounds", "waive"));
    const struct yaml *list = yaml_get(node, "waive");

    policy->min_wrong_rounds = at_least(node, "min_rounds", 1, 2);
    policy->waiver_count = yaml_length(list);
    policy->waivers = arena_alloc(arena, policy->waiver_count + 1, sizeof(struct waiver));
    for (size_t i = 0; i < policy->waiver_count; i++) {
        const struct yaml *item = yaml_map(yaml_item(list, i), YAML_KEYS("metric", "language"));

        policy->waivers[i] = (struct waiver){
            .metric = yaml_text(yaml_need(item, "metric"), ""),
            .language = yaml_text(yaml_get(item, "language"), "*"),
        };
    }
}

const char *policy_load(struct arena *arena, const char *path, struct policy *policy)
{
    struct yaml_file *file = path ? yaml_load(arena, path) : NULL;
    const struct yaml *root = file ? yaml_root(file) : NULL;

    yaml_format(root, 1);
    root = yaml_map(root, YAML_KEYS("format", "cases", "regressions", "wrong_samples", "budgets"));
    const struct yaml *cases = yaml_map(yaml_get(root, "cases"), YAML_KEYS("allow_old_failures", "retired"));
    const struct yaml *regressions = yaml_map(
        yaml_get(root, "regressions"), YAML_KEYS("max_ratio", "max_ratio_across_runs", "min_difference_ms",
                                                 "max_memory_ratio", "min_difference_mb", "ignore"));
    const struct yaml *budgets = yaml_get(root, "budgets");

    *policy = (struct policy){
        .allow_old_failures = yaml_bool(yaml_get(cases, "allow_old_failures"), true),
        .retired = yaml_texts(arena, yaml_get(cases, "retired"), NULL),
        .max_ratio = at_least(regressions, "max_ratio", 1, 1.2),
        .max_ratio_across_runs = at_least(regressions, "max_ratio_across_runs", 1, 1.5),
        .min_difference_ms = at_least(regressions, "min_difference_ms", 0, 0.5),
        .max_memory_ratio = at_least(regressions, "max_memory_ratio", 1, 1.2),
        .min_difference_mb = at_least(regressions, "min_difference_mb", 0, 10),
        .ignored_metrics = yaml_texts(arena, yaml_get(regressions, "ignore"), NULL),
        .budgets = arena_alloc(arena, yaml_length(budgets) + 1, sizeof(struct budget)),
        .budget_count = yaml_length(budgets),
    };
    for (size_t i = 0; i < policy->budget_count; i++)
        policy->budgets[i] = read_budget(yaml_item(budgets, i));
    read_wrong_samples(arena, yaml_get(root, "wrong_samples"), policy);
    return file ? file->error : NULL;
}

bool policy_lists(const char *const *globs, const char *name)
{
    for (; *globs; globs++)
        if (fnmatch(*globs, name, 0) == 0)
            return true;
    return false;
}

bool policy_waives(const struct policy *policy, const char *metric, const char *language)
{
    for (size_t i = 0; i < policy->waiver_count; i++)
        if (fnmatch(policy->waivers[i].metric, metric, 0) == 0 &&
            fnmatch(policy->waivers[i].language, language, 0) == 0)
            return true;
    return false;
}
