/* Traces a failure to the one that explains it, so that a defect is one finding however many cases meet it.
 */
#pragma once

#include "result/failure.h"

/* A failure, with the item of `cases` that has it. */
struct sighting {
    const json_t *entry, *failure;
    const char *finding;          /* its own */
    const struct sighting *cause; /* itself, unless another explains it */
};

/* Every failure of the result, in the order of its cases. */
const struct sighting *sightings_trace(struct arena *arena, const json_t *result, size_t *count);
/* Whether `a` shows their finding better than `b`: more directly, more steadily, or in a smaller case. */
bool sighting_is_plainer(const struct sighting *a, const struct sighting *b);
