/* The reference agent as a target: a `create` command that is put together for each sandbox. */
#include <string.h>
#include <unistd.h>

#include "common/paths.h"
#include "target/launch.h"
#include "transport/envd.h"

enum { MAX_SANDBOXES = 16 };

/* The web page that the cases of the feature `cors` speak for. */
#define CASES_ORIGIN "https://cellcheck.invalid"

bool is_driver_fault(const char *fault)
{
    return str_starts(str_from(fault), "driver-");
}

const char *reference_contract(const struct target_options *options)
{
    static const char *const emulations[][2] = {
        { "0.1", "rayito-0.1" }, { "0.2", "rayito-0.2" }, { "e2b", "e2b" }, { "cube", "cube" }
    };

    for (size_t i = 0; i < COUNT(emulations); i++)
        if (str_is(str_from(options->emulate), emulations[i][0]))
            return emulations[i][1];
    return NULL;
}

struct line {
    const char **words;
    size_t count;
};

static void add_flag(struct line *line, const char *flag, const char *value)
{
    if (value) {
        PUSH(line->words, line->count) = flag;
        PUSH(line->words, line->count) = value;
    }
}

const char **reference_command(struct sandbox *sandbox, const struct sandbox_spec *spec)
{
    const struct target *target = sandbox->target;
    const struct target_options *options = &target->options;
    struct instance *instance = sandbox->instance;
    struct arena *arena = instance->arena;
    struct line line = { 0 };

    /* Variables arrive as they do at each vendor: by the `run` hook, or from envd. */
    bool hooks = spec->hooks || spec->booting || (spec->env_count > 0 && target->dialect == DIALECT_GRPC);

    PUSH(line.words, line.count) = arena_adopt(arena, path_program("cellcheck-agent"));
    add_flag(&line, target->dialect == DIALECT_GRPC ? "--grpc" : "--http", "127.0.0.1:0");
    add_flag(&line, "--allow-origin", target->dialect == DIALECT_HTTP ? CASES_ORIGIN : NULL);
    add_flag(&line, "--hooks", hooks ? "127.0.0.1:0" : NULL);
    add_flag(&line, "--image", spec->image ? spec->image : options->image);
    add_flag(&line, "--emulate", spec->emulate ? spec->emulate : options->emulate);
    add_flag(&line, "--fault", spec->fault);
    for (size_t i = 0; options->faults[i]; i++)
        add_flag(&line, "--fault", is_driver_fault(options->faults[i]) ? NULL : options->faults[i]);
    if (sandbox->endpoint.envd)
        add_flag(&line, "--envd", envd_url(sandbox->endpoint.envd));
    for (size_t i = 0; !hooks && !sandbox->endpoint.envd && i < spec->env_count; i++) {
        const struct pair *pair = &spec->envs[i];

        add_flag(&line, "--env",
                 arena_printf(arena, "%.*s=%.*s", (int)pair->name.len, pair->name.ptr, (int)pair->value.len,
                              pair->value.ptr));
    }
    if (spec->journal)
        sandbox->endpoint.journal_path = arena_printf(arena, "%s/journal", instance->scratch);
    add_flag(&line, "--journal", sandbox->endpoint.journal_path);
    PUSH(line.words, line.count) = NULL;
    return arena_adopt(arena, line.words);
}

/* The pinned kernels come with the scientific stack; a system's own ipykernel need not. */
static bool has_pinned_kernels(const struct target *target)
{
    return names_have(YAML_KEYS("poly", "base", "poly-cold", "poly-prestart", "poly-r", "poly-stock"),
                      target->image) &&
           access(arena_adopt(target->arena, path_kernels("bin/python3")), X_OK) == 0;
}

static void note_features(struct target *target, const struct contract *contract,
                          const char *const *languages)
{
    /* A launch stands in for the restore of a snapshot, and a kernel's keeper for the sidecar. */
    const char *const *own = target->dialect == DIALECT_GRPC
                                 ? YAML_KEYS("commands", "token", "journal", "sandbox-envs", "hooks", "pause",
                                             "snapshot", "sidecar")
                                 : YAML_KEYS("commands", "token", "journal", "sandbox-envs", "envd", "cors");
    struct line features = { 0 };

    /* An emulation lacks the image's newer languages, which is a failure only by another contract. */
    bool all =
        !contract->languages[0] || !str_is(str_from(reference_contract(&target->options)), contract->name);

    for (; *languages; languages++)
        if (all || names_have(contract->languages, *languages))
            PUSH(features.words, features.count) = arena_printf(
                target->arena, "%s%s", names_have(language_names, *languages) ? "" : "x-", *languages);
    for (; *own; own++)
        PUSH(features.words, features.count) = *own;
    if (has_pinned_kernels(target)) {
        PUSH(features.words, features.count) = "scientific";
        PUSH(features.words, features.count) = "warm-stack";
    }
    if (names_have(YAML_KEYS("poly-prestart", "poly-r"), target->image))
        PUSH(features.words, features.count) = "prestarted-javascript";
    PUSH(features.words, features.count) = NULL;
    target->features = arena_adopt(target->arena, features.words);
}

const char *reference_open(struct target *target, const struct contract *contract)
{
    char *error = NULL;
    int status = 0;

    target->reference = target->launched = true;
    target->image = target->options.image ? target->options.image : "poly";
    target->max_sandboxes = MAX_SANDBOXES;

    struct sandbox *scout =
        sandbox_launch(target, &(struct sandbox_spec){ .journal = true }, &error, &status);

    if (!scout) {
        target->problem = arena_adopt(target->arena, error);
        return status == EXIT_USAGE ? "the reference agent refused these options" : NULL;
    }
    note_features(target, contract, scout->instance->languages);
    if (target->options.keep_scout)
        target->launch->scout = scout;
    else
        sandbox_destroy(scout);
    return NULL;
}
