#include "commands/command.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "process/tree.h"

enum { GRACE_MS = 5000, REPLAY_MS = 30000 };
#define MAX_TIMEOUT_MS (UINT64_C(1) << 40)

static void set_timer(struct command *command, uint64_t ms)
{
    struct timeval delay = clock_timeval(ms);

    command->due_ms = command->suspended ? ms : clock_monotonic_ms() + ms;
    if (command->suspended)
        evtimer_del(command->timer);
    else
        evtimer_add(command->timer, &delay);
}

static void pace(void *arg)
{
    struct command *command = arg;
    bool read = command->ended ||
                (command->info.pid && !command->suspended && command_output_has_room(command->output));

    for (int i = 0; i < 2; i++) {
        if (command->pipes[i])
            output_pipe_enable(command->pipes[i], read);
    }
}

static void take(struct command *command, enum command_event_kind kind, struct str bytes)
{
    if (command->ended)
        return;
    command_output_append(command->output, kind, bytes);
    pace(command);
}

static void on_stdout(void *command, struct str bytes)
{
    take(command, COMMAND_STDOUT, bytes);
}

static void on_stderr(void *command, struct str bytes)
{
    take(command, COMMAND_STDERR, bytes);
}

static void on_timer(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct command *command = arg;

    command->due_ms = 0;
    if (command->ended) {
        command_forget(command);
    } else if (command->timed_out) {
        process_kill(command->process);
    } else {
        command->timed_out = true;
        command_signal(command, SIGTERM);
        set_timer(command, GRACE_MS);
    }
}

static void on_started(void *arg, pid_t pid)
{
    struct command *command = arg;

    command->info.pid = pid;
    command_output_start(command->output, pid);
    if (command->timed_out)
        command_signal(command, SIGTERM);
    pace(command);
}

static struct command_refusal refusal_for(const struct process_exit *end)
{
    if (end->failure == PROCESS_NO_CWD)
        return (struct command_refusal){ KIND_INVALID_ARGUMENT,
                                         "cwd is not a directory that can be entered" };
    if (end->error == E2BIG)
        return (struct command_refusal){ KIND_INVALID_ARGUMENT,
                                         "the command line is too long; one argument may have 128 KiB" };
    if (end->failure == PROCESS_NO_KEEPER || end->error == EAGAIN || end->error == ENOMEM)
        return (struct command_refusal){ KIND_RESOURCE_EXHAUSTED, "the system could not start a process" };
    return (struct command_refusal){ KIND_INVALID_ARGUMENT, "cmd is not a program that can be executed" };
}

static struct command_event end_event(int status, bool timed_out)
{
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : timed_out ? SIGTERM : 0;

    return (struct command_event){
        .kind = COMMAND_END,
        .end = timed_out ? COMMAND_TIMED_OUT
               : signal  ? COMMAND_SIGNALED
                         : COMMAND_EXITED,
        .exit_code = signal ? 128 + signal : WEXITSTATUS(status),
        .signal = signal,
    };
}

static void finish(struct command *command)
{
    if (command->end.failure) {
        command_output_refuse(command->output, refusal_for(&command->end));
    } else {
        output_pipe_drain(command->pipes[0]);
        output_pipe_drain(command->pipes[1]);
        command_output_end(command->output, end_event(command->end.status, command->timed_out));
    }
    command->ended = true;
    command_input_free(command->input);
    command->input = NULL;
    set_timer(command, REPLAY_MS);
    pace(command);
}

static void on_exited(void *arg, const struct process_exit *end)
{
    struct command *command = arg;

    command->end = *end;
    if (command->timed_out)
        process_kill(command->process); /* it ends once all its descendants have */
    else
        finish(command);
}

static void close_process(struct command *command)
{
    process_free(command->process);
    command->process = NULL;
    for (int i = 0; i < 2; i++) {
        output_pipe_free(command->pipes[i]);
        command->pipes[i] = NULL;
    }
}

static void on_gone(void *arg)
{
    struct command *command = arg;

    if (!command->ended)
        finish(command);
    close_process(command);
    if (!command->output)
        command_free(command);
}

static struct str keep(struct arena *arena, struct str text)
{
    return (struct str){ arena_dup(arena, text), text.len };
}

