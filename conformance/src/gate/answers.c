#include "gate/answers.h"

#include <math.h>

#include "result/result.h"
#include "stats/stats.h"

/* Bounds the work that a damaged file can cause. */
enum { MAX_FAILURES = 1000000 };
/* Five wrong of five, against none of five, has a chance of 0.004. */
static const double TOO_UNLIKELY = 0.005;

static struct tally tally_of(const json_t *metric)
{
    size_t wrong = (size_t)fmin(fmax(number_at(metric, "failures"), 0), MAX_FAILURES);

    return (struct tally){ wrong, wrong + json_array_size(json_object_get(metric, "samples_ms")) };
}

/* A file that does not say is taken at its worst. */
static double wrong_rounds(struct side ours, const json_t *metric)
{
    double count = number_at(metric, "failed_rounds");

    return isnan(count) ? number_at(ours.bench, "rounds") : count;
}

/* The first of the metric's clauses that a case in its language breaks, or NULL. */
static const char *broken_clause(const json_t *result, const json_t *metric, bool known_only)
{
    const json_t *entry, *failure;
    size_t i, j;

    json_array_foreach(json_object_get(result, "cases"), i, entry) {
        if ((known_only && result_verdict(entry) != VERDICT_KNOWN) ||
            (*text_at(metric, "language") && !agree_at(entry, metric, "language")))
            continue;
        json_array_foreach(json_object_get(entry, "failures"), j, failure)
            if (listed_at(metric, "clauses", text_at(failure, "clause")))
                return text_at(failure, "clause");
    }
    return NULL;
}

static bool share_a_clause(const json_t *a, const json_t *b)
{
    const json_t *clause;
    size_t i;

    json_array_foreach(json_object_get(a, "clauses"), i, clause)
        if (json_is_string(clause) && listed_at(b, "clauses", json_string_value(clause)))
            return true;
    return false;
}

/* What the last release shows of the fault behind a metric's wrong samples. */
struct history {
    bool exists;
    const char *sign;   /* of the same fault, as a phrase; NULL if there is none */
    struct tally tally; /* of the same metric, where it went wrong most */
};

static void consult(struct bench_gate *gate, struct history *history, struct side ours, struct side other,
                    const json_t *metric)
{
    const json_t *same = side_find(other, "metrics", metric), *entry;
    struct tally tally = tally_of(same);
    size_t i;

    history->exists |= tally.count > 0;
    if (tally.count > 0 && tally.hits * history->tally.count >= history->tally.hits * tally.count) {
        history->tally = tally;
        if (tally.hits > 0)
            history->sign = arena_printf(gate->arena, "%s has %zu of %zu", side_label(other, ours),
                                         tally.hits, tally.count);
    }
    json_array_foreach(json_object_get(other.bench, "metrics"), i, entry)
        if (!history->sign && side_owns(other, entry) && tally_of(entry).hits > 0 &&
            agree_at(entry, metric, "language") && share_a_clause(entry, metric))
            history->sign = arena_printf(gate->arena, "%s gets %s wrong", side_label(other, ours),
                                         text_at(entry, "name"));
}

static struct history history_of(struct bench_gate *gate, struct side ours, const json_t *metric)
{
    struct history history = { 0 };
    struct side other = { .bench = ours.bench };
    size_t i;

    json_array_foreach(json_object_get(ours.bench, "targets"), i, other.target)
        if (side_is_yardstick(other, ours))
            consult(gate, &history, ours, other, metric);
    other = side_counterpart(gate->then->bench, ours);
    if (other.target)
        consult(gate, &history, ours, other, metric);
    const char *clause = broken_clause(gate->then->result, metric, false);
    if (!history.sign && clause)
        history.sign = arena_printf(gate->arena, "the baseline breaks %s", clause);
    return history;
}

/* Whether the release may ship all the same. `why` gets the grounds either way. */
static bool is_excused(struct bench_gate *gate, struct side ours, const json_t *metric, const char **why)
{
    const char *known = broken_clause(gate->now->result, metric, true);
    struct history history = history_of(gate, ours, metric);
    double rounds = number_at(ours.bench, "rounds"), wrong = wrong_rounds(ours, metric);

    if (policy_waives(gate->policy, text_at(metric, "name"), text_at(metric, "language"))) {
        *why = "the policy waives it";
        return true;
    }
    if (known) {
        *why = arena_printf(gate->arena, "%s is a known failure", known);
        return true;
    }
    if (history.sign) {
        /* One bad sandbox can spoil all the samples of its round, so their number alone proves little. */
        bool worse =
            wrong > rounds / 2 && stats_chance_of_excess(tally_of(metric), history.tally) < TOO_UNLIKELY;

        *why = worse ? arena_printf(gate->arena, "far more than before, when %zu of %zu did",
                                    history.tally.hits, history.tally.count)
                     : history.sign;
        return !worse;
    }
    if (history.exists && rounds >= MIN_ROUNDS && wrong < gate->policy->min_wrong_rounds) {
        *why = arena_printf(gate->arena, "only in %.0f of %.0f sandboxes", wrong, rounds);
        return true;
    }
    *why = history.exists ? "none did before" : "no baseline or known failure explains it";
    return false;
}

void judge_answers(struct bench_gate *gate, struct side ours)
{
    const json_t *metric;
    size_t i;

    json_array_foreach(json_object_get(ours.bench, "metrics"), i, metric) {
        struct tally tally = tally_of(metric);
        const char *why;

        if (!side_owns(ours, metric) || tally.hits == 0)
            continue;
        bool excused = is_excused(gate, ours, metric, &why);
        reasons_add(gate->reasons, excused ? REASON_NOTE : REASON_FAILED,
                    "%zu of %zu samples of %s failed (%s): %s", tally.hits, tally.count,
                    side_describe(gate->arena, ours, metric), why, text_at(metric, "first_failure"));
    }
}
