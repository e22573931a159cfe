/* The faults that the suite must catch, and the cases that claim to. */
#pragma once

#include "plan/plan.h"

/* A case, in any of its rows, says that it catches a fault. */
struct claim {
    const struct test_case *test;      /* its first such row */
    const struct test_case *caught_by; /* the row that failed, or NULL */
    struct target *setting;            /* where it did, without the fault */
    const char **clauses;              /* under which it did; ended by NULL */
    bool tried;
    const char *doubt;        /* why it was not measured, or NULL */
    const char *fails_anyway; /* how it fails without the fault too, or NULL */
};

struct fault {
    const char *name;
    const char *sdk;     /* for a driver's fault */
    const char *dialect; /* the only one that it touches, or NULL */
    bool legal;          /* it breaks no clause: SDK cases or the benchmark use it */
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
/* Whether some case fails with the fault, and not without. */
bool fault_is_caught(const struct fault *fault);
