/* cellcheck-keeper: the parent of one child, and the reaper of all its descendants.
 *
 *   cellcheck-keeper --start CPU_SECONDS CWD PROGRAM [ARGUMENT]...    the owner's socket is descriptor 3
 *   cellcheck-keeper --adopt PID FD                                   PID is already its child
 *
 * When the owner shuts the socket or dies, the keeper kills every descendant. It exits once it has none,
 * and so the end of the socket tells the owner that all are gone. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/report.h"
#include "process/tree.h"

enum { RESCAN_MS = 20 };

struct keeper {
    int owner;
    pid_t child; /* 0 once reaped */
};

static void report(int fd, enum report_kind kind, int value)
{
    send(fd, &(struct report){ kind, value, getpid() }, sizeof(struct report), MSG_NOSIGNAL);
}

static _Noreturn void become_child(rlim_t cpu_seconds, const char *cwd, char **argv, pid_t keeper,
                                   int failures)
{
    sigset_t none;

    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != keeper)
        _exit(1);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (cpu_seconds > 0) /* SIGXCPU, and a second later SIGKILL */
        setrlimit(RLIMIT_CPU, &(struct rlimit){ cpu_seconds, cpu_seconds + 1 });
    if (chdir(cwd) != 0) {
        report(failures, REPORT_NO_CWD, errno);
        _exit(1);
    }
    execvp(argv[0], argv);
    report(failures, REPORT_NO_EXEC, errno);
    _exit(1);
}

/* 0 after a failure, which has been reported. */
static pid_t start_child(int owner, rlim_t cpu_seconds, const char *cwd, char **argv)
{
    struct report failure;
    int failures[2]; /* a successful exec closes it unwritten */
    pid_t keeper = getpid(), child = -1;

    fcntl(owner, F_SETFD, FD_CLOEXEC);
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, failures) != 0 || (child = fork()) < 0) {
        report(owner, REPORT_NO_EXEC, errno);
        return 0;
    }
    if (child == 0)
        become_child(cpu_seconds, cwd, argv, keeper, failures[1]);
    close(failures[1]);
    if (read(failures[0], &failure, sizeof(failure)) != sizeof(failure))
        return child;
    waitpid(child, NULL, 0);
    report(owner, failure.kind, failure.value);
    return 0;
}

/* Holds none of the child's pipes open, nor a folder. */
static void keep_only(struct keeper *keeper)
{
    keeper->owner = dup2(keeper->owner, 0);
    closefrom(1);
    if (chdir("/") != 0)
        perror("/");
}

/* False once there is no descendant. */
static bool reap(struct keeper *keeper)
{
    int status;
    pid_t pid;

    while ((pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
        if (pid == keeper->child) {
            keeper->child = 0;
            report(keeper->owner, REPORT_EXITED, status);
        }
    }
    return pid == 0;
}

/* Both waits take SIGCHLD only while they sleep, so none is missed. */
static bool owner_left(const struct keeper *keeper, const sigset_t *all_but_child)
{
    return ppoll(&(struct pollfd){ keeper->owner, POLLIN, 0 }, 1, NULL, all_but_child) > 0;
}

static void await_a_death(const sigset_t *all_but_child)
{
    ppoll(NULL, 0, &(struct timespec){ .tv_nsec = RESCAN_MS * 1000000L }, all_but_child);
}

static void kill_descendants(struct keeper *keeper, const sigset_t *all_but_child)
{
    /* The child's group is usually all there is, and then /proc is never read. */
    if (keeper->child && kill(-keeper->child, SIGKILL) == 0)
        await_a_death(all_but_child);

    /* One empty scan may have raced with a fork. Several mean that the rest is not ours to kill. */
    for (int empty_scans = 0; reap(keeper) && empty_scans < 50;) {
        empty_scans = tree_signal_all(getpid(), SIGKILL) > 0 ? 0 : empty_scans + 1;
        if (reap(keeper))
            await_a_death(all_but_child);
    }
}

static void wake(__attribute__((unused)) int signal)
{
}

int main(int argc, char **argv)
{
    struct keeper keeper = { .owner = KEEPER_FD };
    sigset_t signals;

    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    sigdelset(&signals, SIGCHLD);
    sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = wake }, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    if (argc >= 5 && strcmp(argv[1], "--start") == 0) {
        keeper.child = start_child(keeper.owner, strtoull(argv[2], NULL, 10), argv[3], argv + 4);
    } else if (argc == 4 && strcmp(argv[1], "--adopt") == 0) {
        keeper = (struct keeper){ .child = (pid_t)strtol(argv[2], NULL, 10),
                                  .owner = (int)strtol(argv[3], NULL, 10) };
        setsid();
    } else {
        fputs("cellcheck-keeper is a part of cellcheck-agent, and is not run by hand\n", stderr);
        return 2;
    }
    if (keeper.child <= 1)
        return 1;
    report(keeper.owner, REPORT_STARTED, keeper.child);
    keep_only(&keeper);
    while (reap(&keeper)) {
        if (owner_left(&keeper, &signals)) {
            kill_descendants(&keeper, &signals);
            break;
        }
    }
    return 0;
}
