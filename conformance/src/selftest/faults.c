#include "selftest/faults.h"

#include <stdio.h>
#include <string.h>

#include "common/buffer.h"
#include "common/paths.h"
#include "sdk/sdk.h"

/* A description starts with "Legal:", "gRPC:" or "HTTP:" where that applies. */
static void add_fault(struct faults *faults, const struct catalogue *catalogue, struct str name,
                      const char *sdk, const char *line)
{
    struct fault fault = { .sdk = sdk,
                           .dialect = strstr(line, " gRPC:")   ? "grpc"
                                      : strstr(line, " HTTP:") ? "http"
                                                               : NULL,
                           .legal = strstr(line, " Legal:"),
                           .arena = arena_new() };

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
        add_fault(faults, catalogue, str_from(sdk_faults[i].name), sdk_faults[i].sdk, "");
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

bool fault_is_caught(const struct fault *fault)
{
    for (size_t i = 0; i < fault->claim_count; i++)
        if (fault->claims[i].caught_by && !fault->claims[i].fails_anyway)
            return true;
    return false;
}
