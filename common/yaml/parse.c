/* From libyaml's events to a tree, within the limits. */
#include "common/yaml/yaml.h"

#include <errno.h>
#include <string.h>
#include <yaml.h>

#include "common/file.h"
#include "common/json.h"

/* What a value comes to with its aliases written out. */
struct weight {
    size_t values, bytes;
};

struct anchor {
    const struct yaml *node;
    struct weight weight;
    int height;
};

struct reader {
    struct yaml_file *file;
    struct str text;
    yaml_parser_t parser;
    yaml_event_t event;
    struct weight weight;
    int deepest;
    json_t *anchor_index; /* name to index in `anchors` */
    struct anchor *anchors;
    size_t anchor_count;
};

static void fail_at(struct reader *reader, size_t line, const char *what)
{
    yaml_fail(&(struct yaml){ .file = reader->file, .line = (int)line }, "%s", what);
}

static void fail_here(struct reader *reader, const char *what)
{
    fail_at(reader, reader->event.start_mark.line + 1, what);
}

/* Names what looks like a space near line `number`, since no editor shows it. */
static const char *invisible_cause(struct reader *reader, size_t number)
{
    size_t line = 1;
    bool in_indent = true;

    for (size_t i = 0; i < reader->text.len && line <= number; i++) {
        struct str rest = { reader->text.ptr + i, reader->text.len - i };

        if (line + 1 >= number && str_starts(rest, "\u00a0"))
            return arena_printf(reader->file->arena, "; line %zu has a no-break space", line);
        if (line == number && in_indent && *rest.ptr == '\t')
            return "; indent with spaces, not tabs";
        in_indent = *rest.ptr == '\n' || (in_indent && *rest.ptr == ' ');
        line += *rest.ptr == '\n';
    }
    return "";
}

static void fail_syntax(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    struct arena *arena = reader->file->arena;
    size_t line = parser->problem_mark.line + 1;

    if (parser->error == YAML_READER_ERROR) {
        line = 1;
        for (size_t i = 0; i < parser->problem_offset && i < reader->text.len; i++)
            line += reader->text.ptr[i] == '\n';
        fail_at(reader, line, arena_printf(arena, "%s; save the file as UTF-8 text", parser->problem));
    } else if (parser->context) {
        fail_at(reader, line,
                arena_printf(arena, "not valid YAML: %s %s that starts on line %zu%s", parser->problem,
                             parser->context, parser->context_mark.line + 1, invisible_cause(reader, line)));
    } else {
        fail_at(reader, line,
                arena_printf(arena, "not valid YAML: %s%s", parser->problem, invisible_cause(reader, line)));
    }
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    if (!reader->file->error && !yaml_parser_parse(&reader->parser, &reader->event))
        fail_syntax(reader);
    return !reader->file->error;
}

static void add_weight(struct reader *reader, struct weight weight, int depth)
{
    struct arena *arena = reader->file->arena;

    reader->weight.values += weight.values;
    reader->weight.bytes += weight.bytes;
    if (depth > reader->deepest)
        reader->deepest = depth;
    if (depth > YAML_MAX_DEPTH)
        fail_here(reader, arena_printf(arena, "nested more than %d deep", YAML_MAX_DEPTH));
    if (reader->weight.values > YAML_MAX_VALUES || reader->weight.bytes > 4 * (size_t)YAML_MAX_BYTES)
        fail_here(reader, arena_printf(arena, "more than %d values or %d MiB, counting what aliases repeat",
                                       YAML_MAX_VALUES, 4 * YAML_MAX_BYTES >> 20));
}

static const struct yaml *read_alias(struct reader *reader, int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const json_t *index = json_object_get(reader->anchor_index, name);

    if (!index) {
        fail_here(reader, arena_printf(reader->file->arena,
                                       "no anchor is named '%s'; quote text that starts with *", name));
        return NULL;
    }
    const struct anchor *anchor = &reader->anchors[json_integer_value(index)];

    add_weight(reader, anchor->weight, depth + anchor->height);
    return anchor->node;
}

static const struct yaml *read_value(struct reader *reader, int depth);

static const struct yaml **keep(struct arena *arena, const struct yaml **nodes)
{
    return nodes ? arena_adopt(arena, nodes) : NULL;
}

static void read_list(struct reader *reader, struct yaml *list, int depth)
{
    list->kind = YAML_LIST;
    while (advance(reader) && reader->event.type != YAML_SEQUENCE_END_EVENT) {
        const struct yaml *item = read_value(reader, depth + 1);

        PUSH(list->items, list->count) = item;
    }
    keep(reader->file->arena, list->items);
}

