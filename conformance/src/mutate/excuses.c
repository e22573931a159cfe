#include "mutate/excuses.h"

static void read_groups(struct excuses *excuses, const struct yaml *groups, bool impossible)
{
    for (size_t i = 0; i < yaml_length(groups); i++) {
        const struct yaml *group = yaml_map(yaml_item(groups, i), YAML_KEYS("reason", "mutants"));
        const struct yaml *globs = yaml_need(group, "mutants");

        if (!*yaml_text(yaml_need(group, "reason"), ""))
            yaml_fail(group, "these mutants need a reason");
        for (size_t j = 0; j < yaml_length(globs); j++)
            if (yaml_text(yaml_item(globs, j), NULL))
                PUSH(excuses->items, excuses->count) = (struct excuse){ yaml_item(globs, j), impossible, 0 };
    }
}

const char *excuses_read(struct excuses *excuses, struct yaml_file *file)
{
    const struct yaml *root = yaml_map(yaml_root(file), YAML_KEYS("format", "harmless", "impossible"));

    *excuses = (struct excuses){ 0 };
    yaml_format(root, 1);
    read_groups(excuses, yaml_get(root, "harmless"), false);
    read_groups(excuses, yaml_get(root, "impossible"), true);
    arena_adopt(file->arena, excuses->items);
    return file->error;
}

bool excuses_cover(struct excuses *excuses, const struct mutant *mutant)
{
    for (size_t i = 0; i < excuses->count; i++) {
        struct excuse *excuse = &excuses->items[i];

        if (excuse->impossible != mutant->exercised && mutant_fits(mutant, excuse->glob->text.ptr)) {
            excuse->uses++;
            return true;
        }
    }
    return false;
}
