#include "kernels/launcher.h"

#include <fnmatch.h>
#include <pwd.h>
#include <unistd.h>
#include <zmq.h>

#include "common/buffer.h"
#include "common/file.h"
#include "common/json.h"
#include "common/utf8.h"
#include "kernels/forker.h"
#include "kernels/template.h"

struct launcher *launcher_new(struct event_base *loop, const struct image *image, const char *runtime)
{
    struct launcher *launcher = NEW(struct launcher);
    const struct passwd *user = getpwuid(geteuid());

    launcher->loop = loop;
    launcher->zmq = must(zmq_ctx_new());
    zmq_ctx_set(launcher->zmq, ZMQ_MAX_SOCKETS, 16384);
    launcher->image = image;
    launcher->runtime = runtime;
    launcher->forkers = xcalloc(image->count, sizeof(*launcher->forkers));
    vars_set(&launcher->base, "PATH", image->path);
    vars_set(&launcher->base, "USER", user ? user->pw_name : "user");
    vars_set(&launcher->base, "LOGNAME", user ? user->pw_name : "user");
    vars_set(&launcher->base, "LANG", "C.UTF-8");
    return launcher;
}

void launcher_stop(struct launcher *launcher)
{
    for (size_t i = 0; i < launcher->image->count; i++) {
        forker_free(launcher->forkers[i]);
        launcher->forkers[i] = NULL;
    }
}

void launcher_free(struct launcher *launcher)
{
    zmq_ctx_term(launcher->zmq);
    vars_clear(&launcher->base);
    free(launcher->forkers);
    free(launcher);
}

static char *fill(struct arena *arena, const struct launcher *launcher, const struct launch *launch,
                  const char *text)
{
    return arena_adopt(arena, FILL(text, "{connection_file}", launch->connection_file, "{home}", launch->home,
                                   "{runtime}", launcher->runtime));
}

static struct vars environment(struct arena *arena, const struct launcher *launcher,
                               const struct launch *launch)
{
    struct vars vars = { 0 };

    vars_merge(&vars, &launcher->base);
    vars_set(&vars, "HOME", launch->home);
    for (const char **pair = launch->spec->env; *pair; pair += 2)
        vars_set(&vars, pair[0], fill(arena, launcher, launch, pair[1]));
    vars_merge(&vars, launch->vars);
    for (const char **pair = launch->spec->fixed_env; *pair; pair += 2)
        vars_set(&vars, pair[0], fill(arena, launcher, launch, pair[1]));
    return vars;
}

static struct process_spec describe(struct arena *arena, const struct launcher *launcher,
                                    const struct launch *launch, const char **command)
{
    struct vars vars = environment(arena, launcher, launch);
    char **argv = NULL, **envp = arena_alloc(arena, vars.count + 1, sizeof(*envp));
    size_t count = 0;

    for (; *command; command++)
        PUSH(argv, count) = fill(arena, launcher, launch, *command);
    PUSH(argv, count) = NULL;
    for (size_t i = 0; i < vars.count; i++)
        envp[i] = arena_printf(arena, "%s=%s", vars.items[i].name, vars.items[i].value);
    vars_clear(&vars);
    return (struct process_spec){ .argv = arena_adopt(arena, argv),
                                  .envp = envp,
                                  .cwd = launch->cwd,
                                  .stdio = { -1, launch->stdout_fd, launch->stderr_fd } };
}

static bool can_fork(const struct launch *launch)
{
    const struct kernel_spec *spec = launch->spec;

    /* The request is JSON, which cannot carry other bytes than UTF-8. */
    if (!spec->fork_argv || !utf8_valid(str_from(launch->cwd)) || !utf8_valid(str_from(launch->home)))
        return false;
    for (size_t i = 0; i < launch->vars->count; i++) {
        const struct var *var = &launch->vars->items[i];

        if (!utf8_valid(str_from(var->name)) || !utf8_valid(str_from(var->value)))
            return false;
        for (const char **pattern = spec->fork_unless; *pattern; pattern++) {
            if (fnmatch(*pattern, var->name, 0) == 0)
                return false;
        }
    }
    return true;
}

/* The language's fork server, started if it is not running. */
static struct forker *forker_for(struct arena *arena, struct launcher *launcher,
                                 const struct kernel_spec *spec)
{
    struct forker **forker = &launcher->forkers[spec - launcher->image->kernels];

    if (*forker && forker_alive(*forker))
        return *forker;

    struct launch server = {
        .spec = spec, .home = launcher->runtime, .cwd = "/", .stdout_fd = -1, .stderr_fd = STDERR_FILENO
    };

    forker_free(*forker);
    *forker = forker_new(launcher->loop, describe(arena, launcher, &server, spec->fork_argv));
    return *forker;
}

static bool write_request(struct arena *arena, const struct launcher *launcher, const struct launch *launch,
                          const char *path)
{
    struct vars vars = environment(arena, launcher, launch);
    struct evbuffer *text = buffer_new();
    json_t *env = json_object();

    for (size_t i = 0; i < vars.count; i++)
        json_object_set_new(env, vars.items[i].name, json_string(vars.items[i].value));

    json_t *request =
        json_pack("{ss ss so}", "connection_file", launch->connection_file, "cwd", launch->cwd, "env", env);

    json_append(text, request, 0);

    bool written = request && file_write(path, buffer_str(text), 0600);

    json_decref(request);
    evbuffer_free(text);
    vars_clear(&vars);
    return written;
}

struct process *launcher_start(struct launcher *launcher, const struct launch *launch,
                               const struct process_callbacks *callbacks, void *arg)
{
    struct arena *arena = arena_new();
    const char *request = arena_printf(arena, "%s/fork.json", launch->folder);
    struct process *process = NULL;

    if (!launch->cold && can_fork(launch) && write_request(arena, launcher, launch, request))
        process = forker_fork(forker_for(arena, launcher, launch->spec), request, launch->stdout_fd,
                              launch->stderr_fd, callbacks, arg);
    if (!process) {
        struct process_spec spec = describe(arena, launcher, launch, launch->spec->argv);

        process = process_start(launcher->loop, &spec, callbacks, arg);
    }
    arena_free(arena);
    return process;
}
