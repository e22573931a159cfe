/* Keeps a known-failures file from rotting. */
#include <string.h>

#include "common/json.h"
#include "known/items.h"
#include "result/result.h"

static const json_t *find_entry(const json_t *result, const char *id, const char *dialect)
{
    const json_t *entry;
    size_t i;

    json_array_foreach(json_object_get(result, "cases"), i, entry)
        if (str_is(json_get_str(entry, "id"), id) && str_is(json_get_str(entry, "dialect"), dialect))
            return entry;
    return NULL;
}

const json_t *measured_entry(const json_t *result, const char *id, const char *dialect)
{
    const json_t *entry = find_entry(result, id, dialect);

    return entry && result_verdict(entry) != VERDICT_NOT_MEASURED ? entry : NULL;
}

static bool occurs(const struct item *item, const json_t *result)
{
    struct arena *arena = arena_new();
    const json_t *entry, *failure;
    bool found = false;
    size_t i, j;

    json_array_foreach(json_object_get(result, "cases"), i, entry)
        json_array_foreach(json_object_get(entry, "failures"), j, failure)
            found |= str_is(json_get_str(entry, "dialect"), item->dialect) &&
                     strcmp(failure_finding(arena, failure), item->finding) == 0;
    arena_free(arena);
    return found;
}

/* Whether every case that should show the finding was judged in full, and none shows it. */
static bool has_gone(const struct known *known, const struct item *item, const json_t *result)
{
    const json_t *contracts = json_object_get(json_object_get(result, "target"), "contracts");

    if (known->shipped || item->intermittent_count > 0 || !json_object_get(contracts, item->dialect))
        return false;
    for (size_t i = 0; i < item->spot_count; i++) {
        const json_t *entry = measured_entry(result, item->spots[i].id, item->dialect);

        if (!entry || json_object_get(entry, "unjudged"))
            return false;
    }
    return (item->spot_count > 0 || json_is_null(json_object_get(result, "partial"))) &&
           !occurs(item, result);
}

bool known_misses(const struct known *known, const json_t *result, const json_t *entry)
{
    for (size_t i = 0; known && i < known->count; i++) {
        const struct item *item = &known->items[i];

        if (str_is(json_get_str(entry, "dialect"), item->dialect) &&
            item_spot(item, json_get_str(entry, "id").ptr) && has_gone(known, item, result))
            return true;
    }
    return false;
}

static const char *case_complaint(const struct item *item, const struct catalogue *catalogue,
                                  const json_t *result)
{
    const json_t *entry = measured_entry(result, item->id, item->dialect), *failure;
    size_t i;

    if (!json_object_get(catalogue->case_index, item->id))
        return "matches no case";
    if (entry && result_verdict(entry) == VERDICT_NOT_APPLICABLE)
        return "does not apply to this target; remove it";
    if (entry && result_verdict(entry) == VERDICT_PASSED && !item->flaky)
        return "is stale: the case passes; remove it";
    json_array_foreach(json_object_get(entry, "failures"), i, failure)
        if (!json_is_true(json_object_get(failure, "known")))
            return "now fails in another way";
    return NULL;
}

static const char *finding_complaint(const struct known *known, const struct item *item,
                                     const struct catalogue *catalogue, const json_t *result)
{
    if (!catalogue_clause(
            catalogue, arena_dup(known->arena, (struct str){ item->finding, strcspn(item->finding, "/") })))
        return "matches no clause";
    for (size_t i = 0; i < item->spot_count; i++)
        if (!json_object_get(catalogue->case_index, item->spots[i].id))
            return arena_printf(known->arena, "is at %s, which matches no case", item->spots[i].id);
    return has_gone(known, item, result) ? "is stale: no case shows it; remove it" : NULL;
}

void known_audit(const struct known *known, const struct catalogue *catalogue, json_t *result)
{
    for (size_t i = 0; known && i < known->count; i++) {
        const struct item *item = &known->items[i];
        const char *complaint = item->finding ? finding_complaint(known, item, catalogue, result)
                                              : case_complaint(item, catalogue, result);

        if (complaint)
            json_array_append_new(
                json_object_get(result, "problems"),
                json_text(str_from(arena_printf(
                    known->arena, "%s:%d: the known failure %s (%s) %s", item->node->file->path,
                    item->node->line, item->finding ? item->finding : item->id, item->dialect, complaint))));
    }
}
