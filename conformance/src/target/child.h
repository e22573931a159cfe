/* A target's command, in a process group of its own. It gets SIGTERM if the harness dies. */
#pragma once

#include <sys/types.h>

#include "common/arena.h"
#include "transport/latch.h"

struct child;

struct command {
    const char *const *argv;
    const char *folder;           /* to run in; NULL for ours */
    const char *const *variables; /* NAME=VALUE, laid over our own; ended by NULL */
    const char *scratch;          /* a folder that holds its output, in files without names */
};

/* NULL, with errno set, if there is no room for a process. One that cannot run exits with 127. */
struct child *child_start(const struct command *command);
pid_t child_pid(const struct child *child);
/* Set once it has exited. */
const struct latch *child_exit_latch(const struct child *child);
/* As a shell gives it; -1 while it runs. */
int child_status(const struct child *child);
/* The first whole line on its stdout that starts with {, or NULL if there is none yet. */
const char *child_json_line(struct child *child, struct arena *arena);
/* Copies the end of its stderr to ours. */
void child_show_stderr(const struct child *child);
/* Ends its group, with SIGTERM and after ten seconds SIGKILL, and returns its status. */
int child_stop(struct child *child);
/* Stops it if need be. Accepts NULL. */
void child_free(struct child *child);
