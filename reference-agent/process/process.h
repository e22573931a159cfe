/* A supervised child. Its parent is a keeper (keeper/main.c), so neither it nor any descendant outlives
 * this handle, or the program that holds it. */
#pragma once

#include <event2/event.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct process;

/* Borrowed only for the call. */
struct process_spec {
    char *const *argv; /* argv[0] is looked up in the PATH of `envp` */
    char *const *envp;
    const char *cwd;
    int stdio[3];         /* -1 for /dev/null; the caller still closes its own */
    uint64_t cpu_seconds; /* RLIMIT_CPU; 0 for none */
};

enum process_failure { PROCESS_RAN, PROCESS_NO_CWD, PROCESS_NO_EXEC, PROCESS_NO_KEEPER };

struct process_exit {
    enum process_failure failure;
    int error;         /* the errno of a failure */
    int status;        /* as from waitpid, if it ran */
    bool unsupervised; /* its keeper was killed, so descendants may have escaped */
};

/* They run from the loop, in this order, and each may free the process. Any may be NULL. */
struct process_callbacks {
    void (*started)(void *arg, pid_t pid);                     /* not after a failure */
    void (*exited)(void *arg, const struct process_exit *end); /* exactly once; descendants may live on */
    void (*gone)(void *arg);                                   /* no descendant is left */
};

/* Starts the child in a session of its own, with default signal handling and no other descriptor.
 * Never NULL: every failure is reported through `exited`. `callbacks` must outlive the process. */
struct process *process_start(struct event_base *loop, const struct process_spec *spec,
                              const struct process_callbacks *callbacks, void *arg);
/* For a child that another program forks. Pass `*keeper_fd` to that program and close it (it is -1 if
 * the process has already failed). There, a process with SIGCHLD at its default makes itself a subreaper,
 * forks the child, and executes `cellcheck-keeper --adopt PID FD`. The child calls setsid and closes FD. */
struct process *process_adopt(struct event_base *loop, const struct process_callbacks *callbacks, void *arg,
                              int *keeper_fd);

/* 0 before `started` and from `exited` on. */
pid_t process_pid(const struct process *process);
/* The ancestor of the child and all its descendants, orphans too. 0 before `started` and once gone. */
pid_t process_keeper_pid(const struct process *process);
/* Signals the child, or its process group. False unless it is running. */
bool process_signal(const struct process *process, int signal, bool group);
/* Kills the child and every descendant. The remaining callbacks follow. */
void process_kill(struct process *process);
/* Kills what is left, with no further callback. Until that is gone an event stays pending, so a loop
 * that runs until it is empty leaves no process or memory behind. Accepts NULL. */
void process_free(struct process *process);
