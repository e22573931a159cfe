/* YAML trees, and every getter on every node. */
#include "common/yaml/yaml.h"
#include "fuzz/fuzz.h"

static void visit(struct arena *arena, const struct yaml *node, int depth)
{
    REQUIRE(depth <= YAML_MAX_DEPTH && node->line >= 1);
    yaml_text(node, "");
    yaml_bool(node, false);
    REQUIRE(yaml_uint(node, 100, 0) <= 100);
    yaml_number(node, 0);
    yaml_choice(node, "colour", YAML_KEYS("red", "green"), 0);
    yaml_format(yaml_map(node, NULL), 1);
    yaml_map(node, YAML_KEYS("format", "steps"));
    yaml_texts(arena, node, NULL);
    for (size_t i = 0; i < node->count; i++)
        visit(arena, node->items[i], depth + 1);
}

void fuzz(struct str input)
{
    struct arena *arena = arena_new();
    struct yaml_file *file = yaml_parse(arena, "input.yaml", input);
    size_t count = file->error ? 0 : file->document_count;

    for (size_t i = 0; i < count; i++)
        visit(arena, file->documents[i], 0);
    REQUIRE(!file->error || str_starts(str_from(file->error), "input.yaml"));
    arena_free(arena);
}
