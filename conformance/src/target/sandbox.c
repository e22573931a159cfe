/* A sandbox's life: the commands that create, pause and destroy it. */
#include <errno.h>
#include <libgen.h>
#include <string.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"
#include "common/log.h"
#include "common/paths.h"
#include "sdk/sdk.h"
#include "target/interrupt.h"
#include "target/launch.h"
#include "transport/envd.h"

enum { LINE_POLL_MS = 1 };

static struct child *start(struct sandbox *sandbox, const char *const *argv)
{
    const struct instance *instance = sandbox->instance;
    const struct endpoint *endpoint = &sandbox->endpoint;
    struct arena *arena = instance->arena;
    const char *variables[] = {
        arena_printf(arena, "CELLCHECK_DIR=%s", instance->scratch),
        arena_printf(arena, "CELLCHECK_BIN=%s", dirname(arena_adopt(arena, path_program("cellcheck")))),
        arena_printf(arena, "CELLCHECK_ENVS=%s", instance->envs_json),
        arena_printf(arena, "CELLCHECK_ENVD_URL=%s", endpoint->envd ? envd_url(endpoint->envd) : ""),
        arena_printf(arena, "CELLCHECK_ID=%s", endpoint->sandbox_id ? endpoint->sandbox_id : ""),
        arena_printf(arena, "CELLCHECK_SANDBOX=%s", instance->line ? instance->line : ""),
        NULL,
    };

    return child_start(
        &(struct command){ argv, sandbox->target->launch->folder, variables, instance->scratch });
}

/* Runs a command to its end, Ctrl-C or not. Returns an error, or NULL. */
static const char *run_command(struct sandbox *sandbox, const char *name, const char *const *argv)
{
    struct arena *arena = sandbox->instance->arena;
    struct child *child = start(sandbox, argv);
    const char *error = NULL;

    if (!child)
        return arena_printf(arena, "cannot start `%s`: %s", name, strerror(errno));
    if (!latch_wait(child_exit_latch(child), NULL, sandbox->target->launch->timeout_ms))
        error = arena_printf(arena, "`%s` did not end within command_timeout_ms", name);
    else if (child_status(child) != 0)
        error = arena_printf(arena, "`%s` exited with status %d", name, child_status(child));
    if (error)
        child_show_stderr(child);
    child_free(child);
    return error;
}

static const char *creator_name(const struct sandbox *sandbox)
{
    return sandbox->target->reference ? "the reference agent" : "`create`";
}

static const char *await_line(struct sandbox *sandbox, uint64_t deadline_ms)
{
    struct instance *instance = sandbox->instance;

    /* What `create` is making elsewhere can be destroyed only once it has a name. */
    bool patient = sandbox->target->launch->destroy != NULL;

    for (;;) {
        int status = child_status(instance->child);

        instance->line = child_json_line(instance->child, instance->arena);
        if (status > 0 || (status == 0 && !instance->line))
            return arena_printf(instance->arena, "%s exited with status %d%s", creator_name(sandbox), status,
                                instance->line ? "" : " before it printed its JSON line");
        if (instance->line)
            return NULL;
        if (interrupted() && !patient)
            return "interrupted";
        if (clock_monotonic_ms() >= deadline_ms)
            return arena_printf(instance->arena, "%s printed no JSON line in time", creator_name(sandbox));
        latch_wait(child_exit_latch(instance->child), NULL, LINE_POLL_MS);
    }
}

static const char *launch(struct sandbox *sandbox, const struct sandbox_spec *spec)
{
    const struct target *target = sandbox->target;
    struct instance *instance = sandbox->instance;
    uint64_t deadline_ms = clock_monotonic_ms() + target->launch->timeout_ms;

    /* That is how CubeSandbox's variables travel. */
    bool envd = spec->envd ||
                (spec->env_count > 0 && strcmp(target->contract, "cube") == 0 && target_has(target, "envd"));

    sandbox->target->launches++;
    if (envd)
        sandbox->endpoint.envd = envd_start(spec->envs, spec->env_count);
    if (envd && !sandbox->endpoint.envd)
        return arena_printf(instance->arena, "cannot start the stand-in envd: %s", strerror(errno));
    instance->child =
        start(sandbox, target->reference ? reference_command(sandbox, spec) : target->launch->create);
    if (!instance->child)
        return arena_printf(instance->arena, "cannot start %s: %s", creator_name(sandbox), strerror(errno));
    if (target->reference)
        sandbox->pid = child_pid(instance->child);

    const char *error = await_line(sandbox, deadline_ms);
    const char *misread = instance->line ? sandbox_read_line(sandbox) : NULL;

    return error ? error : misread ? misread : sandbox_bring_up(sandbox, spec, deadline_ms);
}

