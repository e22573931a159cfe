#include "run/recheck.h"

#include <string.h>

#include "common/json.h"
#include "result/cause.h"
#include "run/retry.h"
#include "run/trial.h"
#include "target/interrupt.h"

enum {
    TRIES_A_ROUND = 5,
    /* A steady failure gets one round, and an intermittent one up to this many. */
    MAX_ROUNDS = 4,
};

const char *release_differs(const struct release *release, const json_t *baseline)
{
    json_t *ours = run_describe_target(release->targets, release->target_count);
    const json_t *theirs = json_object_get(baseline, "target");
    const char *const *key = YAML_KEYS("name", "file_sha256", "sdk", "image", "emulate", "faults");

    while (*key && json_agree(ours, theirs, *key))
        key++;
    json_decref(ours);
    return *key;
}

static bool is_in_doubt(const struct run *run, const struct sighting *sighting)
{
    const json_t *failure = sighting->failure;

    /* The gate only notes a warning that comes and goes. */
    return retry_is_new(run, sighting) && !json_object_get(failure, "released") &&
           (failure_counts(failure, run->rules) || !failure_is_intermittent(failure));
}

/* No baseline misses by chance a finding that is new in many cases. */
static bool is_widespread(const struct sighting *const *doubts, size_t count, const struct sighting *like)
{
    const json_t *last = NULL;
    size_t cases = 0;

    for (size_t i = 0; i < count; i++) {
        if (doubts[i]->entry == last || strcmp(doubts[i]->finding, like->finding) != 0 ||
            !json_agree(doubts[i]->entry, like->entry, "dialect"))
            continue;
        last = doubts[i]->entry;
        cases++;
    }
    return cases > RETRY_NEW_CASES;
}

/* The ids of the cases to try in this round, ended by NULL; NULL if there is none. */
static const char **choose(struct arena *arena, const struct run *run, const json_t *result, size_t round)
{
    size_t count = 0, doubt_count = 0, id_count = 0;
    const struct sighting *all = sightings_trace(arena, result, &count);
    const struct sighting **doubts = arena_alloc(arena, count + 1, sizeof(*doubts));
    const char **ids = arena_alloc(arena, count + 1, sizeof(*ids));

    for (size_t i = 0; i < count; i++)
        if (is_in_doubt(run, &all[i]))
            doubts[doubt_count++] = &all[i];
    for (size_t i = 0; i < doubt_count; i++)
        if ((round == 0 || failure_is_intermittent(doubts[i]->failure)) &&
            !is_widespread(doubts, doubt_count, doubts[i]))
            ids[id_count++] = json_get_str(doubts[i]->entry, "id").ptr;
    return id_count > 0 ? ids : NULL;
}

static json_t *run_on(const struct release *release, const struct run *like, const char **ids)
{
    struct selection selection = { .filters = ids };
    struct plan *plan = plan_new(like->catalogue, &selection, release->targets, release->target_count);
    struct run run = *like;

    run.plan = plan;
    run.selection = &selection;
    run.targets = release->targets;
    run.target_count = release->target_count;
    run.known = run.baseline = NULL;
    run.repeat = TRIES_A_ROUND;
    run.on_case = NULL;

    json_t *result = run_outline(&run);

    run_cases(&run, result);
    plan_free(plan);
    return result;
}

static void mark(struct arena *arena, const struct run *run, json_t *result, const json_t *seen)
{
    const struct known *known = known_from_result(arena, seen);
    size_t count = 0;
    const struct sighting *all = sightings_trace(arena, result, &count);

    for (size_t i = 0; i < count; i++)
        if (retry_is_new(run, &all[i]) && known_reason(known, all[i].entry, all[i].failure))
            json_object_set_new((json_t *)all[i].failure, "released", json_true());
}

void release_recheck(const struct release *release, const struct run *run, json_t *result)
{
    struct arena *arena = arena_new();
    const char **ids = NULL;

    for (size_t round = 0; round < MAX_ROUNDS && !interrupted() && (ids = choose(arena, run, result, round));
         round++) {
        json_t *seen = run_on(release, run, ids);

        mark(arena, run, result, seen);
        counter_add(result, "elapsed_ms", json_integer_value(json_object_get(seen, "elapsed_ms")));
        json_decref(seen);
    }
    for (size_t i = 0; i < release->target_count; i++)
        counter_add(result, "sandboxes", (json_int_t)release->targets[i]->launches);
    arena_free(arena);
}
