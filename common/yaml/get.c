/* Typed values from a tree, and the messages for wrong ones. */
#include "common/yaml/yaml.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { COMPARED_LETTERS = 64, LISTED_NAMES = 8 };

void yaml_fail(const struct yaml *node, const char *format, ...)
{
    if (!node || node->file->error)
        return;
    va_list args;

    va_start(args, format);
    char *what = xvasprintf(format, args);

    va_end(args);
    /* The message quotes the file and is shown on a terminal. */
    for (char *at = what; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    node->file->error = arena_printf(node->file->arena, "%s:%d: %s", node->file->path, node->line, what);
    if (node->file->includer && !node->file->includer->error)
        node->file->includer->error = node->file->error;
    free(what);
}

const struct yaml *yaml_root(struct yaml_file *file)
{
    if (file->document_count == 0)
        yaml_fail(&(struct yaml){ .file = file, .line = 1 }, "the file is empty");
    if (file->document_count > 1)
        yaml_fail(file->documents[1], "the file must hold one document, and this is a second");
    return file->error ? NULL : file->documents[0];
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t a_len = strnlen(a, COMPARED_LETTERS), b_len = strnlen(b, COMPARED_LETTERS);
    size_t row[COMPARED_LETTERS + 1];

    for (size_t j = 0; j <= b_len; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_len; i++) {
        size_t diagonal = row[0]++;

        for (size_t j = 1; j <= b_len; j++) {
            size_t change = diagonal + (strncasecmp(&a[i - 1], &b[j - 1], 1) != 0 ? 2 : 0);

            diagonal = row[j];
            row[j] = least(change, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_len];
}

const char *yaml_nearest(const char *word, const char *const *names)
{
    const char *nearest = NULL;
    size_t best = SIZE_MAX;

    for (; *names; names++) {
        size_t distance = edit_distance(word, *names);

        if (distance < best) {
            best = distance;
            nearest = *names;
        }
    }
    return nearest;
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
    if (node->file->error)
        return fallback;
    if (count == 0) {
        yaml_fail(node, "unknown %s '%.80s'; there is none to choose from here", what, word);
        return fallback;
    }
    const char *all = "";

    for (int i = 0; count > 1 && count <= LISTED_NAMES && i < count; i++)
        all = arena_printf(node->file->arena, "%s%s%s%s", all, i ? ", " : " (one of: ", names[i],
                           i == count - 1 ? ")" : "");
    yaml_fail(node, "unknown %s '%.80s'; did you mean '%s'?%s", what, word, yaml_nearest(word, names), all);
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
    for (size_t i = 0; keys && i < node->count; i++)
        if (yaml_choice(node->keys[i], "key", keys, -1) < 0)
            return NULL;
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

    if (!value)
        yaml_fail(map, "'%s' is missing", key);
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

    if (yaml_uint(format, UINT32_MAX, supported) > supported)
        yaml_fail(format, "format %s needs a later cellcheck; this one reads format %u", format->text.ptr,
                  supported);
}
