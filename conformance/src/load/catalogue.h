/* All the contracts, clauses and cases. */
#pragma once

#include "load/case.h"

struct catalogue {
    struct contracts contracts;
    const struct clause **clauses;
    size_t clause_count;
    const struct test_case **cases; /* by file name, then as written */
    size_t case_count;
    json_t *clause_index, *case_index; /* from id to place */
    struct arena *arena;
};

/* cellcheck's own, and those in `paths`: files or folders, ended by NULL. On NULL, `*error` has a line for
 * each bad file, for the caller to free. */
struct catalogue *catalogue_load(const char *const *paths, char **error);
/* Accepts NULL. */
void catalogue_free(struct catalogue *catalogue);
const struct clause *catalogue_clause(const struct catalogue *catalogue, const char *id);
/* Whether a glob fits the case's id (with or without its row), its area or one of its clauses. Only * and
 * ? are special, so an id stands for itself. */
bool case_fits(const struct test_case *test, const char *glob);
