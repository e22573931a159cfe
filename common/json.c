#include "common/json.h"

#include "common/buffer.h"
#include "common/mem.h"
#include "common/utf8.h"

json_t *json_parse(struct str text, json_error_t *error)
{
    return json_loadb(text.len ? text.ptr : "", text.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, error);
}

struct str json_str(const json_t *value)
{
    return json_is_string(value) ? (struct str){ json_string_value(value), json_string_length(value) }
                                 : STR("");
}

struct str json_get_str(const json_t *object, const char *key)
{
    return json_str(json_object_get(object, key));
}

bool json_agree(const json_t *a, const json_t *b, const char *key)
{
    const json_t *x = json_object_get(a, key), *y = json_object_get(b, key);

    return x == y || json_equal(x, y);
}

bool json_holds(const json_t *array, const json_t *wanted)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), wanted))
            return true;
    return false;
}

json_t *json_text(struct str bytes)
{
    if (utf8_valid(bytes))
        return must(json_stringn_nocheck(bytes.len ? bytes.ptr : "", bytes.len));

    struct evbuffer *repaired = buffer_new();

    utf8_repair(repaired, bytes);
    bytes = buffer_str(repaired);
    json_t *text = must(json_stringn_nocheck(bytes.ptr, bytes.len));
    evbuffer_free(repaired);
    return text;
}

static int append(const char *bytes, size_t len, void *out)
{
    return evbuffer_add(out, bytes, len);
}

void json_append(struct evbuffer *out, const json_t *value, size_t flags)
{
    json_dump_callback(value, append, out, flags | JSON_COMPACT | JSON_ENCODE_ANY);
}
