#include "run/once.h"

#include <string.h>

#include "common/json.h"
#include "result/cause.h"
#include "run/tally.h"
#include "run/trial.h"

static bool is_same(const struct sighting *a, const struct sighting *b)
{
    return failure_is_anomaly(a->failure) && strcmp(a->finding, b->finding) == 0 &&
           json_agree(a->entry, b->entry, "dialect");
}

void anomalies_charge_once(json_t *result)
{
    struct arena *arena = arena_new();
    size_t count = 0;
    const struct sighting *all = sightings_trace(arena, result, &count);
    bool *spare = arena_alloc(arena, count + 1, sizeof(*spare));

    for (size_t i = 0; i < count; i++) {
        const struct sighting *plainest = NULL;

        for (size_t j = 0; j < count && failure_is_anomaly(all[i].failure); j++)
            if (is_same(&all[j], &all[i]) && (!plainest || sighting_is_plainer(&all[j], plainest)))
                plainest = &all[j];
        spare[i] = plainest && plainest != &all[i];
        if (spare[i])
            counter_add((json_t *)plainest->failure, "elsewhere", 1);
    }
    for (size_t i = 0; i < count; i++)
        if (spare[i])
            tally_withdraw((json_t *)all[i].entry, all[i].failure);
    arena_free(arena);
}
