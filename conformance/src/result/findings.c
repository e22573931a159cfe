#include "result/findings.h"

#include <string.h>

#include "common/json.h"
#include "result/cause.h"

struct group {
    const struct sighting *example;
    json_t *cases, *languages, *dialects, *includes; /* sets */
    size_t elsewhere;                                /* further cases that showed the same anomaly */
    bool must, known;
    size_t turn; /* its place among those of its harm */
};

static json_int_t count_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void set_add(json_t *set, struct str key)
{
    json_object_setn_new(set, key.ptr, key.len, json_true());
}

/* Frees the set. */
static json_t *set_to_list(json_t *set)
{
    json_t *list = json_array(), *unused;
    const char *key;

    json_object_foreach(set, key, unused)
        json_array_append_new(list, json_string(key));
    json_decref(set);
    return list;
}

static void add_sighting(struct group *group, const struct sighting *sighting)
{
    set_add(group->cases, json_get_str(sighting->entry, "id"));
    set_add(group->languages, json_get_str(sighting->entry, "language"));
    set_add(group->dialects, json_get_str(sighting->entry, "dialect"));
    if ((uint32_t)count_at(sighting->failure, "elsewhere") > group->elsewhere)
        group->elsewhere = (uint32_t)count_at(sighting->failure, "elsewhere");
    group->must |= failure_is_must(sighting->failure);
    group->known &= json_is_true(json_object_get(sighting->failure, "known")) ||
                    str_is(json_get_str(sighting->entry, "verdict"), "known");
    if (strcmp(sighting->finding, group->example->finding) != 0) {
        if (!json_agree(sighting->failure, group->example->failure, "clause"))
            set_add(group->includes, json_get_str(sighting->failure, "clause"));
        return;
    }
    if (sighting_is_plainer(sighting, group->example))
        group->example = sighting;
}

static enum harm harm_of(const struct group *group)
{
    return failure_harm(group->example->failure);
}

static size_t reach_of(const struct group *group)
{
    return json_object_size(group->cases) + group->elsewhere;
}

static int order(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int by_reach(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    int wider = order(reach_of(b), reach_of(a));

    return wider ? wider : strcmp(a->example->finding, b->example->finding);
}

static size_t gravity(const struct group *group)
{
    return 4 * !group->known + (harm_of(group) ? 2 : group->must);
}

/* The harms take turns, each with its widest finding first, so that a short list shows every kind. */
static int by_rank(const void *left, const void *right)
{
    const struct group *a = left, *b = right;

    if (gravity(a) != gravity(b))
        return order(gravity(b), gravity(a));
    return a->turn != b->turn ? order(a->turn, b->turn) : order(harm_of(a), harm_of(b));
}

static void rank(struct group *groups, size_t count)
{
    size_t turns[2][HARM_COUNT] = { 0 };

    if (count == 0)
        return;
    qsort(groups, count, sizeof(*groups), by_reach);
    for (size_t i = 0; i < count; i++)
        groups[i].turn = turns[groups[i].known][harm_of(&groups[i])]++;
    qsort(groups, count, sizeof(*groups), by_rank);
}

static json_t *describe(const json_t *result, const struct group *group)
{
    const json_t *entry = group->example->entry, *failure = group->example->failure;
    const char *clause = json_get_str(failure, "clause").ptr;
    json_t *sentence = json_incref(json_object_get(failure, "sentence"));
    json_int_t reach = (json_int_t)reach_of(group);

    /* Format 1 has no sentences. */
    if (!sentence)
        sentence = json_sprintf(
            "Not so: %s",
            json_get_str(json_object_get(json_object_get(result, "clauses"), clause), "text").ptr);
    json_decref(group->cases);
    return must(json_pack(
        "{s:s, s:o, s:O*, s:s, s:b, s:I, s:o, s:o, s:I, s:I, s:o, s:O*, s:O*, s:O*, s:O*, s:O*, s:O*}", "id",
        group->example->finding, "sentence", sentence, "harm", json_object_get(failure, "harm"), "level",
        group->must ? "must" : "should", "known", group->known, "cases", reach, "languages",
        set_to_list(group->languages), "dialects", set_to_list(group->dialects), "failed",
        count_at(failure, "failed"), "tries", count_at(failure, "tries"), "includes",
        set_to_list(group->includes), "case", json_object_get(entry, "id"), "step",
        json_object_get(failure, "step"), "field", json_object_get(failure, "field"), "expected",
        json_object_get(failure, "expected"), "observed", json_object_get(failure, "observed"), "rerun",
        json_object_get(entry, "rerun")));
}

json_t *findings_new(const json_t *result)
{
    struct arena *arena = arena_new();
    size_t count = 0, group_count = 0;
    const struct sighting *sightings = sightings_trace(arena, result, &count);
    struct group *groups = arena_alloc(arena, count + 1, sizeof(*groups));
    json_t *places = json_object(), *findings = json_array();

    for (size_t i = 0; i < count; i++) {
        const struct sighting *cause = sightings[i].cause;

        if (!json_object_get(places, cause->finding)) {
            json_object_set_new(places, cause->finding, json_integer((json_int_t)group_count));
            groups[group_count++] = (struct group){ cause,         json_object(), json_object(),
                                                    json_object(), json_object(), .known = true };
        }
        add_sighting(&groups[count_at(places, cause->finding)], &sightings[i]);
    }
    rank(groups, group_count);
    for (size_t i = 0; i < group_count; i++)
        json_array_append_new(findings, describe(result, &groups[i]));
    json_decref(places);
    arena_free(arena);
    return findings;
}
