#include <fnmatch.h>
#include <math.h>

#include "gate/answers.h"
#include "gate/judge.h"
#include "gate/regressions.h"
#include "gate/standing.h"
#include "report/timings.h"

static void judge_budget(struct bench_gate *gate, struct side ours, const struct budget *budget)
{
    const json_t *metric;
    size_t i, before = gate->checks;

    json_array_foreach(json_object_get(ours.bench, "metrics"), i, metric) {
        if (!side_owns(ours, metric) || fnmatch(budget->metric, text_at(metric, "name"), 0) != 0 ||
            fnmatch(budget->language, text_at(metric, "language"), 0) != 0)
            continue;
        for (size_t statistic = 0; statistic < BUDGET_STATISTICS; statistic++) {
            const char *key = budget_keys[statistic];
            double value = number_at(metric, key), limit = budget->limits_ms[statistic];

            if (!isnan(limit) && isnan(value))
                reasons_add(gate->reasons, REASON_UNMEASURED, "%s has too few samples for its budget on %s",
                            side_describe(gate->arena, ours, metric), key);
            else if (value > limit)
                reasons_add(gate->reasons, REASON_SLOWER, "%s has %s %s, over its budget of %g",
                            side_describe(gate->arena, ours, metric), key, figure_of(value).text, limit);
        }
        gate->checks++;
    }
    if (gate->checks == before)
        reasons_add(gate->reasons, REASON_UNMEASURED, "the budget for %s in %s fits nothing measured on %s",
                    budget->metric, budget->language, side_name(ours));
}

static void judge_budgets(struct bench_gate *gate, struct side ours)
{
    size_t before = gate->checks;

    for (size_t i = 0; i < gate->policy->budget_count; i++)
        judge_budget(gate, ours, &gate->policy->budgets[i]);
    if (gate->checks > before)
        reasons_add(gate->reasons, REASON_NOTE, "%zu timings of %s were held to a budget",
                    gate->checks - before, side_name(ours));
}

size_t judge_speed(struct reasons *reasons, const struct policy *policy, const struct documents *now,
                   const struct documents *then)
{
    if (!now->bench) {
        reasons_add(reasons, then->bench || policy->budget_count > 0 ? REASON_UNMEASURED : REASON_NOTE,
                    "there is no bench.json, so no timing was judged");
        return 0;
    }
    struct bench_gate gate = { reasons, policy, now, then, .arena = arena_new() };
    struct side ours = { .bench = now->bench };
    size_t i;

    judge_standing(&gate);
    json_array_foreach(json_object_get(ours.bench, "targets"), i, ours.target) {
        if (!side_is_judged(ours))
            continue;
        judge_regressions(&gate, ours);
        judge_answers(&gate, ours);
        judge_budgets(&gate, ours);
    }
    arena_free(gate.arena);
    return gate.checks;
}
