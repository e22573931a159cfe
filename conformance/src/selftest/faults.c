#include "selftest/faults.h"

#include <stdio.h>
#include <string.h>

#include "common/buffer.h"
#include "common/paths.h"
#include "result/failure.h"
#include "sdk/sdk.h"

/* A description starts with "Legal:", "gRPC:" or "HTTP:" where that applies, and may end with marks. */
static void read_description(struct fault *fault, const char *line)
{
    static const struct {
        const char *elsewhere, *warning, *allowed;
    } marks[] = {
        [DIALECT_GRPC] = { " HTTP:", "[warning over gRPC]", "[allowed over gRPC]" },
        [DIALECT_HTTP] = { " gRPC:", "[warning over HTTP]", "[allowed over HTTP]" },
    };

    fault->legal = strstr(line, " Legal:");
    for (enum dialect dialect = 0; dialect < COUNT(marks); dialect++) {
        fault->acts[dialect] = !strstr(line, marks[dialect].elsewhere);
        fault->due[dialect] = !fault->acts[dialect] || strstr(line, marks[dialect].allowed) ? EFFECT_NONE
                              : strstr(line, marks[dialect].warning)                        ? EFFECT_WARNS
                                                                                            : EFFECT_FAILS;
    }
}

static void add_fault(struct faults *faults, const struct catalogue *catalogue, struct str name,
                      const char *sdk, const char *line)
{
    struct fault fault = { .sdk = sdk, .arena = arena_new() };

    read_description(&fault, line);
    fault.name = arena_dup(fault.arena, name);
    for (size_t i = 0; i < catalogue->case_count; i++) {
        const struct test_case *test = catalogue->cases[i];
        bool claimed = fault.claim_count > 0 &&
                       strcmp(fault.claims[fault.claim_count - 1].test->base_id, test->base_id) == 0;

        if (!claimed && names_have(test->catches, fault.name))
            PUSH(fault.claims, fault.claim_count) = (struct claim){ .test = test };
    }
    arena_adopt(fault.arena, fault.claims);
    PUSH(faults->items, faults->count) = fault;
}

const char *faults_load(struct faults *faults, const struct catalogue *catalogue)
{
    struct evbuffer *command = buffer_new();
    char *line = NULL;
    size_t size = 0;

    argument_add(command, NULL, arena_adopt(catalogue->arena, path_program("cellcheck-agent")));
    argument_add(command, NULL, "--list-faults");
    FILE *listing = popen(arena_adopt(catalogue->arena, buffer_finish(command)), "re");

    while (listing && getline(&line, &size, listing) > 0)
        add_fault(faults, catalogue, (struct str){ line, strcspn(line, " \t\n") }, NULL, line);
    free(line);
    if (!listing || pclose(listing) != 0 || faults->count == 0)
        return "cellcheck-agent --list-faults failed";
    for (size_t i = 0; i < sdk_fault_count; i++)
        add_fault(faults, catalogue, str_from(sdk_faults[i].name), sdk_faults[i].sdk,
                  str_starts(str_from(sdk_faults[i].sdk), "rayito") ? " gRPC:" : " HTTP:");
    return NULL;
}

void faults_clear(struct faults *faults)
{
    for (size_t i = 0; i < faults->count; i++)
        arena_free(faults->items[i].arena);
    free(faults->items);
}

const struct fault *faults_find(const struct faults *faults, const char *name)
{
    for (size_t i = 0; i < faults->count; i++)
        if (strcmp(faults->items[i].name, name) == 0)
            return &faults->items[i];
    return NULL;
}

enum effect failure_effect(const json_t *failure)
{
    return !failure                                       ? EFFECT_NONE
           : failure_counts(failure, (struct rules){ 0 }) ? EFFECT_FAILS
                                                          : EFFECT_WARNS;
}

const json_t *failures_gravest(const json_t *failures)
{
    const json_t *gravest = NULL, *failure;
    size_t i;

    json_array_foreach(failures, i, failure)
        if (failure_effect(failure) > failure_effect(gravest))
            gravest = failure;
    return gravest;
}

bool claim_holds(const struct claim *claim)
{
    for (size_t i = 0; i < DIALECT_COUNT; i++)
        if (claim->catches[i].row && !claim->catches[i].fails_anyway)
            return true;
    return false;
}

const struct catch *fault_catch(const struct fault *fault, enum dialect dialect)
{
    const struct catch *gravest = NULL;

    for (size_t i = 0; i < fault->claim_count; i++) {
        const struct catch *catch = &fault->claims[i].catches[dialect];

        if (catch->row && !catch->fails_anyway && (!gravest || catch->effect > gravest->effect))
            gravest = catch;
    }
    return gravest;
}

enum effect fault_effect(const struct fault *fault, enum dialect dialect)
{
    const struct catch *catch = fault_catch(fault, dialect);

    return catch ? catch->effect : EFFECT_NONE;
}
