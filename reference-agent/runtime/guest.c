#include "runtime/guest.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/log.h"
#include "common/mem.h"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 }; /* as a shell has them */

static const int passed_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 };

static volatile sig_atomic_t guest_pid; /* 0 unless it runs */
static struct event *child_changed;

/* A key pressed at the terminal has reached the guest already, and test runners take a second as "hurry". */
static void pass_signal(int signal, siginfo_t *info, UNUSED void *context)
{
    int saved = errno;

    if (guest_pid > 0 && (info->si_code != SI_KERNEL || signal == SIGHUP))
        kill(guest_pid, signal);
    errno = saved;
}

static void on_child_changed(UNUSED evutil_socket_t signal, UNUSED short what, void *agent)
{
    int status;

    if (guest_pid <= 0 || waitpid(guest_pid, &status, WNOHANG) != guest_pid)
        return;
    guest_pid = 0;
    agent_shut_down(agent, WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status));
}

static _Noreturn void become_guest(char *const *command, json_t *variables, pid_t agent, const sigset_t *mask)
{
    const char *name;
    json_t *value;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != agent)
        _exit(EXIT_CANNOT_RUN);
    json_object_foreach(variables, name, value) {
        if (json_is_null(value))
            unsetenv(name);
        else
            setenv(name, json_string_value(value), true);
    }
    signal(SIGPIPE, SIG_DFL);
    for (size_t i = 0; i < COUNT(passed_signals); i++)
        signal(passed_signals[i], SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(command[0], command);

    int error = errno;
    log_line("cannot run %s: %s", command[0], strerror(error));
    _exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

void guest_start(struct agent *agent, json_t *variables)
{
    const struct sigaction passing = { .sa_sigaction = pass_signal, .sa_flags = SA_SIGINFO | SA_RESTART };
    pid_t self = getpid();
    sigset_t all, usual;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    child_changed = must(evsignal_new(agent->loop, SIGCHLD, on_child_changed, agent));
    evsignal_add(child_changed, NULL);
    guest_pid = fork();
    if (guest_pid == 0)
        become_guest(agent->options->command, variables, self, &usual);
    if (guest_pid < 0) {
        log_line("cannot start a process: %s", strerror(errno));
        raise(SIGTERM); /* the loop's handler shuts the agent down */
    }
    for (size_t i = 0; guest_pid > 0 && i < COUNT(passed_signals); i++)
        sigaction(passed_signals[i], &passing, NULL);
    sigprocmask(SIG_SETMASK, &usual, NULL);
}

bool guest_finish(void)
{
    if (!child_changed)
        return false;
    event_free(child_changed);
    return guest_pid >= 0;
}
