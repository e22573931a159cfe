/* A mutant is an edit that is made to every call of one kind. */
#pragma once

#include "mutate/edit.h"
#include "selftest/faults.h"

enum { ANY_OPERATION = OP_COUNT, ANY_ENDING = OUTCOME_COUNT };

struct call_kind {
    enum dialect dialect;
    enum operation op;    /* or ANY_OPERATION */
    const char *language; /* NULL for any */
    enum outcome ending;  /* or ANY_ENDING */
};

struct mutant {
    const char *name; /* DIALECT/OPERATION/LANGUAGE/ENDING/PART/VERB */
    struct call_kind calls;
    const struct edit *edit;
    bool benign;

    bool exercised; /* it has changed some call */
    bool doubtful;  /* a case that might have failed was not measured */
    enum effect effect;
    const char *evidence; /* the case and the failure that gave the effect */
};

struct mutants {
    struct mutant *items;
    size_t count;
    struct arena *arena;
};

/* All of them, or those whose names fit one of `globs` (ended by NULL) if there are any. */
struct mutants mutants_new(const char *const *globs);
void mutants_clear(struct mutants *mutants);

/* `*` stays within a part of the name, `@(a|b)` is either, and the last parts may be left out. */
bool mutant_fits(const struct mutant *mutant, const char *glob);
bool mutant_concerns(const struct mutant *mutant, struct call_kind call);
/* Keeps the gravest of a case's `failures`, if it is graver than what the mutant has met. */
void mutant_meet(struct mutant *mutant, struct arena *arena, const struct job *job, const json_t *failures);
