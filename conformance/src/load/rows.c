/* `each`: makes a copy of a case for each row, with the row's values in place of {row: KEY}. */
#include <libgen.h>
#include <unistd.h>

#include "common/paths.h"
#include "load/read.h"

struct filler {
    struct arena *arena;
    const struct yaml *rows;
    const struct yaml *row, *language; /* the one being filled in; `row` may be NULL */
    bool foreign;                      /* the rows are from another file */
    json_t *defined, *used;            /* sets of keys */
    size_t *budget;
};

static const struct yaml *row_value(const struct filler *filler, const char *key)
{
    const struct yaml *value = yaml_get(filler->row, key);

    return value && filler->foreign && value->plain && str_is(value->text, "null") ? NULL : value;
}

static const struct yaml *row_key(const struct yaml *node)
{
    return node->kind == YAML_MAP && node->count == 1 ? yaml_get(node, "row") : NULL;
}

static const struct yaml *look_up(struct filler *filler, const struct yaml *key)
{
    const char *name = yaml_text(key, "");

    json_object_set_new(filler->used, name, json_true());
    if (str_is(key->text, "language") && filler->language)
        return filler->language;
    if (!json_object_get(filler->defined, name))
        yaml_fail(key, "no row of `each` has the key '%.80s'", name);
    return row_value(filler, name);
}

/* NULL for a key that the row lacks. A row's own values may refer to its other values, `depth` bounding that.
 */
static const struct yaml *fill(struct filler *filler, const struct yaml *node, int depth)
{
    if (!node)
        return NULL;
    if (*filler->budget == 0 || depth > 2 * YAML_MAX_DEPTH) {
        yaml_fail(filler->rows ? filler->rows : node,
                  "these rows refer to themselves, or come to more than %d values", YAML_MAX_VALUES);
        *filler->budget = 0;
        return NULL;
    }
    --*filler->budget;
    if (row_key(node))
        return fill(filler, look_up(filler, row_key(node)), depth + 1);
    if (node->count == 0)
        return node;

    struct yaml *copy = ARENA_NEW(filler->arena, struct yaml);
    size_t key_count = 0;

    *copy = (struct yaml){
        .kind = node->kind, .file = node->file, .line = node->line, .column = node->column, .text = node->text
    };
    for (size_t i = 0; i < node->count; i++) {
        if (depth == 0 && str_is(node->keys[i]->text, "each"))
            continue;
        const struct yaml *value = fill(filler, node->items[i], depth + 1);
        bool splice = value && node->kind == YAML_LIST && value->kind == YAML_LIST && row_key(node->items[i]);

        for (size_t j = 0; splice && j < value->count; j++)
            PUSH(copy->items, copy->count) = value->items[j];
        if (value && !splice)
            PUSH(copy->items, copy->count) = value;
        if (value && node->kind == YAML_MAP)
            PUSH(copy->keys, key_count) = node->keys[i];
    }
    arena_adopt(filler->arena, copy->items);
    arena_adopt(filler->arena, copy->keys);
    return copy;
}

static const struct yaml *load_rows(struct arena *arena, const struct yaml *each)
{
    yaml_map(each, YAML_KEYS("from", "key"));
    const char *from = yaml_text(yaml_need(each, "from"), NULL),
               *key = yaml_text(yaml_need(each, "key"), NULL);

    if (!from || !key)
        return NULL;
    const char *path =
        arena_printf(arena, "%s/%s", dirname(arena_dup(arena, str_from(each->file->path))), from);

    if (access(path, F_OK) != 0)
        path = arena_adopt(arena, path_data(from));
    struct yaml_file *file = yaml_load(arena, path);

    const struct yaml *rows = yaml_need(yaml_root(file), key);

    if (file->error)
        yaml_fail(each, "%s", file->error);
    file->includer = each->file;
    return rows;
}

static void note_keys(struct filler *filler)
{
    for (size_t i = 0; i < yaml_length(filler->rows); i++) {
        const struct yaml *row = yaml_item(filler->rows, i);

        for (size_t j = 0; row->kind == YAML_MAP && j < row->count; j++)
            json_object_set_new(filler->defined, row->keys[j]->text.ptr, json_true());
    }
}

/* A misspelt key would silently drop what it was meant to check. */
static void check_keys_used(const struct filler *filler)
{
    for (size_t i = 0; !filler->foreign && i < yaml_length(filler->rows); i++) {
        const struct yaml *row = yaml_item(filler->rows, i);

        for (size_t j = 0; row->kind == YAML_MAP && j < row->count; j++) {
            const char *key = row->keys[j]->text.ptr;

            if (!json_object_get(filler->used, key) && !names_have(YAML_KEYS("name", "language"), key))
                yaml_fail(row->keys[j], "nothing in the case refers to {row: %.80s}", key);
        }
    }
}

static void expand_row(struct filler *filler, const struct yaml *document, const struct yaml *item,
                       struct row **rows, size_t *count)
{
    filler->row = item->kind == YAML_MAP ? item : NULL;
    const struct yaml *languages = filler->row ? row_value(filler, "language") : item;
    const char *name = yaml_text(row_value(filler, "name"), NULL);
    size_t language_count = yaml_length(languages);

    if (!name && language_count == 0)
        yaml_fail(item, "a row needs a 'name' or a 'language'");
    for (size_t i = 0; i < language_count || i == 0; i++) {
        filler->language = yaml_item(languages, i);
        const char *language = yaml_text(filler->language, NULL), *label = name ? name : language;

        if (name && language)
            label = arena_printf(filler->arena, "%s,%s", name, language);
        PUSH(*rows, *count) = (struct row){ fill(filler, document, 0), label, filler->language };
    }
}

struct row *rows_expand(const struct yaml *document, size_t *budget, size_t *count)
{
    const struct yaml *each = yaml_get(document, "each");
    struct filler filler = {
        .arena = document->file->arena,
        .foreign = each && each->kind == YAML_MAP,
        .defined = json_object(),
        .used = json_object(),
        .budget = budget,
    };
    struct row *rows = NULL;

    *count = 0;
    filler.rows = filler.foreign ? load_rows(filler.arena, each) : each;
    note_keys(&filler);
    if (!each && yaml_map(document, NULL))
        PUSH(rows, *count) = (struct row){ .document = fill(&filler, document, 0) };
    else if (yaml_length(filler.rows) == 0)
        yaml_fail(each, "there are no rows");
    for (size_t i = 0; i < yaml_length(filler.rows); i++)
        expand_row(&filler, document, yaml_item(filler.rows, i), &rows, count);
    check_keys_used(&filler);
    json_decref(filler.defined);
    json_decref(filler.used);
    return arena_adopt(filler.arena, rows);
}
