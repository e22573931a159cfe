#include "load/contract.h"

#include <string.h>

#include "common/paths.h"
#include "match/view.h"

#define LANGUAGES "python", "bash", "javascript", "typescript", "r", "java"

const char *const level_names[] = { "none", "should", "must", NULL };
const char *const dialect_names[] = { "grpc", "http", NULL };
const char *const sdk_families[] = { "rayito", "rayito-e2b", "e2b", "cube", "jupyter", NULL };
const char *const language_names[] = { LANGUAGES, NULL };
const char *const feature_names[] = {
    LANGUAGES,
    "commands",
    "hooks",
    "pause",
    "snapshot",
    "sandbox-envs",
    "envd",
    "token",
    "journal",
    "scientific",
    "network",
    "wire",
    "prestarted-javascript",
    "warm-stack",
    "few-connections",
    "sidecar",
    "user-account",
    "cors",
    NULL,
};

bool names_have(const char *const *names, const char *name)
{
    for (; names && *names; names++)
        if (strcmp(*names, name) == 0)
            return true;
    return false;
}

bool feature_exists(const char *name)
{
    return names_have(feature_names, name) || str_starts(str_from(name), "x-") ||
           str_starts(str_from(name), "sdk-");
}

const char **features_read(struct arena *arena, const struct yaml *list)
{
    const char **names = yaml_texts(arena, list, NULL);

    for (size_t i = 0; names[i]; i++)
        if (!feature_exists(names[i]))
            yaml_choice(yaml_item(list, i), "language or feature", feature_names, 0);
    return names;
}

const char *contracts_load(struct arena *arena, struct contracts *contracts)
{
    struct yaml_file *file = yaml_load(arena, arena_adopt(arena, path_data(CONTRACTS_FILE)));
    const struct yaml *list =
        yaml_need(yaml_map(yaml_root(file), YAML_KEYS("format", "contracts")), "contracts");

    contracts->count = yaml_length(list);
    contracts->items = arena_alloc(arena, contracts->count + 1, sizeof(*contracts->items));
    contracts->names = arena_alloc(arena, contracts->count + 1, sizeof(*contracts->names));
    for (size_t i = 0; i < contracts->count; i++) {
        const struct yaml *item =
            yaml_map(yaml_item(list, i), YAML_KEYS("name", "dialect", "languages", "title"));

        contracts->names[i] = yaml_text(yaml_need(item, "name"), "");
        contracts->items[i] = (struct contract){
            .name = contracts->names[i],
            .languages = features_read(arena, yaml_get(item, "languages")),
            .title = yaml_text(yaml_need(item, "title"), ""),
            .dialect = yaml_choice(yaml_need(item, "dialect"), "dialect", dialect_names, 0),
        };
    }
    return file->error;
}

const struct contract *contracts_find(const struct contracts *contracts, const char *name)
{
    for (size_t i = 0; i < contracts->count; i++)
        if (strcmp(contracts->names[i], name) == 0)
            return &contracts->items[i];
    return NULL;
}

const struct clause *clause_read(const struct yaml *area, const struct yaml *node,
                                 const struct contracts *contracts)
{
    struct clause *clause = ARENA_NEW(area->file->arena, struct clause);

    yaml_map(node,
             YAML_KEYS("id", "text", "source", "levels", "anomalies", "indirect", "findings", "explains"));
    *clause = (struct clause){
        .id = yaml_text(yaml_need(node, "id"), ""),
        .area = yaml_text(yaml_need(area, "area"), ""),
        .text = yaml_text(yaml_need(node, "text"), ""),
        .source = yaml_text(yaml_need(node, "source"), ""),
        .sdk = yaml_bool(yaml_get(area, "sdk"), false),
        .indirect = yaml_bool(yaml_get(node, "indirect"), yaml_bool(yaml_get(area, "indirect"), false)),
        .explains = yaml_texts(area->file->arena, yaml_get(node, "explains"), NULL),
        .levels = yaml_map(yaml_need(node, "levels"), NULL),
        .node = node,
    };
    for (size_t i = 0; clause->levels && i < clause->levels->count; i++) {
        const struct yaml *key = clause->levels->keys[i];

        if (!str_is(key->text, "all"))
            yaml_choice(key, clause->sdk ? "SDK family" : "contract",
                        clause->sdk ? sdk_families : contracts->names, 0);
        yaml_choice(clause->levels->items[i], "level", level_names, 0);
    }
    const struct yaml *anomalies = yaml_get(node, "anomalies");
    const struct yaml *findings =
        yaml_map(yaml_get(node, "findings"), YAML_KEYS("leak", "hang", "lost", "wrong", "other"));

    for (enum harm harm = 0; harm < HARM_COUNT; harm++)
        clause->findings[harm] = yaml_text(yaml_get(findings, harm ? harm_names[harm] : "other"), NULL);
    for (size_t i = 0; i < yaml_length(anomalies); i++)
        clause->anomalies |= 1U << yaml_choice(yaml_item(anomalies, i), "anomaly", anomaly_names, 0);
    return clause;
}

enum level clause_level(const struct clause *clause, const char *contract, const char *family)
{
    if (clause->sdk && !family)
        return LEVEL_NONE;
    const struct yaml *level = yaml_get(clause->levels, clause->sdk ? family : contract);

    return yaml_choice(level ? level : yaml_get(clause->levels, "all"), "level", level_names, LEVEL_NONE);
}
