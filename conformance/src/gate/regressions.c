#include "gate/regressions.h"

#include <math.h>
#include <string.h>

#include "report/timings.h"
#include "stats/stats.h"

/* On a machine more than this much busier, the allowance would let nearly any slowdown pass. */
static const double MAX_BUSIER = 5;
/* A cell passes through several processes, and behind one busy process each may wait a time slice. */
static const double WAIT_PER_RIVAL_MS = 15;

/* Timings or memory: where bench.json keeps them, and how much more is allowed. */
struct quantity {
    const char *list, *samples, *unit;
    double max_ratio, min_difference;
};

/* Returns how many rounds they span. */
static size_t read_samples(const json_t *entry, const char *key, struct samples *samples)
{
    const json_t *value;
    size_t i, rounds = 0;

    json_array_foreach(json_object_get(entry, key), i, value) {
        size_t round = json_integer_value(json_array_get(json_object_get(entry, "rounds"), i));

        rounds += i == 0 || round != samples->items[i - 1].round;
        samples_add(samples, json_number_value(value), round);
    }
    return rounds;
}

/* False if nothing came of it. */
static bool compare_entry(struct bench_gate *gate, const struct quantity *quantity, struct side ours,
                          struct side other, const json_t *theirs)
{
    const json_t *mine = side_find(ours, quantity->list, theirs);
    const char *what = side_describe(gate->arena, ours, theirs), *against = side_label(other, ours);
    struct samples a = { 0 }, b = { 0 };
    size_t our_rounds = read_samples(mine, quantity->samples, &a);
    size_t their_rounds = read_samples(theirs, quantity->samples, &b);
    struct estimate ratio = ours.bench == other.bench ? stats_paired_ratio(&a, &b) : stats_ratio(&a, &b);
    double now = stats_median(&a).value, before = stats_median(&b).value, limit = quantity->max_ratio;
    bool enough = our_rounds >= MIN_ROUNDS && their_rounds >= MIN_ROUNDS && !isnan(ratio.low);
    /* Wrong samples are judged on their own, and one that is excused must not fail the release here. */
    bool spoilt = number_at(mine, "failures") > 0 || (mine && number_at(theirs, "failures") > 0);

    if (their_rounds == 0 || (!enough && spoilt))
        reasons_add(gate->reasons, REASON_NOTE, "%s was not compared with %s: too few samples were right",
                    what, against);
    else if (our_rounds == 0)
        reasons_add(gate->reasons, REASON_UNMEASURED, "%s has no sample, though %s has", what, against);
    else if (!enough)
        reasons_add(gate->reasons, REASON_UNMEASURED, "%s needs %d rounds on each side to be compared", what,
                    MIN_ROUNDS);
    else if (ratio.value > limit && now - before >= quantity->min_difference)
        reasons_add(gate->reasons, ratio.low > limit ? REASON_SLOWER : REASON_NOTE,
                    "%s%s takes %s %s, against %s for %s: %sx (%s to %s), where %.3gx is allowed",
                    ratio.low > limit ? "" : "within the noise, ", what, figure_of(now).text, quantity->unit,
                    figure_of(before).text, against, figure_of(ratio.value).text, figure_of(ratio.low).text,
                    figure_of(ratio.high).text, limit);
    if (str_is(json_get_str(theirs, "start"), "pre-started") && str_is(json_get_str(mine, "start"), "lazy") &&
        now > before)
        reasons_add(gate->reasons, REASON_SLOWER, "%s now starts its kernel, which was pre-started in %s",
                    what, against);
    samples_free(&a);
    samples_free(&b);
    return enough;
}

/* A baseline with no list of `optional` metrics ran by default some that now must be asked for. */
static bool was_made_optional(struct side ours, struct side other, const json_t *theirs)
{
    return !json_object_get(other.bench, "optional") &&
           listed_at(ours.bench, "optional", text_at(theirs, "name")) &&
           !side_find(ours, "metrics", theirs) && !side_find(ours, "skipped", theirs);
}

static size_t compare_all(struct bench_gate *gate, const struct quantity *quantity, struct side ours,
                          struct side other)
{
    const json_t *theirs;
    size_t i, count = 0;

