#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "gate/judge.h"
#include "report/document.h"
#include "report/timings.h"
#include "stats/stats.h"

/* With two rounds an interval is so wide that hardly any slowdown could fail. */
enum { MIN_ROUNDS = 3 };

/* One target of one benchmark. */
struct side {
    const json_t *bench, *target;
};

struct gate {
    struct reasons *reasons;
    const struct policy *policy;
    struct arena *arena;
    size_t checks;
};

static const char *name_of(struct side side)
{
    return text_at(side.target, "name");
}

static bool is_judged(const json_t *target)
{
    return strcmp(text_at(target, "role"), "vs") != 0;
}

static bool belongs(const json_t *entry, struct side side)
{
    return strcmp(text_at(entry, "target"), name_of(side)) == 0;
}

static const char *describe(struct gate *gate, struct side side, const json_t *metric)
{
    const char *language = text_at(metric, "language");

    return arena_printf(gate->arena, "%s%s%s on %s", text_at(metric, "name"), *language ? " in " : "",
                        language, name_of(side));
}

/* Returns how many rounds they span. */
static size_t read_samples(const json_t *metric, struct samples *samples)
{
    const json_t *value;
    size_t i, rounds = 0;

    json_array_foreach(json_object_get(metric, "samples_ms"), i, value) {
        size_t round = json_integer_value(json_array_get(json_object_get(metric, "rounds"), i));

        rounds += i == 0 || round != samples->items[i - 1].round;
        samples_add(samples, json_number_value(value), round);
    }
    return rounds;
}

/* False if `theirs` gives nothing to compare with. */
static bool compare_metric(struct gate *gate, struct side ours, struct side other, const json_t *theirs)
{
    bool paired = ours.bench == other.bench;
    const char *what = describe(gate, ours, theirs), *against = paired ? name_of(other) : "the baseline";
    double limit = paired ? gate->policy->max_ratio : gate->policy->max_ratio_across_runs;
    struct samples a = { 0 }, b = { 0 };
    size_t our_rounds =
        read_samples(bench_find(json_object_get(ours.bench, "metrics"), name_of(ours), theirs), &a);
    size_t their_rounds = read_samples(theirs, &b);
    struct estimate ratio = paired ? stats_paired_ratio(&a, &b) : stats_ratio(&a, &b);
    double now = stats_median(&a).value, before = stats_median(&b).value;

    if (their_rounds == 0)
        reasons_add(gate->reasons, REASON_NOTE, "%s was not compared: every sample of %s failed", what,
                    against);
    else if (our_rounds == 0)
        reasons_add(gate->reasons, REASON_UNMEASURED, "%s has no sample, though %s has", what, against);
    else if (our_rounds < MIN_ROUNDS || their_rounds < MIN_ROUNDS || isnan(ratio.low))
        reasons_add(gate->reasons, REASON_UNMEASURED, "%s needs %d rounds on each side to be compared", what,
                    MIN_ROUNDS);
    else if (ratio.value > limit && now - before >= gate->policy->min_difference_ms)
        reasons_add(gate->reasons, ratio.low > limit ? REASON_SLOWER : REASON_NOTE,
                    "%s%s takes %s ms, against %s for %s: %sx (%s to %s), where %gx is allowed",
                    ratio.low > limit ? "" : "within the noise, ", what, figure_of(now).text,
                    figure_of(before).text, against, figure_of(ratio.value).text, figure_of(ratio.low).text,
                    figure_of(ratio.high).text, limit);
    samples_free(&a);
    samples_free(&b);
    return their_rounds > 0;
}

static void compare(struct gate *gate, struct side ours, struct side other)
{
    const char *against = ours.bench == other.bench ? name_of(other) : "the baseline";
    const json_t *metric;
    size_t i, count = 0;

    json_array_foreach(json_object_get(other.bench, "metrics"), i, metric)
        if (belongs(metric, other) && true_at(metric, "gated") &&
            !policy_lists(gate->policy->ignored_metrics, text_at(metric, "name")))
            count += compare_metric(gate, ours, other, metric);
    reasons_add(gate->reasons, count > 0 ? REASON_NOTE : REASON_UNMEASURED,
                "%zu timings of %s were compared with %s", count, name_of(ours), against);
    gate->checks += count;
}

/* NULL if the timings of the two can be compared. */
static const char *unlikeness(struct gate *gate, struct side a, struct side b)
{
    static const char *const keys[] = { "arch", "cpus", "processor" };
    const json_t *x = json_object_get(a.bench, "machine"), *y = json_object_get(b.bench, "machine");

    if (true_at(a.target, "emulated") != true_at(b.target, "emulated"))
        return "one is emulated and the other is not";
    if (a.bench == b.bench)
        return NULL;
    for (size_t i = 0; i < COUNT(keys); i++)
        if (!json_equal(json_object_get(x, keys[i]), json_object_get(y, keys[i])))
            return arena_printf(gate->arena, "the machines differ in their %s", keys[i]);
    if (strcmp(text_at(a.target, "machine"), text_at(b.target, "machine")) != 0)
        return "the sandboxes run on different machines";
    return NULL;
}

static bool agree(const json_t *a, const json_t *b, const char *key)
{
    return strcmp(text_at(a, key), text_at(b, key)) == 0;
}

/* The judged target of `bench` with the name of `like`, or else the first that is reached in its way: a
 * release candidate seldom has the name or address of the last release. */
