#include "gate/side.h"

#include <string.h>

const char *side_name(struct side side)
{
    return text_at(side.target, "name");
}

bool side_is_judged(struct side side)
{
    return strcmp(text_at(side.target, "role"), "vs") != 0;
}

bool side_owns(struct side side, const json_t *entry)
{
    return strcmp(text_at(entry, "target"), side_name(side)) == 0;
}

const json_t *side_find(struct side side, const char *list, const json_t *like)
{
    return bench_find(json_object_get(side.bench, list), side_name(side), like);
}

const char *side_describe(struct arena *arena, struct side side, const json_t *entry)
{
    const char *language = text_at(entry, "language");

    return arena_printf(arena, "%s%s%s on %s", text_at(entry, "name"), *language ? " in " : "", language,
                        side_name(side));
}

const char *side_label(struct side other, struct side ours)
{
    return other.bench == ours.bench ? side_name(other) : "the baseline";
}

bool side_is_yardstick(struct side other, struct side ours)
{
    return listed_at(ours.target, "vs", side_name(other));
}

struct side side_counterpart(const json_t *bench, struct side like)
{
    struct side side = { .bench = bench }, similar = side;
    size_t i;

    json_array_foreach(json_object_get(bench, "targets"), i, side.target) {
        if (!side_is_judged(side) || !agree_at(side.target, like.target, "dialect") ||
            !agree_at(side.target, like.target, "sdk"))
            continue;
        if (agree_at(side.target, like.target, "name"))
            return side;
        similar = similar.target ? similar : side;
    }
    return similar;
}

bool agree_at(const json_t *a, const json_t *b, const char *key)
{
    return strcmp(text_at(a, key), text_at(b, key)) == 0;
}

bool listed_at(const json_t *object, const char *key, const char *text)
{
    const json_t *item;
    size_t i;

    json_array_foreach(json_object_get(object, key), i, item)
        if (str_is(json_str(item), text))
            return true;
    return false;
}
