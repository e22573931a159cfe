/* Signals for whole families of processes, found through /proc. It needs only libc. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* A moment. Start times are kept in ticks of 10 ms, so the newest pid settles the order within one. */
struct tree_mark {
    uint64_t tick;
    pid_t last_pid;
};

/* Takes a few microseconds. */
struct tree_mark tree_mark_now(void);

/* Signals what `runner` (a kernel or shell) has started since the mark, with all its descendants and the
 * orphans that have passed to `root`, a subreaper above `runner`. Spares `runner`, the processes above
 * it, and older jobs with their children. Returns how many live processes it signalled; signal 0 only
 * counts them. It reads an entry of /proc for each process on the machine. */
size_t tree_signal_since(struct tree_mark mark, pid_t root, pid_t runner, int signal);
/* The same for every descendant of `root`. */
size_t tree_signal_all(pid_t root, int signal);
/* Whether the process is on a CPU or waiting for one. */
bool tree_is_runnable(pid_t pid);
/* Whether a signal has stopped it. */
bool tree_is_stopped(pid_t pid);
