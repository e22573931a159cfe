/* Reads a known-failures file. */
#include <string.h>
#include <unistd.h>

#include "common/paths.h"
#include "known/items.h"

enum { KNOWN_FORMAT = 2, SPARE_ITEMS = 1000 };

static void read_finding(struct arena *arena, const struct yaml *node, struct item *item)
{
    const struct yaml *at = yaml_map(yaml_get(node, "at"), NULL), *finding = yaml_get(node, "finding");
    const char *slash = strchr(yaml_text(finding, ""), '/');

    yaml_map(node, YAML_KEYS("finding", "dialect", "reason", "intermittent", "at"));
    item->finding = yaml_text(finding, "");
    if (slash && !names_have(harm_names + 1, slash + 1))
        yaml_fail(finding, "a finding is a clause, alone or with /leak, /hang, /lost or /wrong");
    item->intermittent = yaml_texts(arena, yaml_get(node, "intermittent"), &item->intermittent_count);
    if (names_have(item->intermittent, "true") || names_have(item->intermittent, "false"))
        yaml_fail(yaml_get(node, "intermittent"),
                  "expected the languages in which it comes and goes, such as [python]");
    for (size_t i = 0; at && i < at->count; i++) {
        struct spot spot = { .id = yaml_text(at->keys[i], "") };

        spot.places = yaml_texts(arena, at->items[i], &spot.place_count);
        ARENA_PUSH(arena, item->spots, item->spot_count) = spot;
    }
}

static void read_case(struct arena *arena, const struct yaml *node, struct item *item)
{
    yaml_map(node, YAML_KEYS("case", "finding", "dialect", "fails", "flaky", "reason"));
    item->id = yaml_text(yaml_need(node, "case"), "");
    item->fails = yaml_texts(arena, yaml_get(node, "fails"), NULL);
    item->flaky = yaml_bool(yaml_get(node, "flaky"), false);
}

static void read_item(struct known *known, const struct yaml *node)
{
    struct item item = { .node = node };

    if (!node)
        return;
    if (yaml_get(node, "finding"))
        read_finding(known->arena, node, &item);
    else
        read_case(known->arena, node, &item);
    item.dialect = dialect_names[yaml_choice(yaml_need(node, "dialect"), "dialect", dialect_names, 0)];
    item.reason = yaml_text(yaml_need(node, "reason"), "");

    const struct item *twin = item.finding ? known_finding(known, item.finding, item.dialect)
                                           : known_case(known, item.id, item.dialect);

    if (str_trim(str_from(item.reason)).len == 0)
        yaml_fail(node, "a known failure needs a reason");
    if (twin)
        yaml_fail(node, "%s over %s is also on line %d", item.finding ? item.finding : item.id, item.dialect,
                  twin->node->line);
    ARENA_PUSH(known->arena, known->items, known->count) = item;
}

struct known *known_load(const struct catalogue *catalogue, const char *name, const char **error)
{
    struct arena *arena = catalogue->arena;
    struct known *known = ARENA_NEW(arena, struct known);
    const char *ours = arena_adopt(arena, path_data(arena_printf(arena, "conformance/known/%s.yaml", name)));

    known->arena = arena;
    known->shipped = !strchr(name, '/') && access(name, F_OK) != 0 && access(ours, F_OK) == 0;

    struct yaml_file *file = yaml_load(arena, known->shipped ? ours : name);
    const struct yaml *root = yaml_root(file);

    yaml_format(root, KNOWN_FORMAT);
    const struct yaml *list = yaml_need(yaml_map(root, YAML_KEYS("format", "known")), "known");

    if (yaml_length(list) > 2 * catalogue->case_count + SPARE_ITEMS)
        yaml_fail(list, "there are far more entries here than cases");
    else
        for (size_t i = 0; i < yaml_length(list) && !file->closed; i++)
            read_item(known, yaml_map(yaml_item(list, i), NULL));
    *error = file->error;
    return file->error ? NULL : known;
}
