#include "process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/mem.h"
#include "common/paths.h"
#include "process/report.h"

struct process {
    const struct process_callbacks *callbacks;
    void *arg;
    int socket;
    struct event *readable;
    pid_t pid, keeper;
    pid_t spawned; /* the keeper, if it is our child to reap */
    int error;     /* why there may be no keeper */
    bool exited, gone, freed;
};

static const struct process_callbacks no_callbacks;

static void destroy(struct process *process)
{
    event_free(process->readable);
    free(process);
}

static void tell_exit(struct process *process, struct process_exit end)
{
    process->exited = true;
    process->pid = 0;
    if (process->callbacks->exited)
        process->callbacks->exited(process->arg, &end);
}

static void tell_start(struct process *process, pid_t pid, pid_t keeper)
{
    process->pid = pid;
    process->keeper = keeper;
    if (process->callbacks->started)
        process->callbacks->started(process->arg, pid);
}

/* The socket has ended without a word on the child: the keeper never ran, or something killed it. */
static void keeper_lost(struct process *process)
{
    struct process_exit end = { .failure = PROCESS_NO_KEEPER, .error = process->error };

    process_signal(process, SIGKILL, true);
    if (process->pid)
        end = (struct process_exit){ .status = W_EXITCODE(0, SIGKILL), .unsupervised = true };
    event_active(process->readable, EV_READ, 0);
    tell_exit(process, end);
}

static void keeper_ended(struct process *process)
{
    event_del(process->readable);
    if (process->socket >= 0)
        close(process->socket);
    /* It closes the socket only by exiting, so this wait is over at once. */
    while (process->spawned && waitpid(process->spawned, NULL, 0) < 0 && errno == EINTR)
        continue;
    process->gone = true;
    process->keeper = 0;
    if (process->freed)
        destroy(process);
    else if (process->callbacks->gone)
        process->callbacks->gone(process->arg);
}

/* One report a call, so that nothing touches the process after a callback. */
static void on_readable(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct process *process = arg;
    struct report report;
    ssize_t got = process->socket < 0 ? 0 : recv(process->socket, &report, sizeof(report), MSG_DONTWAIT);

    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    if (got != sizeof(report)) {
        if (process->exited)
            keeper_ended(process);
        else
            keeper_lost(process);
    } else if (report.kind == REPORT_STARTED) {
        tell_start(process, report.value, report.keeper);
    } else if (report.kind == REPORT_EXITED) {
        tell_exit(process, (struct process_exit){ .status = report.value });
    } else {
        enum process_failure failure = report.kind == REPORT_NO_CWD ? PROCESS_NO_CWD : PROCESS_NO_EXEC;

        tell_exit(process, (struct process_exit){ .failure = failure, .error = report.value });
    }
}

struct process *process_adopt(struct event_base *loop, const struct process_callbacks *callbacks, void *arg,
                              int *keeper_fd)
{
    struct process *process = NEW(struct process);
    int ends[2] = { -1, -1 };
    bool paired = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;

    *process = (struct process){
        .callbacks = callbacks, .arg = arg, .socket = ends[0], .error = paired ? ECHILD : errno
    };
    process->readable = must(event_new(loop, ends[0], EV_READ | EV_PERSIST, on_readable, process));
    if (paired)
        event_add(process->readable, NULL);
    else
        event_active(process->readable, EV_READ, 0);
    *keeper_fd = ends[1];
    return process;
}

static void arrange_descriptors(posix_spawn_file_actions_t *actions, const int stdio[3], int keeper_fd)
{
    posix_spawn_file_actions_init(actions);
    for (int fd = 0; fd < 3; fd++) {
        if (stdio[fd] < 0)
            posix_spawn_file_actions_addopen(actions, fd, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(actions, stdio[fd], fd);
    }
    posix_spawn_file_actions_adddup2(actions, keeper_fd, KEEPER_FD);
    posix_spawn_file_actions_addclosefrom_np(actions, KEEPER_FD + 1);
}

/* Returns an errno, or 0. */
static int spawn_keeper(pid_t *pid, const struct process_spec *spec, int keeper_fd)
{
    char *program = path_program("cellcheck-keeper"), **argv = NULL;
    char *cpu_seconds = xasprintf("%" PRIu64, spec->cpu_seconds);
    size_t argc = 0;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;

    PUSH(argv, argc) = program;
    PUSH(argv, argc) = "--start";
    PUSH(argv, argc) = cpu_seconds;
    PUSH(argv, argc) = (char *)spec->cwd;
    for (char *const *word = spec->argv; *word; word++)
        PUSH(argv, argc) = *word;
    PUSH(argv, argc) = NULL;

    arrange_descriptors(&actions, spec->stdio, keeper_fd);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    /* Its own session, so that a signal for our whole group leaves it there to clean up. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

    int error = posix_spawn(pid, program, &actions, &attributes, argv, spec->envp);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(argv);
    free(cpu_seconds);
    free(program);
    return error;
}

struct process *process_start(struct event_base *loop, const struct process_spec *spec,
                              const struct process_callbacks *callbacks, void *arg)
{
    int keeper_fd;
    struct process *process = process_adopt(loop, callbacks, arg, &keeper_fd);

    if (keeper_fd >= 0) {
        int error = spawn_keeper(&process->spawned, spec, keeper_fd);

        if (error)
            process->error = error;
        close(keeper_fd);
    }
    return process;
}

pid_t process_pid(const struct process *process)
{
    return process->pid;
}

pid_t process_keeper_pid(const struct process *process)
{
    return process->keeper;
}

bool process_signal(const struct process *process, int signal, bool group)
{
    return process->pid > 1 && kill(group ? -process->pid : process->pid, signal) == 0;
}

void process_kill(struct process *process)
{
    if (!process->gone && process->socket >= 0)
        shutdown(process->socket, SHUT_WR);
}

void process_free(struct process *process)
{
    if (!process)
        return;
    process_kill(process);
    process->freed = true;
    process->callbacks = &no_callbacks;
    if (process->gone)
        destroy(process);
}
