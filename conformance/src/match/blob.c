#include "match/blob.h"

#include <openssl/crypto.h>
#include <string.h>

#include "common/json.h"
#include "match/view.h"

/* Each of these returns the length, and writes the bytes unless `out` is NULL. */

static size_t put_hex(const struct yaml *hex, char *out)
{
    size_t len = 0;
    const char *digits = yaml_text(hex, "");

    if (!OPENSSL_hexstr2buf_ex((unsigned char *)out, out ? strlen(digits) / 2 : 0, &len, digits, '\0'))
        yaml_fail(hex, "expected pairs of hex digits");
    return len;
}

static size_t put_part(const struct yaml *part, const json_t *earlier, char *out)
{
    struct str text = part->text;
    size_t times = 1;

    if (part->kind == YAML_MAP && yaml_get(part, "hex"))
        return put_hex(yaml_get(yaml_map(part, YAML_KEYS("hex")), "hex"), out);
    if (part->kind == YAML_MAP && yaml_get(part, "from")) {
        text = json_str(
            view_follow(earlier, yaml_text(yaml_get(yaml_map(part, YAML_KEYS("from")), "from"), "")));
    } else if (part->kind == YAML_MAP) {
        yaml_map(part, YAML_KEYS("repeat", "times", "hex", "from"));
        text = yaml_bytes(yaml_need(part, "repeat"));
        times = yaml_uint(yaml_need(part, "times"), BLOB_MAX_BYTES, 0);
    } else if (part->kind == YAML_LIST) {
        yaml_fail(part, "a list of parts cannot hold another list");
    }
    for (size_t i = 0; out && text.len > 0 && i < times; i++)
        memcpy(out + i * text.len, text.ptr, text.len);
    return text.len * times;
}

static size_t put(const struct yaml *node, const json_t *earlier, char *out)
{
    size_t len = 0;

    for (size_t i = 0; i < yaml_length(node) && len <= BLOB_MAX_BYTES; i++)
        len += put_part(yaml_item(node, i), earlier, out ? out + len : NULL);
    return len;
}

void path_check(const struct yaml *path, const char *const *names)
{
    const char *text = yaml_text(path, "");
    struct yaml step = *path;

    step.text = (struct str){ text, strcspn(text, ".") };
    step.text.ptr = arena_dup(path->file->arena, step.text);
    yaml_choice(&step, "earlier step", names, 0);
}

void blob_check(const struct yaml *node, const char *const *names)
{
    for (size_t i = 0; i < yaml_length(node); i++)
        if (yaml_item(node, i)->kind == YAML_MAP && yaml_get(yaml_item(node, i), "from"))
            path_check(yaml_get(yaml_item(node, i), "from"), names);
    if (put(node, NULL, NULL) > BLOB_MAX_BYTES)
        yaml_fail(node, "this value comes to more than %d MiB", BLOB_MAX_BYTES >> 20);
}

struct str blob_build(struct arena *arena, const struct yaml *node, const json_t *earlier)
{
    if (!node)
        return (struct str){ NULL, 0 };
    char *bytes = arena_alloc(arena, put(node, earlier, NULL) + 1, 1);

    return (struct str){ bytes, put(node, earlier, bytes) };
}
