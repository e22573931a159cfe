/* What the loader's files share. Errors are recorded in the YAML file. */
#pragma once

#include "load/catalogue.h"

struct case_reader {
    const struct catalogue *catalogue;
    struct arena *arena;
    struct test_case *test;
    const struct case_step *named[CASE_MAX_NAMES]; /* the steps so far that have a name; NULL if unreadable */
    const char *names[CASE_MAX_NAMES + 2];         /* "own" and theirs; ended by NULL */
    size_t named_count;
    bool unknown_clause; /* is among the case's own, and has been reported */
};

/* A case's document with one row filled in. */
struct row {
    const struct yaml *document;
    const char *label;           /* NULL without `each` */
    const struct yaml *language; /* or NULL */
};

/* `*budget` is how many more values the file's rows may come to. */
struct row *rows_expand(const struct yaml *document, size_t *budget, size_t *count);
const struct test_case *case_read(const struct catalogue *catalogue, const struct row *row);

struct scope scope_read(const struct case_reader *reader, const struct yaml *map);
/* Returns `map` after checking it as variables. */
const struct yaml *pairs_check(const struct case_reader *reader, const struct yaml *map);
enum progress progress_read(const struct yaml *node);
/* Fills in `parent->steps`. */
void steps_read(struct case_reader *reader, struct case_step *parent, const struct yaml *list);
/* Fills in the request of a step whose operation is set. */
void request_read(struct case_reader *reader, struct case_step *step, const struct yaml *arguments);
/* The earlier step that `name` names, or NULL. */
const struct case_step *step_named(const struct case_reader *reader, const struct yaml *name);