    json_array_foreach(json_object_get(other.bench, quantity->list), i, theirs) {
        const char *unit = text_at(theirs, "unit");

        if (side_owns(other, theirs) && (!*unit || strcmp(unit, quantity->unit) == 0) &&
            !json_is_false(json_object_get(theirs, "gated")) &&
            !json_is_false(json_object_get(side_find(ours, quantity->list, theirs), "gated")) &&
            !policy_lists(gate->policy->ignored_metrics, text_at(theirs, "name")) &&
            !was_made_optional(ours, other, theirs))
            count += compare_entry(gate, quantity, ours, other, theirs);
    }
    return count;
}

static double contention_of(struct side side)
{
    return fmax(number_at(json_object_get(side.bench, "machine"), "contention"), 1);
}

/* What a busier machine explains is no evidence against the target. */
static void allow_for_load(struct bench_gate *gate, struct quantity *time, struct side ours,
                           struct side other)
{
    double now = contention_of(ours), before = contention_of(other);

    if (now > before * NOTABLE_CONTENTION) {
        time->max_ratio *= now / before;
        time->min_difference += WAIT_PER_RIVAL_MS * (now - before);
        reasons_add(gate->reasons, REASON_NOTE,
                    "the machine was %.1fx as busy as for the baseline, so %.3gx or %.3g ms more is allowed; "
                    "`bench --vs` sees smaller slowdowns",
                    now / before, time->max_ratio, time->min_difference);
    } else if (before > now * NOTABLE_CONTENTION) {
        reasons_add(gate->reasons, REASON_NOTE,
                    "the baseline was timed on a machine %.1fx as busy, which can hide a slowdown",
                    before / now);
    }
}

static void compare(struct bench_gate *gate, struct side ours, struct side other)
{
    const struct policy *policy = gate->policy;
    double max_ratio = ours.bench == other.bench ? policy->max_ratio : policy->max_ratio_across_runs;
    struct quantity time = { "metrics", "samples_ms", "ms", max_ratio, policy->min_difference_ms };
    struct quantity memory = { "resources", "samples", "MB", policy->max_memory_ratio,
                               policy->min_difference_mb };

    allow_for_load(gate, &time, ours, other);
    size_t timings = compare_all(gate, &time, ours, other), sizes = compare_all(gate, &memory, ours, other);
    reasons_add(gate->reasons, timings > 0 ? REASON_NOTE : REASON_UNMEASURED,
                "%zu timings and %zu memory figures of %s were compared with %s", timings, sizes,
                side_name(ours), side_label(other, ours));
    gate->checks += timings + sizes;
}

/* NULL if the timings of the two can be compared. */
static const char *unlikeness(struct bench_gate *gate, struct side a, struct side b)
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
    if (!agree_at(a.target, b.target, "machine"))
        return "the sandboxes run on different machines";
    if (contention_of(a) > contention_of(b) * MAX_BUSIER)
        return arena_printf(gate->arena, "the machine was %.1fx as busy as for the baseline",
                            contention_of(a) / contention_of(b));
    return NULL;
}

void judge_regressions(struct bench_gate *gate, struct side ours)
{
    struct side other = { .bench = ours.bench };
    bool paired = false;
    const char *why;
    size_t i;

    json_array_foreach(json_object_get(ours.bench, "targets"), i, other.target) {
        if (!side_is_yardstick(other, ours))
            continue;
        paired = true;
        if ((why = unlikeness(gate, ours, other)))
            reasons_add(gate->reasons, REASON_UNMEASURED, "%s cannot be compared with %s: %s",
                        side_name(ours), side_name(other), why);
        else
            compare(gate, ours, other);
    }
    if (!gate->then->bench) {
        if (!paired)
            reasons_add(gate->reasons, REASON_NOTE, "the timings of %s had nothing to be compared with",
                        side_name(ours));
        return;
    }
    other = side_counterpart(gate->then->bench, ours);
    why = other.target ? unlikeness(gate, ours, other) : "it has no target of that dialect and SDK";
    if (why)
        reasons_add(gate->reasons, paired ? REASON_NOTE : REASON_UNMEASURED,
                    "the baseline's timings are refused for %s: %s%s", side_name(ours), why,
                    paired ? "" : "; time both in one run with `bench --vs`");
    else
        compare(gate, ours, other);
}
