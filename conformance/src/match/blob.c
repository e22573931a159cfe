#include "match/blob.h"

#include <openssl/crypto.h>
#include <string.h>

/* Each of these returns the length, and writes the bytes unless `out` is NULL. */

static size_t put_hex(const struct yaml *hex, char *out)
{
    size_t len = 0;
    const char *digits = yaml_text(hex, "");

    if (!OPENSSL_hexstr2buf_ex((unsigned char *)out, out ? strlen(digits) / 2 : 0, &len, digits, '\0'))
        yaml_fail(hex, "expected pairs of hex digits");
    return len;
}

static size_t put_part(const struct yaml *part, char *out)
{
    struct str text = part->text;
    size_t times = 1;

    if (part->kind == YAML_MAP && yaml_get(part, "hex"))
        return put_hex(yaml_get(yaml_map(part, YAML_KEYS("hex")), "hex"), out);
    if (part->kind == YAML_MAP) {
        yaml_map(part, YAML_KEYS("repeat", "times", "hex"));
        text = yaml_bytes(yaml_need(part, "repeat"));
        times = yaml_uint(yaml_need(part, "times"), BLOB_MAX_BYTES, 0);
    } else if (part->kind == YAML_LIST) {
        yaml_fail(part, "a list of parts cannot hold another list");
    }
    for (size_t i = 0; out && text.len > 0 && i < times; i++)
        memcpy(out + i * text.len, text.ptr, text.len);
    return text.len * times;
}

static size_t put(const struct yaml *node, char *out)
{
    size_t len = 0;

    for (size_t i = 0; i < yaml_length(node) && len <= BLOB_MAX_BYTES; i++)
        len += put_part(yaml_item(node, i), out ? out + len : NULL);
    return len;
}

void blob_check(const struct yaml *node)
{
    if (put(node, NULL) > BLOB_MAX_BYTES)
        yaml_fail(node, "this value comes to more than %d MiB", BLOB_MAX_BYTES >> 20);
}

struct str blob_build(struct arena *arena, const struct yaml *node)
{
    if (!node)
        return (struct str){ NULL, 0 };
    char *bytes = arena_alloc(arena, put(node, NULL) + 1, 1);

    return (struct str){ bytes, put(node, bytes) };
}
