/* One target of one bench.json, and how the gate finds those to compare it with. */
#pragma once

#include "common/arena.h"
#include "gate/policy.h"
#include "gate/reasons.h"
#include "report/document.h"

/* With two rounds an interval is so wide that hardly any slowdown could fail. */
enum { MIN_ROUNDS = 3 };

struct side {
    const json_t *bench, *target;
};

/* What each check of a benchmark works with. */
struct bench_gate {
    struct reasons *reasons;
    const struct policy *policy;
    const struct documents *now, *then;
    struct arena *arena;
    size_t checks; /* comparisons and budgets so far */
};

const char *side_name(struct side side);
/* False for a target of --vs. */
bool side_is_judged(struct side side);
bool side_owns(struct side side, const json_t *entry);
/* The side's entry in `list` with the name and language of `like`, or NULL. */
const json_t *side_find(struct side side, const char *list, const json_t *like);
/* As in "first_cell in bash on staging". */
const char *side_describe(struct arena *arena, struct side side, const json_t *entry);
/* What a message about `ours` calls `other`. */
const char *side_label(struct side other, struct side ours);
/* Whether `ours` took turns with `other` to be compared with it. */
bool side_is_yardstick(struct side other, struct side ours);
/* The judged target of `bench` with the name of `like`, or else the first that is reached in its way: a
 * release candidate seldom has the name or address of the last release. Its target is NULL if none is. */
struct side side_counterpart(const json_t *bench, struct side like);

/* Whether both have the same text under `key`, or neither has any. */
bool agree_at(const json_t *a, const json_t *b, const char *key);
/* Whether the list under `key` holds `text`. */
bool listed_at(const json_t *object, const char *key, const char *text);