static void remember(struct command *command, const struct command_request *request)
{
    struct arena *arena = command->arena = arena_new();

    command->info = (struct command_info){
        .program = keep(arena, request->program),
        .cwd = keep(arena, request->cwd),
        .tag = keep(arena, request->tag),
        .arguments = arena_alloc(arena, request->argument_count + 1, sizeof(struct str)),
        .argument_count = request->argument_count,
    };
    for (size_t i = 0; i < request->argument_count; i++)
        command->info.arguments[i] = keep(arena, request->arguments[i]);
    vars_merge(&command->info.own_vars, request->own_vars);
}

static void launch(struct command *command, struct event_base *loop, const struct command_request *request,
                   const int stdio[3])
{
    static const struct process_callbacks callbacks = { on_started, on_exited, on_gone };
    const struct vars *vars = request->environment;
    struct arena *arena = arena_new();
    char **argv = arena_alloc(arena, request->argument_count + 2, sizeof(*argv));
    char **envp = arena_alloc(arena, vars->count + 1, sizeof(*envp));

    argv[0] = arena_dup(arena, request->program);
    for (size_t i = 0; i < request->argument_count; i++)
        argv[i + 1] = arena_dup(arena, request->arguments[i]);
    for (size_t i = 0; i < vars->count; i++)
        envp[i] = arena_printf(arena, "%s=%s", vars->items[i].name, vars->items[i].value);

    struct process_spec spec = { .argv = argv,
                                 .envp = envp,
                                 .cwd = arena_dup(arena, request->cwd),
                                 .stdio = { stdio[0], stdio[1], stdio[2] },
                                 .cpu_seconds = request->cpu_seconds };

    command->process = process_start(loop, &spec, &callbacks, command);
    arena_free(arena);
}

struct command *command_start(struct event_base *loop, struct command_list *list,
                              const struct command_request *request)
{
    struct command *command = NEW(struct command);
    int stdio[3] = { -1, -1, -1 };

    *command = (struct command){
        .output = command_output_new(pace, command),
        .timer = must(evtimer_new(loop, on_timer, command)),
        .kill_tree = request->kill_tree,
        .list = list,
    };
    TAILQ_INSERT_HEAD(list, command, link);
    remember(command, request);
    command->input = request->open_stdin ? command_input_new(loop, &stdio[0]) : NULL;
    command->pipes[0] = output_pipe_new(loop, on_stdout, command, &stdio[1]);
    command->pipes[1] = output_pipe_new(loop, on_stderr, command, &stdio[2]);
    if (command->pipes[0] && command->pipes[1] && (command->input || !request->open_stdin))
        launch(command, loop, request, stdio);
    for (int i = 0; i < 3; i++) {
        if (stdio[i] >= 0)
            close(stdio[i]);
    }
    if (!command->process) {
        command_free(command);
        return NULL;
    }
    if (request->timeout_ms > 0 && request->timeout_ms < MAX_TIMEOUT_MS)
        set_timer(command, request->timeout_ms);
    pace(command);
    return command;
}

void command_free(struct command *command)
{
    TAILQ_REMOVE(command->list, command, link);
    close_process(command);
    if (command->output)
        command_output_release(command->output);
    command_input_free(command->input);
    vars_clear(&command->info.own_vars);
    arena_free(command->arena);
    event_free(command->timer);
    free(command);
}

void command_forget(struct command *command)
{
    command_output_release(command->output);
    command->output = NULL;
    command->due_ms = 0;
    evtimer_del(command->timer);
    if (!command->process)
        command_free(command);
}

bool command_signal(const struct command *command, int signal)
{
    if (command->ended || !process_pid(command->process))
        return false;
    if (command->kill_tree)
        return tree_signal_all(process_keeper_pid(command->process), signal) > 0;
    return process_signal(command->process, signal, true);
}

void command_suspend(struct command *command)
{
    uint64_t now_ms = clock_monotonic_ms();

    command->suspended = true;
    if (command->due_ms)
        set_timer(command, command->due_ms > now_ms ? command->due_ms - now_ms : 1);
    pace(command);
}

void command_resume(struct command *command)
{
    command->suspended = false;
    if (command->due_ms)
        set_timer(command, command->due_ms);
    pace(command);
}
