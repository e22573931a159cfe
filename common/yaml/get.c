/* Typed values from a tree, and the messages for wrong ones. */
#include "common/yaml/yaml.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "common/spelling.h"
#include "common/yaml/errors.h"

const struct yaml *yaml_root(struct yaml_file *file)
{
    if (file->document_count == 0)
        yaml_fail(&(struct yaml){ .file = file, .line = 1 }, "the file is empty");
    if (file->document_count > 1)
        yaml_fail(file->documents[1], "the file must hold one document, and this is a second");
    return file->error ? NULL : file->documents[0];
}

int yaml_choice(const struct yaml *node, const char *what, const char *const *names, int fallback)
{
    const char *word = yaml_text(node, NULL);
    int count = 0;

    if (!word)
        return fallback;
    for (; names[count]; count++)
        if (strcmp(word, names[count]) == 0)
            return count;
    if (count == 0)
        yaml_fail(node, "unknown %s '%.80s'; there is none to choose from here", what, word);
    else if (!yaml_is_told(node))
        yaml_fail(node, "unknown %s '%.80s'%s", what, word, spelling_hint(word, names).text);
    return fallback;
}

static bool is(const struct yaml *node, enum yaml_kind kind)
{
    static const char *const names[] = { "a single value", "a list", "keys and values" };

    if (node && node->kind != kind && !node->blank)
        yaml_fail(node, "expected %s, found %s%s", names[kind], names[node->kind],
                  kind == YAML_SCALAR ? "; quote text that holds ': ' or starts with [ or {" : "");
    return node && (node->kind == kind || node->blank);
}

const struct yaml *yaml_map(const struct yaml *node, const char *const *keys)
{
    if (!is(node, YAML_MAP))
        return NULL;
    /* A misspelt key is most likely the one that the map then lacks. */
    for (size_t i = 0; keys && i < node->count; i++)
        if (yaml_choice(node->keys[i], "key", keys, -1) < 0)
            yaml_excuse(node);
    return node;
}

const struct yaml *yaml_get(const struct yaml *map, const char *key)
{
    if (!is(map, YAML_MAP))
        return NULL;
    for (size_t i = 0; i < map->count; i++)
        if (str_is(map->keys[i]->text, key))
            return map->items[i];
    return NULL;
}

const struct yaml *yaml_need(const struct yaml *map, const char *key)
{
    const struct yaml *value = yaml_get(map, key);

    if (map && !value)
        yaml_fail_missing(map, key);
    return value;
}

size_t yaml_length(const struct yaml *list)
{
    if (!list || list->blank)
        return 0;
    return list->kind == YAML_LIST ? list->count : 1;
}

const struct yaml *yaml_item(const struct yaml *list, size_t index)
{
    if (index >= yaml_length(list))
        return NULL;
    return list->kind == YAML_LIST ? list->items[index] : list;
}

struct str yaml_bytes(const struct yaml *node)
{
    return is(node, YAML_SCALAR) ? node->text : STR("");
}

const char *yaml_text(const struct yaml *node, const char *fallback)
{
    if (!is(node, YAML_SCALAR))
        return fallback;
    if (!str_has_nul(node->text))
        return node->text.ptr;
    yaml_fail(node, "this value cannot hold a NUL");
    return fallback;
}

bool yaml_bool(const struct yaml *node, bool fallback)
{
    const char *word = yaml_text(node, NULL);

    if (!word)
        return fallback;
    if (strcasecmp(word, "true") == 0 || strcasecmp(word, "yes") == 0)
        return true;
    if (strcasecmp(word, "false") == 0 || strcasecmp(word, "no") == 0)
        return false;
    yaml_fail(node, "expected true or false, found '%.80s'", word);
    return fallback;
}

uint64_t yaml_uint(const struct yaml *node, uint64_t max, uint64_t fallback)
{
    uint64_t value = 0;

    if (!is(node, YAML_SCALAR))
        return fallback;
    if (str_to_u64(node->text, max, &value))
        return value;
    yaml_fail(node, "expected a whole number from 0 to %" PRIu64 ", found '%.80s'", max, node->text.ptr);
    return fallback;
}

double yaml_number(const struct yaml *node, double fallback)
{
    const char *word = yaml_text(node, NULL);
    char *end = NULL;

    if (!word)
        return fallback;
    double value = strtod(word, &end);

    if (end != word && *end == '\0' && isfinite(value))
        return value;
    yaml_fail(node, "expected a number such as 2 or 0.5, found '%.80s'", word);
    return fallback;
}

const char **yaml_texts(struct arena *arena, const struct yaml *list, size_t *count)
{
    size_t length = yaml_length(list);
    const char **texts = arena_alloc(arena, length + 1, sizeof(*texts));

    for (size_t i = 0; i < length; i++)
        texts[i] = yaml_text(yaml_item(list, i), "");
    if (count)
        *count = length;
    return texts;
}

void yaml_format(const struct yaml *map, unsigned supported)
{
    const struct yaml *format = yaml_get(map, "format");

    if (yaml_uint(format, UINT32_MAX, supported) <= supported)
        return;
    yaml_fail(format, "format %s needs a later cellcheck; this one reads format %u", format->text.ptr,
              supported);
    map->file->closed = true;
}
