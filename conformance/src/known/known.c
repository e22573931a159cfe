/* Whether a failure is an old one. */
#include <string.h>

#include "common/json.h"
#include "known/items.h"
#include "result/cause.h"
#include "result/result.h"

void *known_grow(struct arena *arena, void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *grown = arena_alloc(arena, count ? 2 * count : 1, size);

    return count ? memcpy(grown, items, count * size) : grown;
}

static bool is_among(const char *const *texts, size_t count, const char *text)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(texts[i], text) == 0)
            return true;
    return false;
}

struct item *known_finding(const struct known *known, const char *finding, const char *dialect)
{
    for (size_t i = 0; known && i < known->count; i++)
        if (known->items[i].finding && strcmp(known->items[i].finding, finding) == 0 &&
            strcmp(known->items[i].dialect, dialect) == 0)
            return &known->items[i];
    return NULL;
}

struct item *known_case(const struct known *known, const char *id, const char *dialect)
{
    for (size_t i = 0; known && i < known->count; i++)
        if (known->items[i].id && strcmp(known->items[i].id, id) == 0 &&
            strcmp(known->items[i].dialect, dialect) == 0)
            return &known->items[i];
    return NULL;
}

struct spot *item_spot(const struct item *item, const char *id)
{
    for (size_t i = 0; i < item->spot_count; i++)
        if (strcmp(item->spots[i].id, id) == 0)
            return &item->spots[i];
    return NULL;
}

void item_add_intermittent(struct arena *arena, struct item *item, const char *language)
{
    if (!is_among(item->intermittent, item->intermittent_count, language))
        ARENA_PUSH(arena, item->intermittent, item->intermittent_count) = language;
}

static void add_place(struct arena *arena, struct item *item, const struct sighting *sighting)
{
    const char *id = json_get_str(sighting->entry, "id").ptr;

    if (!item_spot(item, id))
        ARENA_PUSH(arena, item->spots, item->spot_count) = (struct spot){ .id = id };
    struct spot *spot = item_spot(item, id);

    ARENA_PUSH(arena, spot->places, spot->place_count) = failure_place(arena, sighting->failure);
}

struct known *known_from_result(struct arena *arena, const json_t *result)
{
    struct known *known = ARENA_NEW(arena, struct known);
    size_t count = 0;
    const struct sighting *sightings = sightings_trace(arena, result, &count);
    const struct sighting **examples = arena_alloc(arena, count + 1, sizeof(*examples));

    *known = (struct known){ .arena = arena, .harmless = !result_knows_harm(result) };
    for (const struct sighting *sighting = sightings; sighting < sightings + count; sighting++) {
        const char *dialect = json_get_str(sighting->entry, "dialect").ptr;

        if (!known_finding(known, sighting->finding, dialect))
            ARENA_PUSH(arena, known->items, known->count) =
                (struct item){ .finding = sighting->finding, .dialect = dialect };
        struct item *item = known_finding(known, sighting->finding, dialect);
        const struct sighting **example = &examples[item - known->items];

        if (!*example || sighting_is_plainer(sighting, *example))
            *example = sighting;
        item->reason = json_get_str((*example)->cause->failure, "sentence").ptr;
        if (!failure_is_anomaly(sighting->failure))
            add_place(arena, item, sighting);
        if (failure_is_intermittent(sighting->failure) || failure_is_intermittent(sighting->cause->failure))
            item_add_intermittent(arena, item, json_get_str(sighting->entry, "language").ptr);
    }
    return known;
}

/* An irregular stream, or a fault that comes and goes, is the same fault wherever it lands. Any other that is
 * steady in a new place is not. */
static bool finding_covers(struct arena *arena, const struct item *item, const json_t *entry,
                           const json_t *failure)
{
    const struct spot *spot = item_spot(item, json_get_str(entry, "id").ptr);

    return item->spot_count == 0 || failure_is_anomaly(failure) || failure_is_intermittent(failure) ||
           is_among(item->intermittent, item->intermittent_count, json_get_str(entry, "language").ptr) ||
           (spot && (spot->place_count == 0 ||
                     is_among(spot->places, spot->place_count, failure_place(arena, failure))));
}

static bool case_covers(struct arena *arena, const struct item *item, const json_t *entry,
                        const json_t *failure)
{
    const char *clause = json_get_str(failure, "clause").ptr;

    if (!item->flaky && json_is_true(json_object_get(entry, "flaky")))
        return false;
    return !*item->fails || names_have(item->fails, clause) ||
           names_have(item->fails, arena_printf(arena, "%s:%s", clause, json_get_str(failure, "field").ptr));
}

const char *known_reason(const struct known *known, const json_t *entry, const json_t *failure)
{
    if (!known)
        return NULL;
    struct arena *arena = arena_new();
    const char *dialect = json_get_str(entry, "dialect").ptr, *reason = NULL;
    const char *finding =
        known->harmless ? json_get_str(failure, "clause").ptr : failure_finding(arena, failure);
    const struct item *by_finding = known_finding(known, finding, dialect),
                      *by_case = known_case(known, json_get_str(entry, "id").ptr, dialect);

    if (by_case && case_covers(arena, by_case, entry, failure))
        reason = by_case->reason;
    else if (by_finding && finding_covers(arena, by_finding, entry, failure))
        reason = by_finding->reason;
    arena_free(arena);
    return reason;
}

void known_mark(const struct known *known, json_t *entry)
{
    const char *first = NULL;
    bool all = true;
    json_t *failure;
    size_t i;

    json_array_foreach(json_object_get(entry, "failures"), i, failure) {
        const char *reason = known_reason(known, entry, failure);

        json_object_del(failure, "known");
        if (reason)
            json_object_set_new(failure, "known", json_true());
        first = first ? first : reason;
        all &= reason != NULL;
    }
    /* Why a case was cut short matters more. */
    if (first && all && !(json_object_get(entry, "unjudged") && json_object_get(entry, "reason")))
        json_object_set_new(entry, "reason", json_string(first));
}
