/* What the files of this folder share. */
#pragma once

#include "known/known.h"

/* The places in one case at which a finding shows, each as STEP:FIELD. */
struct spot {
    const char *id;
    const char **places;
    size_t place_count; /* none allows any */
};

/* It names a finding, or else a whole case. */
struct item {
    const struct yaml *node; /* NULL unless it is from a file */
    const char *dialect, *reason;

    const char *finding;
    struct spot *spots;
    size_t spot_count;         /* none allows any */
    const char **intermittent; /* the languages in which it comes and goes */
    size_t intermittent_count;

    const char *id;
    const char **fails; /* CLAUSE or CLAUSE:FIELD, ended by NULL; none allows any */
    bool flaky;
};

struct known {
    struct arena *arena;
    struct item *items;
    size_t count;
    bool shipped;  /* it comes with cellcheck, so its user cannot be asked to edit it */
    bool harmless; /* it is from a result that knew of no harm, whose findings are bare clauses */
};

/* As PUSH, for an array in an arena. */
#define ARENA_PUSH(arena, items, count) \
    (*((items) = known_grow(arena, items, count, sizeof(*(items))), &(items)[(count)++]))
void *known_grow(struct arena *arena, void *items, size_t count, size_t size);

/* Each returns NULL if there is none. */
struct item *known_finding(const struct known *known, const char *finding, const char *dialect);
struct item *known_case(const struct known *known, const char *id, const char *dialect);
struct spot *item_spot(const struct item *item, const char *id);
/* The result's entry for a case, if it has run. */
const json_t *measured_entry(const json_t *result, const char *id, const char *dialect);
/* Adds the language, unless the item has it. */
void item_add_intermittent(struct arena *arena, struct item *item, const char *language);
