#include "e2b/fields.h"

#include "common/mem.h"
#include "core/refusal.h"

enum { MAX_SECONDS = 1000 * 1000 * 1000 };

void fields_refuse(struct problem *problem, int status, const char *type, const char *field,
                   const char *message)
{
    if (!problem->status)
        *problem = (struct problem){ status, type, field, message };
}

json_t *fields_parse(struct str body, struct problem *problem)
{
    json_t *root = json_parse(body, NULL);

    if (json_is_object(root))
        return root;
    if (root)
        fields_refuse(problem, 422, "model_attributes_type", NULL, "must be a JSON object");
    else
        fields_refuse(problem, 422, "json_invalid", NULL,
                      "is not valid JSON in UTF-8, or has a lone surrogate or a NUL in a key");
    json_decref(root);
    return NULL;
}

static json_t *present(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);

    return json_is_null(value) ? NULL : value;
}

struct str field_string(const json_t *object, const char *key, struct problem *problem)
{
    const json_t *value = present(object, key);

    if (value && !json_is_string(value))
        fields_refuse(problem, 422, "string_type", key, "must be a string");
    return json_str(value);
}

uint32_t field_uint32(const json_t *object, const char *key, struct problem *problem)
{
    const json_t *value = present(object, key);
    json_int_t number = json_integer_value(value);

    if (value && (!json_is_integer(value) || number < 0 || number > UINT32_MAX))
        fields_refuse(problem, 422, "int_type", key, "must be a whole number, 0 or more");
    return (uint32_t)number;
}

uint64_t field_seconds(const json_t *object, const char *key, uint64_t absent_ms, struct problem *problem)
{
    const json_t *value = present(object, key);
    double seconds = json_number_value(value);

    if (!value)
        return absent_ms;
    if (!json_is_number(value) || seconds < 0) {
        fields_refuse(problem, 422, "float_type", key, "must be a number of seconds, 0 or more");
        return absent_ms;
    }

    uint64_t ms = (uint64_t)((seconds < MAX_SECONDS ? seconds : MAX_SECONDS) * 1000 + 0.5);
    return ms == 0 && seconds > 0 ? 1 : ms;
}

void fields_as_vars(json_t *object, const char *key, struct vars *vars, struct problem *problem)
{
    const char *name;
    json_t *value;

    if (!json_is_object(object))
        fields_refuse(problem, 422, "dict_type", key, "must be an object of strings");
    json_object_foreach(object, name, value) {
        if (!json_is_string(value))
            fields_refuse(problem, 422, "string_type", key, "must be an object of strings");
        else if (!vars_add(vars, str_from(name), json_str(value)))
            fields_refuse(problem, 400, NULL, key, refusal_message(REFUSED_BAD_VARS));
        if (problem->status)
            return;
    }
}

void field_vars(const json_t *object, const char *key, struct vars *vars, struct problem *problem)
{
    if (present(object, key))
        fields_as_vars(present(object, key), key, vars, problem);
}

char *problem_text(const struct problem *problem)
{
    return xasprintf("%s: %s", problem->field ? problem->field : "body", problem->message);
}
