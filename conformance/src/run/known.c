#include "run/known.h"

#include <errno.h>
#include <string.h>
#include <yaml.h>

#include "common/buffer.h"
#include "common/file.h"
#include "common/json.h"
#include "result/result.h"

struct item {
    const struct yaml *node;
    const char *id, *dialect, *reason;
    const char **fails; /* CLAUSE or CLAUSE:FIELD; none allows any */
    bool flaky;
};

struct known {
    struct item *items;
    size_t count;
};

static const struct item *find(const struct known *known, struct str id, struct str dialect)
{
    for (size_t i = 0; known && i < known->count; i++)
        if (str_is(id, known->items[i].id) && str_is(dialect, known->items[i].dialect))
            return &known->items[i];
    return NULL;
}

static const struct item *find_entry(const struct known *known, const json_t *entry)
{
    return find(known, json_get_str(entry, "id"), json_get_str(entry, "dialect"));
}

struct known *known_load(const struct catalogue *catalogue, const char *path, const char **error)
{
    struct arena *arena = catalogue->arena;
    struct yaml_file *file = yaml_load(arena, path);
    const struct yaml *root = yaml_root(file);
    struct known *known = ARENA_NEW(arena, struct known);

    yaml_format(root, 1);
    const struct yaml *list = yaml_need(yaml_map(root, YAML_KEYS("format", "known")), "known");

    if (yaml_length(list) > 2 * catalogue->case_count + 1000)
        yaml_fail(list, "there are far more entries here than cases");
    known->items = arena_alloc(arena, yaml_length(list) + 1, sizeof(*known->items));
    for (size_t i = 0; i < yaml_length(list) && !file->error; i++) {
        const struct yaml *node =
            yaml_map(yaml_item(list, i), YAML_KEYS("case", "dialect", "fails", "flaky", "reason"));
        struct item item = {
            .node = node,
            .id = yaml_text(yaml_need(node, "case"), ""),
            .dialect = dialect_names[yaml_choice(yaml_need(node, "dialect"), "dialect", dialect_names, 0)],
            .reason = yaml_text(yaml_need(node, "reason"), ""),
            .fails = yaml_texts(arena, yaml_get(node, "fails"), NULL),
            .flaky = yaml_bool(yaml_get(node, "flaky"), false),
        };
        const struct item *twin = find(known, str_from(item.id), str_from(item.dialect));

        if (str_trim(str_from(item.reason)).len == 0)
            yaml_fail(node, "a known failure needs a reason");
        if (twin)
            yaml_fail(node, "%s over %s is also on line %d", item.id, item.dialect, twin->node->line);
        known->items[known->count++] = item;
    }
    *error = file->error;
    return file->error ? NULL : known;
}

static void add_problem(json_t *problems, const struct item *item, const char *what)
{
    char *text = xasprintf("%s:%d: the known failure %s (%s) %s", item->node->file->path, item->node->line,
                           item->id, item->dialect, what);

    json_array_append_new(problems, json_text(str_from(text)));
    free(text);
}

/* CLAUSE:FIELD, for the caller to free. */
static char *kind_of(const json_t *failure)
{
    return xasprintf("%s:%s", json_get_str(failure, "clause").ptr, json_get_str(failure, "field").ptr);
}

static bool foresees(const struct item *item, const json_t *entry)
{
    bool foreseen = item->flaky || !json_is_true(json_object_get(entry, "flaky"));
    size_t i;
    json_t *failure;

    json_array_foreach(json_object_get(entry, "failures"), i, failure) {
        char *kind = kind_of(failure);

        foreseen &= !*item->fails || names_have(item->fails, kind) ||
                    names_have(item->fails, json_get_str(failure, "clause").ptr);
        free(kind);
    }
    return foreseen;
}

void known_apply(const struct known *known, json_t *entry, json_t *problems)
{
    const struct item *item = find_entry(known, entry);
    enum verdict verdict = result_verdict(entry);

    if (!item || verdict == VERDICT_NOT_MEASURED)
        return;
    if (verdict == VERDICT_NOT_APPLICABLE) {
        add_problem(problems, item, "does not apply to this target; remove it");
    } else if (verdict == VERDICT_PASSED) {
        if (!item->flaky)
            add_problem(problems, item, "is stale: the case passes; remove it");
    } else if (foresees(item, entry)) {
        json_object_set_new(entry, "verdict", json_string(verdict_name(VERDICT_KNOWN)));
        json_object_set_new(entry, "reason", json_string(item->reason));
    } else {
        add_problem(problems, item, "now fails in another way");
    }
}

