#include "match/show.h"

#include <string.h>

#include "common/buffer.h"
#include "common/json.h"
#include "common/utf8.h"
#include "transport/secrets.h"

enum { LINE_BYTES = 240, LEAD_BYTES = 60, KEPT_BYTES = 2000, KEPT_ITEMS = 20, KEPT_DEPTH = 4 };

/* Those that a terminal acts on, or that hide or reorder text. */
static bool is_control(uint32_t point)
{
    return point < 0x20 || (point >= 0x7f && point < 0xa0) || (point >= 0x2028 && point <= 0x202e) ||
           (point >= 0x2066 && point <= 0x2069) || point == 0xfeff;
}

/* The length of the valid character that starts `text`, or 0. */
static size_t character_length(struct str text)
{
    for (size_t len = 1; len <= 4 && len <= text.len; len++)
        if (utf8_valid((struct str){ text.ptr, len }))
            return len;
    return 0;
}

static void add_escaped(struct evbuffer *out, struct str text, bool quoted)
{
    while (text.len > 0) {
        size_t len = character_length(text);
        uint32_t point = (unsigned char)text.ptr[0];

        if (len > 0)
            utf8_decode(text, &point);
        if (point == '\n')
            buffer_add(out, quoted ? STR("\\n") : STR("\n"));
        else if (point == '\t' || point == '\r')
            buffer_add(out, point == '\t' ? STR("\\t") : STR("\\r"));
        else if (len == 0 || is_control(point))
            evbuffer_add_printf(out, len > 1 ? "\\u%04x" : "\\x%02x", point);
        else if (quoted && (point == '"' || point == '\\'))
            evbuffer_add_printf(out, "\\%c", (char)point);
        else
            evbuffer_add(out, text.ptr, len);
        len += len == 0;
        text = (struct str){ text.ptr + len, text.len - len };
    }
}

const char *show_plain(struct arena *arena, struct str text)
{
    struct evbuffer *out = buffer_new();

    add_escaped(out, text, false);
    return arena_adopt(arena, buffer_finish(out));
}

const char *show_text(struct arena *arena, struct str text, size_t focus)
{
    struct evbuffer *out = buffer_new();
    size_t skipped =
        text.len > LINE_BYTES && focus > LEAD_BYTES ? utf8_prefix(text, focus - LEAD_BYTES).len : 0;
    struct str part = utf8_prefix((struct str){ text.ptr + skipped, text.len - skipped }, LINE_BYTES);

    buffer_add(out, skipped ? STR("...\"") : STR("\""));
    add_escaped(out, part, true);
    buffer_add(out, skipped + part.len < text.len ? STR("\"...") : STR("\""));
    if (skipped)
        evbuffer_add_printf(out, " (%zu bytes, shown from byte %zu)", text.len, skipped);
    else if (part.len < text.len)
        evbuffer_add_printf(out, " (%zu bytes)", text.len);
    return arena_adopt(arena, buffer_finish(out));
}

static json_t *abridge_text(const struct endpoint *endpoint, struct str text)
{
    struct evbuffer *out = buffer_new();

    if (secrets_hide(out, endpoint, text, KEPT_BYTES) < text.len)
        evbuffer_add_printf(out, "... (%zu bytes)", text.len);
    json_t *kept = json_text(buffer_str(out));

    evbuffer_free(out);
    return kept;
}

/* `*budget` counts the values that may still be kept. */
static json_t *abridge(const struct endpoint *endpoint, const json_t *value, int depth, size_t *budget)
{
    json_t *copy = NULL, *item;
    const char *key;
    size_t i = 0;

    *budget -= *budget > 0;
    if (json_is_string(value))
        return abridge_text(endpoint, json_str(value));
    if (!json_is_array(value) && !json_is_object(value))
        return json_deep_copy(value);
    if (depth > KEPT_DEPTH)
        return json_string("...");
    if (json_is_array(value)) {
        copy = json_array();
        for (; i < json_array_size(value) && i<KEPT_ITEMS && * budget> 0; i++)
            json_array_append_new(copy, abridge(endpoint, json_array_get(value, i), depth + 1, budget));
        if (i < json_array_size(value))
            json_array_append_new(copy, json_sprintf("... (%zu items)", json_array_size(value)));
        return copy;
    }
    copy = json_object();
    json_object_foreach((json_t *)value, key, item)
        if (*budget > 0 && strlen(key) < LINE_BYTES)
            json_object_set_new(copy, key, abridge(endpoint, item, depth + 1, budget));
    return copy;
}

json_t *show_abridged(const struct endpoint *endpoint, const json_t *value)
{
    size_t budget = 10 * KEPT_ITEMS;

    return abridge(endpoint, value, 0, &budget);
}

static const char *finish_line(struct arena *arena, struct evbuffer *out)
{
    struct str whole = buffer_str(out), part = utf8_prefix(whole, 2 * LINE_BYTES);
    const char *line =
        arena_printf(arena, "%s%s", show_plain(arena, part), part.len < whole.len ? "..." : "");

    evbuffer_free(out);
    return line;
}

const char *show_value(struct arena *arena, const struct endpoint *endpoint, const json_t *value,
                       size_t focus)
{
    if (!value)
        return "nothing";
    struct evbuffer *out = buffer_new();

    if (json_is_string(value)) {
        secrets_hide(out, endpoint, json_str(value), SIZE_MAX);
        const char *line = show_text(arena, buffer_str(out), focus);

        evbuffer_free(out);
        return line;
    }
    json_t *kept = show_abridged(endpoint, value);

    json_append(out, kept, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(kept);
    return finish_line(arena, out);
}

static void add_matcher(struct arena *arena, struct evbuffer *out, const struct yaml *node)
{
    if (node->kind == YAML_SCALAR) {
        bool bare = node->plain && !node->blank && !memchr(node->text.ptr, '\n', node->text.len);

        buffer_add(out, bare ? node->text : str_from(show_text(arena, node->text, 0)));
        return;
    }
    buffer_add(out, node->kind == YAML_MAP ? STR("{") : STR("["));
    for (size_t i = 0; i < node->count; i++) {
        buffer_add(out, i ? STR(", ") : STR(""));
        if (node->kind == YAML_MAP)
            evbuffer_add_printf(out, "%s: ", node->keys[i]->text.ptr);
        add_matcher(arena, out, node->items[i]);
    }
    buffer_add(out, node->kind == YAML_MAP ? STR("}") : STR("]"));
}

const char *show_matcher(struct arena *arena, const struct yaml *matcher)
{
    struct evbuffer *out = buffer_new();

    add_matcher(arena, out, matcher);
    return finish_line(arena, out);
}
