#include "transport/pairs.h"

#include "common/json.h"
#include "common/mem.h"

json_t *pairs_json(const struct pair *pairs, size_t count)
{
    json_t *object = must(json_object());

    for (size_t i = 0; i < count; i++) {
        json_t *name = json_text(pairs[i].name);

        json_object_setn_new(object, json_str(name).ptr, json_str(name).len, json_text(pairs[i].value));
        json_decref(name);
    }
    return object;
}

void pairs_set(json_t *object, const char *key, struct str value)
{
    if (value.ptr)
        json_object_set_new(object, key, json_text(value));
}

json_t *pairs_overlay(json_t *request, const struct step *step)
{
    if (step->unknown_field)
        json_object_set_new(request, "field_from_the_future", json_pack("{s:[i]}", "nested", 1));
    if (step->fields)
        json_object_update_new(request, json_deep_copy(step->fields));
    return request;
}
