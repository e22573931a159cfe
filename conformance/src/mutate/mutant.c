#include "mutate/mutant.h"

#include <fnmatch.h>

#include "common/json.h"

#define BIT(number) (UINT64_C(1) << (number))
#define ENDING(name) BIT(OUTCOME_##name)
#define CONTEXT_CHANGES (BIT(OP_RESTART_CONTEXT) | BIT(OP_REMOVE_CONTEXT))
#define OPERATIONS_WITH_TOKEN \
    (BIT(OP_RUN) | BIT(OP_COMMAND) | BIT(OP_CREATE_CONTEXT) | BIT(OP_LIST_CONTEXTS) | CONTEXT_CHANGES)

static const struct {
    enum subject subject;
    bool by_language;
    uint64_t operations, endings;
} subjects[] = {
    { ON_CELLS, true, BIT(OP_RUN),
      ENDING(OK) | ENDING(ERROR) | ENDING(TIMED_OUT) | ENDING(CANCELLED) | ENDING(KERNEL_DIED) |
          ENDING(KERNEL_RESTARTED) | ENDING(CONTEXT_DESTROYED) },
    { ON_ODD_CELLS, false, BIT(OP_RUN), ENDING(EXECUTION_ABORTED) | ENDING(OUTPUT_TRUNCATED) },
    { ON_GOOD_CELLS, false, BIT(OP_RUN), ENDING(OK) },
    { ON_REATTACH, false, BIT(OP_REATTACH), BIT(ANY_ENDING) },
    { ON_COMMANDS, false, BIT(OP_COMMAND), ENDING(OK) | ENDING(ERROR) | ENDING(TIMED_OUT) },
    { ON_CREATION, false, BIT(OP_CREATE_CONTEXT), ENDING(OK) },
    { ON_LISTS, false, BIT(OP_LIST_CONTEXTS), ENDING(OK) },
    { ON_SUCCESSES, false, OPERATIONS_WITH_TOKEN, ENDING(OK) },
    { ON_REFUSALS, false, OPERATIONS_WITH_TOKEN, ENDING(UNAUTHENTICATED) },
    { ON_REFUSALS, false, BIT(OP_RUN) | BIT(OP_CREATE_CONTEXT), ENDING(INVALID_ARGUMENT) },
    { ON_REFUSALS, false, BIT(OP_RUN) | CONTEXT_CHANGES, ENDING(NOT_FOUND) },
    { ON_EACH_CELL, true, BIT(OP_RUN), BIT(ANY_ENDING) },
    { ON_EACH_NEW, true, BIT(OP_CREATE_CONTEXT), BIT(ANY_ENDING) },
    { ON_EACH_COMMAND, false, BIT(OP_COMMAND), BIT(ANY_ENDING) },
    { ON_EACH_OPERATION, false, OPERATIONS_WITH_TOKEN, BIT(ANY_ENDING) },
    { ON_EACH_CHANGE, false, CONTEXT_CHANGES, BIT(ANY_ENDING) },
    { ON_EVERYTHING, false, BIT(ANY_OPERATION), BIT(ANY_ENDING) },
};

struct breeder {
    struct mutants mutants;
    const char *const *globs;
};

bool mutant_fits(const struct mutant *mutant, const char *glob)
{
    return fnmatch(glob, mutant->name, FNM_PATHNAME | FNM_LEADING_DIR | FNM_EXTMATCH) == 0;
}

static void add(struct breeder *breeder, struct mutant mutant)
{
    struct call_kind calls = mutant.calls;
    bool chosen = !*breeder->globs;

    mutant.name = arena_printf(breeder->mutants.arena, "%s/%s/%s/%s/%s/%s", dialect_name(calls.dialect),
                               (int)calls.op == ANY_OPERATION ? "any" : operation_name(calls.op),
                               calls.language ? calls.language : "any",
                               (int)calls.ending == ANY_ENDING ? "any" : outcome_name(calls.ending),
                               mutant.edit->part, mutant.edit->verb);
    for (const char *const *glob = breeder->globs; *glob; glob++)
        chosen |= mutant_fits(&mutant, *glob);
    if (chosen && (calls.dialect == DIALECT_HTTP ? calls.op != OP_REATTACH : !mutant.edit->http_only))
        PUSH(breeder->mutants.items, breeder->mutants.count) = mutant;
}

static void add_subject(struct breeder *breeder, struct mutant mutant, size_t subject)
{
    static const char *const languages[] = { "python", "bash", "javascript", "typescript" };
    bool by_language = subjects[subject].by_language;

    for (int op = 0; op <= ANY_OPERATION; op++) {
        for (int ending = 0; subjects[subject].operations & BIT(op) && ending <= ANY_ENDING; ending++) {
            for (size_t i = 0;
                 subjects[subject].endings & BIT(ending) && i < (by_language ? COUNT(languages) : 1); i++) {
                mutant.calls.op = op;
                mutant.calls.ending = ending;
                mutant.calls.language = by_language ? languages[i] : NULL;
                add(breeder, mutant);
            }
        }
    }
}

struct mutants mutants_new(const char *const *globs)
{
    static const struct edit *const tables[] = { answer_edits, request_edits, benign_edits };
    struct breeder breeder = { .mutants.arena = arena_new(), .globs = globs };

    for (enum dialect dialect = DIALECT_GRPC; dialect <= DIALECT_HTTP; dialect++) {
        for (size_t i = 0; i < COUNT(tables); i++) {
            struct mutant mutant = { .calls.dialect = dialect, .benign = tables[i] == benign_edits };

            for (mutant.edit = tables[i]; mutant.edit->part; mutant.edit++)
                for (size_t j = 0; j < COUNT(subjects); j++)
                    if (mutant.edit->subjects & subjects[j].subject)
                        add_subject(&breeder, mutant, j);
        }
    }
    return breeder.mutants;
}

void mutants_clear(struct mutants *mutants)
{
    free(mutants->items);
    arena_free(mutants->arena);
}

bool mutant_concerns(const struct mutant *mutant, struct call_kind call)
{
    struct call_kind calls = mutant->calls;

    return calls.dialect == call.dialect && ((int)calls.op == ANY_OPERATION || calls.op == call.op) &&
           ((int)calls.ending == ANY_ENDING || calls.ending == call.ending) &&
           (!calls.language || str_is(str_from(call.language), calls.language));
}

void mutant_meet(struct mutant *mutant, struct arena *arena, const struct job *job, const json_t *failures)
{
    const json_t *failure = failures_gravest(failures);

    if (failure_effect(failure) <= mutant->effect)
        return;
    mutant->effect = failure_effect(failure);
    mutant->evidence =
        arena_printf(arena, "%s, step %s, %s: %s", job->test->id, json_get_str(failure, "step").ptr,
                     json_get_str(failure, "clause").ptr, json_get_str(failure, "message").ptr);
}