static const char *prepare(struct instance *instance, const struct sandbox_spec *spec)
{
    const char *parent = getenv("TMPDIR");
    json_t *envs = json_object();

    for (size_t i = 0; i < spec->env_count; i++)
        json_object_setn_new(envs, spec->envs[i].name.ptr, spec->envs[i].name.len,
                             json_text(spec->envs[i].value));
    instance->envs_json = arena_adopt(instance->arena, must(json_dumps(envs, JSON_COMPACT)));
    json_decref(envs);
    instance->scratch = mkdtemp(
        arena_printf(instance->arena, "%s/cellcheck-XXXXXX", parent && *parent == '/' ? parent : "/tmp"));
    return instance->scratch
               ? NULL
               : arena_printf(instance->arena, "cannot make a temporary folder: %s", strerror(errno));
}

struct sandbox *sandbox_launch(struct target *target, const struct sandbox_spec *spec, char **error,
                               int *status)
{
    struct arena *arena = arena_new();
    struct sandbox *sandbox = ARENA_NEW(arena, struct sandbox);
    struct instance *instance = ARENA_NEW(arena, struct instance);
    uint64_t began_ns = clock_monotonic_ns();

    instance->arena = arena;
    *sandbox = (struct sandbox){ .target = target,
                                 .endpoint = target->launch->endpoint,
                                 .emulated = target->emulated,
                                 .instance = instance };
    const char *problem = interrupted() ? "interrupted" : prepare(instance, spec);

    if (!problem)
        problem = target->launched ? launch(sandbox, spec) : sandbox_knock(sandbox);
    sandbox->launch_ns = clock_monotonic_ns() - began_ns;
    if (!problem) {
        instance->ready = true;
        if (target->sdk)
            sandbox->session = sdk_session_open(target->sdk, &sandbox->endpoint, spec->envs, spec->env_count);
        return sandbox;
    }
    *error = xstrdup(problem);
    *status = instance->child ? child_status(instance->child) : -1;
    if (instance->child && !interrupted())
        child_show_stderr(instance->child);
    sandbox_destroy(sandbox);
    return NULL;
}

struct sandbox *sandbox_create(struct target *target, const struct sandbox_spec *spec, char **error)
{
    int status = 0;

    if (target->problem) {
        *error = xstrdup(target->problem);
        return NULL;
    }
    return sandbox_launch(target, spec ? spec : &(struct sandbox_spec){ 0 }, error, &status);
}

bool sandbox_destroy(struct sandbox *sandbox)
{
    if (!sandbox)
        return true;
    struct instance *instance = sandbox->instance;
    const struct target *target = sandbox->target;
    const char *error = NULL;
    int status = instance->child ? child_status(instance->child) : 0;

    sdk_session_close(sandbox->session);
    if (instance->line && target->launch->destroy)
        error = run_command(sandbox, "destroy", target->launch->destroy);
    if (error)
        log_line("%s, so the sandbox %s may still exist", error,
                 sandbox->endpoint.sandbox_id ? sandbox->endpoint.sandbox_id : "");

    /* Only of the reference agent do we know that it answers SIGTERM with 0. */
    if (instance->child && target->reference)
        status = child_stop(instance->child);
    if (instance->child && instance->ready && status > 0) {
        error = "crashed";
        child_show_stderr(instance->child);
        log_line("%s ended with status %d", creator_name(sandbox), status);
    }
    child_free(instance->child);
    envd_stop(sandbox->endpoint.envd);
    if (instance->scratch)
        folder_remove(instance->scratch);
    arena_free(instance->arena);
    return !error;
}

struct transport *sandbox_connect(struct sandbox *sandbox)
{
    return sandbox->session ? sdk_session_transport(sandbox->session) : transport_open(&sandbox->endpoint);
}

bool sandbox_set_paused(struct sandbox *sandbox, bool paused, char **error)
{
    const char **argv = paused ? sandbox->target->launch->pause : sandbox->target->launch->resume;
    const char *problem = argv ? run_command(sandbox, paused ? "pause" : "resume", argv) : NULL;

    if (problem)
        *error = xstrdup(problem);
    return !problem;
}
