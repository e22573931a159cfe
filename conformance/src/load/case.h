/* A case, as docs/writing-cases.md describes it, with one of its rows filled in. */
#pragma once

#include "load/contract.h"

enum { CASE_MAX_CALLS = 100000, CASE_MAX_AT_ONCE = 128, CASE_MAX_NAMES = 256 };

/* Where something applies. An empty list means everywhere. */
struct scope {
    const char **contracts, **dialects;
};

struct expectation {
    const struct clause *clause;
    struct scope scope;
    const char *means; /* or NULL */
    enum harm harm;
    bool may_wait;          /* it says `harm: none`, so an answer that does not come in time is no hang */
    bool control;           /* the steps after it show nothing unless it holds */
    const struct yaml *map; /* those of its keys that are in view_fields have matchers */
};

enum action {
    ACTION_CALL,
    ACTION_PAUSE,
    ACTION_RESUME,
    ACTION_CANCEL,
    ACTION_AWAIT,
    ACTION_WAIT,
    ACTION_NEW_SANDBOX,
    ACTION_TOGETHER,
    ACTION_STEPS,
};

/* An id that a request carries. */
struct reference {
    enum { REFER_NONE, REFER_OWN, REFER_STEP, REFER_PATH, REFER_LITERAL } kind;
    struct str text; /* the step's name, the path, or the id */
};

struct case_step {
    enum action action;
    const struct yaml *node;
    const char *label; /* its place, such as "2.1" */
    const char *name;  /* or NULL */
    struct scope scope;

    /* CALL, PAUSE, RESUME. request_build() adds the parts that may be large. */
    struct step request;
    const struct yaml *code, *cwd, *body, *envs, *headers, *fields;
    struct reference context, execution;
    bool context_of_run; /* `context` names the run to reattach to */
    bool from_next_seq;  /* it goes on where that run's stream stopped */
    struct expectation *expectations;
    size_t expectation_count;
    bool until;
    uint64_t within_ms; /* 0 for the default */

    const char *other; /* CANCEL, AWAIT */
    uint64_t wait_ms;  /* WAIT */
    struct case_step *steps;
    size_t step_count;

    enum progress background, after;
    bool at_once; /* in the background or in `together`, where its repeats do not take turns */
    uint64_t repeat;
};

enum isolation { ISOLATE_CONTEXT, ISOLATE_EXCLUSIVE, ISOLATE_SANDBOX };

struct test_case {
    const char *id;      /* with its row, such as "context/state[bash]" */
    const char *base_id; /* without */
    const char *title, *language;
    const char *language_feature; /* what a target declares for it: x-NAME for a language of your own */
    const struct yaml *node;
    const struct clause **clauses;
    size_t clause_count;
    const char **needs, **lacks, **families, **catches; /* each ended by NULL */
    struct scope scope;
    enum isolation isolation; /* as written; steps may call for more */
    bool tidy;                /* it may share its context with other tidy cases, one after another */
    struct {
        const struct yaml *envs;
        bool booting, envd;
    } sandbox;
    struct {
        const char *image, *emulate, *fault;
    } agent;
    struct case_step context;  /* makes its own context */
    struct case_step body;     /* ACTION_STEPS */
    struct case_step clean_up; /* ACTION_STEPS, maybe with none */
    size_t calls;              /* how many its body makes */
    bool expects;              /* some step has an expectation */
};

bool case_has_clause(const struct test_case *test, const struct clause *clause);
bool scope_includes(const struct scope *scope, const char *contract, enum dialect dialect);
/* Builds a map of variables. NULL only if `map` is. `earlier`, the view of each named step, may be NULL. */
const struct pair *pairs_build(struct arena *arena, const struct yaml *map, const json_t *earlier,
                               size_t *count);
/* The step's whole request but for its ids. It lasts until request_clear() and as long as `arena`. */
struct step request_build(struct arena *arena, const struct case_step *step, const json_t *earlier);
void request_clear(struct step *request);
