#include "run/retry.h"

#include <string.h>

#include "common/json.h"
#include "run/blind.h"

enum {
    /* With nothing to compare with, every failure is new, so only each finding's plainest case is confirmed.
     */
    FIRST_TRIES = 2,
    /* Otherwise a new failure stops a release, and deserves more. */
    NEW_TRIES = 5,
    MAX_TROUBLES = 3,
    MAX_ROUNDS = 5,
    /* Lost output may hide a check at random, so it is worth several tries a round, unless a good share of a
     * larger run has lost some. */
    BLIND_TRIES = 3,
    FEW_BLIND = 20,
    HOPELESS_SHARE = 3,
};

struct choice {
    const struct run *run;
    const json_t *cases;
    const struct tally *tallies;
    size_t *wanted;
};

static void want_tries(const struct choice *choice, size_t index, size_t tries)
{
    size_t made = choice->tallies[index].attempts - choice->tallies[index].troubles;

    if (tries > made + choice->wanted[index] && choice->tallies[index].troubles < MAX_TROUBLES)
        choice->wanted[index] = tries - made;
}

static size_t index_of(const struct choice *choice, const json_t *entry)
{
    size_t index = 0;

    while (json_array_get(choice->cases, index) != entry)
        index++;
    return index;
}

bool retry_is_new(const struct run *run, const struct sighting *sighting)
{
    return !known_reason(run->known, sighting->entry, sighting->failure) &&
           !known_reason(run->baseline, sighting->entry, sighting->failure);
}

static int by_finding(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    int order = strcmp(a->finding, b->finding);

    if (order == 0)
        order = strcmp(json_get_str(a->entry, "dialect").ptr, json_get_str(b->entry, "dialect").ptr);
    return order ? order : sighting_is_plainer(b, a) - sighting_is_plainer(a, b);
}

static void confirm_new(const struct choice *choice, const json_t *result)
{
    const struct run *run = choice->run;
    bool compared = run->known || run->baseline;
    struct arena *arena = arena_new();
    size_t count = 0, kept = 0, place = 0;
    const struct sighting *all = sightings_trace(arena, result, &count);
    struct sighting *news = arena_alloc(arena, count + 1, sizeof(*news));

    for (size_t i = 0; i < count; i++)
        if (retry_is_new(run, &all[i]) && (compared || strcmp(all[i].cause->finding, all[i].finding) == 0))
            news[kept++] = all[i];
    qsort(news, kept, sizeof(*news), by_finding);
    for (size_t i = 0; i < kept; i++) {
        bool same = i > 0 && strcmp(news[i].finding, news[i - 1].finding) == 0 &&
                    json_agree(news[i].entry, news[i - 1].entry, "dialect");

        place = same ? place + 1 : 0;
        if (place < (compared ? RETRY_NEW_CASES : 1) && !failure_is_intermittent(news[i].failure))
            want_tries(choice, index_of(choice, news[i].entry), compared ? NEW_TRIES : FIRST_TRIES);
    }
    arena_free(arena);
}

static void retry_blind(const struct choice *choice, const json_t *result)
{
    size_t blind = 0, ran = 0, i;
    const json_t *entry;

    json_array_foreach(choice->cases, i, entry) {
        blind += blind_may_see(result, entry);
        ran += choice->tallies[i].attempts > 0;
    }
    json_array_foreach(choice->cases, i, entry)
        if ((blind < FEW_BLIND || blind * HOPELESS_SHARE < ran) && blind_may_see(result, entry))
            want_tries(choice, i, choice->tallies[i].attempts + BLIND_TRIES);
}

size_t retry_choose(const struct run *run, const json_t *result, const struct tally *tallies, size_t round,
                    size_t *wanted)
{
    struct choice choice = { run, json_object_get(result, "cases"), tallies, wanted };
    size_t count = run->plan->job_count, total = 0;

    memset(wanted, 0, count * sizeof(*wanted));
    if (round > MAX_ROUNDS)
        return 0;
    confirm_new(&choice, result);
    for (size_t i = 0; i < count; i++) {
        if (tallies[i].attempts > 0 && known_misses(run->known, result, tallies[i].entry))
            want_tries(&choice, i, NEW_TRIES);
        if (tallies[i].wants_retry)
            want_tries(&choice, i, run->repeat);
    }
    retry_blind(&choice, result);
    for (size_t i = 0; i < count; i++)
        total += wanted[i];
    return total;
}
