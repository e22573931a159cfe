/* The faults that the suite must catch, and the cases that claim to. */
#pragma once

#include "plan/plan.h"

enum { DIALECT_COUNT = DIALECT_HTTP + 1 };

/* What a run with no flags makes of a fault in one dialect, from the least to the most. */
enum effect { EFFECT_NONE, EFFECT_WARNS, EFFECT_FAILS };

/* How a claim has fared in one dialect. */
struct catch
{
    const struct test_case *row; /* that failed, or NULL */
    struct target *setting;      /* where it did, without the fault */
    const char **clauses;        /* under which it did, the gravest first; ended by NULL */
    enum effect effect;
    const char *fails_anyway; /* how it fails without the fault too, or NULL */
};

/* A case, in any of its rows, says that it catches a fault. */
struct claim {
    const struct test_case *test; /* its first such row */
    struct catch catches[DIALECT_COUNT];
    bool tried;
    const char *doubt; /* why it was not measured, or NULL */
};

struct fault {
    const char *name;
    const char *sdk; /* for a driver's fault */
    bool legal;      /* it breaks no clause: SDK cases or the benchmark use it */
    bool acts[DIALECT_COUNT];
    enum effect due[DIALECT_COUNT]; /* as its listing says */
    struct claim *claims;
    size_t claim_count;
    struct arena *arena;
};

struct faults {
    struct fault *items;
    size_t count;
};

/* The reference agent's and the drivers'. Returns an error in the catalogue's arena, or NULL. */
const char *faults_load(struct faults *faults, const struct catalogue *catalogue);
void faults_clear(struct faults *faults);
const struct fault *faults_find(const struct faults *faults, const char *name);

/* The gravest of `failures`, an array as in result.json, or NULL if there are none. */
const json_t *failures_gravest(const json_t *failures);
/* Accepts NULL. */
enum effect failure_effect(const json_t *failure);

/* Whether the case fails with the fault in some dialect, and not without. */
bool claim_holds(const struct claim *claim);
/* The gravest of the fault's catches in that dialect that need the fault, or NULL. */
const struct catch *fault_catch(const struct fault *fault, enum dialect dialect);
enum effect fault_effect(const struct fault *fault, enum dialect dialect);