static void read_map(struct reader *reader, struct yaml *map, int depth)
{
    json_t *lines = json_object();
    size_t key_count = 0;

    map->kind = YAML_MAP;
    while (advance(reader) && reader->event.type != YAML_MAPPING_END_EVENT) {
        const struct yaml *key = read_value(reader, depth + 1);
        struct str name = yaml_bytes(key);
        const json_t *first = json_object_getn(lines, name.ptr, name.len);

        if (first)
            yaml_fail(key, "'%s' is repeated; it is first on line %d", name.ptr,
                      (int)json_integer_value(first));
        if (!advance(reader))
            break;
        json_object_setn_new_nocheck(lines, name.ptr, name.len, json_integer(key->line));
        const struct yaml *value = read_value(reader, depth + 1);

        PUSH(map->keys, key_count) = key;
        PUSH(map->items, map->count) = value;
    }
    keep(reader->file->arena, map->keys);
    keep(reader->file->arena, map->items);
    json_decref(lines);
}

static void read_scalar(struct reader *reader, struct yaml *node)
{
    struct str text = { (const char *)reader->event.data.scalar.value, reader->event.data.scalar.length };

    node->text = (struct str){ arena_dup(reader->file->arena, text), text.len };
    node->plain = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->blank = node->plain && text.len == 0;
}

/* Reads the value that starts at the current event. After an error the result means nothing. */
static const struct yaml *read_value(struct reader *reader, int depth)
{
    const yaml_event_t *event = &reader->event;
    struct arena *arena = reader->file->arena;

    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth);

    bool scalar = event->type == YAML_SCALAR_EVENT, list = event->type == YAML_SEQUENCE_START_EVENT;
    const yaml_char_t *name = scalar ? event->data.scalar.anchor
                              : list ? event->data.sequence_start.anchor
                                     : event->data.mapping_start.anchor;
    const yaml_char_t *tag = scalar ? event->data.scalar.tag
                             : list ? event->data.sequence_start.tag
                                    : event->data.mapping_start.tag;
    const char *anchor = name ? arena_dup(arena, str_from((const char *)name)) : NULL;
    struct weight before = reader->weight;
    int deepest = reader->deepest;
    struct yaml *node = ARENA_NEW(arena, struct yaml);

    *node = (struct yaml){ .file = reader->file,
                           .line = (int)event->start_mark.line + 1,
                           .column = (int)event->start_mark.column,
                           .text = STR("") };
    if (tag)
        fail_here(reader, "tags are not supported; quote text that starts with !");
    reader->deepest = 0;
    add_weight(reader, (struct weight){ 1, scalar ? event->data.scalar.length : 0 }, depth);
    if (scalar)
        read_scalar(reader, node);
    else if (list)
        read_list(reader, node, depth);
    else
        read_map(reader, node, depth);
    if (anchor) {
        struct weight weight = { reader->weight.values - before.values, reader->weight.bytes - before.bytes };

        json_object_set_new(reader->anchor_index, anchor, json_integer((json_int_t)reader->anchor_count));
        PUSH(reader->anchors, reader->anchor_count) =
            (struct anchor){ node, weight, reader->deepest - depth };
    }
    if (deepest > reader->deepest)
        reader->deepest = deepest;
    return node;
}

static struct yaml_file *new_file(struct arena *arena, const char *path)
{
    struct yaml_file *file = ARENA_NEW(arena, struct yaml_file);

    file->arena = arena;
    file->path = arena_dup(arena, str_from(path));
    return file;
}

struct yaml_file *yaml_parse(struct arena *arena, const char *path, struct str text)
{
    struct yaml_file *file = new_file(arena, path);
    struct reader reader = { .file = file, .text = text, .anchor_index = json_object() };

    must(yaml_parser_initialize(&reader.parser) ? &reader : NULL);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)(text.len ? text.ptr : ""), text.len);
    while (advance(&reader) && reader.event.type != YAML_STREAM_END_EVENT) {
        if (reader.event.type != YAML_DOCUMENT_START_EVENT || !advance(&reader))
            continue;
        const struct yaml *root = read_value(&reader, 1);

        if (!file->error && !root->blank)
            PUSH(file->documents, file->document_count) = root;
    }
    keep(arena, file->documents);
    file->parsed = !file->error;
    if (file->error)
        file->document_count = 0;
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    json_decref(reader.anchor_index);
    free(reader.anchors);
    return file;
}

struct yaml_file *yaml_load(struct arena *arena, const char *path)
{
    size_t len = 0;
    char *text = file_read(path, YAML_MAX_BYTES, &len);

    if (!text) {
        int cause = errno;
        struct yaml_file *file = new_file(arena, path);

        file->error = cause == EFBIG
                          ? arena_printf(arena, "%s: larger than %d MiB", path, YAML_MAX_BYTES >> 20)
                          : arena_printf(arena, "%s: %s", path, strerror(cause));
        return file;
    }
    struct yaml_file *file = yaml_parse(arena, path, (struct str){ text, len });

    free(text);
    return file;
}
