#include "load/catalogue.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/paths.h"
#include "load/read.h"

struct loader {
    struct catalogue *catalogue;
    struct yaml_file **files;
    size_t file_count;
    json_t *seen; /* the set of real paths, so that no file is read twice */
    struct evbuffer *errors;
};

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* The path as people would type it here. */
static const char *shorten(struct arena *arena, const char *real)
{
    const char *here = arena_adopt(arena, getcwd(NULL, 0));

    return here && str_starts(str_from(real), here) && real[strlen(here)] == '/' ? real + strlen(here) + 1
                                                                                 : real;
}

static void add_file(struct loader *loader, const char *path)
{
    struct arena *arena = loader->catalogue->arena;
    const char *real = arena_adopt(arena, realpath(path, NULL));

    if (real && json_object_get(loader->seen, real))
        return;
    if (real)
        json_object_set_new_nocheck(loader->seen, real, json_true());
    PUSH(loader->files, loader->file_count) = yaml_load(arena, real ? shorten(arena, real) : path);
}

static void add_tree(struct loader *loader, const char *root)
{
    char *roots[] = { (char *)root, NULL };
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    size_t found = 0;

    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        const char *suffix = strrchr(entry->fts_name, '.');
        bool yaml = suffix && (strcasecmp(suffix, ".yaml") == 0 || strcasecmp(suffix, ".yml") == 0);

        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
            evbuffer_add_printf(loader->errors, "%s: %s\n", entry->fts_path, strerror(entry->fts_errno));
            found++;
        } else if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) &&
                   (yaml || entry->fts_level == 0)) {
            add_file(loader, entry->fts_path);
            found++;
        }
    }
    if (walk)
        fts_close(walk);
    if (found == 0)
        evbuffer_add_printf(loader->errors, "%s: there is no .yaml file here\n", root);
}

static bool has_key(const struct yaml *document, const char *key)
{
    return document->kind == YAML_MAP && yaml_get(document, key);
}

static void add_clauses(struct catalogue *catalogue, const struct yaml *area)
{
    yaml_format(area, 1);
    const struct yaml *list =
        yaml_need(yaml_map(area, YAML_KEYS("area", "clauses", "sdk", "indirect", "format")), "clauses");

    for (size_t i = 0; i < yaml_length(list); i++) {
        const struct clause *clause = clause_read(area, yaml_item(list, i), &catalogue->contracts);
        const struct clause *twin = catalogue_clause(catalogue, clause->id);

        if (twin)
            yaml_fail(clause->node, "%s is also at %s:%d", twin->id, twin->node->file->path,
                      twin->node->line);
        json_object_set_new(catalogue->clause_index, clause->id,
                            json_integer((json_int_t)catalogue->clause_count));
        PUSH(catalogue->clauses, catalogue->clause_count) = clause;
    }
}

static void add_cases(struct catalogue *catalogue, const struct yaml *document, size_t *budget)
{
    size_t count = 0, errors = document->file->error_count;
    const struct row *rows = rows_expand(document, budget, &count);

    /* Wrong rows leave holes in a case, which would only give more errors. */
    if (document->file->error_count > errors)
        return;
    for (size_t i = 0; i < count && rows[i].document && !document->file->closed; i++) {
        const struct test_case *test = case_read(catalogue, &rows[i]);
        const json_t *index = json_object_get(catalogue->case_index, test->id);

        if (index) {
            const struct yaml *twin = catalogue->cases[json_integer_value(index)]->node;

            yaml_fail(document, "%s is also at %s:%d", test->id, twin->file->path, twin->line);
        }
        json_object_set_new(catalogue->case_index, test->id, json_integer((json_int_t)catalogue->case_count));
        PUSH(catalogue->cases, catalogue->case_count) = test;
    }
}

/* Reads every file's clauses, or else its cases. */
static void read_files(struct loader *loader, bool clauses)
{
    for (size_t i = 0; i < loader->file_count; i++) {
        struct yaml_file *file = loader->files[i];
        size_t budget = YAML_MAX_VALUES;

        if (file->document_count == 0)
            yaml_root(file);
        for (size_t j = 0; j < file->document_count && !file->closed; j++) {
            const struct yaml *document = file->documents[j];

            if (clauses && has_key(document, "area"))
                add_clauses(loader->catalogue, document);
            else if (!clauses && !has_key(document, "area"))
                add_cases(loader->catalogue, document, &budget);
        }
        if (file->error)
            evbuffer_add_printf(loader->errors, "%s\n", file->error);
    }
}

struct catalogue *catalogue_load(const char *const *paths, char **error)
{
    struct catalogue *catalogue = NEW(struct catalogue);
    struct arena *arena = arena_new();
    struct loader loader = { .catalogue = catalogue, .seen = json_object(), .errors = buffer_new() };

    *catalogue =
        (struct catalogue){ .arena = arena, .clause_index = json_object(), .case_index = json_object() };
    const char *problem = contracts_load(arena, &catalogue->contracts);

    if (problem) {
        evbuffer_add_printf(loader.errors, "%s\n", problem);
    } else {
        /* That file is read already; this only marks it as seen. */
        add_file(&loader, arena_adopt(arena, path_data(CONTRACTS_FILE)));
        loader.file_count = 0;
        add_tree(&loader, arena_adopt(arena, path_data("conformance/contract")));
        add_tree(&loader, arena_adopt(arena, path_data("conformance/cases")));
        for (; paths && *paths; paths++)
            add_tree(&loader, *paths);
        read_files(&loader, true);
    }
    if (evbuffer_get_length(loader.errors) == 0)
        read_files(&loader, false);
    free(loader.files);
    json_decref(loader.seen);

    struct str errors = str_trim(buffer_str(loader.errors));

    if (errors.len > 0) {
        *error = str_dup(errors);
        catalogue_free(catalogue);
        catalogue = NULL;
    }
    evbuffer_free(loader.errors);
    return catalogue;
}

void catalogue_free(struct catalogue *catalogue)
{
    if (!catalogue)
        return;
    json_decref(catalogue->clause_index);
    json_decref(catalogue->case_index);
    free(catalogue->clauses);
    free(catalogue->cases);
    arena_free(catalogue->arena);
    free(catalogue);
}

const struct clause *catalogue_clause(const struct catalogue *catalogue, const char *id)
{
    const json_t *index = json_object_get(catalogue->clause_index, id);

    return index ? catalogue->clauses[json_integer_value(index)] : NULL;
}

bool case_fits(const struct test_case *test, const char *glob)
{
    struct evbuffer *escaped = buffer_new();

    for (const char *at = glob; *at; at++)
        evbuffer_add_printf(escaped, "%s%c", strchr("[]\\", *at) ? "\\" : "", *at);
    char *pattern = buffer_finish(escaped);
    size_t len = strlen(pattern);

    if (len > 0 && pattern[len - 1] == '/')
        pattern[len - 1] = '\0';
    bool fits = fnmatch(pattern, test->id, 0) == 0 || fnmatch(pattern, test->base_id, FNM_LEADING_DIR) == 0;

    for (size_t i = 0; i < test->clause_count && !fits; i++)
        fits = fnmatch(pattern, test->clauses[i]->id, 0) == 0;
    free(pattern);
    return fits;
}