void known_check_names(const struct known *known, const struct catalogue *catalogue, json_t *problems)
{
    for (size_t i = 0; known && i < known->count; i++)
        if (!json_object_get(catalogue->case_index, known->items[i].id))
            add_problem(problems, &known->items[i], "matches no case");
}

struct writer {
    yaml_document_t document;
    int list;
};

static int add_text(struct writer *writer, const char *text)
{
    return yaml_document_add_scalar(&writer->document, NULL, (const yaml_char_t *)text, -1,
                                    YAML_ANY_SCALAR_STYLE);
}

static void add_pair(struct writer *writer, int map, const char *key, int value)
{
    yaml_document_append_mapping_pair(&writer->document, map, add_text(writer, key), value);
}

static void add_item(struct writer *writer, const struct item *item)
{
    yaml_document_t *document = &writer->document;
    int map = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
    int fails = yaml_document_add_sequence(document, NULL, YAML_FLOW_SEQUENCE_STYLE);

    for (const char **kind = item->fails; *kind; kind++)
        yaml_document_append_sequence_item(document, fails, add_text(writer, *kind));
    add_pair(writer, map, "case", add_text(writer, item->id));
    add_pair(writer, map, "dialect", add_text(writer, item->dialect));
    add_pair(writer, map, "fails", fails);
    if (item->flaky)
        add_pair(writer, map, "flaky", add_text(writer, "true"));
    add_pair(writer, map, "reason", add_text(writer, item->reason));
    yaml_document_append_sequence_item(document, writer->list, map);
}

static void add_entry(struct writer *writer, const json_t *entry, const struct item *before)
{
    const json_t *failures = json_object_get(entry, "failures");
    struct arena *arena = arena_new();
    struct item item = {
        .id = json_get_str(entry, "id").ptr,
        .dialect = json_get_str(entry, "dialect").ptr,
        .reason = before ? before->reason : json_get_str(json_array_get(failures, 0), "message").ptr,
        .fails = arena_alloc(arena, json_array_size(failures) + 1, sizeof(*item.fails)),
        .flaky = json_is_true(json_object_get(entry, "flaky")) || (before && before->flaky),
    };

    for (size_t i = 0, count = 0; i < json_array_size(failures); i++) {
        const char *kind = arena_adopt(arena, kind_of(json_array_get(failures, i)));

        if (!names_have(item.fails, kind))
            item.fails[count++] = kind;
    }
    add_item(writer, &item);
    arena_free(arena);
}

static int take_output(void *out, unsigned char *bytes, size_t len)
{
    return evbuffer_add(out, bytes, len) == 0;
}

static bool emit(const char *path, yaml_document_t *document)
{
    struct evbuffer *out = buffer_new();
    yaml_emitter_t emitter;

    must(yaml_emitter_initialize(&emitter) ? &emitter : NULL);
    yaml_emitter_set_output(&emitter, take_output, out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    errno = EILSEQ;
    bool written = yaml_emitter_dump(&emitter, document) && file_write(path, buffer_str(out), 0644);
    int cause = errno;

    yaml_emitter_delete(&emitter);
    evbuffer_free(out);
    errno = cause;
    return written;
}

bool known_write(const char *path, const struct known *known, const struct catalogue *catalogue,
                 const json_t *cases)
{
    struct writer writer;
    bool *settled = xcalloc(known ? known->count + 1 : 1, sizeof(*settled));

    must(yaml_document_initialize(&writer.document, NULL, NULL, NULL, 1, 1) ? &writer : NULL);
    int root = yaml_document_add_mapping(&writer.document, NULL, YAML_BLOCK_MAPPING_STYLE);

    writer.list = yaml_document_add_sequence(&writer.document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    add_pair(&writer, root, "format", add_text(&writer, "1"));
    add_pair(&writer, root, "known", writer.list);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *entry = json_array_get(cases, i);
        const struct item *before = find_entry(known, entry);
        enum verdict verdict = result_verdict(entry);

        /* A warning fails no run, so it is listed only if it was already. */
        if (verdict == VERDICT_FAILED || verdict == VERDICT_KNOWN || (verdict == VERDICT_WARNED && before))
            add_entry(&writer, entry, before);
        if (known && before)
            settled[before - known->items] =
                verdict != VERDICT_NOT_MEASURED && !(verdict == VERDICT_PASSED && before->flaky);
    }
    for (size_t i = 0; known && i < known->count; i++)
        if (!settled[i] && json_object_get(catalogue->case_index, known->items[i].id))
            add_item(&writer, &known->items[i]);
    free(settled);
    return emit(path, &writer.document);
}