static const json_t *counterpart(const json_t *bench, const json_t *like)
{
    const json_t *target, *similar = NULL;
    size_t i;

    json_array_foreach(json_object_get(bench, "targets"), i, target) {
        if (!is_judged(target) || !agree(target, like, "dialect") || !agree(target, like, "sdk"))
            continue;
        if (agree(target, like, "name"))
            return target;
        similar = similar ? similar : target;
    }
    return similar;
}

static bool is_yardstick(const json_t *other, const json_t *target)
{
    const json_t *name;
    size_t i;

    json_array_foreach(json_object_get(target, "vs"), i, name)
        if (str_is(json_str(name), text_at(other, "name")))
            return true;
    return false;
}

static void judge_regressions(struct gate *gate, struct side ours, const json_t *baseline)
{
    struct side other = { .bench = ours.bench };
    bool paired = false;
    const char *why;
    size_t i;

    json_array_foreach(json_object_get(ours.bench, "targets"), i, other.target) {
        if (!is_yardstick(other.target, ours.target))
            continue;
        paired = true;
        if ((why = unlikeness(gate, ours, other)))
            reasons_add(gate->reasons, REASON_UNMEASURED, "%s cannot be compared with %s: %s", name_of(ours),
                        name_of(other), why);
        else
            compare(gate, ours, other);
    }
    if (!baseline) {
        if (!paired)
            reasons_add(gate->reasons, REASON_NOTE, "the timings of %s had nothing to be compared with",
                        name_of(ours));
        return;
    }
    other = (struct side){ baseline, counterpart(baseline, ours.target) };
    why = other.target ? unlikeness(gate, ours, other) : "it has no target of that dialect and SDK";
    if (why)
        reasons_add(gate->reasons, paired ? REASON_NOTE : REASON_UNMEASURED,
                    "the baseline's timings are refused for %s: %s%s", name_of(ours), why,
                    paired ? "" : "; time both in one run with `bench --vs`");
    else
        compare(gate, ours, other);
}

static void judge_budget(struct gate *gate, struct side ours, const struct budget *budget)
{
    const json_t *metric;
    size_t i, before = gate->checks;

    json_array_foreach(json_object_get(ours.bench, "metrics"), i, metric) {
        if (!belongs(metric, ours) || fnmatch(budget->metric, text_at(metric, "name"), 0) != 0 ||
            fnmatch(budget->language, text_at(metric, "language"), 0) != 0)
            continue;
        for (size_t statistic = 0; statistic < BUDGET_STATISTICS; statistic++) {
            const char *key = budget_keys[statistic];
            double value = number_at(metric, key), limit = budget->limits_ms[statistic];

            if (!isnan(limit) && isnan(value))
                reasons_add(gate->reasons, REASON_UNMEASURED, "%s has too few samples for its budget on %s",
                            describe(gate, ours, metric), key);
            else if (value > limit)
                reasons_add(gate->reasons, REASON_SLOWER, "%s has %s %s, over its budget of %g",
                            describe(gate, ours, metric), key, figure_of(value).text, limit);
        }
        gate->checks++;
    }
    if (gate->checks == before)
        reasons_add(gate->reasons, REASON_UNMEASURED, "the budget for %s in %s fits nothing measured on %s",
                    budget->metric, budget->language, name_of(ours));
}

static void judge_target(struct gate *gate, struct side ours, const json_t *baseline)
{
    const json_t *metric;
    size_t i;

    json_array_foreach(json_object_get(ours.bench, "metrics"), i, metric)
        if (belongs(metric, ours) && number_at(metric, "failures") > 0)
            reasons_add(gate->reasons, REASON_FAILED, "%.0f samples of %s failed: %s",
                        number_at(metric, "failures"), describe(gate, ours, metric),
                        text_at(metric, "first_failure"));
    judge_regressions(gate, ours, baseline);
    size_t before = gate->checks;
    for (i = 0; i < gate->policy->budget_count; i++)
        judge_budget(gate, ours, &gate->policy->budgets[i]);
    if (gate->checks > before)
        reasons_add(gate->reasons, REASON_NOTE, "%zu timings of %s were held to a budget",
                    gate->checks - before, name_of(ours));
}

size_t judge_speed(struct reasons *reasons, const struct policy *policy, const json_t *bench,
                   const json_t *baseline)
{
    if (!bench) {
        reasons_add(reasons, baseline || policy->budget_count > 0 ? REASON_UNMEASURED : REASON_NOTE,
                    "there is no bench.json, so no timing was judged");
        return 0;
    }
    struct gate gate = { .reasons = reasons, .policy = policy, .arena = arena_new() };
    const json_t *target;
    size_t i;

    if (true_at(bench, "interrupted") || true_at(baseline, "interrupted"))
        reasons_add(reasons, REASON_UNMEASURED, "the %sbenchmark was interrupted",
                    true_at(bench, "interrupted") ? "" : "baseline's ");
    json_array_foreach(json_object_get(bench, "targets"), i, target) {
        if (*text_at(target, "problem"))
            reasons_add(reasons, REASON_UNMEASURED, "%s: %s", text_at(target, "name"),
                        text_at(target, "problem"));
        if (is_judged(target))
            judge_target(&gate, (struct side){ bench, target }, baseline);
    }
    json_array_foreach(json_object_get(baseline, "targets"), i, target)
        if (is_judged(target) && !counterpart(bench, target))
            reasons_add(reasons, REASON_UNMEASURED, "%s was timed in the baseline, but not now",
                        text_at(target, "name"));
    arena_free(gate.arena);
    return gate.checks;
}
