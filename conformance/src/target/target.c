/* From the command line to a target. */
#include "target/target.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/spelling.h"
#include "probe/probe.h"
#include "sdk/sdk.h"
#include "target/interrupt.h"
#include "target/launch.h"

enum { DEFAULT_CONTEXTS = 8, DEFAULT_TIMEOUT_MS = 120000 };

static bool is_reference(const struct target_options *options)
{
    return !options->name || strcmp(options->name, "reference") == 0;
}

bool target_has_both_dialects(const struct target_options *options)
{
    return is_reference(options) && !options->dialect && !options->contract && !reference_contract(options) &&
           !options->sdk && !options->sdk_command;
}

static const char *check_options(struct arena *arena, const struct target_options *options,
                                 const struct contracts *contracts)
{
    bool agent_fault = false, driver_fault = false;

    if (options->contract && !contracts_find(contracts, options->contract))
        return arena_printf(arena, "unknown contract '%s'%s", options->contract,
                            spelling_hint(options->contract, contracts->names).text);
    if (options->dialect && !names_have(dialect_names, options->dialect))
        return "--dialect is grpc or http";
    for (size_t i = 0; options->features[i]; i++)
        if (!feature_exists(options->features[i]))
            return arena_printf(arena, "unknown feature '%s'%s", options->features[i],
                                spelling_hint(options->features[i], feature_names).text);
    for (size_t i = 0; options->faults[i]; i++) {
        if (driver_fault && is_driver_fault(options->faults[i]))
            return "a driver takes one fault at a time";
        *(is_driver_fault(options->faults[i]) ? &driver_fault : &agent_fault) = true;
    }
    if (!is_reference(options) && (options->image || options->emulate || agent_fault))
        return "--image, --emulate and --fault are for the reference agent";
    if (is_reference(options) && (options->token_file || options->ca_file))
        return "--token-file and --ca-file are for a URL or a target file";
    if (options->sdk && options->sdk_command)
        return "give either --sdk or --sdk-command";
    if (driver_fault && !options->sdk && !options->sdk_command)
        return "a driver's fault needs --sdk";
    return NULL;
}

static const char *open_sdk(struct target *target)
{
    const struct target_options *options = &target->options;
    struct sdk_choice choice = { .spec = options->sdk, .command = options->sdk_command };
    char *error = NULL;

    for (size_t i = 0; options->faults[i]; i++)
        if (is_driver_fault(options->faults[i]))
            choice.fault = options->faults[i];
    if (choice.spec || choice.command)
        target->sdk = sdk_new(&choice, &error);
    return arena_adopt(target->arena, error);
}

/* The contract when nothing names one: the newest of the dialect that the options point to. */
static const char *default_contract(const struct target *target)
{
    const char *emulated = reference_contract(&target->options);

    if (emulated)
        return emulated;
    if (target->sdk && strcmp(sdk_family(target->sdk), "cube") == 0)
        return "cube";
    enum dialect dialect = target->sdk ? sdk_dialect(target->sdk) : target->dialect;

    if (!target->sdk && target->options.dialect)
        dialect = strcmp(target->options.dialect, "http") == 0 ? DIALECT_HTTP : DIALECT_GRPC;
    return dialect == DIALECT_HTTP ? "e2b" : "rayito-0.3";
}

/* Lays --contract over what the target gave, and sees that all agree on the dialect. */
static const char *settle_contract(struct target *target, const struct contracts *contracts)
{
    const struct target_options *options = &target->options;
    const struct contract *contract =
        contracts_find(contracts, options->contract ? options->contract : target->contract);
    const char *other = NULL;

    if (!is_reference(options) && !target->problem && contract->dialect != target->dialect)
        other = "the target";
    else if (options->dialect && strcmp(options->dialect, dialect_names[contract->dialect]) != 0)
        other = "--dialect";
    else if (target->sdk && sdk_dialect(target->sdk) != contract->dialect)
        other = "the SDK";
    target->contract = contract->name;
    target->dialect = contract->dialect;
    return !other ? NULL
                  : arena_printf(target->arena, "the contract %s is for the %s dialect, and %s is not",
                                 contract->name, dialect_names[contract->dialect], other);
}

static const char *read_credentials(struct target *target)
{
    const struct target_options *options = &target->options;
    struct endpoint *endpoint = &target->launch->endpoint;

    if (options->ca_file)
        endpoint->ca_file = options->ca_file;
    if (endpoint->ca_file && access(endpoint->ca_file, R_OK) != 0)
        return arena_printf(target->arena, "%s: %s", endpoint->ca_file, strerror(errno));
    return options->token_file ? secret_read(target->arena, options->token_file, &endpoint->token) : NULL;
}

