#include "sdk/catalog.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/paths.h"

#define VERSION_CHARACTERS "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.+-"

struct package {
    const char *registry, *name;
    const char *version; /* the newest that the drivers have been run with */
};

static const struct package rayito = { "pip", "rayito", "0.17.1" },
                            e2b_python = { "pip", "e2b-code-interpreter", "2.11.16" },
                            e2b_js = { "npm", "@e2b/code-interpreter", "2.9.1" },
                            cube = { "pip", "cubesandbox", "0.7.3" };

static const struct entry {
    const char *name;
    const struct package *package; /* NULL for what the kernels' environment holds already */
    const char *script, *variant;
} entries[] = {
    { "rayito", &rayito, "python/rayito_driver.py", "sync" },
    { "rayito-async", &rayito, "python/rayito_driver.py", "async" },
    { "rayito-e2b", &rayito, "python/rayito_driver.py", "e2b" },
    { "e2b-python", &e2b_python, "python/e2b_driver.py", "sync" },
    { "e2b-python-async", &e2b_python, "python/e2b_driver.py", "async" },
    { "e2b-js", &e2b_js, "javascript/e2b_driver.js", NULL },
    { "cubesandbox", &cube, "python/cube_driver.py", "sync" },
    { "jupyter-client", NULL, "python/jupyter_driver.py", "sync" },
};

/* conformance/drivers/python/faults.py has the code of each. */
const struct sdk_fault sdk_faults[] = {
    { "driver-raw-language", "rayito", "sends a language's name as it was typed" },
    { "driver-unchecked-size", "rayito", "sends code that is too large" },
    { "driver-unimplemented-as-invalid", "rayito", "raises the argument error for UNIMPLEMENTED" },
    { "driver-falls-back-to-python", "rayito-e2b", "runs the cell as Python if its language is missing" },
    { "driver-one-exception", "rayito", "raises its base exception for every refusal" },
    { "driver-swallows-errors", "rayito", "returns an empty execution where it should raise" },
    { "driver-refuses-old-agents", "rayito", "demands a Health field that old agents lack" },
    { "driver-context-wins", "rayito", "drops the language when a context is given too" },
    { "driver-no-grace", "rayito", "hangs up at the timeout, before the agent can report it" },
    { "driver-url-raises", "e2b-python", "raises where it builds a cell's URL" },
    { "driver-drops-language", "e2b-python", "never sends the language" },
    { "driver-drops-timeout", "e2b-python", "ignores the timeout" },
    { "driver-drops-envs", "rayito", "never sends per-call variables" },
    { "driver-drops-callbacks", "rayito", "never calls on_stderr or on_result" },
};
const size_t sdk_fault_count = COUNT(sdk_faults);

static const struct entry *find_entry(struct str name, char **error)
{
    for (size_t i = 0; i < COUNT(entries); i++)
        if (str_is(name, entries[i].name))
            return &entries[i];

    struct evbuffer *message = buffer_new();

    evbuffer_add_printf(message, "no driver is named \"%.*s\"; there are", (int)name.len, name.ptr);
    for (size_t i = 0; i < COUNT(entries); i++)
        evbuffer_add_printf(message, "%s %s", i ? "," : "", entries[i].name);
    *error = buffer_finish(message);
    return NULL;
}

static bool fault_fits(const char *name, const struct entry *entry, char **error)
{
    for (size_t i = 0; i < sdk_fault_count; i++) {
        if (strcmp(name, sdk_faults[i].name) != 0)
            continue;
        if (entry && strcmp(entry->name, sdk_faults[i].sdk) == 0)
            return true;
        *error = xasprintf("the fault %s needs --sdk %s", name, sdk_faults[i].sdk);
        return false;
    }
    *error = xasprintf("no driver has a fault named %s", name);
    return false;
}

static char **command_line(struct arena *arena, size_t count, const char *const *words)
{
    char **argv = arena_alloc(arena, count + 1, sizeof(*argv));

    for (size_t i = 0; i < count && words[i]; i++)
        argv[i] = arena_dup(arena, str_from(words[i]));
    return argv;
}
#define COMMAND_LINE(arena, ...) \
    command_line(arena, COUNT(((const char *[]){ __VA_ARGS__ })), (const char *[]){ __VA_ARGS__ })

static char *deno(struct arena *arena)
{
    return arena_adopt(arena, path_kernels("bin/deno"));
}

static bool install(struct arena *arena, const struct package *package, const char *version, char *folder)
{
    char **argv = COMMAND_LINE(arena, arena_adopt(arena, path_data("conformance/drivers/install")),
                               package->registry, package->name, version, folder, deno(arena));
    pid_t pid;
    int status = -1;

    if (posix_spawn(&pid, argv[0], NULL, NULL, argv, environ) != 0)
        return false;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

/* FNV-1a, which keeps apart the environments of two checkouts. */
static uint64_t hash_path(const char *path)
{
    uint64_t hash = 0xcbf29ce484222325;

    for (; *path; path++)
        hash = (hash ^ (unsigned char)*path) * 0x100000001b3;
    return hash;
}

/* The folder that holds `package` at `version`, which is a release's number or a path. */
static char *environment(struct arena *arena, const struct package *package, const char *version,
                         char **error)
{
    const char *label = version;

    if (!isdigit((unsigned char)*version) || version[strspn(version, VERSION_CHARACTERS)]) {
        char *path = realpath(version, NULL);

        if (!path) {
            *error = xasprintf("\"%s\" is neither a version nor a path: %s", version, strerror(errno));
            return NULL;
        }
        version = arena_adopt(arena, path);
        label = arena_printf(arena, "local-%016llx", (unsigned long long)hash_path(path));
    }

    char *folder = arena_adopt(
        arena, path_home(arena_printf(arena, "sdks/%s/%s/%s", package->registry, package->name, label)));

    if (install(arena, package, version, folder))
        return folder;
    *error = xasprintf("cannot install %s %s", package->name, version);
    return NULL;
}

char **catalog_command(struct arena *arena, const struct sdk_choice *choice, char **error)
{
    if (choice->command) {
        if (choice->fault && !fault_fits(choice->fault, NULL, error))
            return NULL;
        return COMMAND_LINE(arena, "/bin/sh", "-c", choice->command);
    }

    const char *at = strchrnul(choice->spec, '@');
    const struct entry *entry = find_entry((struct str){ choice->spec, at - choice->spec }, error);

    if (!entry || (choice->fault && !fault_fits(choice->fault, entry, error)))
        return NULL;
    if (*at && !entry->package) {
        *error = xasprintf("%s comes with the kernels and takes no version", entry->name);
        return NULL;
    }

    const struct package *package = entry->package;
    char *kernels = arena_adopt(arena, path_kernels("."));
    char *folder = package ? environment(arena, package, *at ? at + 1 : package->version, error) : kernels;
    char *script =
        arena_adopt(arena, path_data(arena_printf(arena, "conformance/drivers/%s", entry->script)));

    if (!folder)
        return NULL;
    if (!entry->variant)
        return COMMAND_LINE(arena, deno(arena), "run", "--config",
                            arena_printf(arena, "%s/deno.json", folder), "--no-prompt", "--allow-env",
                            "--allow-net", "--allow-read", "--allow-sys", script, folder);
    return COMMAND_LINE(arena, arena_printf(arena, "%s/bin/python", folder), "-E", "-s", script,
                        entry->variant, choice->fault);
}
