#include "bench/workload.h"

#include <fnmatch.h>
#include <string.h>

#include "bench/measure.h"
#include "common/yaml/yaml.h"

enum {
    MAX_CODE_BYTES = 128 << 20,
    MAX_SAMPLES = 100000,
    DEFAULT_DEADLINE_MS = 120000,
    MAX_DEADLINE_S = 86400
};

static struct str optional_bytes(const struct yaml *node)
{
    return node ? yaml_bytes(node) : (struct str){ 0 };
}

static uint64_t read_deadline_ms(const struct yaml *map, uint64_t fallback_ms)
{
    const struct yaml *node = yaml_get(map, "deadline_s");
    uint64_t seconds = yaml_uint(node, MAX_DEADLINE_S, fallback_ms / 1000);

    if (seconds == 0)
        yaml_fail(node, "deadline_s must be at least 1");
    return seconds * 1000;
}

static struct cell read_cell(struct arena *arena, const struct yaml *node, bool checked)
{
    node = yaml_map(
        node, YAML_KEYS("code", "pad_to", "text", "stdout", "stdout_contains", "stdout_sha256", "results"));
    struct cell cell = {
        .code = yaml_bytes(yaml_need(node, "code")),
        .text = optional_bytes(yaml_get(node, "text")),
        .out = optional_bytes(yaml_get(node, "stdout")),
        .out_part = optional_bytes(yaml_get(node, "stdout_contains")),
        .out_sha256 = yaml_text(yaml_get(node, "stdout_sha256"), NULL),
        .result_count = yaml_uint(yaml_get(node, "results"), SIZE_MAX, 0),
    };
    size_t size = yaml_uint(yaml_get(node, "pad_to"), MAX_CODE_BYTES, 0);

    if (checked && !cell.text.ptr && !cell.out.ptr && cell.out_part.len == 0 && !cell.out_sha256 &&
        cell.result_count == 0)
        yaml_fail(node,
                  "a cell must say what it gives: text, stdout, stdout_contains, stdout_sha256 or results");
    if (cell.code.len > 0 && size > cell.code.len) {
        char *padded = memset(arena_alloc(arena, size + 1, 1), 'x', size);

        cell.code = (struct str){ memcpy(padded, cell.code.ptr, cell.code.len), size };
    }
    return cell;
}

static struct variables read_variables(struct arena *arena, const struct yaml *node)
{
    node = yaml_map(node, NULL);
    size_t count = node ? node->count : 0;
    struct pair *items = count > 0 ? arena_alloc(arena, count, sizeof(*items)) : NULL;

    for (size_t i = 0; i < count; i++)
        items[i] = (struct pair){ node->keys[i]->text, yaml_bytes(node->items[i]) };
    return (struct variables){ items, count };
}

static void read_languages(struct arena *arena, const struct yaml *map, struct workloads *all)
{
    if (map && map->count > MAX_LANGUAGES) {
        yaml_fail(map, "more than %d languages", MAX_LANGUAGES);
        return;
    }
    all->language_count = map ? map->count : 0;
    all->languages = arena_alloc(arena, all->language_count + 1, sizeof(*all->languages));
    for (size_t i = 0; map && i < map->count; i++) {
        const struct yaml *node = yaml_map(map->items[i], YAML_KEYS("cell", "hang", "version"));

        all->languages[i] = (struct bench_language){
            .name = map->keys[i]->text.ptr,
            .cell = read_cell(arena, yaml_need(node, "cell"), true),
            .hang = yaml_bytes(yaml_need(node, "hang")),
            .version = yaml_bytes(yaml_need(node, "version")),
        };
    }
}

static const struct measure *read_measure(const struct yaml *node)
{
    const char *names[MEASURE_COUNT + 1] = { 0 };

    for (size_t i = 0; i < MEASURE_COUNT; i++)
        names[i] = measures[i].name;
    return &measures[yaml_choice(node, "measure", names, 0)];
}

static bool fits_any(const char *name, const char *const *globs)
{
    for (; *globs; globs++)
        if (fnmatch(*globs, name, 0) == 0)
            return true;
    return false;
}

static bool has_metric(const struct workloads *all, const char *name)
{
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->items[i].name, name) == 0)
            return true;
    return false;
}

/* The languages in which a metric runs only when asked for. */
static const char **read_optional_in(struct arena *arena, const struct yaml *node, const char *const *names)
{
    const struct yaml *list = yaml_get(node, "optional_in");

    for (size_t i = 0; i < yaml_length(list); i++)
        yaml_choice(yaml_item(list, i), "language", names, 0);
    return yaml_texts(arena, list, NULL);
}

