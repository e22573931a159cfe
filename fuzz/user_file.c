/* The YAML files that users write. The first byte picks cases, a target, a policy or known failures.
 * Nothing is launched, and a file that names another file is left alone. */
#include "fuzz/fuzz.h"
#include "gate/policy.h"
#include "known/known.h"
#include "load/read.h"
#include "target/launch.h"

enum kind { CASES, TARGET, POLICY, KNOWN, KINDS };

static struct catalogue *catalogue;

static bool names_a_file(const struct yaml *node)
{
    for (size_t i = 0; i < node->count; i++) {
        struct str key = node->kind == YAML_MAP ? node->keys[i]->text : STR("");

        if (str_is(key, "file") || str_is(key, "from") || names_a_file(node->items[i]))
            return true;
    }
    return false;
}

static void read_cases(struct yaml_file *file)
{
    size_t budget = YAML_MAX_VALUES;

    for (size_t i = 0; i < file->document_count && !file->closed; i++) {
        size_t count = 0;
        const struct row *rows = rows_expand(file->documents[i], &budget, &count);

        for (size_t j = 0; j < count && rows[j].document; j++)
            case_read(catalogue, &rows[j]);
    }
}

static void read_as(enum kind kind, struct arena *arena, const char *path)
{
    struct target target = { .launch = ARENA_NEW(arena, struct launch), .arena = arena };
    struct catalogue in_this_arena = *catalogue;
    struct policy policy;
    const char *error = NULL;

    in_this_arena.arena = arena;
    if (kind == TARGET)
        REQUIRE(target_file_read(&target, path, &catalogue->contracts) || target.contract);
    else if (kind == POLICY)
        policy_load(arena, path, &policy);
    else
        REQUIRE(known_load(&in_this_arena, path, &error) || error);
}

void fuzz(struct str input)
{
    enum kind kind = (enum kind)fuzz_choice(&input, KINDS);
    struct arena *arena = arena_new();
    const char *path = arena_printf(arena, "%s/input.yaml", fuzz_folder());
    struct yaml_file *file = yaml_parse(arena, path, input);
    bool skipped = file->error != NULL;
    char *error = NULL;

    if (!catalogue)
        catalogue = catalogue_load((const char *[]){ NULL }, &error);
    REQUIRE(catalogue != NULL);
    for (size_t i = 0; i < file->document_count && !skipped; i++)
        skipped = names_a_file(file->documents[i]);
    if (!skipped && kind == CASES) {
        read_cases(file);
    } else if (!skipped) {
        fuzz_store("input.yaml", input);
        read_as(kind, arena, path);
    }
    arena_free(arena);
}
