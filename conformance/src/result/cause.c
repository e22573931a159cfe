#include "result/cause.h"

#include <fnmatch.h>
#include <string.h>

#include "common/json.h"

/* Clauses that claim to explain each other would otherwise be followed for ever. */
enum { MAX_LINKS = 8 };

/* A harmless failure adds nothing to a harmful one of the same clause, or of the same thing in its step. */
static bool outweighs(const json_t *grave, const json_t *mild)
{
    const char *field = json_get_str(grave, "field").ptr, *other = json_get_str(mild, "field").ptr;
    size_t len = strcspn(field, ".");

    if (!failure_harm(grave) || failure_harm(mild))
        return false;
    return json_agree(grave, mild, "clause") ||
           (json_agree(grave, mild, "step") && len == strcspn(other, ".") && strncmp(field, other, len) == 0);
}

/* The last pattern that fits decides; one that starts with ! says no. */
static bool lists(const json_t *patterns, const char *clause)
{
    bool listed = false;

    for (size_t i = 0; i < json_array_size(patterns); i++) {
        const char *pattern = json_str(json_array_get(patterns, i)).ptr;

        if (fnmatch(pattern + (*pattern == '!'), clause, 0) == 0)
            listed = *pattern != '!';
    }
    return listed;
}

/* No harm may vanish under a harmless finding, and no leak under anything but a leak. */
static bool may_cause(const json_t *cause, const json_t *effect)
{
    enum harm theirs = failure_harm(cause), ours = failure_harm(effect);

    if (ours && ours == theirs)
        return true;
    return !failure_is_intermittent(cause) && (!ours || (theirs && theirs != HARM_HANG && ours != HARM_LEAK));
}

static const json_t *patterns_of(const json_t *result, const struct sighting *sighting)
{
    const char *clause = json_get_str(sighting->failure, "clause").ptr;

    return json_object_get(json_object_get(json_object_get(result, "clauses"), clause), "explains");
}

/* JavaScript and TypeScript usually share a kernel, and so its faults. */
static struct str kernel_of(const struct sighting *sighting)
{
    struct str language = json_get_str(sighting->entry, "language");

    return str_is(language, "typescript") ? STR("javascript") : language;
}

static bool is_alike(const struct sighting *a, const struct sighting *b)
{
    return json_agree(a->entry, b->entry, "dialect") && str_eq(kernel_of(a), kernel_of(b));
}

struct tracer {
    const json_t *result;
    struct sighting *all;
    const struct sighting **roots; /* those whose clause explains others, one of each kind */
    size_t count, root_count;
};

static void note_root(struct tracer *tracer, const struct sighting *sighting)
{
    if (!patterns_of(tracer->result, sighting))
        return;
    for (size_t i = 0; i < tracer->root_count; i++) {
        const struct sighting *root = tracer->roots[i];

        if (is_alike(root, sighting) && strcmp(root->finding, sighting->finding) == 0 &&
            failure_is_intermittent(root->failure) == failure_is_intermittent(sighting->failure))
            return;
    }
    PUSH(tracer->roots, tracer->root_count) = sighting;
}

static const struct sighting *nearest_cause(const struct tracer *tracer, const struct sighting *effect)
{
    const struct sighting *first = effect;

    while (first > tracer->all && first[-1].entry == effect->entry)
        first--;
    for (; first < tracer->all + tracer->count && first->entry == effect->entry; first++)
        if (outweighs(first->failure, effect->failure))
            return first;
    for (size_t i = 0; i < tracer->root_count && !failure_is_anomaly(effect->failure); i++) {
        const struct sighting *root = tracer->roots[i];

        if (is_alike(root, effect) && !json_agree(root->failure, effect->failure, "clause") &&
            may_cause(root->failure, effect->failure) &&
            lists(patterns_of(tracer->result, root), json_get_str(effect->failure, "clause").ptr))
            return root;
    }
    return effect;
}

const struct sighting *sightings_trace(struct arena *arena, const json_t *result, size_t *count)
{
    struct tracer tracer = { .result = result };
    const json_t *entry, *failure;
    size_t i, j;

    json_array_foreach(json_object_get(result, "cases"), i, entry)
        json_array_foreach(json_object_get(entry, "failures"), j, failure)
            PUSH(tracer.all, tracer.count) = (struct sighting){ .entry = entry,
                                                                .failure = failure,
                                                                .finding = failure_finding(arena, failure) };
    for (i = 0; i < tracer.count; i++)
        note_root(&tracer, &tracer.all[i]);
    for (i = 0; i < tracer.count; i++)
        tracer.all[i].cause = nearest_cause(&tracer, &tracer.all[i]);
    for (i = 0; i < tracer.count; i++)
        for (j = 0; j < MAX_LINKS; j++)
            tracer.all[i].cause = tracer.all[i].cause->cause;
    free(tracer.roots);
    *count = tracer.count;
    return arena_adopt(arena, tracer.all);
}

/* Lower is better: a check of the clause itself before a case's premise, then a case that is about the
 * clause. */
static int indirection(const struct sighting *sighting)
{
    const json_t *first = json_array_get(json_object_get(sighting->entry, "clauses"), 0);

    return 2 * json_is_true(json_object_get(sighting->failure, "control")) +
           !json_equal(first, json_object_get(sighting->failure, "clause"));
}

bool sighting_is_plainer(const struct sighting *a, const struct sighting *b)
{
    bool intermittent = failure_is_intermittent(a->failure);

    if (indirection(a) != indirection(b))
        return indirection(a) < indirection(b);
    if (intermittent != failure_is_intermittent(b->failure))
        return !intermittent;
    return json_integer_value(json_object_get(a->entry, "calls")) <
           json_integer_value(json_object_get(b->entry, "calls"));
}