static void read_metric(struct arena *arena, const struct yaml *node, struct workloads *all)
{
    node = yaml_map(node, YAML_KEYS("name", "title", "measure", "samples", "optional", "optional_in", "gated",
                                    "relative_to", "clauses", "deadline_s", "envs", "context_envs",
                                    "sandbox_envs", "cells"));
    struct workload workload = {
        .name = yaml_text(yaml_need(node, "name"), ""),
        .title = yaml_text(yaml_need(node, "title"), ""),
        .relative_to = yaml_text(yaml_get(node, "relative_to"), NULL),
        .measure = read_measure(yaml_need(node, "measure")),
        .envs = read_variables(arena, yaml_get(node, "envs")),
        .context_envs = read_variables(arena, yaml_get(node, "context_envs")),
        .sandbox_envs = read_variables(arena, yaml_get(node, "sandbox_envs")),
        .clauses = yaml_texts(arena, yaml_get(node, "clauses"), NULL),
        .deadline_ms = read_deadline_ms(node, all->deadline_ms),
        .samples = yaml_uint(yaml_get(node, "samples"), MAX_SAMPLES, 1),
        .optional = yaml_bool(yaml_get(node, "optional"), false),
        .gated = yaml_bool(yaml_get(node, "gated"), true),
    };
    const char *names[MAX_LANGUAGES + 1] = { 0 };

    for (size_t i = 0; i < all->language_count; i++)
        names[i] = all->languages[i].name;
    const struct yaml *cells = yaml_map(yaml_get(node, "cells"), names);
    const char **optional_in = read_optional_in(arena, node, names);
    bool optional = workload.optional;

    if (has_metric(all, workload.name))
        yaml_fail(node, "there is a metric \"%s\" already", workload.name);
    if (workload.relative_to && !has_metric(all, workload.relative_to))
        yaml_fail(node, "relative_to must name an earlier metric");
    if (workload.samples == 0)
        yaml_fail(node, "samples must be at least 1");
    if (workload.sandbox_envs.count > 0 && workload.measure->phase != PHASE_SHARED)
        yaml_fail(node, "the measure \"%s\" takes no sandbox_envs", workload.measure->name);
    if (workload.measure->reads_number)
        yaml_need(node, "cells");
    if (!workload.measure->runs_cell) {
        if (cells)
            yaml_fail(cells, "the measure \"%s\" runs no cell", workload.measure->name);
        PUSH(all->items, all->count) = workload;
        return;
    }
    for (size_t i = 0; i < all->language_count; i++) {
        const struct yaml *own = yaml_get(cells, names[i]);

        if (cells && !own)
            continue;
        workload.optional = optional || fits_any(names[i], optional_in);
        workload.language = &all->languages[i];
        workload.cell =
            own ? read_cell(arena, own, !workload.measure->reads_number) : workload.language->cell;
        PUSH(all->items, all->count) = workload;
    }
}

const char *workloads_load(struct arena *arena, const char *path, struct workloads *workloads)
{
    struct yaml_file *file = yaml_load(arena, path);
    const struct yaml *root = yaml_root(file);

    yaml_format(root, 1);
    root = yaml_map(root, YAML_KEYS("format", "languages", "machine", "deadline_s", "metrics"));
    *workloads = (struct workloads){ .machine = optional_bytes(yaml_get(root, "machine")),
                                     .deadline_ms = read_deadline_ms(root, DEFAULT_DEADLINE_MS) };
    read_languages(arena, yaml_map(yaml_need(root, "languages"), NULL), workloads);
    const struct yaml *metrics = yaml_need(root, "metrics");
    for (size_t i = 0; i < yaml_length(metrics); i++)
        read_metric(arena, yaml_item(metrics, i), workloads);
    if (workloads->items)
        arena_adopt(arena, workloads->items);
    return file->error;
}

static bool has_language(const struct workloads *all, const char *name)
{
    for (size_t i = 0; i < all->language_count; i++)
        if (strcmp(all->languages[i].name, name) == 0)
            return true;
    return false;
}

/* The first of `globs` that no metric fits, or NULL. */
static const char *unmatched(const struct workloads *all, const char *const *globs)
{
    for (; *globs; globs++) {
        size_t i = 0;

        while (i < all->count && fnmatch(*globs, all->items[i].name, 0) != 0)
            i++;
        if (i == all->count)
            return *globs;
    }
    return NULL;
}

static bool is_chosen(const struct workload *workload, const struct workload_choice *choice)
{
    if (*choice->languages && workload->language && !fits_any(workload->language->name, choice->languages))
        return false;
    return fits_any(workload->name, choice->also) ||
           (*choice->metrics ? fits_any(workload->name, choice->metrics) : !workload->optional);
}

const char *workloads_select(struct arena *arena, struct workloads *workloads,
                             const struct workload_choice *choice)
{
    const char *glob = unmatched(workloads, choice->metrics);
    size_t kept = 0, optional = 0;

    for (const char **name = choice->languages; *name; name++)
        if (!has_language(workloads, *name))
            return arena_printf(arena, "no workload is in the language \"%s\"", *name);
    if (glob || (glob = unmatched(workloads, choice->also)))
        return arena_printf(arena, "no metric matches \"%s\"; --list names them", glob);
    workloads->optional = arena_alloc(arena, workloads->count + 1, sizeof(char *));
    for (size_t i = 0; i < workloads->count; i++) {
        const struct workload *workload = &workloads->items[i];

        if (workload->optional && (optional == 0 || workloads->optional[optional - 1] != workload->name))
            workloads->optional[optional++] = workload->name;
        if (is_chosen(workload, choice))
            workloads->items[kept++] = *workload;
        else
            workloads->narrowed |= !workload->optional;
    }
    workloads->count = kept;
    return kept > 0 ? NULL : "none of those metrics has a workload in those languages";
}
