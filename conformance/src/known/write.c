/* Writes a known-failures file. */
#include <errno.h>
#include <string.h>
#include <yaml.h>

#include "common/buffer.h"
#include "common/file.h"
#include "common/json.h"
#include "known/items.h"

static int add_text(yaml_document_t *document, const char *text)
{
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1, YAML_ANY_SCALAR_STYLE);
}

static void add_pair(yaml_document_t *document, int map, const char *key, int value)
{
    yaml_document_append_mapping_pair(document, map, add_text(document, key), value);
}

static int add_texts(yaml_document_t *document, const char *const *texts, size_t count)
{
    int list = yaml_document_add_sequence(document, NULL, YAML_FLOW_SEQUENCE_STYLE);

    for (size_t i = 0; i < count && texts[i]; i++)
        yaml_document_append_sequence_item(document, list, add_text(document, texts[i]));
    return list;
}

static int add_item(yaml_document_t *document, const struct item *item)
{
    int map = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);

    add_pair(document, map, item->finding ? "finding" : "case",
             add_text(document, item->finding ? item->finding : item->id));
    add_pair(document, map, "dialect", add_text(document, item->dialect));
    add_pair(document, map, "reason", add_text(document, item->reason));
    if (item->id)
        add_pair(document, map, "fails", add_texts(document, item->fails, SIZE_MAX));
    if (item->flaky)
        add_pair(document, map, "flaky", add_text(document, "true"));
    if (item->intermittent_count > 0)
        add_pair(document, map, "intermittent",
                 add_texts(document, item->intermittent, item->intermittent_count));
    if (item->spot_count == 0)
        return map;

    int at = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);

    for (const struct spot *spot = item->spots; spot < item->spots + item->spot_count; spot++)
        add_pair(document, at, spot->id, add_texts(document, spot->places, spot->place_count));
    add_pair(document, map, "at", at);
    return map;
}

static int take_output(void *out, unsigned char *bytes, size_t len)
{
    return evbuffer_add(out, bytes, len) == 0;
}

static bool emit(const char *path, const struct known *known)
{
    struct evbuffer *out = buffer_new();
    yaml_document_t document;
    yaml_emitter_t emitter;

    must(yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1) && yaml_emitter_initialize(&emitter)
             ? out
             : NULL);
    int root = yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE);
    int list = yaml_document_add_sequence(&document, NULL, YAML_BLOCK_SEQUENCE_STYLE);

    add_pair(&document, root, "format", add_text(&document, "2"));
    add_pair(&document, root, "known", list);
    for (size_t i = 0; i < known->count; i++)
        yaml_document_append_sequence_item(&document, list, add_item(&document, &known->items[i]));
    yaml_emitter_set_output(&emitter, take_output, out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    errno = EILSEQ;
    bool written = yaml_emitter_dump(&emitter, &document) && file_write(path, buffer_str(out), 0644);
    int cause = errno;

    yaml_emitter_delete(&emitter);
    evbuffer_free(out);
    errno = cause;
    return written;
}

/* What the run could not contradict stays: cases that it did not measure, and faults that come and go. */
static void carry_finding(struct known *now, const struct item *old, const struct catalogue *catalogue,
                          const json_t *result)
{
    struct item *found = known_finding(now, old->finding, old->dialect);
    struct item item = found ? *found : (struct item){ .finding = old->finding, .dialect = old->dialect };
    bool unseen =
        !json_is_null(json_object_get(result, "partial")) ||
        !json_object_get(json_object_get(json_object_get(result, "target"), "contracts"), old->dialect);

    item.reason = old->reason;
    for (size_t i = 0; i < old->intermittent_count; i++)
        item_add_intermittent(now->arena, &item, old->intermittent[i]);
    for (const struct spot *spot = old->spots; spot < old->spots + old->spot_count; spot++)
        if (!item_spot(&item, spot->id) && json_object_get(catalogue->case_index, spot->id) &&
            (old->intermittent_count > 0 || !measured_entry(result, spot->id, old->dialect)))
            ARENA_PUSH(now->arena, item.spots, item.spot_count) = *spot;
    if (found)
        *found = item;
    else if (item.spot_count > 0 || (old->spot_count == 0 && (unseen || item.intermittent_count > 0)))
        ARENA_PUSH(now->arena, now->items, now->count) = item;
}

/* An item for a case that was measured hands its reason on to that case's findings. */
static void carry_case(struct known *now, const struct item *old, const struct catalogue *catalogue,
                       const json_t *result)
{
    const json_t *entry = measured_entry(result, old->id, old->dialect);

    for (size_t i = 0; i < now->count; i++)
        if (strcmp(now->items[i].dialect, old->dialect) == 0 && item_spot(&now->items[i], old->id))
            now->items[i].reason = old->reason;
    if (json_object_get(catalogue->case_index, old->id) &&
        (!entry || (old->flaky && !json_object_get(entry, "failures"))))
        ARENA_PUSH(now->arena, now->items, now->count) = *old;
}

static int by_name(const void *left, const void *right)
{
    const struct item *a = left, *b = right;
    int order = strcmp(a->finding ? a->finding : a->id, b->finding ? b->finding : b->id);

    return order ? order : strcmp(a->dialect, b->dialect);
}

bool known_write(const char *path, const struct known *before, const struct catalogue *catalogue,
                 const json_t *result)
{
    struct known *now = known_from_result(catalogue->arena, result);

    for (size_t i = 0; before && i < before->count; i++)
        (before->items[i].finding ? carry_finding : carry_case)(now, &before->items[i], catalogue, result);
    if (now->count > 0)
        qsort(now->items, now->count, sizeof(*now->items), by_name);
    return emit(path, now);
}
