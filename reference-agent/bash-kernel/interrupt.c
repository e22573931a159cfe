#include "bash-kernel/interrupt.h"

#include "bash-kernel/script.h"

enum {
    SHELL_FIRST_MS = 500, /* the longest that the shell's head start lasts */
    CLEAN_UP_MS = 100,    /* from SIGINT to SIGKILL */
    MAX_PAUSE_MS = 50,
};

static bool signal_processes(struct interrupt *interrupt, const struct process *shell, uint64_t now_ms)
{
    int signal = !interrupt->asked_ms ? SIGINT : now_ms - interrupt->asked_ms >= CLEAN_UP_MS ? SIGKILL : 0;

    if (!interrupt->asked_ms)
        interrupt->asked_ms = now_ms;
    return tree_signal_since(interrupt->mark, process_keeper_pid(shell), process_pid(shell), signal) > 0;
}

bool interrupt_pass(struct interrupt *interrupt, const struct process *shell, bool unwound, uint64_t now_ms)
{
    bool first = !interrupt->began_ms, any_left = true;

    if (first)
        interrupt->began_ms = now_ms;
    /* The shell must take its signal before any process dies. Otherwise `rm -r "dir/$(slow)"` would go on
     * with an empty substitution. If it sleeps after being signalled, it has. */
    if (unwound || interrupt->asked_ms || now_ms - interrupt->began_ms >= SHELL_FIRST_MS ||
        (!first && !tree_is_runnable(process_pid(shell))))
        any_left = signal_processes(interrupt, shell, now_ms);
    /* Repeated, since a signal that lands just before a blocking call does not break it. */
    if (!unwound)
        process_signal(shell, SCRIPT_UNWIND_SIGNAL, false);
    if (interrupt->pause_ms < MAX_PAUSE_MS)
        interrupt->pause_ms += 1 + interrupt->pause_ms / 2;
    return unwound && !any_left;
}
