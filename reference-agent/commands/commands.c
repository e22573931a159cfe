#include "commands/commands.h"

#include "commands/command.h"
#include "common/mem.h"

enum { MAX_ENDED = 64, MAX_SIGNAL = 64 };

struct commands {
    struct event_base *loop;
    struct command_list list; /* newest first */
    bool suspended;
};

static const struct command_refusal accepted = { KIND_NONE, "" };
static const struct command_refusal not_found = { KIND_NOT_FOUND, "process not found" };
static const struct command_refusal suspending = { KIND_UNAVAILABLE, "suspending" };

struct commands *commands_new(struct event_base *loop)
{
    struct commands *commands = NEW(struct commands);

    commands->loop = loop;
    TAILQ_INIT(&commands->list);
    return commands;
}

void commands_free(struct commands *commands)
{
    while (commands && !TAILQ_EMPTY(&commands->list))
        command_free(TAILQ_FIRST(&commands->list));
    free(commands);
}

/* NULL if it is valid. */
static const char *fault_of(const struct command_request *request)
{
    bool has_nul = str_has_nul(request->program) || str_has_nul(request->cwd);

    for (size_t i = 0; i < request->argument_count; i++)
        has_nul |= str_has_nul(request->arguments[i]);
    if (has_nul)
        return "cmd, args and cwd cannot hold NUL";
    if (request->program.len == 0)
        return "cmd is empty";
    return str_starts(request->cwd, "/") ? NULL : refusal_message(REFUSED_RELATIVE_CWD);
}

/* Forgets all but the newest ended commands, and returns how many still run. */
static size_t prune(struct commands *commands)
{
    size_t running = 0, ended = 0;

    for (struct command *command = TAILQ_FIRST(&commands->list), *next; command; command = next) {
        next = TAILQ_NEXT(command, link);
        if (!command->ended)
            running++;
        else if (command->output && ++ended > MAX_ENDED)
            command_forget(command);
    }
    return running;
}

struct command_stream *commands_start(struct commands *commands, const struct command_request *request,
                                      void (*wake)(void *reader), void *reader)
{
    const char *fault = fault_of(request);

    if (commands->suspended)
        return command_stream_refused(suspending);
    if (fault)
        return command_stream_refused((struct command_refusal){ KIND_INVALID_ARGUMENT, fault });
    if (prune(commands) >= COMMANDS_MAX_RUNNING)
        return command_stream_refused(
            (struct command_refusal){ KIND_RESOURCE_EXHAUSTED, "process limit reached (256)" });

    struct command *command = command_start(commands->loop, &commands->list, request);

    if (!command)
        return command_stream_refused(
            (struct command_refusal){ KIND_RESOURCE_EXHAUSTED, "the agent is out of file descriptors" });
    return command_output_open(command->output, 0, wake, reader);
}

static struct command *find(const struct commands *commands, uint32_t pid)
{
    struct command *command;

    TAILQ_FOREACH(command, &commands->list, link) {
        if (pid > 0 && (uint32_t)command->info.pid == pid && command->output)
            return command;
    }
    return NULL;
}

struct command_stream *commands_connect(struct commands *commands, uint32_t pid, uint64_t from_seq,
                                        void (*wake)(void *reader), void *reader)
{
    const struct command *command = find(commands, pid);

    if (commands->suspended || !command)
        return command_stream_refused(commands->suspended ? suspending : not_found);
    return command_output_open(command->output, from_seq, wake, reader);
}

size_t commands_list(const struct commands *commands, const struct command_info *out[COMMANDS_MAX_RUNNING])
{
    const struct command *command;
    size_t count = 0;

    TAILQ_FOREACH_REVERSE(command, &commands->list, command_list, link)
    {
        if (command->info.pid && !command->ended)
            out[count++] = &command->info;
    }
    return count;
}

void commands_send_input(struct commands *commands, uint32_t pid, const struct str *bytes,
                         command_answer *answer, void *caller)
{
    const struct command *command = find(commands, pid);

    if (!command || command->ended)
        answer(caller, not_found);
    else if (!command->input)
        answer(caller,
               (struct command_refusal){ KIND_FAILED_PRECONDITION, "the command was started without stdin" });
    else
        command_input_send(command->input, bytes, answer, caller);
}

struct command_refusal commands_signal(struct commands *commands, uint32_t pid, int signal)
{
    const struct command *command = find(commands, pid);

    if (signal < 1 || signal > MAX_SIGNAL)
        return (struct command_refusal){ KIND_INVALID_ARGUMENT, "signal must be from 1 to 64" };
    return command && command_signal(command, signal) ? accepted : not_found;
}

size_t commands_dismiss(struct commands *commands, enum command_end why)
{
    struct command *command;
    size_t ended = 0;

    TAILQ_FOREACH(command, &commands->list, link) {
        if (command->output)
            ended += command_output_cut(command->output, why);
    }
    return ended;
}

size_t commands_suspend(struct commands *commands)
{
    struct command *command;

    if (commands->suspended)
        return 0;
    commands->suspended = true;

    size_t ended = commands_dismiss(commands, COMMAND_SUSPENDING);

    TAILQ_FOREACH(command, &commands->list, link)
        command_suspend(command);
    return ended;
}

void commands_resume(struct commands *commands)
{
    struct command *command;

    if (!commands->suspended)
        return;
    commands->suspended = false;
    TAILQ_FOREACH(command, &commands->list, link)
        command_resume(command);
}