static void note_probe(struct target *target, const struct probe *probe)
{
    struct arena *arena = target->arena;
    const char **features = arena_alloc(arena, probe->language_count + 3, sizeof(*features));
    size_t count = 0;

    for (; count < probe->language_count; count++)
        features[count] = probe->languages[count];
    if (probe->has_commands)
        features[count++] = "commands";
    if (probe->needs_token)
        features[count++] = "token";
    target->features = features;
    target->launch->endpoint.url = probe->url;
    target->dialect = probe->dialect;
    target->contract = probe->contract;
}

static const char *open_url(struct target *target)
{
    struct endpoint *endpoint = &target->launch->endpoint;
    const char *token = getenv("CELLCHECK_TOKEN");

    if (strpbrk(target->name, "@?"))
        return "a URL cannot hold credentials or a query; use --token-file, or a target file with `headers`";
    if (strstr(target->name, "://") && !url_dialect(target->name, &target->dialect))
        return "a URL starts with grpc://, grpcs://, http:// or https://, and has a host";
    endpoint->url = target->name;
    endpoint->token = token && *token ? token : NULL;
    target->guest = target->probed = true;
    const char *error = read_credentials(target);

    if (error)
        return error;
    target->probe = probe_endpoint(endpoint, interrupt_latch());
    target->problem = target->probe->problem;
    if (!target->problem)
        note_probe(target, target->probe);
    return NULL;
}

static const char *open_named(struct target *target, const struct contracts *contracts)
{
    const char *colon = strrchr(target->name, ':');
    bool is_file = access(target->name, F_OK) == 0;
    uint64_t port = 0;

    if (strstr(target->name, "://") ||
        (!is_file && colon && str_to_u64(str_from(colon + 1), UINT16_MAX, &port)))
        return open_url(target);
    if (!is_file)
        return arena_printf(
            target->arena,
            "%s: no such file; a target is a file, `reference`, or a URL such as grpc://127.0.0.1:8080",
            target->name);
    const char *error = target_file_read(target, target->name, contracts);

    return error ? error : read_credentials(target);
}

static void add_features(struct target *target)
{
    const char **all = NULL;
    size_t count = 0;

    for (const char **name = target->features; name && *name; name++)
        PUSH(all, count) = *name;
    for (const char *const *name = target->options.features; *name; name++)
        if (!names_have(target->features, *name))
            PUSH(all, count) = *name;
    PUSH(all, count) = NULL;
    target->features = arena_adopt(target->arena, all);
}

static const char *resolve(struct target *target)
{
    bool reference = is_reference(&target->options);
    struct contracts contracts;
    const char *error = contracts_load(target->arena, &contracts);

    error = error ? error : check_options(target->arena, &target->options, &contracts);
    if (!error && !reference)
        error = open_named(target, &contracts);
    error = error ? error : open_sdk(target);
    if (!error && !target->contract)
        target->contract = default_contract(target);
    error = error ? error : settle_contract(target, &contracts);
    if (!error && reference)
        error = reference_open(target, contracts_find(&contracts, target->contract));
    return error;
}

struct target *target_open(const struct target_options *options, char **error)
{
    struct arena *arena = arena_new();
    struct target *target = ARENA_NEW(arena, struct target);

    *target = (struct target){
        .name = options->name ? options->name : "reference",
        .max_contexts = DEFAULT_CONTEXTS,
        .time_scale = 1,
        .options = *options,
        .launch = ARENA_NEW(arena, struct launch),
        .arena = arena,
    };
    target->launch->timeout_ms = DEFAULT_TIMEOUT_MS;

    const char *problem = resolve(target);

    if (problem) {
        *error = xstrdup(problem);
        target_close(target);
        return NULL;
    }
    add_features(target);
    target->guest &= !options->disposable;
    if (!target->launched)
        target->max_sandboxes = 1;
    return target;
}

struct sandbox *target_take_scout(struct target *target)
{
    struct sandbox *scout = target->launch->scout;

    target->launch->scout = NULL;
    return scout;
}

void target_close(struct target *target)
{
    if (!target)
        return;
    sandbox_destroy(target_take_scout(target));
    sdk_free(target->sdk);
    probe_free(target->probe);
    arena_free(target->arena);
}

bool target_has(const struct target *target, const char *feature)
{
    if (strcmp(feature, "wire") == 0)
        return !target->sdk;
    if (str_starts(str_from(feature), "sdk-"))
        return target->sdk && sdk_can(target->sdk, feature + strlen("sdk-"));
    return names_have(target->features, feature);
}
